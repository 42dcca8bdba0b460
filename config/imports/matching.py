"""Which stored row each of a file's rows surely is. Whatever is in doubt is left unpaired."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence, Set

from config.imports.kinds import Key, Record

_MOST_HOMES = 20
"""A member of more groups than this, such as a show's regular guest, tells none of them apart."""


def _group_by(
    rows: Mapping[int, Record], key: Callable[[Record], Hashable]
) -> dict[Hashable, list[int]]:
    """Return the rows' numbers under each key, in order. Those whose key is None are left out."""
    groups: defaultdict[Hashable, list[int]] = defaultdict(list)
    for number, row in rows.items():
        groups[key(row)].append(number)
    groups.pop(None, None)
    return groups


def pair_twins(
    stored: Mapping[int, Record], in_file: Mapping[int, Record], key: Callable[[Record], Hashable]
) -> dict[int, int]:
    """Pair rows with equal keys in order, and return the file's position for each id."""
    pairs: dict[int, int] = {}
    positions = _group_by(in_file, key)
    for shared, pks in _group_by(stored, key).items():
        pairs.update(zip(pks, positions.get(shared, ()), strict=False))
    return pairs


def pair_by_key(
    stored: Mapping[int, Record],
    in_file: Mapping[int, Record],
    key: Key[Record],
    at_stake: Collection[int],
) -> dict[int, int]:
    """Return the file's position for each id that the key pairs.

    Where it fits several rows and one of them is `at_stake`, it can't say which is which.
    """
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for olds, news, fields in _comparable(stored, in_file, key.if_both):

        def shared(row: Record, fields: Sequence[str] = fields) -> Hashable:
            main = key.of(row)
            return None if main is None else (main, *[getattr(row, name) for name in fields])

        free = _group_by({at: row for at, row in news.items() if at not in taken}, shared)
        waiting = _group_by({pk: row for pk, row in olds.items() if pk not in pairs}, shared)
        for value, pks in waiting.items():
            positions = free.get(value, [])
            if any(pk in at_stake for pk in pks) and (
                _differ(stored, pks) or _differ(in_file, positions)
            ):
                continue
            for pk, at in zip(pks, positions, strict=False):
                if not key.only_if or key.only_if(stored[pk], in_file[at]):
                    pairs[pk] = at
                    taken.add(at)
    return pairs


def _differ(rows: Mapping[int, Record], numbers: Sequence[int]) -> bool:
    return len({rows[number] for number in numbers}) > 1


def _comparable(
    stored: Mapping[int, Record], in_file: Mapping[int, Record], optional: Sequence[str]
) -> list[tuple[dict[int, Record], dict[int, Record], list[str]]]:
    """Return parts of the two sides with the optional fields that both have, the most first."""
    found = []
    file_parts = _by_fields_filled(in_file, optional)
    for old_fields, olds in _by_fields_filled(stored, optional).items():
        for new_fields, news in file_parts.items():
            found.append((olds, news, [name for name in old_fields if name in new_fields]))
    return sorted(found, key=lambda part: -len(part[2]))


def _by_fields_filled(
    rows: Mapping[int, Record], fields: Sequence[str]
) -> dict[tuple[str, ...], dict[int, Record]]:
    parts: defaultdict[tuple[str, ...], dict[int, Record]] = defaultdict(dict)
    for number, row in rows.items():
        filled = tuple(name for name in fields if getattr(row, name) not in (None, ""))
        parts[filled][number] = row
    return parts


def holding_most(
    stored: Mapping[int, Set[Hashable]], in_file: Mapping[int, Set[Hashable]]
) -> Iterator[tuple[int, int, int]]:
    """Find each group in the file that holds more than half of a stored group's members.

    A group is an episode, say, and its members are its guests. This yields the stored group's id,
    the position of the file's, and how many members they share.
    """
    homes: defaultdict[Hashable, list[int]] = defaultdict(list)
    for pk, members in stored.items():
        for member in members:
            homes[member].append(pk)
    for position, members in in_file.items():
        candidates: set[int] = set()
        for member in members:
            if len(homes[member]) <= _MOST_HOMES:
                candidates.update(homes[member])
        for pk in sorted(candidates):
            shared = len(stored[pk] & members)
            if 2 * shared > len(stored[pk]):
                yield pk, position, shared
