"""`place: comment` lines or a table, to notes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import NamedTuple, cast

from campus.parsing.chats import CHAT_TIME, Message, chat_rows, is_chat, without_talk
from campus.parsing.dating import lacks_year, read_days, split_when
from campus.parsing.doubts import warn_of_wording
from campus.parsing.lines import (
    COLON,
    PAUSE,
    check_names,
    check_note,
    has_subject,
    split_lead,
    split_notes,
)
from campus.parsing.markdown import markdown_rows
from campus.parsing.options import JobOptions, pattern_of, with_options
from campus.parsing.records import ParsedEntry
from campus.rules import DENIAL, MAX_COMMENT_LENGTH, PHRASE, ascii_lower, says_finished
from config.formats.choices import ReadOptions, choices_made
from config.formats.headings import split_wordings
from config.formats.layouts import Document, Layout
from config.formats.markdown import Heading, TableHead, TableRow
from config.formats.markers import MARKER
from config.formats.problems import Report, Row
from config.formats.tables import TIMESTAMPS, Column
from config.formats.text import BadValue, fold, quote, read_name, readable

_STATUS_HEADINGS = ["status", "狀態", "状态", "狀況", "現況", "進度", "施工狀態", "施工状态"]
_YES_OR_NO = "under construction, under construction?, 施工中, 施工中?, 是否施工中, 是否施工"
_ANSWERS = dict.fromkeys(["yes", "y", "true", "✓", "✔", "是"], PHRASE)
_ANSWERS |= dict.fromkeys(["no", "n", "false", "否", "-", ""], f"not {PHRASE}")
_LABELS = re.compile(
    "|".join(_STATUS_HEADINGS) + "|update|note|notice|reminder|news|fyi|btw|ps|warning"
    "|更新|請問|请问|提醒|公告|通知|注意|備註|备注|補充|补充|說明|说明"
)
_SPECIFIED = re.compile(r"(?:[-A-Za-z(). ]++: [-A-Za-z(). ]++(?:, |\n?$))++")
# Notion writes a page's address after its name.
_ADDRESS = re.compile(r" \(https?://[^ )]++\)")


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
    entries: list[ParsedEntry] = []
    dates: dict[int, str] = {}
    date_lines: list[int] = []
    latest_date = 0
    for row in _rows(document, pattern, report):
        if isinstance(row, TableRow) or (document.header and len(row.cells) > 1):
            written, line = row.cells[3], ""
            if written:  # A date in a table is for its own row alone.
                dates[row.line] = written
        else:
            written, line = split_lead(row.cells[0])
            # A date that someone sends is not the day of the messages after it.
            if written and not isinstance(row, Message):
                dates[row.line] = written
                latest_date = row.line
        try:
            if len(row.cells) > 1:
                found = [_table_note(row, document, pattern, report)]
            else:
                found = list(_line_notes(row, line, document, pattern, report))
        except BadValue as error:
            report.bad_line(row, error)
            continue
        entries += found
        date_lines += [row.line if row.line in dates else latest_date] * len(found)
    days = read_days(dates, document, report)
    for at, number in enumerate(date_lines):
        if number in days:
            entries[at] = entries[at]._replace(day=days[number])

    warn_of_wording(entries, pattern, set(options.get("stored_places", ())), report)
    if not entries:
        return []
    read_as = _read_as(document, dates, days)
    return [ParsedFile(report.source, document.text, entries, read_as, options.get("phrase") or ())]


def _read_as(document: Document, dates: dict[int, str], days: dict[int, date]) -> ReadOptions:
    """Return what the file must store, so that its next text is read in the same way."""
    kept: JobOptions = {}
    if document.page:
        kept["markdown"] = True
    yearless = {dates[line]: str(day) for line, day in days.items() if lacks_year(dates[line])}
    if yearless:
        kept["yearless"] = yearless
    return with_options(choices_made(document), kept)


def _rows(document: Document, pattern: re.Pattern[str], report: Report) -> Iterable[Row]:
    if not document.header and is_chat(document.text):
        options = cast(JobOptions, document.job_options)
        places = set(options.get("stored_places", ()))
        return without_talk(chat_rows(document.text), pattern, places, report)
    has_tables = any(isinstance(row, TableHead) for row in document.page)
    if has_tables or (document.page and not document.header):
        return markdown_rows(document, LAYOUT.columns, pattern, report)
    return document.rows


def _line_notes(
    row: Row, line: str, document: Document, pattern: re.Pattern[str], report: Report
) -> Iterator[ParsedEntry]:
    """Yield the notes in `line`, which is the row's text without its marker, date and time."""
    if not COLON.search(line):
        if said := pattern.search(line):
            raise BadValue(f"This says {_quoted(said)} of no place. Write it as “Place: comment”.")
        if line and not isinstance(row, Heading):
            report.caveat(row, "Skipped: this line has no “place: comment” note.")
        return
    if line.startswith("- "):  # The specification lets a name start so.
        cause = "The dash was kept as part of the place's name. If it is a list marker, remove it."
        report.warn_once(row, cause)
    is_list = MARKER.match(row.text.lstrip())  # As in `1. Gym: shut; 2. Pool: open`.
    is_message = isinstance(row, Message)
    is_specified = not document.page and _SPECIFIED.fullmatch(row.text)
    for place, comment in split_notes(line):
        if is_list and (marker := MARKER.match(place)):
            place = place[marker.end() :] or place
        note = _note(row, place, comment, report)
        if not is_specified:
            check_note(place, comment, pattern)
        if not is_message and CHAT_TIME.match(row.text) and has_subject(comment, pattern):
            raise BadValue(
                f"{quote(place)} may be a chat's sender. Export the chat from the phone or, "
                "if this is a place, remove the brackets around the time."
            )
        # In plain text, the specification lets an English label be a place.
        may_be_label = document.page or is_message or not place.isascii()
        if may_be_label and _LABELS.fullmatch(place.lower()) and pattern.search(comment):
            raise BadValue(f"{quote(place)} is not a place. Write the place's name there.")
        if (pause := PAUSE.search(comment)) and (said := pattern.search(comment, pause.end())):
            report.caveat(
                row,
                f"Check this: {_quoted(said)} follows a comma or a full stop, and was read as "
                f"said of {quote(place)}. If it is about another place, give that its own note.",
            )
        yield note
    check_names(line, pattern)


