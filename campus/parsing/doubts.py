"""Remarks on notes that the specification reads otherwise than their writer may have meant."""

import re
from collections.abc import Collection, Sequence

from campus.parsing.records import ParsedEntry
from campus.rules import DENIAL, FINISH_WORDS, NEAR_MISS, PHRASE, says_finished
from config.formats.problems import Report, Row
from config.formats.text import fold, quote


def warn_of_wording(
    entries: Sequence[ParsedEntry],
    pattern: re.Pattern[str],
    stored_places: Collection[str],
    report: Report,
) -> None:
    """Warn at most once of each place."""
    comments = {entry.comment for entry in entries}
    listing = set(filter(pattern.search, comments))
    listed: dict[str, ParsedEntry] = {}
    for entry in entries:
        if entry.comment in listing and not entry.state:
            listed.setdefault(entry.place, entry)

    doubts = {}
    spellings: dict[str, str] = {}
    for place, entry in listed.items():
        twin = spellings.setdefault(place.casefold().replace(" ", ""), place)
        if doubt := _why_not_listed(entry, twin):
            doubts[place] = (entry.line, f"{quote(place)} is listed, but {doubt}")
    unsure = set(filter(_nearly_says_finished, comments - listing))
    for entry in entries:
        if entry.state or entry.place in doubts:
            continue
        is_listed = entry.place in listed
        if not is_listed and NEAR_MISS.search(fold(entry.comment)):
            cause = (
                f"{quote(entry.place)} is not listed, but a note nearly says “{PHRASE}”. "
                "Correct it, or add its words as a phrase."
            )
            doubts[entry.place] = (entry.line, cause)
        elif entry.comment in unsure and (is_listed or entry.place in stored_places):
            cause = (
                f"a note on {quote(entry.place)} nearly says “finished”, but ends no work. "
                "If the work is over, set the note's state."
            )
            doubts[entry.place] = (entry.line, cause)
    for line, doubt in sorted(doubts.values()):
        report.warn(Row(line, "", []), f"Check this: {doubt}")


def _nearly_says_finished(comment: str) -> bool:
    return bool(FINISH_WORDS.match(fold(comment))) and not says_finished(comment)


def _why_not_listed(entry: ParsedEntry, twin: str) -> str:
    if says_finished(entry.comment):
        return "its note says that the work is over, so it counts as finished."
    if DENIAL.search(fold(entry.comment)):
        return "its note seems to say the opposite. If so, edit the note."
    if twin != entry.place:
        return f"so is {quote(twin)}. If they are one place, rename one."
    return ""
