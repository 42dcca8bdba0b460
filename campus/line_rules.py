"""The three-way comparison of rows: as last read, as stored now, and as in the new file.

A row is a tuple of values, with None for each that the file doesn't give. Stored rows go by id.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, Literal, NamedTuple, TypeVar

Row = TypeVar("Row", bound=NamedTuple)
Matcher = Callable[[Mapping[int, Row], Mapping[int, Row]], Iterator[tuple[int, int]]]
"""Given stored rows by id and the file's by position, yields the pairs that are one row."""
Edit = Literal["added", "removed", "changed"]


def by_key(
    key: Callable[[Row], Hashable], file_key: Callable[[Row], Hashable] | None = None
) -> Matcher[Row]:
    """Pairs rows with equal keys, one to one and in order. An empty key matches nothing."""

    def match(stored: Mapping[int, Row], read: Mapping[int, Row]) -> Iterator[tuple[int, int]]:
        waiting: defaultdict[Hashable, list[int]] = defaultdict(list)
        for pk in reversed(list(stored)):
            waiting[key(stored[pk])].append(pk)
        for position, its_key in zip(read, map(file_key or key, read.values()), strict=True):
            if its_key and (twins := waiting.get(its_key)):
                yield twins.pop(), position

    return match


@dataclass(frozen=True)
class Rules(Generic[Row]):
    """What a job knows of its rows."""

    matchers: Sequence[Matcher[Row]] = ()
    """The surest first."""
    guesses: Sequence[Matcher[Row]] = ()
    """Tried last, and only on rows that would otherwise go."""
    complete: Callable[[Row], Row] = lambda row: row
    """Fills in what the file doesn't give."""
    is_valid: Callable[[Row], bool] = lambda row: True


@dataclass
class Merge(Generic[Row]):
    rows: dict[int, Row] = field(default_factory=dict)
    """Each stored row that stays, as it is to be."""
    new: list[Row] = field(default_factory=list)
    """As in the file, so still to be completed."""
    gone: list[int] = field(default_factory=list)
    read: dict[int, Row] = field(default_factory=dict)
    """The next comparison's last reading, once the new rows are in it."""
    kept: dict[int, Edit] = field(default_factory=dict)
    """Rows that differ from the file because of what a person did."""
    dropped: set[int] = field(default_factory=set)
    """Those of them that were changed, and that the file no longer has."""
    lost: dict[int, Edit] = field(default_factory=dict)
    """Rows where what a person did is taken back."""
    lost_fields: dict[int, list[str]] = field(default_factory=dict)
    """For those of them that were changed, where."""
    conflicts: list[tuple[int, str]] = field(default_factory=list)
    """The values that both a person and the file changed, each as an id and a field."""


def merge_rows(
    last: Mapping[int, Row],
    stored: Mapping[int, Row],
    read: Sequence[Row],
    rules: Rules[Row],
    *,
    keep_edits: bool,
    take: Collection[tuple[int, str]] = (),
    skipped: Collection[int] = (),
    spared: Collection[int] = (),
) -> Merge[Row]:
    """Bring in what the file changed since `last` or, without `keep_edits`, every difference.

    `take` are the conflicts that the file wins. The `spared` stay even if the file lacks them. So
    do the `skipped`, which may be on a line that wasn't read, so that no guess is made about them.
    """
    edits = _edits(last, stored, rules)
    unpaired = dict(enumerate(read))
    pairs = _pair(last if keep_edits else stored, stored, unpaired, rules, edits, skipped)
    spared = {*spared, *skipped}
    merge = Merge[Row](new=list(unpaired.values()))
    left_out = _fields_left_out(read) if edits else set()

    for pk, now in stored.items():
        edit = edits.get(pk)
        if pk in pairs:
            new = pairs[pk]
            merge.read[pk] = _carry_on(last.get(pk), new)
            if not (edit and keep_edits):
                merge.rows[pk] = _overwrite(now, new, rules)
            else:
                _merge_edited(merge, pk, last.get(pk), now, new, rules, take)
        elif pk in spared:
            merge.rows[pk] = now
        elif (
            edit
            and keep_edits
            and (edit == "added" or _differs(rules.complete(last[pk]), now, left_out))
        ):
            merge.rows[pk] = now
            merge.kept[pk] = edit
            if edit == "changed":
                merge.dropped.add(pk)
                merge.read[pk] = last[pk]  # In case a later file brings it back.
        else:
            merge.gone.append(pk)
        if edit and not (keep_edits and pk in merge.rows):
            _note_loss(merge, pk, last.get(pk), now, rules)

    removed = {pk: last[pk] for pk, edit in edits.items() if edit == "removed"}
    if keep_edits:
        for pk in removed.keys() & pairs.keys():
            merge.read[pk] = pairs[pk]
            merge.kept[pk] = "removed"
    else:
        merge.lost |= dict.fromkeys(match_rows(removed, unpaired, rules.matchers), "removed")
    merge.read |= {pk: last[pk] for pk in spared if pk in last and pk not in pairs}
    return merge


def _edits(
    last: Mapping[int, Row], stored: Mapping[int, Row], rules: Rules[Row]
) -> dict[int, Edit]:
    edits: dict[int, Edit] = {}
    for pk, now in stored.items():
        if pk not in last:
            edits[pk] = "added"
        elif now != last[pk] and now != rules.complete(last[pk]):
            edits[pk] = "changed"
    return edits | {pk: "removed" for pk in last if pk not in stored}


