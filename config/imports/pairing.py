"""Which row is which in an update: first the twins, then the app's sure keys, then by asking."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Generic

from config.formats.text import BadValue, fold
from config.imports.asking import pair_by_answers
from config.imports.kinds import Record, RowKind
from config.imports.matching import pair_by_key, pair_twins
from config.imports.merging import differing
from config.imports.plans import Plan
from config.imports.readings import LastRows

_MOST_COMPARISONS = 1_000_000


@dataclass
class Pairing(Generic[Record]):
    """Each pair that is found leaves `known` and `in_file`, which end up with the leftovers.

    `edits` has the names of the fields that people changed, for each stored row that has any.
    """

    plan: Plan[Any, Any]
    kind: RowKind[Record]
    last: LastRows[Record]
    stored: Mapping[int, Record]
    edits: Mapping[int, Sequence[str]]
    in_file: dict[int, Record]

    def __post_init__(self) -> None:
        self.known = self._known_rows()
        self.pairs: dict[int, Record] = {}
        """The file's row for each id."""
        self.skipped: set[int] = set()
        """The ids of the rows that the file may have on a line that wasn't read."""

    def pair(self, given: Sequence[str]) -> None:
        """Find the pairs in a file that has the `given` fields."""
        if given:
            for rows in self._versions():
                self._take(pair_twins(rows, self.in_file, attrgetter(*given)))
        self.skipped = self._on_skipped_lines()
        at_stake = self.skipped | {pk for pk in self.known if self._is_at_stake(pk, given)}
        self._pair_by_keys(at_stake)
        self._pair_by_asking(at_stake)

    def _known_rows(self) -> dict[int, Record]:
        """Return every row that the file might have, as the last file had it if that did.

        Twins pair in this order, so one that a person changed is the last to go, and one that they
        removed is the first.
        """
        last = self.last.rows
        known = {pk: last[pk] for pk in self.edits if pk in last}
        known |= {pk: last[pk] for pk in self.stored if pk in last}
        known |= {pk: row for pk, row in self.stored.items() if pk not in last}
        return known | last

    def _versions(self) -> Iterator[Mapping[int, Record]]:
        """Yield the unpaired rows as they came, then the edited ones as they are now."""
        yield self.known
        yield {pk: self.stored[pk] for pk in self.edits if pk in self.known}

    def _take(self, positions: Mapping[int, int]) -> None:
        for pk, position in positions.items():
            del self.known[pk]
            self.pairs[pk] = self.in_file.pop(position)

    def _on_skipped_lines(self) -> set[int]:
        names = {fold(name).strip() for name in self.plan.reading.skipped}
        if not names:
            return set()
        if "" in names:
            self.plan.notes.append(
                "Nothing is removed, because Lineup can't tell what a skipped line names."
            )
            return set(self.known)
        # A line that lacks a value may have lost the end of its name to the values.
        cut_short = set(names)
        for row in [*self.last.rows.values(), *self.stored.values()]:
            cut_short.discard(fold(self.kind.name(row)))
        starts = {name.partition(" ")[0] for name in cut_short}
        found = set()
        for rows in self._versions():
            for pk, row in rows.items():
                name = fold(self.kind.name(row))
                if name in names or name.partition(" ")[0] in starts:
                    found.add(pk)
        return found

    def _is_at_stake(self, pk: int, given: Collection[str]) -> bool:
        """Return whether someone's work on the row would outlast the update, if the file has it."""
        if pk not in self.stored:
            can_return = self.kind.outlasts_absence or pk not in self.last.absent
            return self.plan.keep_edits and can_return
        for name in self.edits.get(pk, ()):
            if name not in given or (self.plan.keep_edits and name not in self.kind.passing):
                return True
        return False

    def _pair_by_keys(self, at_stake: Collection[int]) -> None:
        for key in self.kind.keys:
            for rows in self._versions():
                if key.for_leavers:
                    leavers = self.last.rows.keys() - self.last.absent - self.skipped
                    rows = {pk: row for pk, row in rows.items() if pk in leavers}
                self._take(pair_by_key(rows, self.in_file, key, at_stake))

    def _pair_by_asking(self, at_stake: Collection[int]) -> None:
        doubtful = [pk for pk in self.known if pk in at_stake or pk in self.edits]
        if not doubtful:
            return
        asked = []
        for pk, twins in self._candidates(doubtful):
            stored = self.kind.describe(self.stored.get(pk) or self.known[pk])
            if pk not in self.stored:
                stored += ", removed"
            for row, positions in twins.items():
                if not (pk in at_stake or self._keeps_passing_edit(pk, row)):
                    continue
                in_file = self.kind.describe(row)
                question = self.plan.ask_if_same(self.kind.model, pk, stored, in_file)
                asked.append((question, pk, positions))
        self._take(pair_by_answers(asked))

    def _keeps_passing_edit(self, pk: int, in_file: Record) -> bool:
        """Return whether an edit to a passing state would stay, as the file hasn't changed it."""
        if not self.plan.keep_edits:
            return False
        return not set(differing(self.known[pk], in_file)).issuperset(self.edits[pk])

    def _candidates(self, doubtful: Sequence[int]) -> Iterator[tuple[int, dict[Record, list[int]]]]:
        """Yield each id with the new rows that it could be, and where in the file those stand."""
        circles: defaultdict[Hashable, list[int]] = defaultdict(list)
        for position, row in self.in_file.items():
            for circle in self.kind.circles(row):
                circles[circle].append(position)
        comparisons = 0
        for pk in doubtful:
            old = self.known[pk]
            positions: set[int] = set()
            for version in {old, self.stored.get(pk, old)}:
                near: set[int] = set()
                for circle in self.kind.circles(version):
                    near.update(circles[circle])
                comparisons += len(near)
                if comparisons > _MOST_COMPARISONS:
                    raise BadValue(self.plan.too_much_in_doubt)
                for position in near:
                    if self.kind.could_be(version, self.in_file[position]):
                        positions.add(position)
            twins: defaultdict[Record, list[int]] = defaultdict(list)
            for position in sorted(positions):
                twins[self.in_file[position]].append(position)
            yield pk, twins
