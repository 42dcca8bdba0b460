from collections import Counter
from collections.abc import Iterator

from django.db import transaction

from campus.flags import review
from campus.models import Flag, Mention, Notebook, NoteFile
from campus.parsing import ParsedFile
from config.formats.reading import Reading
from config.formats.text import printable
from config.web.bulk import insert_rows
from config.web.fields import searchable
from config.web.models import as_json

_AT_LINE = ["notebook_id", "file_id", "line", "place", "search_text"]


@transaction.atomic
def store(reading: Reading[ParsedFile], name: str = "") -> Notebook:
    notebook = Notebook.objects.create(
        title=name or reading.title, caveats=as_json(reading.caveats)
    )
    seen = Counter[str]()

    def rows(file: NoteFile, parsed: ParsedFile) -> Iterator[tuple[object, ...]]:
        for line, place, comment in parsed.entries:
            seen[place] += 1
            yield (
                notebook.pk,
                file.pk,
                line,
                place,
                searchable(place, comment),
                comment,
                seen[place],
            )

    for parsed in reading.records:
        file = notebook.files.create(name=parsed.name, text=printable(parsed.text))
        insert_rows(Mention, [*_AT_LINE, "comment", "ordinal"], rows(file, parsed))

    sites = dict(notebook.mentions.construction_sites().values_list("place", "pk"))
    _flag(notebook, sites)
    notebook.entry_count, notebook.place_count = seen.total(), len(seen)
    notebook.site_count = len(sites)
    notebook.save()
    return notebook


def _flag(notebook: Notebook, sites: dict[str, int]) -> None:
    fields = ["pk", "file_id", "line", "place", "comment", "matches"]
    mentions = notebook.mentions.order_by("pk").values_list(*fields, named=True)
    flags = [
        (notebook.pk, at.file_id, at.line, at.place, searchable(at.place), at.place in sites, cause)
        for at, cause in review(mentions.iterator(), sites)
    ]
    insert_rows(Flag, [*_AT_LINE, "listed", "cause"], flags)
