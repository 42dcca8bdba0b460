"""Whether a later change stands in the way of an undo.

An undo is a change too, worked out from the records as they once were. So it must not have
anything to do with what was done since: see `Footprint.clashes_with`.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

from config.web.history.diffs import Diff, RowChange, Values, tracked_fields
from config.web.history.tracked import key_of

_Fields = dict[str, frozenset[str]]
"""Names of fields, by the key of their record."""


@dataclass
class Footprint:
    written: _Fields = field(default_factory=dict)
    relied_on: _Fields = field(default_factory=dict)
    """The fields, of rows or their results, that the written values are relative to."""
    taken: set[tuple[object, ...]] = field(default_factory=set)
    """The identities that records took up, by arriving or by being renamed."""

    @classmethod
    def of(cls, diffs: Iterable[Diff]) -> "Footprint":
        footprint = cls()
        for diff in diffs:
            for row in diff.rows:
                footprint._add(diff, row)
        return footprint

    def clashes_with(self, other: "Footprint") -> bool:
        """Return whether one writes what the other writes or needs, or both take an identity."""
        return (
            _overlap(self.written, other.written)
            or _overlap(self.written, other.relied_on)
            or _overlap(self.relied_on, other.written)
            or not self.taken.isdisjoint(other.taken)
        )

    def _add(self, diff: Diff, row: RowChange) -> None:
        model = diff.model
        result_column = f"{model.result_field}_id"
        written = frozenset(diff.altered(row))
        if result_column in written:  # A row that moves to another result is written whole.
            written = frozenset(tracked_fields(model))
        self.written[key_of(model, row.pk)] = written
        if row.after is None:
            return
        after = diff.named(row.after)
        for name, base in model.relative_to(after).items():
            if name not in written:
                continue
            if base in after:
                holder = key_of(model, row.pk)
            else:
                holder = key_of(model.result_model, after[result_column])
            self.relied_on[holder] = self.relied_on.get(holder, frozenset()) | {base}
        identity = _identity(diff, row.after)
        if identity and identity != _identity(diff, row.before):
            self.taken.add(identity)


def _identity(diff: Diff, values: Values | None) -> tuple[object, ...] | None:
    model = diff.model
    if not (values and model.identity and diff.is_present(values)):
        return None
    named = diff.named(values)
    within = named[f"{model.result_field or model.parent_field}_id"]
    if not within:
        return None
    return (model, within, *(named[name] for name in model.identity))


def _overlap(one: _Fields, other: _Fields) -> bool:
    return any(one[key] & other[key] for key in one.keys() & other.keys())
