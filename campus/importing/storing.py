"""Files as a new notebook, and the stored notebook that they may be a newer copy of."""

from collections.abc import Iterable, Iterator
from datetime import date

from campus import rules
from campus.importing.positions import first_positions
from campus.importing.rows import LastFiles, NoteRow, note_rows
from campus.models import Mention, Notebook, NoteFile
from campus.parsing import ParsedFile
from config.formats.reading import Reading
from config.formats.text import printable
from config.imports.readings import LastRows
from config.imports.resembling import most_alike
from config.web.history.recording import Draft, changing
from config.web.models import as_json

COLUMNS = [*NoteRow._fields, "position", *rules.READ_FIELDS]


def store(reading: Reading[ParsedFile], name: str = "") -> Notebook:
    with changing() as change:
        notebook: Notebook = Notebook.objects.create(
            title=name or reading.title,
            extra_phrases="\n".join(reading.records[0].phrases),
            caveats=as_json(reading.caveats),
        )
        last = LastFiles()
        for parsed in reading.records:
            add_file(change, notebook, parsed, parsed.name, last)
        last.store(change, notebook)
        change.summary = f"Imported {notebook.tally}"
    return notebook


def add_file(
    change: Draft, notebook: Notebook, parsed: ParsedFile, name: str, last: LastFiles
) -> None:
    """Store a file and its notes at the end of the notebook, and remember it in `last`."""
    file = NoteFile(
        notebook=notebook, name=name, text=printable(parsed.text), read_as=parsed.read_as
    )
    file.save_as_read()
    rows = note_rows(parsed, file.pk, notebook.renames)
    placed = zip(rows, first_positions(file.pk, len(rows)), strict=True)
    pks = insert_notes(change, notebook, placed, file.day)
    file.set_line_numbers(zip(pks, (entry.line for entry in parsed.entries), strict=True))
    file.as_queryset().update(lines=file.lines)
    last.names[file.pk] = parsed.name
    last.notes[file.pk] = LastRows(dict(zip(pks, rows, strict=True)))


def insert_notes(
    change: Draft, notebook: Notebook, placed: Iterable[tuple[NoteRow, int]], added: date
) -> list[int]:
    """Store rows at their positions, and return their ids."""
    rows = as_columns(notebook, placed)
    watch = notebook.key not in change.made
    return change.insert(
        Mention, COLUMNS, rows, watch=watch, notebook_id=notebook.pk, added=added.isoformat()
    )


def as_columns(
    notebook: Notebook, placed: Iterable[tuple[NoteRow, int]]
) -> Iterator[tuple[object, ...]]:
    """Yield the values of `COLUMNS` for each row and its position."""
    phrases = notebook.phrases
    for row, position in placed:
        yield *row, position, *rules.read_comment(row.comment, phrases)


def resembled(reading: Reading[ParsedFile]) -> Notebook | None:
    entries = []
    for parsed in reading.records:
        entries += parsed.entries
    rows = Mention.objects.filter(notebook__deleted_at=None)
    pk = most_alike(entries, rows, "notebook", "place", "comment")
    found: Notebook | None = Notebook.objects.filter(pk=pk).first()
    return found
