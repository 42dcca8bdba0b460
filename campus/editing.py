"""A file's new text: reading it as an import would, and what it keeps of its notes and warnings."""

import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from datetime import date
from functools import partial
from operator import attrgetter
from typing import NamedTuple, cast

from campus.line_rules import pair_up
from campus.notes import Note, difference, sites_in
from campus.options import with_options
from campus.parsing import ParsedFile
from campus.rules import PHRASE_PATTERN
from config.formats.choices import ReadOptions
from config.formats.problems import ONCE, Problem, Refused, cite_line
from config.formats.reading import Reading, Upload
from config.formats.text import BadValue, counted, fold, quote
from config.imports.jobs import ImportingJob, importing_job
from config.web.history.wording import display_value
from config.web.models import Result

_ERRORS_SHOWN = 5
_LETTERS_MENDED = 2
_LONG_WORD = re.compile("[a-z]{4,}")
_PLACES_SHOWN = 20


class Version(NamedTuple):
    """What a file holds before it is given new text. A new file holds nothing."""

    text: str = ""
    notes: Sequence[Note] = ()
    caveats: Sequence[Problem] = ()
    read_as: ReadOptions = {}


def read_text(text: str, old: Version, phrases: Sequence[str] = ()) -> Reading[ParsedFile]:
    """Raises BadValue for a bad line, unless the file has it already: it was skipped then."""
    try:
        return _read(text, old.read_as, phrases)
    except Refused as refusal:
        skipped = _skipped_lines(old)
        errors = [e for e in refusal.errors if e.line and e.text.split("\n")[0] not in skipped]
    if not errors:
        try:
            return _read(text, old.read_as, phrases, skip_bad_lines=True)
        except Refused as refusal:
            errors = refusal.errors
    raise BadValue(" ".join(map(_at_line, errors[:_ERRORS_SHOWN])))


def read_any_text(
    text: str, read_as: ReadOptions, phrases: Sequence[str] = ()
) -> Reading[ParsedFile]:
    """Text that can't be read gives a warning and no notes. Past a limit, it raises BadValue."""
    try:
        return _read(text, read_as, phrases, skip_bad_lines=True)
    except Refused as refusal:
        if refusal.over_limit:  # To go on would drop every note that the file has.
            raise BadValue(_at_line(refusal.errors[0])) from refusal
        parsed = ParsedFile("", text, [], read_as)
        return Reading([parsed], "", refusal.caveats + refusal.errors, [])


def _read(
    text: str, read_as: ReadOptions, phrases: Sequence[str], *, skip_bad_lines: bool = False
) -> Reading[ParsedFile]:
    uploads = [Upload("", BOM_UTF8 + text.encode(errors="replace"))]
    job = cast(ImportingJob[Result, ParsedFile], importing_job("campus"))
    options = with_options(read_as, {"stored_phrases": phrases})
    return job.read(uploads, skip_bad_lines=skip_bad_lines, may_name=(), **options)


def _at_line(problem: Problem) -> str:
    return f"Line {problem.line}: {problem.cause}" if problem.line else problem.cause


def _lines(text: str) -> dict[int | None, str]:
    return dict(enumerate(text.split("\n"), 1))


def _skipped_lines(old: Version) -> set[str]:
    """The lines that give no note, as a problem would quote them."""
    read = {note.line for note in old.notes}
    lines = _lines(old.text).items()
    return {cite_line(line) for number, line in lines if number not in read and line.strip()}


def keep_dates(
    old: Sequence[Note],
    new: Sequence[Note],
    *,
    by_hand: bool,
    changed_lines: Mapping[int, int] | None = None,
    pattern: re.Pattern[str] = PHRASE_PATTERN,
) -> list[Note]:
    """The new notes, where each that the file had already keeps when it came.

    A mended note is still the same note. In a file that is mostly rewritten it is a newer one,
    unless only its spelling differs. `changed_lines` is as `align` gives it, counting from 0.
    """
    if by_hand:
        keys = [attrgetter("place", "comment"), attrgetter("place")]
    else:
        keys = [attrgetter("place", "comment", "day")]
    pairs, gone, unpaired = pair_up(old, new, *keys)
    if len(gone) < len(pairs):
        mended, gone, unpaired = pair_up(gone, unpaired, partial(_claim, pattern))
        pairs += mended
    if by_hand:
        in_place, _, _ = pair_up(gone, unpaired, attrgetter("line"))
        pairs += in_place
    if changed_lines:
        numbers = {at + 1: to + 1 for at, to in changed_lines.items()}
        moved_on = [n._replace(line=numbers[n.line]) for n in gone if n.line in numbers]
        on_one_line, _, _ = pair_up(moved_on, unpaired, attrgetter("line"))
        pairs += [(was, note) for was, note in on_one_line if _is_respelled(was, note)]
    # By identity, since a line may hold the same note twice.
    earlier = {id(note): was for was, note in pairs}
    kept = []
    for note in new:
        was = earlier.get(id(note), note)
        kept.append(Note(note.line, note.place, note.comment, note.day, was.added, was.stamp))
    return kept


