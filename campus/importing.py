from collections import Counter
from operator import attrgetter

from campus.flags import review
from campus.models import Flag, Mention, Notebook
from campus.parsing import ParsedEntry, ParsedFile
from config.formats.reading import Reading
from config.formats.text import printable
from config.web.bulk import insert_rows
from config.web.history.recording import changing
from config.web.models import as_json


def store(reading: Reading[ParsedFile], name: str = "") -> Notebook:
    with changing() as change:
        notebook: Notebook = Notebook.objects.create(
            title=name or reading.title, caveats=as_json(reading.caveats)
        )
        seen = Counter[str]()

        def numbered(entry: ParsedEntry) -> tuple[object, ...]:
            seen[entry.place] += 1
            return *entry, seen[entry.place]

        for parsed in reading.records:
            file = notebook.files.create(name=parsed.name, text=printable(parsed.text))
            fields, rows = [*ParsedEntry._fields, "ordinal"], map(numbered, parsed.entries)
            insert_rows(Mention, fields, rows, notebook_id=notebook.pk, file_id=file.pk)

        sites = dict(notebook.mentions.construction_sites().values_list("place", "pk"))
        _flag(notebook, sites)
        notebook.entry_count, notebook.place_count = seen.total(), len(seen)
        notebook.site_count = len(sites)
        notebook.save()
        change.summary = f"Imported {notebook.tally}"
    return notebook


def _flag(notebook: Notebook, sites: dict[str, int]) -> None:
    where = ["file_id", "line", "place"]
    mentions = notebook.mentions.order_by("pk").values_list(
        "pk", *where, "comment", "matches", named=True
    )
    flags = [
        (*attrgetter(*where)(at), at.place in sites, cause)
        for at, cause in review(mentions.iterator(), sites)
    ]
    insert_rows(Flag, [*where, "listed", "cause"], flags, notebook_id=notebook.pk)
