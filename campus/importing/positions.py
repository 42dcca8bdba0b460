"""Where a file's notes stand in the reading order. A new one takes a gap, and moves no other."""

from bisect import bisect_left
from collections.abc import Sequence

from campus.rules import FILE_SPAN, TYPED_SPAN

_GAP = 2**14


def first_positions(file_id: int, count: int) -> range:
    """Return the positions for a new file's notes, which leave room above them and below."""
    start = file_id * FILE_SPAN + FILE_SPAN // 4
    return range(start, start + count * _GAP, _GAP)


def in_order(positions: Sequence[int | None]) -> set[int]:
    """Return the indexes of the most positions that rise. The others' notes are new, or moved."""
    ends: list[int] = []  # For each length, the lowest position that ends a rising run.
    lengths: dict[int, int] = {}
    for at, position in enumerate(positions):
        if position is not None:
            length = lengths[at] = bisect_left(ends, position)
            ends[length : length + 1] = [position]
    kept: set[int] = set()
    for at in reversed(lengths):
        if lengths[at] == len(ends) - len(kept) - 1:
            kept.add(at)
    return kept


def fill_gaps(file_id: int, positions: Sequence[int | None]) -> Sequence[int]:
    """Return these rising positions with one for each None. A note gives way if a gap is full."""
    floor = file_id * FILE_SPAN
    ceiling = floor + FILE_SPAN - TYPED_SPAN
    filled: list[int] = []
    for at, high in enumerate([*positions, ceiling]):
        low = filled[-1] if filled else floor
        waiting = at - len(filled)
        if high is None or high - low <= waiting:
            continue
        step = (high - low) // (waiting + 1)
        if low == floor or high == ceiling:  # A file mostly grows at its ends, so spare the room.
            step = min(step, _GAP)
        start = high - waiting * step if low == floor else low + step
        filled += range(start, start + waiting * step, step)
        filled.append(high)
    if len(filled) <= len(positions) or not any(positions):
        return first_positions(file_id, len(positions))
    return filled[:-1]
