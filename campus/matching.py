"""Telling which of a notebook's files a newer one is a copy of."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product

from campus.models import Notebook, NoteFile
from campus.parsing import ParsedFile
from campus.readings import LastFile
from config.formats.reading import Reading
from config.imports.resembling import most_alike
from config.web.kept_files import PASTED

_COPY_NUMBER = re.compile(r" \(\d+\)(?=(\.\w+)?$)")


@dataclass
class Matches:
    """Each leads from the name of a file that was read to a stored file's id."""

    copies: dict[str, int] = field(default_factory=dict)
    removed: dict[str, int] = field(default_factory=dict)
    """Copies of files that someone has removed."""
    repeats: dict[str, int] = field(default_factory=dict)
    """Mostly the same lines under another name: a copy, or else another day's notes."""


def match_files(
    stored: Mapping[int, NoteFile],
    last: Mapping[int, LastFile],
    read: Sequence[ParsedFile],
    *,
    keep_edits: bool,
) -> Matches:
    names = Counter(base_name(file.name) for file in stored.values())
    lines_of = cache(_distinct_lines)
    left = stored.keys() | last.keys()
    new = {parsed.name: parsed for parsed in read}

    def texts(pk: int) -> list[str]:
        now = stored[pk].text if pk in stored else ""
        return [text for text in [now, last.get(pk, LastFile()).text] if text and text.strip()]

    def grown_from(pk: int, newer: ParsedFile) -> int:
        starts = [text for text in texts(pk) if newer.text.startswith(text.rstrip())]
        return max(map(len, starts), default=0)

    def shared(pk: int, newer: ParsedFile) -> int:
        return max((_shared(lines_of(text), lines_of(newer.text)) for text in texts(pk)), default=0)

    def by_name(pk: int, newer: ParsedFile) -> tuple[int, ...]:
        if pk not in stored or _stem(stored[pk].name) != _stem(newer.name):
            return ()
        old = stored[pk]
        # Second copies get numbered, so a file that was only added to is known by its text.
        grown = grown_from(pk, newer)
        if newer.name == PASTED:  # All pastes have one name, so they must have a place in common.
            places = old.mentions.values_list("place", flat=True)
            return grown, len({each.place for each in newer.entries}.intersection(places))
        came_under_its_name = newer.name in {
            old.name,
            without_copy_number(old.name),
            _stem(old.name),
        }
        # With `mon/notes.txt` and `tue/notes.txt` stored, a third `notes.txt` is neither.
        name = base_name(newer.name)
        is_namesake = name == base_name(old.name)
        is_only_one = is_namesake and names[name] == 1
        downloaded_again = 0 if is_namesake else shared(pk, newer)
        is_named_so = old.name == newer.name
        return came_under_its_name and grown, is_named_so, grown, is_only_one, downloaded_again

    def by_last_name(pk: int, newer: ParsedFile) -> tuple[int, ...]:
        if pk not in last or _stem(last[pk].name) != _stem(newer.name):
            return ()
        if pk in stored and stored[pk].name == last[pk].name:  # `by_name` has ruled it out.
            return ()
        was_named_so = keep_edits and pk in stored and last[pk].name == newer.name != PASTED
        return grown_from(pk, newer), shared(pk, newer), was_named_so

    def by_lines(pk: int, newer: ParsedFile) -> tuple[int, ...]:
        return (shared(pk, newer), grown_from(pk, newer)) if pk in stored else ()

    def take(signs: Callable[[int, ParsedFile], tuple[int, ...]]) -> dict[str, int]:
        """`signs` gives those that a file is a copy, the strongest first."""
        pairs = {}
        rated = [(signs(pk, new[name]), pk, name) for pk, name in product(left, new)]
        for found, pk, name in sorted(rated, key=lambda each: each[:2], reverse=True):
            if any(found) and pk in left and name in new:
                pairs[name] = pk
                left.remove(pk)
                del new[name]
        return pairs

    known = take(by_name) | take(by_last_name)
    return Matches(
        copies={name: pk for name, pk in known.items() if pk in stored},
        removed={name: pk for name, pk in known.items() if pk not in stored},
        repeats=take(by_lines),
    )


def _distinct_lines(text: str) -> set[str]:
    return set(map(str.strip, text.split("\n"))) - {""}


def _shared(one: set[str], other: set[str]) -> int:
    """How many lines they share, if that is most of their lines."""
    count = len(one & other)
    return count if 2 * count > (len(one) + len(other)) / 2 else 0


def without_copy_number(name: str) -> str:
    """Without the number that Lineup, or a browser, gives a second copy."""
    return _COPY_NUMBER.sub("", name)


def base_name(name: str) -> str:
    """A command names a file by its path, and a browser doesn't."""
    return name.replace("\\", "/").rpartition("/")[2]


def _stem(name: str) -> str:
    return without_copy_number(base_name(name))


def resembled(reading: Reading[ParsedFile]) -> Notebook | None:
    names = {_stem(each.name) for each in reading.records} - {PASTED}
    files = NoteFile.objects.filter(notebook__deleted_at=None)
    alike = files if names else files.filter(text=reading.records[0].text)
    stored = ((pk, _stem(name)) for pk, name in alike.values_list("notebook", "name"))
    pk = most_alike(names or {PASTED}, stored)
    found: Notebook | None = Notebook.objects.filter(pk=pk).first()
    return found
