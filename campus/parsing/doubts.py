"""Remarks on notes whose wording may give a list that their writer didn't mean."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from campus.rules import NEAR_MISS, PHRASE, PHRASE_PATTERN, says_finished
from config.formats.problems import Report, Row
from config.formats.text import fold, quote

if TYPE_CHECKING:
    from campus.parsing import ParsedEntry

_DENIED = re.compile(
    rf"(?:\b(?:not|never|no longer|no more|formerly|previously)|n't)\W{{1,3}}(?:\w{{1,12}} ){{0,2}}"
    rf"{PHRASE}|{PHRASE}\W{{1,3}}(?:no longer|no more)\b"
)
_WHOLE_WORDS = re.compile(rf"(?<![a-z]){PHRASE}(?![a-z])")


def warn_of_wording(
    entries: Sequence["ParsedEntry"], pattern: re.Pattern[str], report: Report
) -> None:
    """Warn at most once of each place."""
    listing = set(filter(pattern.search, {entry.comment for entry in entries}))
    listed: dict[str, ParsedEntry] = {}
    for entry in entries:
        if entry.comment in listing:
            listed.setdefault(entry.place, entry)

    doubts = {}
    spellings: dict[str, str] = {}
    for place, entry in listed.items():
        twin = spellings.setdefault(place.casefold().replace(" ", ""), place)
        if doubt := _why_not_listed(entry, twin):
            doubts[place] = (entry.line, f"{quote(place)} is listed, but {doubt}")
    for entry in entries:
        if (
            entry.place not in listed
            and entry.place not in doubts
            and (doubt := _why_listed(entry))
        ):
            doubts[entry.place] = (entry.line, f"{quote(entry.place)} is not listed, but {doubt}")
    for line, doubt in sorted(doubts.values()):
        report.warn(Row(line, "", []), f"Check this: {doubt}")


def _why_not_listed(entry: "ParsedEntry", twin: str) -> str:
    comment = fold(entry.comment)
    if says_finished(entry.comment):
        return "its note says that the work is over, so it counts as finished."
    if _DENIED.search(comment):
        return "its note seems to say the opposite. If so, edit the note."
    if PHRASE in comment and not _WHOLE_WORDS.search(comment):
        return "the phrase stands inside other words."
    if twin != entry.place:
        return f"so is {quote(twin)}. If they are one place, rename one."
    return ""


def _why_listed(entry: "ParsedEntry") -> str:
    if NEAR_MISS.search(fold(entry.comment)):
        return f"a note nearly says “{PHRASE}”. Correct it, or add its words as a phrase."
    if PHRASE_PATTERN.search(entry.place):
        return "the phrase is in its name."
    return ""
