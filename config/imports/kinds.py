"""What an app tells an update about its rows.

A row is a named tuple whose fields are its model's, so that 100,000 of them are cheap to compare.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from config.web.history.tracked import Tracked
from config.web.history.wording import display_field

Record = TypeVar("Record", bound=NamedTuple)


@dataclass(frozen=True)
class Key(Generic[Record]):
    """One way to be sure that a stored row and a file's row are the same one."""

    of: Callable[[Record], Hashable]
    """What the two must have in common. A row for which this is None matches nothing."""
    if_both: Sequence[str] = ()
    """The fields that must also agree, where both rows have a value."""
    only_if: Callable[[Record, Record], bool] | None = None
    """A last check of the stored row against the file's."""
    for_leavers: bool = False
    """Whether it holds only for a row that the last file had, and that this one has dropped."""


class RowKind(Generic[Record]):
    """An app subclasses this to declare its row type, its sure keys, its doubts and its words."""

    model: type[Tracked]
    row_type: type[Record]
    name_field = "name"
    keys: Sequence[Key[Record]] = ()
    """These are tried in order, after rows that agree in everything have been paired."""
    passing: frozenset[str] = frozenset()
    """The fields that hold a passing state. A file that changes one wins, and none keeps a row."""
    outlasts_absence = False
    """Whether a row that a person removed is still asked about after a file that lacked it."""

    def complete(self, row: Record) -> Record:
        """Return the row with a stored value for each that a file left out."""
        return row

    def settle(self, merged: Record, stored: Record, in_file: Record) -> Record:
        """Return a merged row, with the values that follow from its others put right."""
        return merged

    def fault(self, row: Record) -> str:
        """Return why the row's values don't go together, or an empty string."""
        return ""

    def as_stored(self, row: Record) -> Sequence[object]:
        """Return the row's values as the database takes them."""
        return row

    def circles(self, row: Record) -> Iterable[Hashable]:
        """Return the groups in which to look for rows that this one could be."""
        return []

    def could_be(self, stored: Record, in_file: Record) -> bool:
        """Return whether two rows of one circle are alike enough to be worth a question."""
        return False

    def name(self, row: Record) -> str:
        """Return what a skipped line would call the row."""
        return str(getattr(row, self.name_field))

    def describe(self, row: Record) -> str:
        raise NotImplementedError

    def describe_change(self, old: Record, new: Record) -> str:
        return f"{self.describe(old)} → {self.describe(new)}"

    def describe_value(self, row: Record, field: str) -> str:
        return display_field(self.model, field, getattr(row, field))
