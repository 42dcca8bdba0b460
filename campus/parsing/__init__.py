"""`place: comment` lines or a table, to notes."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple, cast

from campus.parsing.chats import Message, chat_rows, is_chat
from campus.parsing.dating import DATE_HEADING, WHEN, lacks_year, read_days
from campus.parsing.doubts import warn_of_wording
from campus.parsing.markdown import Heading, TableRow, markdown_rows
from campus.parsing.options import JobOptions, pattern_of, with_options
from campus.rules import COMMON_WORDINGS, MAX_COMMENT_LENGTH, ascii_lower
from config.formats.choices import ReadOptions, choices_made
from config.formats.dates import date_readings
from config.formats.layouts import Document, Layout
from config.formats.markers import MARKER, MARKER_DROPPED
from config.formats.problems import Report, Row
from config.formats.tables import Column
from config.formats.text import BadValue, quote, read_name, readable

# Not the colon of `https://`, nor one between an hour or minutes and two more digits of a time.
_COLON = re.compile(
    r"[:：](?!//)"
    r"(?!(?:(?<=\d.)(?<!\d\d.)|(?<=[01]\d.|2[0-4].)(?<!\d{3}.)|(?<=\d:[0-5]\d.))[0-5]\d(?!\d))"
)
_COMMA = re.compile("[,，]")
# Each of the things that may stand before a place has one of these near the start of the line.
_MAY_HAVE_LEAD = re.compile(r"[^A-Za-z]|[A-Za-z., ]{4,24}+\d")


class ParsedEntry(NamedTuple):
    line: int
    place: str
    comment: str
    day: date | None = None
    """The date written in the notes, if any dates this one."""


class ParsedFile(NamedTuple):
    name: str
    text: str
    entries: list[ParsedEntry]
    read_as: ReadOptions
    """What was chosen in reading it."""
    phrases: Sequence[str] = ()
    """The extra ones that came with it, for its notebook."""


def parse(document: Document, report: Report) -> list[ParsedFile]:
    options = cast(JobOptions, document.job_options)
    pattern = pattern_of(options)
    is_markdown = options.get("markdown", report.source.lower().endswith((".md", ".markdown")))
    entries: list[ParsedEntry] = []
    dates: dict[int, str] = {}
    date_lines: list[int] = []
    latest_date = 0
    for row in _rows(document, report, is_markdown):
        in_table = isinstance(row, TableRow) or bool(document.header and len(row.cells) > 1)
        row, written = (row, row.cells[2]) if in_table else _without_lead(row, report)
        if written:
            dates[row.line] = written
            if not in_table:  # A date in a table is for its own row alone.
                latest_date = row.line
        if _is_no_note(row, pattern, report):
            continue
        try:
            found = [
                ParsedEntry(row.line, read_name(place, "place's name"), _comment(comment))
                for place, comment in _pairs(row, in_table, pattern, report)
            ]
        except BadValue as error:
            report.bad_line(row, error)
            continue
        entries += found
        date_lines += [row.line if written else latest_date] * len(found)
    days = read_days(dates, options.get("yearless", {}), document, report)
    for at, line in enumerate(date_lines):
        if line in days:
            entries[at] = entries[at]._replace(day=days[line])

    warn_of_wording(entries, pattern, report)
    kept: JobOptions = {"markdown": True} if is_markdown else {}
    if yearless := {dates[line]: str(day) for line, day in days.items() if lacks_year(dates[line])}:
        kept["yearless"] = yearless
    read_as = with_options(choices_made(document), kept)
    file = ParsedFile(report.source, document.text, entries, read_as, options.get("phrase") or ())
    return [file] if entries else []


def _rows(document: Document, report: Report, is_markdown: bool) -> Iterator[Row]:
    if not document.header and is_chat(document.text):
        return chat_rows(document.text, report)
    return markdown_rows(document, LAYOUT.columns, report) if is_markdown else document.rows


def _is_no_note(row: Row, pattern: re.Pattern[str], report: Report) -> bool:
    """Whether it is a date, a heading or talk, which nobody meant as a note."""
    line = row.cells[0]
    if isinstance(row, Heading | Message) and not (_COLON.search(line) or pattern.search(line)):
        if isinstance(row, Message) and (said := COMMON_WORDINGS.search(line)):
            report.caveat(row, f"Skipped: this says {_quoted(said)}, but not as “place: comment”.")
        elif isinstance(row, Message):
            report.warn_once(row, "Messages with no “place: comment” note were skipped.")
        return True
    return len(row.cells) == 1 and not line


def _without_lead(row: Row, report: Report) -> tuple[Row, str]:
    """A line without its list marker, date and time; and that date as written."""
    line = row.cells[0]
    if len(row.cells) > 1:
        report.warn_once(row, "There is no header, so the columns were read as place and comment.")
        return row, ""
    if not _MAY_HAVE_LEAD.match(line):
        return row, ""
    if not WHEN.match(line) and (marker := MARKER.match(line)):
        line = line[marker.end() :]
        report.warn_once(row, MARKER_DROPPED)
    elif line.startswith("- ") and _COLON.search(line):
        cause = "The dash was kept as part of the place's name. If it is a list marker, remove it."
        report.warn_once(row, cause)
    rest, written = _without_when(line)
    if rest and rest != line:
        report.warn_once(row, "A time or date starts this line. None is part of a place's name.")
    # A date that someone sends is not the day of the messages after it.
    return type(row)(row.line, row.text, [rest]), "" if isinstance(row, Message) else written


def _without_when(line: str) -> tuple[str, str]:
    heading = DATE_HEADING.fullmatch(line)
    if heading and (lacks_year(heading["date"]) or any(date_readings(heading["date"]))):
        return "", heading["date"]
    when = WHEN.match(line)
    if not when or (when["date"] and not any(date_readings(when["date"]))):
        return line, ""
    rest = line[when.end() :]
    # In `10:30: under construction` the time is all the place there is.
    if rest and not _COLON.search(rest):
        # In `2.14.03: under construction` a room's number is likelier than a date.
        return line, when["date"] if re.search(r"\d{4}", when["date"] or "") else ""
    return (rest, when["date"] or "") if rest or when["date"] else (line, "")


def _comment(text: str) -> str:
    if len(text) > MAX_COMMENT_LENGTH:
        raise BadValue(
            f"This comment is over the limit of {MAX_COMMENT_LENGTH:,} characters. Shorten it."
        )
    return readable(text)


def _pairs(
    row: Row, in_table: bool, pattern: re.Pattern[str], report: Report
) -> Iterator[tuple[str, str]]:
    match row.cells[:2] if in_table else row.cells:
        case [place, comment]:
            report.count_record(row)
            if (said := pattern.search(row.text)) and not pattern.search(f"{place} {comment}"):
                report.caveat(row, f"This row says {_quoted(said)} in a column that was not read.")
            yield place, comment
            if not comment:
                report.caveat(row, f"Check this: the comment on {quote(place)} is empty.")
        case [line] if _COLON.search(line):
            for place, comment in _split(line):
                report.count_record(row)
                yield place, comment
                if doubt := _doubt(place, comment, pattern):
                    report.caveat(row, f"Check this: {doubt}")
        case [line] if said := pattern.search(line):
            raise BadValue(f"This says {_quoted(said)} of no place. Write it as “Place: comment”.")
        case [_]:
            report.caveat(row, "Skipped: this line has no “place: comment” note.")
        case _:
            raise BadValue("Give two cells, a place and a comment, or add a header row.")


def _quoted(phrase: re.Match[str]) -> str:
    return quote(ascii_lower(phrase[0]))


def _doubt(place: str, comment: str, pattern: re.Pattern[str]) -> str:
    """Why the phrase may have been meant for another place."""
    # A common wording may become a phrase later, when the file is not read again.
    if _COLON.search(comment) and (pattern.search(comment) or COMMON_WORDINGS.search(comment)):
        return (
            f"the comment on {quote(place)} holds a colon. "
            "If another place starts there, put a comma before it."
        )
    if (comma := _COMMA.search(comment)) and (said := pattern.search(comment, comma.end())):
        return (
            f"{_quoted(said)} follows a comma, and was read as said of {quote(place)}. "
            "If it is about another place, put a colon after that one's name."
        )
    if (found := pattern.search(place)) and _COMMA.search(place, found.end()):
        return f"{quote(place)} was read as one place. If it is two, the first lacks its colon."
    return ""


def _split(line: str) -> Iterator[tuple[str, str]]:
    """A name runs from the last comma before its colon. All else continues the comment."""
    name = len(line) - len(line.lstrip(",， "))
    commas = line.replace("，", ",")
    colon = _COLON.search(line)
    while colon:
        place = line[name : colon.start()]
        start = colon.end()
        # Going from comma to colon takes one step for each note, however many colons there are.
        comma = commas.find(",", start)
        colon = _COLON.search(line, comma) if comma >= 0 else None
        end = commas.rfind(",", start, colon.start()) if colon else len(line)
        yield place.strip(), line[start:end].strip(",， ")
        name = end + 1


def _is_note(row: Row) -> bool:
    first = row.cells[0]
    if len(row.cells) == 1:
        return _COLON.search(first) is not None
    # Word puts a tab after a bullet, and a log after its time.
    is_lead = MARKER.fullmatch(first) or WHEN.fullmatch(first)
    return len(row.cells) == 2 and not is_lead and not _COLON.search(first)


def layout_for(options: JobOptions) -> Layout[ParsedFile]:
    pattern = pattern_of(options)
    return Layout(
        holds="notes on places",
        belongs="the campus notes (construction_sites)",
        columns=[
            Column(
                "place",
                "place, place name, name of place, location, building, building name, site, name",
                supplies="the place",
                label="Place",
                key_words="place, building, location",
            ),
            Column(
                "comment",
                "comment, comments, comment for place, status, note, notes, remark, remarks, "
                "description, observation",
                supplies="the comment",
                label="Comment",
                key_words="comment, comments, status",
            ),
            Column(
                "date",
                "date, date seen, visit date, timestamp",
                label="Date",
                aside=True,
            ),
        ],
        exports=["place, comment, file, line", "place, comment, status", "place, since, last seen"],
        could_head=lambda cell: not cell[:1].isdecimal() and not pattern.search(cell),
        parse=parse,
        is_record=_is_note,
        is_marked=lambda rows: any(is_chat(row.text) for row in rows),
        # "Exported: Monday" has a note's shape, and skipping it costs the list nothing.
        is_title=lambda row: not pattern.search(row.text),
    )


LAYOUT = layout_for({})
