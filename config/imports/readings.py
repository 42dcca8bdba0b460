"""What the last file said of a result's rows, by which an update tells its changes from people's.

A `LastReading` holds one packed `LastRows` for each model, under the model's name.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from operator import itemgetter
from typing import Any, Generic

from django.db import models

from config.imports.kinds import Record, RowKind
from config.web.history.diffs import tracked_fields
from config.web.history.models import LastReading


@dataclass
class LastRows(Generic[Record]):
    """Rows go by their ids. One that is stored but not here was added by a person."""

    rows: dict[int, Record] = field(default_factory=dict)
    """Each row as the latest file that had it gave it, in that file's order."""
    unsettled: dict[int, Record] = field(default_factory=dict)
    """The earlier values of a row that missed the file's, through a conflict or a removal."""
    absent: set[int] = field(default_factory=set)
    """The rows that the very last file lacked."""

    def in_last_file(self) -> list[Record]:
        return [row for pk, row in self.rows.items() if pk not in self.absent]

    def convert(self, change: Callable[[Record], Record]) -> "LastRows[Record]":
        """Return a copy in which every row has been through `change`."""
        rows = {pk: change(row) for pk, row in self.rows.items()}
        unsettled = {pk: change(row) for pk, row in self.unsettled.items()}
        return LastRows(rows, unsettled, self.absent)

    def extend(self, other: "LastRows[Record]") -> None:
        self.rows.update(other.rows)
        self.unsettled.update(other.unsettled)
        self.absent.update(other.absent)

    def split(self, owner: Callable[[int, Record], Hashable]) -> "dict[Hashable, LastRows[Record]]":
        """Return the part that belongs to each owner, such as an episode. Any other is empty."""
        parts: defaultdict[Hashable, LastRows[Record]] = defaultdict(LastRows)
        for pk, row in self.rows.items():
            key = owner(pk, row)
            parts[key].rows[pk] = row
            if pk in self.unsettled:
                parts[key].unsettled[pk] = self.unsettled[pk]
            if pk in self.absent:
                parts[key].absent.add(pk)
        return parts

    def pack(self) -> dict[str, object]:
        packed = pack_rows(list(self.rows), list(self.rows.values()))
        if self.unsettled:
            packed["unsettled"] = list(self.unsettled.items())
        if self.absent:
            packed["absent"] = sorted(self.absent)
        return packed

    @classmethod
    def unpack(cls, kind: RowKind[Record], packed: dict[str, Any] | None) -> "LastRows[Record]":
        if not (packed and packed["pks"]):
            return cls()
        read = partial(_read_rows, kind, packed["fields"])
        rows = dict(zip(packed["pks"], map(kind.complete, read(packed["rows"])), strict=True))
        earlier = dict(packed.get("unsettled", []))
        unsettled = dict(zip(earlier, read(earlier.values()), strict=True))
        return cls(rows, unsettled, set(packed.get("absent", [])))


def load_readings(keys: Collection[str]) -> defaultdict[str, dict[str, Any]]:
    """Return these results' last readings by key. One that was typed by hand has an empty one."""
    readings: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    for key, stored in LastReading.of(keys).items():
        readings[key] = stored.unpack()
    return readings


def pack_rows(pks: Sequence[int], rows: Sequence[Record]) -> dict[str, object]:
    """Return rows and their ids in the form that is stored, which names its fields."""
    return {"fields": rows[0]._fields if rows else [], "pks": pks, "rows": rows}


def _read_rows(
    kind: RowKind[Record], names: list[str], rows: Collection[list[Any]]
) -> Iterator[Record]:
    """Make rows of stored values. A field that isn't among their names is None."""
    columns: dict[str, Iterable[Any]] = dict.fromkeys(kind.row_type._fields, [None] * len(rows))
    for at, name in enumerate(names):
        if name in columns:
            columns[name] = map(itemgetter(at), rows)
            model_field = tracked_fields(kind.model)[name]
            if isinstance(model_field, models.DateField):  # JSON has no dates.
                columns[name] = map(model_field.to_python, columns[name])
    return map(kind.row_type._make, zip(*columns.values(), strict=True))
