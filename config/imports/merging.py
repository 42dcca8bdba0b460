"""The three-way merge of one row: as it came, as it is stored now, and as in the new file."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Generic

from config.imports.kinds import Record, RowKind


@dataclass
class Merged(Generic[Record]):
    row: Record
    kept: list[str] = field(default_factory=list)
    """The fields in which a person's value stays, and the file's is as before."""
    conflicts: list[str] = field(default_factory=list)
    """The fields that both a person and the file changed."""


def differing(one: Record, other: Record) -> list[str]:
    """Return the names of the fields in which two rows differ."""
    return [name for name, a, b in zip(one._fields, one, other, strict=True) if a != b]


def copy_fields(source: Record, target: Record, fields: Collection[str]) -> Record:
    """Return `target` with the values that `source` has in these fields."""
    return target._replace(**{name: getattr(source, name) for name in fields})


def overwrite(
    kind: RowKind[Record], stored: Record, in_file: Record, fields: Collection[str]
) -> Record:
    """Return the stored row with the file's values in these fields."""
    if stored == in_file:
        return stored
    return kind.settle(copy_fields(in_file, stored, fields), stored, in_file)


def merge_row(
    kind: RowKind[Record],
    original: Record,
    stored: Record,
    in_file: Record,
    given: Collection[str],
    taken: Collection[str],
) -> Merged[Record]:
    """Bring in what the file changed since `original`, and keep what people changed.

    Only the `given` fields are the file's to change. It wins the conflicts that are `taken`.
    """
    merged = Merged(stored)
    incoming = []
    edited = differing(original, stored)
    news = differing(original, in_file)
    for name in differing(stored, in_file):
        if name not in given:
            continue
        if name not in news:
            merged.kept.append(name)
        elif name in edited and name not in kind.passing:
            merged.conflicts.append(name)
        else:
            incoming.append(name)

    chosen = [name for name in merged.conflicts if name in taken]
    merged.row = overwrite(kind, stored, in_file, incoming + chosen)
    if kind.fault(merged.row) or kind.fault(overwrite(kind, stored, in_file, incoming)):
        # The two sides' values don't go together, so the file's come all at once or not at all.
        merged.conflicts += incoming
        merged.row = stored
        if any(name in taken for name in merged.conflicts):
            fields = set(given)
            for name in merged.kept:  # An edit that is no part of the clash stays.
                if not kind.fault(overwrite(kind, stored, in_file, fields - {name})):
                    fields.remove(name)
            merged.row = overwrite(kind, stored, in_file, fields)
    return merged