def _is_respelled(old: Note, new: Note) -> bool:
    if abs(len(old.place + old.comment) - len(new.place + new.comment)) > _LETTERS_MENDED:
        return False
    before, after = (Counter(f"{note.place}{note.comment}".casefold()) for note in (old, new))
    return max((before - after).total(), (after - before).total()) <= _LETTERS_MENDED


def corrected_names(
    old: Sequence[Note], new: Sequence[Note], places: Collection[str]
) -> set[tuple[str, str]]:
    """Those of these places whose spelling was mended in a note, each with its new name.

    `new` has been through `keep_dates`, so a mended note has the stamp that it had.
    """
    _, gone, unpaired = pair_up(old, new, attrgetter("place", "comment"), attrgetter("place"))
    keys = [attrgetter("stamp", "line"), attrgetter("stamp", "comment"), attrgetter("stamp")]
    gone = [note for note in gone if note.place in places]
    names = set()
    for key in keys:
        pairs, _, _ = pair_up(gone, unpaired, key)
        names |= {(was.place, note.place) for was, note in pairs}
    return {(was, name) for was, name in names if _is_same_name(was, name)}


def _is_same_name(one: str, other: str) -> bool:
    """Strict, since a wrong yes hides a place that is under construction."""
    ones, others = fold(one).split(), fold(other).split()
    if "".join(ones) == "".join(others):
        return True
    return len(ones) == len(others) and all(map(_is_same_word, ones, others))


def _is_same_word(one: str, other: str) -> bool:
    """But for one slip of the keys, as in “libary”. In “B”, “102” or “西館”, a character counts."""
    if not (_LONG_WORD.fullmatch(one) and _LONG_WORD.fullmatch(other)):
        return one == other
    while one and one[:1] == other[:1]:
        one, other = one[1:], other[1:]
    changed, dropped, swapped = other[:1] + one[1:], one[1:], one[1::-1] + one[2:]
    return other in (changed, dropped, swapped) or other[1:] == one


def _claim(pattern: re.Pattern[str], note: Note) -> Hashable:
    """The place and written date of a note that says the phrase."""
    return (note.place, note.day) if pattern.search(note.comment) else None


def undismissed(fresh: Sequence[Problem], text: str, old: Version) -> list[Problem]:
    """Of the warnings on a file's new text, those that nobody has dismissed."""
    lines = _lines(text)
    known = set(old.text.split("\n"))
    standing = {"", *(each.text for each in old.caveats)}
    return [each for each in fresh if each.text in standing or lines.get(each.line) not in known]


def caveats_after_editing(old: Version, reading: Reading[ParsedFile]) -> list[Problem]:
    (parsed,) = reading.records
    lasting = [
        each
        for each in old.caveats
        # One that quotes no line is about the file as it came, such as its other sheets.
        if (each.line and not each.text)
        or (each.kind == ONCE and each.text.removesuffix("…") in parsed.text)
    ]
    return [
        *lasting,
        *undismissed(reading.caveats, parsed.text, old),
        *read_differently(old, parsed),
    ]


def read_differently(old: Version, parsed: ParsedFile) -> list[Problem]:
    """Lines that nobody touched may read differently: under a new header, or in a new release."""
    before = _lines(old.text)
    after = _lines(parsed.text)
    named_before = {(before.get(note.line), note.place) for note in old.notes}
    named_after = {(after.get(note.line), note.place) for note in parsed.entries}
    lost = dict(named_before - named_after)
    numbers = [number for number, line in after.items() if line in lost]
    if not numbers:
        return []
    line = after[numbers[0]]
    cause = f"Check this: the line is unchanged, but no longer names {quote(lost[line])}."
    if others := len(numbers) - 1:
        cause += f" So it is with {counted(others, 'other line')}."
    return [Problem(parsed.name, numbers[0], cause, cite_line(line), ONCE)]


def describe_redating(old_packed: str, new_packed: str, file_day: date) -> str:
    """For the history: the first note that was given another date, if any."""
    change = difference(old_packed, new_packed)
    days = {(note.line, note.place, note.stamp): note.added or file_day for note in change.old}
    for note in change.new:
        day = note.added or file_day
        was = days.get((note.line, note.place, note.stamp), day)
        if was != day:
            return f"line {note.line:,} dated {display_value(was)} → {display_value(day)}"
    return ""


def describe_sites(old_packed: str, new_packed: str, pattern: re.Pattern[str]) -> Iterator[str]:
    """For the history: the places that a file has come to list, or ceased to."""
    old, new = sites_in(old_packed, pattern), sites_in(new_packed, pattern)
    for verb, one, other in [("no longer lists", old, new), ("now lists", new, old)]:
        if places := [place for place in one if place not in other]:
            rest = len(places) - _PLACES_SHOWN
            more = f" and {rest:,} more" if rest > 0 else ""
            yield f"{verb} {', '.join(map(quote, places[:_PLACES_SHOWN]))}{more}"
