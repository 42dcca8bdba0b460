"""A file's text as last read, as stored now and as in a newer copy, merged line by line."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from campus.line_rules import Matcher, Rules, by_key, merge_rows
from config.web.history.lines import align, split_lines

# A line that someone removed is compared as one that they changed to this, which no line holds.
_REMOVED = "\n"


class _Line(NamedTuple):
    text: str


_BY_TEXT: Matcher[_Line] = by_key(lambda line: line.text)


class Edit(NamedTuple):
    """A line that someone changed. It is empty on each side that doesn't have it."""

    id: int
    was: str
    stored: str
    in_file: str


class Merged(NamedTuple):
    text: str
    kept: list[Edit]
    conflicts: list[Edit]


def merge_text(last: str, stored: str, newer: str, take: Collection[int] = ()) -> Merged:
    """Bring in what `newer` changed since `last`. It wins the conflicts whose ids are in `take`."""
    if stored in (last, newer):
        return Merged(newer, [], [])
    old, mine, theirs = split_lines(last), split_lines(stored), split_lines(newer)
    edited = align(old, mine, by_position=True)
    updated = align(old, theirs)

    # A line's id is its position in the last reading. Those added by hand come after.
    ids = {at: pk for pk, at in edited.pairs.items()}
    ids |= {at: pk for pk, at in enumerate(edited.added, len(old))}
    rows = {ids[at]: _Line(line) for at, line in enumerate(mine)}
    rows |= dict.fromkeys(edited.removed, _Line(_REMOVED))
    in_file = updated.pairs

    def aligned(known: Mapping[int, _Line], read: Mapping[int, _Line]) -> Iterator[tuple[int, int]]:
        return ((pk, at) for pk, at in in_file.items() if pk in known and at in read)

    def also_added(
        known: Mapping[int, _Line], read: Mapping[int, _Line]
    ) -> Iterator[tuple[int, int]]:
        pairs = dict(_BY_TEXT(known, read))
        in_file.update(pairs)
        return iter(pairs.items())

    merge = merge_rows(
        dict(enumerate(map(_Line, old))),
        rows,
        list(map(_Line, theirs)),
        Rules(matchers=[aligned, also_added]),
        keep_edits=True,
        take={(pk, "text") for pk in take},
    )

    # Lineup's order stands. What the file added or moved goes above the line that follows it there.
    in_place = updated.same | updated.changed
    anchors = in_place.keys() & (edited.same.keys() | edited.changed.keys())
    placed = in_file.keys() - anchors - edited.moved.keys()
    file_ids = {at: pk for pk, at in in_file.items()}
    above: dict[int, list[str]] = {}
    waiting: list[str] = []
    for at, line in enumerate(theirs):
        if at not in file_ids:
            waiting.append(line)
        elif file_ids[at] in placed:
            waiting.append(merge.rows[file_ids[at]].text)
        elif file_ids[at] in anchors and waiting:
            above[file_ids[at]] = waiting
            waiting = []
    lines = []
    if theirs and 0 not in file_ids:  # It may be a new header, so it goes above all else.
        lines.append(next(iter(above.values()), waiting).pop(0))
    for pk in map(ids.__getitem__, range(len(mine))):
        lines += above.get(pk, [])
        if pk in merge.rows and pk not in placed:
            lines.append(merge.rows[pk].text)
    lines = [line for line in lines + waiting if line != _REMOVED]

    def edit(pk: int) -> Edit:
        was = old[pk] if pk < len(old) else ""
        return Edit(
            pk, was, rows[pk].text.strip("\n"), theirs[in_file[pk]] if pk in in_file else ""
        )

    kept = [each for each in map(edit, merge.kept) if each.stored != each.in_file]
    conflicts = [edit(pk) for pk, _ in merge.conflicts]
    return Merged(stored if lines == mine else _joined(lines, newer), kept, conflicts)


def with_dropped_lines(old: str, newer: str, read: Collection[int]) -> str:
    """`newer`, with each line of `old` put back that it lacks or has made unreadable.

    `read` has the numbers of its lines that give notes.
    """
    before, after = split_lines(old), split_lines(newer)
    found = align(before, after)
    if not (found.added or found.changed):
        return old
    pairs = found.same | {at: to for at, to in found.changed.items() if to + 1 in read}
    below: defaultdict[int, list[str]] = defaultdict(list)
    previous = -1
    for at, line in enumerate(before):
        if at in pairs:
            previous = pairs[at]
        elif at not in found.moved:
            below[previous].append(line)
    lines = below[-1]
    for at, line in enumerate(after):
        lines += [line, *below.get(at, [])]
    return _joined(lines, newer)


def _joined(lines: list[str], like: str) -> str:
    return "\n".join(lines) + ("\n" if like.endswith("\n") else "")