def _pair(
    last: Mapping[int, Row],
    stored: Mapping[int, Row],
    unpaired: dict[int, Row],
    rules: Rules[Row],
    edits: Mapping[int, Edit],
    skipped: Collection[int],
) -> dict[int, Row]:
    """The file's row for each id that has one. It takes those out of `unpaired`."""
    # Of twins, one that a person changed is the last to go, and one that they removed the first.
    changed = [pk for pk, edit in edits.items() if edit == "changed"]
    untouched = [pk for pk in stored if pk not in edits]
    known = {pk: last[pk] for pk in changed} | {pk: stored[pk] for pk in untouched}
    known |= {pk: stored.get(pk) or last[pk] for pk in [*stored, *last] if pk not in known}
    pairs: dict[int, Row] = {}
    for matcher in rules.matchers:
        pairs |= match_rows(known, unpaired, [matcher])
        # The file may have caught up with a person's change.
        pairs |= match_rows({pk: stored[pk] for pk in changed if pk in known}, unpaired, [matcher])
        known = {pk: row for pk, row in known.items() if pk not in pairs}
    going = {pk: row for pk, row in known.items() if pk in last and pk in stored}
    going = {pk: row for pk, row in going.items() if pk not in skipped}
    return pairs | match_rows(going, unpaired, rules.guesses)


def match_rows(
    known: dict[int, Row], unpaired: dict[int, Row], matchers: Sequence[Matcher[Row]]
) -> dict[int, Row]:
    """The file's row for each id that has one. Each pair is taken out of both sides."""
    pairs = {}
    for matcher in matchers:
        for pk, position in list(matcher(known, unpaired)) if known and unpaired else []:
            del known[pk]
            pairs[pk] = unpaired.pop(position)
    return pairs


def _fields_left_out(read: Sequence[Row]) -> set[int]:
    columns = enumerate(zip(*read, strict=True))
    return {at for at, column in columns if column.count(None) == len(column)}


def _differs(old: Row, now: Row, left_out: set[int]) -> bool:
    """In a field that the file gives for any row."""
    return any(old[at] != now[at] for at in range(len(now)) if at not in left_out)


def _carry_on(old: Row | None, new: Row) -> Row:
    """A file that leaves a value out hasn't changed it."""
    if old is None or old == new:
        return new
    return new._make(was if value is None else value for was, value in zip(old, new, strict=True))


def _overwrite(now: Row, new: Row, rules: Rules[Row]) -> Row:
    """The file's values, and for the rest the stored ones, unless those were only assumed."""
    if now == new or now == rules.complete(new):
        return now
    sides = list(zip(now, new, strict=True))
    assumed = rules.complete(now._make(None if value is None else was for was, value in sides))
    values = [
        was if value is None and was != default else value
        for (was, value), default in zip(sides, assumed, strict=True)
    ]
    return rules.complete(now._make(values))


def _note_loss(merge: Merge[Row], pk: int, old: Row | None, now: Row, rules: Rules[Row]) -> None:
    row = merge.rows.get(pk)
    if old is None and row is None:
        merge.lost[pk] = "added"
        return
    edited = differing(rules.complete(old), now) if old else now._fields
    overwritten = differing(now, row) if row else now._fields
    if fields := [name for name in edited if name in overwritten]:
        merge.lost[pk] = "changed"
        merge.lost_fields[pk] = fields


def differing(one: Row, other: Row) -> list[str]:
    return [name for name, a, b in zip(one._fields, one, other, strict=True) if a != b]


def _merge_edited(
    merge: Merge[Row],
    pk: int,
    old: Row | None,
    now: Row,
    new: Row,
    rules: Rules[Row],
    take: Collection[tuple[int, str]],
) -> None:
    before = rules.complete(old) if old else None
    mine = {}
    conflicts = []
    incoming = []
    for at, name in enumerate(now._fields):
        if new[at] is None or new[at] == now[at]:
            continue
        untouched = now[at] == before[at] if before else now[at] in (None, "")
        if untouched:
            incoming.append(name)
            continue
        mine[name] = now[at]
        if not before or new[at] != before[at]:
            conflicts.append(name)

    taken = {name for name in conflicts if (pk, name) in take}
    stays = {name: value for name, value in mine.items() if name not in taken}
    row = _overwrite(now, new._replace(**stays), rules)
    if not rules.is_valid(_overwrite(now, new._replace(**mine), rules)) or not rules.is_valid(row):
        # The two sides' values don't go together, so it is one whole row or the other.
        conflicts += incoming
        row = rules.complete(new) if any((pk, name) in take for name in conflicts) else now
    merge.rows[pk] = row
    merge.conflicts += [(pk, name) for name in conflicts]
    if mine.keys() - conflicts:
        merge.kept[pk] = "changed"


def pair_up(
    stored: Sequence[Row], read: Sequence[Row], *keys: Callable[[Row], Hashable]
) -> tuple[list[tuple[Row, Row]], list[Row], list[Row]]:
    """Match rows one to one, in entry order, by each key in turn. A key of None matches nothing.

    Returns the pairs, and what is left of each side.
    """
    olds, news = dict(enumerate(stored)), dict(enumerate(read))
    found = match_rows(olds, news, [by_key(key) for key in keys])
    return [(stored[at], new) for at, new in found.items()], [*olds.values()], [*news.values()]
