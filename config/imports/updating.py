"""One update for every kind of row: have the rows paired, then merge, remember and write."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic

from django.db.models import QuerySet

from config.formats.text import quote
from config.imports.edits import who_changed
from config.imports.kinds import Record, RowKind
from config.imports.merging import copy_fields, differing, merge_row, overwrite
from config.imports.pairing import Pairing
from config.imports.plans import REMOVE, Conflict, Plan
from config.imports.readings import LastRows
from config.web.history.recording import Draft
from config.web.history.tracked import Tracked, count_of
from config.web.history.wording import field_label

_FEW = 3
"""An update removes this many rows without asking, however small the result is."""


def load_rows(records: QuerySet[Tracked], row_type: type[Record]) -> dict[int, Record]:
    """Return stored records as rows, by id."""
    rows = records.order_by("pk").values_list("pk", *row_type._fields)
    return {row[0]: row_type._make(row[1:]) for row in rows}


@dataclass
class Update(Generic[Record]):
    """What a file does to stored rows. It puts that into the plan's words, and can then write it.

    Call `compare` with the file's rows, or `merge` for each pair if the pairs are known.
    """

    plan: Plan[Any, Any]
    kind: RowKind[Record]
    last: LastRows[Record]
    stored: Mapping[int, Record]

    def __post_init__(self) -> None:
        self.pairs: dict[int, Record] = {}
        """The file's row for each id that `compare` paired."""
        self.changed: dict[int, Record] = {}
        self.new: list[Record] = []
        self.gone: list[int] = []
        self.next: LastRows[Record] = LastRows()
        """What the next update is to remember of this file."""
        self._conflicts: dict[tuple[int, str], Conflict] = {}

        # A row that someone typed has an empty original, so all that it holds is their work.
        row_type = self.kind.row_type
        self._blank = self.kind.complete(row_type._make([None] * len(row_type._fields)))
        self._edits: dict[int, list[str]] = {}
        for pk, row in self.stored.items():
            original = self._original(pk)
            if row != original:
                self._edits[pk] = differing(original, row)

    def compare(
        self,
        records: Sequence[Record],
        *,
        result_size: int = 0,
        admit: Callable[[list[Record]], list[Record]] = list,
    ) -> None:
        """Work out what the file's rows do. `admit` returns those of the new ones that can come."""
        given = self._given_fields(records)
        in_file = dict(enumerate(map(self.kind.complete, records)))
        pairing = Pairing(self.plan, self.kind, self.last, self.stored, self._edits, in_file)
        if self.plan.mode == "update":
            pairing.pair(given)

        self.pairs = pairing.pairs
        for pk, row in self.pairs.items():
            if pk in self.stored:
                if self.merge(pk, row, given):
                    self.plan.same.append(self.kind.describe(self.stored[pk]))
            elif not self.stays_removed(pk, row):
                self.new.append(row)
        self._drop(pairing.known, pairing.skipped, result_size or len(self.stored))
        self.new = admit([*self.new, *pairing.in_file.values()])
        self.plan.new += map(self.kind.describe, self.new)
        self.list_conflicts()

    def staying(self) -> Iterator[tuple[int, Record]]:
        """Yield each stored row that stays, as it is to be."""
        gone = set(self.gone)
        for pk, row in self.stored.items():
            if pk not in gone:
                yield pk, self.changed.get(pk, row)

    def write(self, change: Draft, *, watch: bool = True, **shared: object) -> list[int]:
        """Store the changes, and return the new rows' ids. They all get the `shared` values."""
        model, fields, as_stored = self.kind.model, self.kind.row_type._fields, self.kind.as_stored
        change.delete(model, self.gone)
        change.update(model, fields, {pk: as_stored(row) for pk, row in self.changed.items()})
        pks = change.insert(model, fields, map(as_stored, self.new), watch=watch, **shared)
        self.next.rows.update(zip(pks, self.new, strict=True))
        return pks

    def _original(self, pk: int) -> Record:
        """Return the row as it would be stored if nobody had edited it."""
        return self.last.unsettled.get(pk) or self.last.rows.get(pk) or self._blank

    def _given_fields(self, records: Sequence[Record]) -> list[str]:
        """Return the fields that the file has. In any other, a blank says nothing."""
        columns: set[str] = set()
        for table in self.plan.reading.tables:
            columns.update(table.positions)
        given = []
        for at, name in enumerate(self.kind.row_type._fields):
            if name in columns or any(record[at] is not None for record in records):
                given.append(name)
        return given

    # Whose value wins.

    def merge(self, pk: int, in_file: Record, given: Collection[str]) -> bool:
        """Merge the file's row into a stored one, and return whether there is nothing to tell."""
        kind, stored = self.kind, self.stored[pk]
        last = self.last.rows.get(pk)
        self.next.rows[pk] = overwrite(kind, last, in_file, given) if last else in_file
        if stored == in_file:
            return True
        is_quiet = True
        if pk in self._edits and self.plan.keep_edits:
            row, is_quiet = self._keep_edits(pk, in_file, given)
        else:
            row = overwrite(kind, stored, in_file, given)
            self._note_loss(pk, differing(stored, row))
        if row == stored:
            return is_quiet
        self.changed[pk] = row
        self.plan.changed.append(kind.describe_change(stored, row))
        return False

    def _keep_edits(self, pk: int, in_file: Record, given: Collection[str]) -> tuple[Record, bool]:
        kind, stored, original = self.kind, self.stored[pk], self._original(pk)
        ids = {name: f"{kind.model._meta.model_name}-{pk}-{name}" for name in given}
        taken = [name for name in given if ids[name] in self.plan.take]
        merged = merge_row(kind, original, stored, in_file, given, taken)
        for name in merged.conflicts:
            self._conflicts[pk, name] = Conflict(
                id=ids[name],
                row=kind.describe(stored),
                field=field_label(kind.model, name),
                stored=kind.describe_value(stored, name),
                in_file=kind.describe_value(in_file, name),
                changed="earlier",
                taken=name in taken,
            )
        still_open = set(merged.conflicts).intersection(differing(merged.row, in_file))
        if still_open:
            self.next.unsettled[pk] = copy_fields(original, self.next.rows[pk], still_open)
        if merged.kept and not merged.conflicts:
            self.plan.kept.append(
                f"{kind.describe(merged.row)}: changed in Lineup; "
                f"the file has {self._describe_values(in_file, merged.kept)}"
            )
        return merged.row, not (merged.kept or merged.conflicts)

    def list_conflicts(self) -> None:
        """Add the conflicts to the plan, each with who made the edit and when."""
        changes = who_changed(self.plan.result, self.kind.model, self._conflicts)
        for value, conflict in self._conflicts.items():
            if value in changes:
                conflict = replace(conflict, changed=changes[value].by_and_when)
            self.plan.conflicts.append(conflict)

    def stays_removed(self, pk: int, in_file: Record) -> bool:
        """Return whether a row that a person removed stays out, though the file has it."""
        words = f"{self.kind.describe(in_file)}: removed in Lineup"
        if self.plan.keep_edits:
            self.plan.kept.append(words)
            self.next.rows[pk] = in_file
            # Should it be put back, the values that it missed must not pass for someone's edits.
            if (original := self._original(pk)) != in_file:
                self.next.unsettled[pk] = original
        else:
            self.plan.lost.append(words)
        return self.plan.keep_edits

    # The rows that the file lacks.

    def _drop(self, lacking: Iterable[int], skipped: Collection[int], result_size: int) -> None:
        plan = self.plan
        going = []
        for pk in sorted(lacking):
            if pk not in self.stored:
                if plan.keep_edits:  # Its removal still counts, should a later file have it.
                    self.carry_over(pk, is_absent=pk not in skipped)
            elif pk in skipped:
                self.carry_over(pk, is_absent=False)
                plan.held.append(f"{self.kind.describe(self.stored[pk])}: may be on a skipped line")
            elif plan.keep_edits and not self.kind.passing.issuperset(self._edits.get(pk, ())):
                self.carry_over(pk)
                dropped = "; the file has dropped it" if pk in self.last.rows else ""
                plan.kept.append(self._describe_work(pk) + dropped)
            else:
                going.append(pk)

        if self._may_remove(len(going), result_size):
            self.gone = going
            for pk in going:
                plan.gone.append(self.kind.describe(self.stored[pk]))
                self._note_loss(pk, self.kind.row_type._fields)
        else:
            for pk in going:
                self.carry_over(pk)
                plan.held.append(f"{self.kind.describe(self.stored[pk])}: not in the file")

    def _may_remove(self, count: int, result_size: int) -> bool:
        plan = self.plan
        is_most = count > _FEW and 2 * count > result_size
        if plan.mode != "update" or not (is_most or (count and REMOVE in plan.leave)):
            return True
        question = plan.ask(
            REMOVE,
            f"The file lacks {count:,} of the {count_of(self.kind.model, result_size)} in "
            f"{quote(plan.result.title)}. Remove them?",
            yes="Remove them",
            no="Keep them",
        )
        return question.answer is not False

    def carry_over(self, pk: int, *, is_absent: bool = True) -> None:
        """Go on remembering what an earlier file said of a row that this one doesn't give."""
        if pk not in self.last.rows:
            return
        self.next.rows[pk] = self.last.rows[pk]
        if pk in self.last.unsettled:
            self.next.unsettled[pk] = self.last.unsettled[pk]
        if is_absent or pk in self.last.absent:
            self.next.absent.add(pk)

    # Words for people's work.

    def _note_loss(self, pk: int, overwritten: Collection[str]) -> None:
        fields = [name for name in self._edits.get(pk, ()) if name in overwritten]
        if fields:
            words = self._describe_work(pk)
            if pk in self.last.rows:
                words += f" ({self._describe_values(self.stored[pk], fields)})"
            self.plan.lost.append(words)

    def _describe_work(self, pk: int) -> str:
        done = "changed" if pk in self.last.rows else "added"
        return f"{self.kind.describe(self.stored[pk])}: {done} in Lineup"

    def _describe_values(self, row: Record, fields: Iterable[str]) -> str:
        values = []
        for name in fields:
            label, value = field_label(self.kind.model, name), getattr(row, name)
            if isinstance(value, bool):
                values.append(f"“{label}” {'ticked' if value else 'unticked'}")
            else:
                values.append(f"{label} {self.kind.describe_value(row, name)}")
        return ", ".join(values)
