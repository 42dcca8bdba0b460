"""A stored file's new text, once an update has said which of its notes is which."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from campus.importing.positions import fill_gaps, in_order
from campus.importing.rows import NoteRow, note_rows
from campus.importing.storing import COLUMNS, as_columns, insert_notes
from campus.models import Mention, Notebook, NoteFile
from campus.parsing import ParsedFile
from config.formats.text import printable
from config.imports.updating import Update
from config.web.history.recording import Draft


@dataclass(slots=True)
class _Slot:
    """One note of the new text."""

    row: NoteRow
    line: int
    pk: int = 0
    """This is 0 for a new note, until it is stored."""
    position: int = 0


class Rewrite:
    """Give its `rows` to an update, then call `arrange`, and then `write`."""

    def __init__(self, notebook: Notebook, file: NoteFile, parsed: ParsedFile) -> None:
        self.notebook = notebook
        self.file = file
        self.parsed = parsed
        self.rows = note_rows(parsed, file.pk, notebook.renames)
        self.slots = [
            _Slot(row, entry.line) for row, entry in zip(self.rows, parsed.entries, strict=True)
        ]
        self._positions: dict[int, int] = dict(file.mentions.values_list("pk", "position"))
        self._placed: list[_Slot] = []

    def arrange(self, update: Update[NoteRow], ids: Mapping[int, int]) -> list[int]:
        """Give each note its id and position, and return the ids of those that the text moved.

        `ids` is what `ids_by_row` returns for the update.
        """
        stored = self._positions
        for slot in self.slots:
            slot.pk = ids.get(id(slot.row), 0)
        # A note that a person removed has an id, but no position.
        slots = [slot for slot in self.slots if not slot.pk or slot.pk in stored]
        known = [slot.pk for slot in slots if slot.pk in update.last.rows]
        in_both = set(known)
        if update.plan.keep_edits and known == [pk for pk in update.last.rows if pk in in_both]:
            # The text has moved nothing, so the stored order stands, which may be someone's work.
            position = 0
            for slot in slots:
                position = slot.position = stored.get(slot.pk, position)
            slots.sort(key=lambda slot: slot.position)

        positions = [stored.get(slot.pk) for slot in slots]
        staying = in_order(positions)
        moved = []
        for at, slot in enumerate(slots):
            if slot.pk and at not in staying:
                positions[at] = None
                moved.append(slot.pk)
        for slot, position in zip(slots, fill_gaps(self.file.pk, positions), strict=True):
            slot.position = position
        self._placed = slots
        return moved

    def write(self, change: Draft, update: Update[NoteRow], added: date) -> None:
        """Store the text, and its new and changed notes. New ones count as `added` on that day."""
        new = []
        changed = {}
        for slot in self._placed:
            if not slot.pk:
                new.append(slot)
            elif slot.pk in update.changed or slot.position != self._positions[slot.pk]:
                row = update.changed.get(slot.pk, update.stored[slot.pk])
                changed[slot.pk] = (row, slot.position)
        columns = as_columns(self.notebook, changed.values())
        change.update(Mention, COLUMNS, dict(zip(changed, columns, strict=True)))
        pks = insert_notes(change, self.notebook, [(s.row, s.position) for s in new], added)
        for slot, pk in zip(new, pks, strict=True):
            slot.pk = pk

        self.file.text = printable(self.parsed.text)
        self.file.read_as = self.parsed.read_as
        self.file.set_line_numbers((slot.pk, slot.line) for slot in self.slots)
        self.file.save_as_read()


def ids_by_row(update: Update[NoteRow]) -> dict[int, int]:
    """Return the id of each row that isn't new, under the row's identity, since twins are equal."""
    ids = {id(row): pk for pk, row in update.pairs.items()}
    for row in update.new:
        ids.pop(id(row), None)
    return ids
