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
SEPARATOR = re.compile("[,，;；。、]")
_STOP = re.compile("[，;；。]")
PAUSE = re.compile(r"[,、]|\. (?!under )", re.IGNORECASE)
"""A phrase that follows one of these gets only a remark, since most such notes are right."""
_NO_SUBJECT = re.compile(
    r"(?:\W|it'?s?|is|but|and|still|now|currently|not|目前|[現现仍還还正在但也已不非]"
    r"|the|roof|屋[頂顶]|外[牆墙]|部分|[東东西南北][側侧]|[一二三四五六七八九十\d]++[樓楼])*+",
    re.IGNORECASE,
)
_WORDS = "[^,，;；。、:：]"
# In `Lab: open, Gym, Pool: shut`, the gym may end one comment or share the next.
_STRAY_NAME = re.compile(
    rf"{SEPARATOR.pattern} *+([A-Z]{_WORDS}*+(?=[,，])|{_WORDS}++(?=、))"
    rf"(?=.{_WORDS}++{COLON.pattern}([^:：]*+))"
)
# Each of the things that may stand before a place has one of these near the start of the line.
_MAY_HAVE_LEAD = re.compile(r"[^A-Za-z]|[A-Za-z., ]{4,24}+\d")
_DATE_OR_NAME = re.compile(
    r"(?:20\d\d[-/.年]|1\d\d[/.年]|\d\d?/)\d\d?[-/.月]\d++|^(?:20|1)\d\d[01]\d[0-3]\d(?!\d)"
    r"|^(?!24/7)\d\d?/\d\d?(?=[-~～ ]|$|[\u4e00-\u9fff]{2})"
)
_SENDER = re.compile(r"^@|\d:\d\d[^]]*+\]|^[\d/.]++\]")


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


def check_names(line: str, pattern: re.Pattern[str]) -> None:
    """Raise BadValue if a name with no colon may share the phrase in the next note."""
    first = COLON.search(line)
    for stray in _STRAY_NAME.finditer(line, first.end() if first else 0):
        if pattern.search(stray[2]):
            raise BadValue(
                f"{quote(stray[1])} may be a place or part of the comment before it. "
                "Give it a comment of its own, or put the next note on a new line."
            )


def has_subject(words: str, pattern: re.Pattern[str]) -> bool:
    """Return whether the words hold a phrase, after others that could name a place."""
    said = pattern.search(words)
    return said is not None and not _NO_SUBJECT.fullmatch(words, 0, said.start())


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
    if said and not pattern.search(comment):
        raise BadValue(
            f"{quote(place)} is not a place's name. Write each note as “Place: comment”."
        )
    for clause in _STOP.split(comment)[1:]:
        if has_subject(clause, pattern):
            raise BadValue(
                f"{quote(clause.strip())} may be about {quote(place)} or another place. "
                "Put the place's name and a colon before it."
            )
    if _SENDER.search(place):
        raise BadValue(f"{quote(place)} may name someone in a chat. Leave only the place.")
    if day := _DATE_OR_NAME.search(place):
        raise BadValue(
            f"{quote(day[0])} may be a date or part of the place's name. "
            "Start the line with one date and its year, or write the name another way."
        )
