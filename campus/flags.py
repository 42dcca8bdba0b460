"""Where the rule's result may not be what the note-taker meant."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple, Protocol

from campus.rules import COMMON_WORDINGS, MAX_PHRASE_LENGTH, PHRASE, PHRASE_PATTERN, ascii_lower
from config.formats.text import fold, quote

_NOT = r"(?:\b(?:not|never|no longer|no more|formerly|previously)|n't)\W{1,3}(?:\w{1,12} ){0,2}"
_DONE = r"(?:\b(?:finished|completed?|done|(?:re-?)?open(?:ed)?|ready)\b|完工|竣工)"
_WHOLE_WORDS = re.compile(rf"(?<![a-z]){PHRASE}(?![a-z])")
_FINISHED = re.compile(_DONE)
_UNFINISHED = re.compile(rf"(?:{_NOT}|\b(?:almost|nearly|half|be|until) |[未預预].{{0,12}}){_DONE}")
_NEAR_MISS = re.compile(r"under[\W_]*(?:constr|contruc|consruc|constuc|costruc)[a-z]*")


class Kind(StrEnum):
    """What is in doubt. The first four are about a listed place, and the rest about others."""

    FINISHED = "finished"
    DENIED = "denied"
    INSIDE = "inside"
    TWIN = "twin"
    IN_NAME = "in name"
    NEAR_MISS = "near miss"
    WORDING = "wording"


class Noted(Protocol):
    pk: int
    file_id: int
    line: int
    place: str
    comment: str
    matches: bool


class Doubt(NamedTuple):
    note: Noted
    kind: Kind
    cause: str
    """A dismissal is stored under these words, so they must stay as they are."""
    subject: str = ""


def doubts(
    notes: Iterable[Noted], sites: dict[str, int], phrases: Sequence[str] = ()
) -> Iterator[Doubt]:
    """`notes` come oldest first. `sites` maps each listed place to the note that lists it."""
    spellings = {_squeezed(place): place for place in sorted(sites, key=lambda p: -sites[p])}
    denial = _denial(phrases)
    begun: set[str] = set()
    standing: dict[str, Doubt] = {}
    for note in notes:
        place = note.place
        if place not in sites:
            if place not in standing and (doubt := _should_it_be_listed(note)):
                standing[place] = doubt
            continue
        if sites[place] == note.pk:
            yield from _on_listing(note, spellings[_squeezed(place)], denial)
        elif (
            place in begun and (place not in standing or note.matches) and _ends_work(note, denial)
        ):
            cause = f"{quote(place)} is listed, but later called finished: {quote(note.comment)}."
            standing.setdefault(place, Doubt(note, Kind.FINISHED, cause))
            continue
        if note.matches:  # The work has begun, or begun again.
            begun.add(place)
            standing.pop(place, None)
    yield from standing.values()


def with_other_spellings(places: set[str], sites: Iterable[str]) -> set[str]:
    """A site's flags also depend on the sites that differ from it only in case or spacing."""
    squeezed = set(map(_squeezed, places))
    return places | {site for site in sites if _squeezed(site) in squeezed}


def _squeezed(place: str) -> str:
    return place.casefold().replace(" ", "")


def _denial(phrases: Sequence[str]) -> re.Pattern[str]:
    """Such as “not under construction” or, with that extra phrase, “renovation finished”."""
    said = "|".join(re.escape(fold(each)) for each in [PHRASE, *phrases])
    ended = [rf"{re.escape(fold(each))}s? (?:is |are |now )*{_DONE}" for each in phrases]
    denied = [rf"{_NOT}(?:{said})", rf"(?:{said})\W{{1,3}}(?:no longer|no more)\b"]
    return re.compile("|".join(denied + ended))


def _on_listing(note: Noted, twin: str, denial: re.Pattern[str]) -> Iterator[Doubt]:
    name = quote(note.place)
    comment = fold(note.comment)
    if denial.search(comment):
        yield Doubt(
            note, Kind.DENIED, f"{name} is listed, but its comment seems to deny the phrase."
        )
    if PHRASE_PATTERN.search(note.comment) and not _WHOLE_WORDS.search(comment):
        yield Doubt(
            note, Kind.INSIDE, f"{name} is listed, but the phrase stands inside other words."
        )
    if twin != note.place:
        cause = f"{name} and {quote(twin)} are both listed, and differ only in case or spacing."
        yield Doubt(note, Kind.TWIN, cause, twin)


def _ends_work(note: Noted, denial: re.Pattern[str]) -> bool:
    comment = fold(note.comment)
    if note.matches:
        return bool(denial.search(comment))
    return bool(_FINISHED.search(comment)) and not _UNFINISHED.search(comment)


def _should_it_be_listed(note: Noted) -> Doubt | None:
    written = ascii_lower(note.comment)
    if _NEAR_MISS.search(fold(note.comment)):
        # As a phrase, it has to be the letters that were written: full-width ones, perhaps.
        found = _NEAR_MISS.search(written)
        cause = f"{_unlisted(note)}: {quote(note.comment)} is a near miss."
        return Doubt(note, Kind.NEAR_MISS, cause, found[0][:MAX_PHRASE_LENGTH] if found else "")
    if PHRASE_PATTERN.search(note.place):
        cause = f"{_unlisted(note)}: the phrase is in its name, not its comment."
        return Doubt(note, Kind.IN_NAME, cause)
    if found := COMMON_WORDINGS.search(written):
        cause = f"{_unlisted(note)}, but a note says {quote(found[0])}."
        return Doubt(note, Kind.WORDING, cause, found[0])
    return None


def _unlisted(note: Noted) -> str:
    return f"{quote(note.place)} is not listed"
