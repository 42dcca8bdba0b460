"""Finding the stored result that a file may be a newer copy of."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence, Set
from typing import TypeVar

_Record = TypeVar("_Record")

_SAMPLE_SIZE = 200


def sample_of(records: Sequence[_Record]) -> Sequence[_Record]:
    return records[:: len(records) // _SAMPLE_SIZE + 1]


def most_alike(keys: Set[Hashable], stored: Iterable[tuple[int | None, Hashable]]) -> int:
    """Of rows given as (result's id, key), the latest result with most of these keys, or 0."""
    shared = Counter(owner for owner, key in set(stored) if owner and key in keys)
    count, owner = max(((count, owner) for owner, count in shared.items()), default=(0, 0))
    return owner if count * 2 > len(keys) else 0
