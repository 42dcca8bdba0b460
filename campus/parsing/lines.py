"""One line of text, as its date and its `place: comment` notes."""

import re
from collections.abc import Iterator

from campus.parsing.dating import split_when
from campus.rules import COMMON_WORDINGS
from config.formats.markers import MARKER
from config.formats.text import BadValue, quote

# Not the colon of `https://`, nor one between an hour or minutes and two more digits of a time.
COLON = re.compile(
    r"[:：](?!//)"
    r"(?!(?:(?<=\d.)(?<!\d\d.)|(?<=[01]\d.|2[0-4].)(?<!\d{3}.)|(?<=\d:[0-5]\d.))[0-5]\d(?!\d))"
)
COMMA = re.compile("[,，]")
SEPARATOR = re.compile("[,，;；。、]")
# Each of the things that may stand before a place has one of these near the start of the line.
_MAY_HAVE_LEAD = re.compile(r"[^A-Za-z]|[A-Za-z., ]{4,24}+\d")
_DATE_OR_NAME = re.compile(r"(?!24/7)\d\d?/\d\d?(?= |$|[\u4e00-\u9fff]{2})")


def split_lead(line: str) -> tuple[str, str]:
    """Return a line's date as written, and what follows its list marker, date and time."""
    if not _MAY_HAVE_LEAD.match(line):
        return "", line
    written, rest = split_when(line)
    if rest == line and (marker := MARKER.match(line)):
        line = line[marker.end() :]
        written, rest = split_when(line)
    if COLON.search(rest) or (written and not rest):
        return written, rest
    # In `10:30: under construction` the time is all the place there is.
    # In `2.14.03: under construction` a room's number is likelier than a date.
    if not re.search(r"\d{4}", written):
        written = ""
    return written, line


def split_notes(line: str) -> Iterator[tuple[str, str]]:
    """Yield each place and comment. A name runs from the last separator before its colon."""
    name = len(line) - len(line.lstrip(",， "))
    commas = SEPARATOR.sub(",", line)
    colon = COLON.search(line)
    while colon:
        place = line[name : colon.start()]
        start = colon.end()
        # Going from comma to colon takes one step for each note, however many colons there are.
        comma = commas.find(",", start)
        colon = COLON.search(line, comma) if comma >= 0 else None
        end = commas.rfind(",", start, colon.start()) if colon else len(line)
        yield place.strip(), line[start:end].strip(",， ")
        name = end + 1


def check_note(place: str, comment: str, pattern: re.Pattern[str]) -> None:
    """Raise BadValue if the note has two readings that give different lists."""
    colon = COLON.search(comment)
    # A common wording may become a phrase later, when the file is not read again.
    rest = comment[colon.end() :] if colon else ""
    if rest and (pattern.search(rest) or COMMON_WORDINGS.search(rest)):
        raise BadValue(
            f"The comment on {quote(place)} holds a colon, so it may be about another place. "
            "Put a comma before that place's name, or remove the colon or a chat's sender."
        )
    if (said := pattern.search(place)) and SEPARATOR.search(place, said.end()):
        raise BadValue(f"{quote(place)} may be two places. Put a colon after the first one's name.")
    if day := _DATE_OR_NAME.match(place):
        raise BadValue(
            f"{quote(day[0])} may be a date or part of the place's name. "
            "Give the date its year, or write the name another way."
        )
