"""What the last file said of a result's rows, by which an update tells its changes from people's.

A `LastReading` holds one packed `LastRows` for each model, under the model's name.
"""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, field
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
        """Return the part that belongs to each owner, such as each episode's guests."""
        parts: dict[Hashable, LastRows[Record]] = {}
        for pk, row in self.rows.items():
            key = owner(pk, row)
            if key not in parts:
                parts[key] = LastRows()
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
        read = _reader(kind, packed["fields"])
        rows = dict(zip(packed["pks"], map(kind.complete, map(read, packed["rows"])), strict=True))
        unsettled = {pk: read(values) for pk, values in packed.get("unsettled", [])}
        return cls(rows, unsettled, set(packed.get("absent", [])))


def load_readings(keys: Collection[str]) -> dict[str, dict[str, Any]]:
    """Return these results' last readings by key. One that was typed by hand has an empty one."""
    stored = LastReading.of(keys)
    return {key: stored[key].unpack() if key in stored else {} for key in keys}


def pack_rows(pks: Sequence[int], rows: Sequence[Record]) -> dict[str, object]:
    """Return rows and their ids in the form that is stored, which names its fields."""
    return {"fields": rows[0]._fields if rows else [], "pks": pks, "rows": rows}


def _reader(kind: RowKind[Record], names: list[str]) -> Callable[[list[Any]], Record]:
    """Return what makes a row of stored values. A field that is newer than they are is None."""
    fields = tracked_fields(kind.model)
    as_text = []  # JSON has no dates.
    for at, name in enumerate(names):
        if isinstance(fields.get(name), models.DateField):
            as_text.append((at, fields[name].to_python))
    is_current = tuple(names) == kind.row_type._fields

    def read(values: list[Any]) -> Record:
        for at, convert in as_text:
            values[at] = convert(values[at])
        if is_current:
            return kind.row_type._make(values)
        named = dict(zip(names, values, strict=True))
        return kind.row_type._make(map(named.get, kind.row_type._fields))

    return read
