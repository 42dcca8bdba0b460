"""Notes as rows, and what an update knows of them: when two are the same, and when to ask."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from operator import attrgetter
from typing import NamedTuple

from campus.models import Mention, Notebook
from campus.parsing import ParsedFile
from config.formats.text import shorten
from config.imports.kinds import Key, RowKind
from config.imports.readings import LastRows, load_readings
from config.web.history.recording import Draft
from config.web.history.wording import display_value


class NoteRow(NamedTuple):
    """The fields are the model's, with None for each that a file doesn't give."""

    file_id: int | None
    place: str
    comment: str
    day: date | None = None
    chosen_state: str | None = None


class Notes(RowKind[NoteRow]):
    model = Mention
    row_type = NoteRow
    name_field = "place"
    keys = [Key(attrgetter("file_id", "place", "comment"))]

    def __init__(self, in_last_file: Iterable[NoteRow] = ()) -> None:
        self.in_last_file = set(in_last_file)

    def circles(self, row: NoteRow) -> Iterable[Hashable]:
        return [(row.file_id, "place", row.place), (row.file_id, "comment", row.comment)]

    def could_be(self, stored: NoteRow, in_file: NoteRow) -> bool:
        if stored.day and in_file.day and stored.day != in_file.day:
            return False
        # Many notes share a comment, so that counts only for one that this file has just lost.
        return stored.place == in_file.place or stored in self.in_last_file

    def describe(self, row: NoteRow) -> str:
        words = f"{row.place}: {shorten(row.comment, 200)}"
        if row.day:
            words += f", {display_value(row.day)}"
        if row.chosen_state:
            words += f" ({row.chosen_state})"
        return words


NOTES = Notes()


def note_rows(parsed: ParsedFile, file_id: int | None, renames: Mapping[str, str]) -> list[NoteRow]:
    """Return a file's notes, with their places as the notebook calls them."""
    return [
        NoteRow(file_id, renames.get(place, place), comment, day, state)
        for _, place, comment, day, state in parsed.entries
    ]


@dataclass
class LastFiles:
    """The files as they last came, by id. It also has those that someone has removed since."""

    names: dict[int, str] = field(default_factory=dict)
    notes: dict[Hashable, LastRows[NoteRow]] = field(default_factory=dict)

    @classmethod
    def load(cls, notebook: Notebook) -> "LastFiles":
        """Return them with the notebook's renames made, so that a rename is no edit of a note."""
        reading = load_readings([notebook.key])[notebook.key]
        renames = dict(notebook.renames)
        # The rows have had some renames already, and one may have given a name that another freed.
        made = reading.get("renames", {})
        for written, known in made.items():
            if known in made:
                renames[known] = notebook.renames.get(written, known)

        def renamed(row: NoteRow) -> NoteRow:
            if row.place in renames:
                return row._replace(place=renames[row.place])
            return row

        last = cls()
        for pk, name, notes in reading.get("files", []):
            last.names[pk] = name
            last.notes[pk] = LastRows.unpack(NOTES, notes).convert(renamed)
        return last

    def store(self, change: Draft, notebook: Notebook) -> None:
        files = [(pk, name, self.notes[pk].pack()) for pk, name in self.names.items()]
        change.readings[notebook.key] = {"files": files, "renames": notebook.renames}
