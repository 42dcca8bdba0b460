"""Chat exports as LINE and WhatsApp save them: a time, a sender and a message on each line."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from campus.parsing.dating import DATE_HEADING, TIME, WEEKDAY
from campus.parsing.lines import split_lead, split_notes
from campus.rules import COMMON_WORDINGS
from config.formats.limits import MAX_RECORDS
from config.formats.problems import Report, Row, Unreadable
from config.formats.rows import PLAIN, split_rows
from config.formats.text import quote, tidy

_FLAGS = re.IGNORECASE | re.MULTILINE
# In `09:15 <tab> Library: <tab> closed`, the colon shows that there is no sender.
_LINE_LEAD = re.compile(rf"^{TIME}\t[^\t\n:：]*+\t", _FLAGS)
# The chat's name, and when it was saved.
_LINE_TITLE = re.compile(r"\[LINE\].*+\n(?:[^\d\n:：]++[:：] ?\d.*+\n)?")
_LINE_DESKTOP = re.compile(
    rf"\s*+(?:\d{{4}}\.\d\d\.\d\d {WEEKDAY}\n\d\d:\d\d [^\s:：]++ |\d\d:\d\d [一-鿿]++ [一-鿿])",
    _FLAGS,
)
_STAMP = rf"\u200e?\[?(?P<date>\d++[-/.]\d++[-/.]\d++),? {TIME}(?:\]| -) "
_WHATSAPP_LEAD = re.compile(rf"{_STAMP}(?:[^:]++: )?", _FLAGS)
# A comma or a part of the day after its date, or else its opening notice, tells it from a log.
_WHATSAPP = re.compile(
    rf"\s*+(?:(?=\u200e?\[?(?:\d\d?[/.][\d/.]++, |[\d/]++ [一-鿿]))"
    rf"|(?=.*(?:end-to-end|端對端|端到端))){_STAMP}",
    _FLAGS,
)
CHAT_TIME = re.compile(rf"\[{TIME}\] ", _FLAGS)
"""A line that starts so may name a sender where a log names a place."""
_QUESTION = re.compile("(?: (?:yet|still|now|today|again))? ?[?？]|了?[嗎吗]")


class Message(Row):
    """One line of what someone sent. Most are talk."""


def is_chat(text: str) -> bool:
    if _WHATSAPP.match(text) or _LINE_DESKTOP.match(text):
        return True
    return "\t" in text and _LINE_LEAD.search(text) is not None


def chat_rows(text: str) -> Iterator[Row]:
    """Return the messages without their times and senders, and the dates between them."""
    if _LINE_DESKTOP.match(text):
        raise Unreadable(
            "This looks like a chat from LINE on a computer, where a sender's name can't be told "
            "from a place's. Export the chat from the phone or, if it is no chat, remove the times."
        )
    return _whatsapp_rows(text) if _WHATSAPP.match(text) else _line_rows(text)


def without_talk(
    rows: Iterable[Row], pattern: re.Pattern[str], places: set[str], report: Report
) -> Iterator[Row]:
    """Keep the messages that hold a phrase, or a note on a known place, and ask nothing."""
    every_row = []
    for row in rows:
        report.count_row(row)
        after_phrases = pattern.split(row.cells[0], MAX_RECORDS)[1:]
        if isinstance(row, Message) and after_phrases and all(map(_QUESTION.match, after_phrases)):
            continue
        every_row.append(row)
        if pattern.search(row.cells[0]) or not isinstance(row, Message):
            places.update(_places(row))
    for row in every_row:
        is_note = not isinstance(row, Message) or pattern.search(row.cells[0])
        if is_note or not places.isdisjoint(_places(row)):
            yield row
        elif said := COMMON_WORDINGS.search(row.cells[0]):
            cause = f"Skipped as talk. If {quote(said[0])} should list a place, add it as a phrase."
            report.warn_once(row, cause)


def _places(row: Row) -> Iterator[str]:
    for place, _ in islice(split_notes(split_lead(row.cells[0])[1]), MAX_RECORDS):
        if place:
            yield place


def _whatsapp_rows(text: str) -> Iterator[Row]:
    for row in split_rows(text, PLAIN):
        words = row.cells[0]
        if lead := _WHATSAPP_LEAD.match(words):
            yield Row(row.line, row.text, [lead["date"]])
            words = words[lead.end() :]
        yield Message(row.line, row.text, [words])


def _line_rows(text: str) -> Iterator[Row]:
    title = _LINE_TITLE.match(text)
    last_line = title[0].count("\n") if title else 0
    in_quotes = False
    for row in split_rows(text, PLAIN):
        if row.line <= last_line:
            continue
        words = row.cells[0]
        # A day's heading follows a blank line, and ends a quote that its sender left open.
        if row.line > last_line + 1 and DATE_HEADING.fullmatch(words):
            in_quotes = False
        last_line = row.line
        if lead := _LINE_LEAD.match(row.text):
            words = tidy(row.text[lead.end() :])
            # A message of several lines stands in quotes, and doubles those that it holds.
            in_quotes = words.startswith('"') and words.count('"') % 2 == 1
            if in_quotes:
                words = words[1:].replace('""', '"')
        elif in_quotes:
            in_quotes = words.count('"') % 2 == 0
            if not in_quotes:
                words = words.removesuffix('"')
            words = words.replace('""', '"')
        else:
            yield row
            continue
        yield Message(row.line, row.text, [words.strip()])
