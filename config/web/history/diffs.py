"""Rows before and after a change: reading them, comparing them and storing them."""

import json
import zlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Self

from django.db import models
from django.db.models.functions import Cast

from config.web.bulk import in_batches
from config.web.history.tracked import NOT_IN_TRASH, Tracked, key_of, model_of

Values = Sequence[object]
"""A row's values, in the order of `tracked_fields`, as JSON can hold them."""


@cache
def tracked_fields(model: type[Tracked]) -> "dict[str, models.Field[object, object]]":
    """Return the fields by column, less those that the database, clock or `recompute` fills in."""
    fields = {}
    for field in model._meta.concrete_fields:
        is_automatic = field.primary_key or field.generated or getattr(field, "auto_now", False)
        if not is_automatic and field.name not in model.untracked:
            fields[field.attname] = field
    return fields


def snapshot(rows: models.QuerySet[Tracked]) -> dict[int, Values]:
    columns = [_column(rows.model, name) for name in tracked_fields(rows.model)]
    return {row[0]: row[1:] for row in rows.order_by().values_list("pk", *columns).iterator()}


def _column(model: type[Tracked], name: str) -> str | models.Expression:
    if name == "deleted_at":  # Only whether: the trash counts its days from the latest move.
        return models.ExpressionWrapper(~NOT_IN_TRASH, models.BooleanField())
    # Rows are put back by plain SQL, so they are read as that takes them.
    field = tracked_fields(model)[name]
    is_json_in_row = isinstance(field, models.JSONField) and model.result_field
    if is_json_in_row or isinstance(field, models.DateField):
        return Cast(name, models.TextField())
    return name


def snapshot_by_pk(model: type[Tracked], pks: Collection[int]) -> dict[int, Values]:
    rows = model._base_manager.all()
    if pks and max(pks) - min(pks) < 3 * len(pks):  # One range is far quicker than many lists.
        found = snapshot(rows.filter(pk__range=(min(pks), max(pks))))
        return {pk: found[pk] for pk in pks if pk in found}
    found = {}
    for batch in in_batches(rows, "pk", pks):
        found |= snapshot(batch)
    return found


class RowChange(NamedTuple):
    """One record, with None on the side where it doesn't exist."""

    pk: int
    before: Values | None
    after: Values | None


@dataclass
class Diff:
    """One model's records that a change added, removed or altered."""

    model: type[Tracked]
    rows: list[RowChange]

    def named(self, values: Values) -> dict[str, object]:
        return dict(zip(tracked_fields(self.model), values, strict=True))

    def altered(self, row: RowChange) -> list[str]:
        """Return the fields that differ, which for a row that came or went is all of them."""
        names = tracked_fields(self.model)
        if row.before is None or row.after is None:
            return list(names)
        sides = zip(names, row.before, row.after, strict=True)
        return [name for name, old, new in sides if old != new]

    def is_present(self, values: Values | None) -> bool:
        """Return whether the record exists on this side of the change, outside the trash."""
        return values is not None and not self.named(values).get("deleted_at")

    def reversed(self) -> "Diff":
        return Diff(self.model, [RowChange(pk, after, before) for pk, before, after in self.rows])

    def result_ids(self) -> set[object]:
        """Return the ids of the results that these records are, or are rows of, before or after."""
        if self.model.result_field:
            return self._pointed_at(self.model.result_field)
        return {row.pk for row in self.rows}

    def result_keys(self) -> set[str]:
        return {key_of(self.model.result_model, pk) for pk in self.result_ids()}

    def parent_keys(self) -> set[str]:
        """Return the keys of these results' parents, before or after."""
        field = self.model.parent_field
        if not field:
            return set()
        return {key_of(self.model.related_model(field), pk) for pk in self._pointed_at(field) if pk}

    def keys_touched(self, row: RowChange) -> set[str]:
        """Return the keys of the row's results, and of any parent that it joins or leaves."""
        alone = Diff(self.model, [row])
        keys = alone.result_keys()
        if f"{self.model.parent_field}_id" in self.altered(row):
            keys |= alone.parent_keys()
        return keys

    def _pointed_at(self, foreign_key: str) -> set[object]:
        """Return the values that this foreign key has in the rows, before or after."""
        column = list(tracked_fields(self.model)).index(f"{foreign_key}_id")
        pks = set()
        for row in self.rows:
            for values in (row.before, row.after):
                if values:
                    pks.add(values[column])
        return pks


@dataclass
class Steps:
    """All that a change did, and so all that undoing it takes."""

    made: list[str]
    """The keys of new results. Their rows aren't listed, since undoing trashes them whole."""
    diffs: list[Diff]

    def brought_in(self) -> Iterator[str]:
        """Yield the keys of the records that it added or restored, which undoing takes away."""
        yield from self.made
        for diff in self.diffs:
            for row in diff.rows:
                if diff.is_present(row.after) and not diff.is_present(row.before):
                    yield key_of(diff.model, row.pk)

    def permissions_to_undo(self) -> list[str]:
        needs = {model_of(key).permission("delete") for key in self.made}
        for diff in self.diffs:
            actions = {_action_to_undo(diff, row) for row in diff.rows}
            needs.update(map(diff.model.permission, actions))
        return sorted(needs)

    def pack(self) -> bytes:
        diffs = [
            [diff.model._meta.label_lower, list(tracked_fields(diff.model)), diff.rows]
            for diff in self.diffs
        ]
        return zlib.compress(json.dumps({"made": self.made, "diffs": diffs}).encode(), 1)

    @classmethod
    def unpack(cls, packed: bytes | memoryview) -> Self:
        stored = json.loads(zlib.decompress(packed))
        return cls(stored["made"], [_unpack_diff(*diff) for diff in stored["diffs"]])


def _action_to_undo(diff: Diff, row: RowChange) -> str:
    if row.after is None:
        return "add"
    if row.before is None or "deleted_at" in diff.altered(row):
        return "delete"
    return "change"


def _unpack_diff(label: str, names: list[str], rows: list[RowChange]) -> Diff:
    """Return a stored diff. Fields that a later migration added take their defaults."""
    model = model_of(label)
    defaults = {name: field.get_default() for name, field in tracked_fields(model).items()}

    def unpack(values: Values | None) -> Values | None:
        if values is None:
            return None
        stored = dict(zip(names, values, strict=True))
        return tuple(stored.get(name, default) for name, default in defaults.items())

    return Diff(model, [RowChange(pk, unpack(before), unpack(after)) for pk, before, after in rows])