def _table_note(
    row: Row, document: Document, pattern: re.Pattern[str], report: Report
) -> ParsedEntry:
    if len(row.cells) == 2:
        place, comment, status = *row.cells, ""
    elif document.header or isinstance(row, TableRow):
        place, comment, status = row.cells[:3]
    else:
        raise BadValue("Give two cells, a place and a comment, or add a header row.")
    if document.header and document.header.words_above("status") in split_wordings(_YES_OR_NO):
        if not (status := _ANSWERS.get(fold(status), "")):
            raise BadValue("The heading asks whether this is under construction. Write yes or no.")
    elif (status or comment).lower() in ("yes", "是"):
        raise BadValue("This says yes, but not to what. Head its column “Under construction?”.")
    is_chosen = document.header and document.header.chosen
    said = pattern.search(row.text)
    if said and not (is_chosen or any(map(pattern.search, row.cells))):
        raise BadValue(
            f"This says {_quoted(said)} in a column that isn't read. Choose the columns."
        )
    state = status and _state(status, pattern)
    if status and DENIAL.search(fold(status)):  # As a comment, this would list the place.
        state = "finished" if state == "finished" else "neither"
    else:
        comment = comment or status
    if not (comment or status):
        report.caveat(row, f"Check this: the comment on {quote(place)} is empty.")
    note = _note(row, _ADDRESS.sub("", place), comment, report)
    if state and state != _state(comment, pattern):
        return note._replace(state=state)
    return note


def _state(words: str, pattern: re.Pattern[str]) -> str | None:
    """Return the `State` that these words give."""
    if says_finished(words):
        return "finished"
    if pattern.search(words):
        return PHRASE
    return None


def _note(row: Row, place: str, comment: str, report: Report) -> ParsedEntry:
    report.count_record(row)
    if len(comment) > MAX_COMMENT_LENGTH:
        raise BadValue(
            f"This comment is over the limit of {MAX_COMMENT_LENGTH:,} characters. Shorten it."
        )
    return ParsedEntry(row.line, read_name(place, "place's name"), readable(comment))


def _quoted(phrase: re.Match[str]) -> str:
    return quote(ascii_lower(phrase[0]))


def _is_note(row: Row) -> bool:
    first = row.cells[0]
    if len(row.cells) == 1:
        return COLON.search(first) is not None
    # Word puts a tab after a bullet, and a log after its time.
    is_lead = first and (MARKER.fullmatch(first) or not split_when(first)[1])
    return len(row.cells) == 2 and not is_lead and not COLON.search(first)


def layout_for(options: JobOptions) -> Layout[ParsedFile]:
    pattern = pattern_of(options)
    return Layout(
        holds="notes on places",
        belongs="the campus notes (construction_sites)",
        columns=[
            Column(
                "place",
                "place, place name, name of place, location, building, building name, site, "
                "地點, 地点, 位置, 場所, 建築, 建築物, 館舍, 施工地點, 施工地点",
                vague_headings="name, 名稱, 名称",
                supplies="the place",
                label="Place",
                key_words="place, building, location",
            ),
            Column(
                "comment",
                "comment, comments, comment for place, description, observation, "
                "說明, 说明, 內容, 描述",
                vague_headings="note, notes, remark, remarks, 備註, 备注",
                supplies="the comment",
                label="Comment",
                key_words="comment, comments",
            ),
            Column(
                "status",
                ", ".join([*_STATUS_HEADINGS, _YES_OR_NO]),
                supplies="the comment",
                label="Status",
                key_words="status",
            ),
            Column(
                "date",
                "date, date seen, visit date, since, 日期",
                vague_headings=TIMESTAMPS,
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
