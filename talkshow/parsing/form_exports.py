"""A table that a form builder exported: when each answer was sent, and what follows from that."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from config.formats.dates import DATE_ORDERS, DateColumn
from config.formats.headings import wording_keys
from config.formats.layouts import Document
from config.formats.problems import Report, Row
from config.formats.tables import TIMESTAMPS, Header
from config.formats.text import BadValue, quote
from talkshow import rules
from talkshow.parsing.columns import AT
from talkshow.parsing.days import ask_date_order
from talkshow.parsing.records import ParsedGuest

_CLOCK = re.compile(r"(\d\d?):(\d\d)(?::(\d\d))?")
_MORNING = re.compile(r"\d ?a\.?m\b|上午|凌晨|午前|오전")
_AFTERNOON = re.compile(r"\d ?p\.?m\b|下午|晚上|午後|오후")

Answer = tuple[Row, ParsedGuest]


class _Moment(NamedTuple):
    day: date
    clock: tuple[int, ...]


class Timestamps:
    def __init__(self, rows: Sequence[Row], key: str, header: Header, document: Document) -> None:
        """`key` is that of the column that holds them."""
        self._key = key
        self._header = header
        texts = {row.cells[AT[key]] for row in rows}
        self._readings: list[dict[str, _Moment]] = []
        """The moment of each timestamp that can be read, in each possible order of dates."""
        for order in [document.date_order] if document.date_order else DATE_ORDERS:
            column = DateColumn(texts, order, document.zone)
            moments = {}
            for text in texts:
                with suppress(BadValue):
                    moments[text] = _Moment(column.read(text), _clock(text))
            self._readings.append(moments)
            if not column.in_doubt:
                break

    def _sent(self, row: Row, moments: dict[str, _Moment]) -> _Moment | None:
        return moments.get(row.cells[AT[self._key]])

    def latest_answers(self, found: Iterable[Answer], report: Report) -> list[Answer]:
        """A name that comes again in a form's export is the form sent again, to correct it."""
        answers = list(found)
        latest, *others = (self._latest_lines(answers, moments) for moments in self._readings)
        if others and others != [latest]:
            ask_date_order(self._key, self._header, report)
        kept = []
        for row, guest in answers:
            if latest[guest.name] == row.line:
                kept.append((row, guest))
            else:
                report.bad_line(
                    row,
                    f"{quote(guest.name)} sent the form again, on line {latest[guest.name]}. "
                    "Keep one answer or, if they are two people, add an initial.",
                    name=guest.name,
                )
        return kept

    def _latest_lines(self, answers: list[Answer], moments: dict[str, _Moment]) -> dict[str, int]:
        """Return each name's latest line. Where the timestamps don't tell, that is the lower."""
        latest: dict[str, Row] = {}
        for row, guest in answers:
            sent = self._sent(row, moments)
            other = self._sent(latest.get(guest.name, row), moments)
            if not (sent and other and sent < other):
                latest[guest.name] = row
        return {name: row.line for name, row in latest.items()}

    def check_days(self, answers: list[Answer], show_date: date | None, report: Report) -> None:
        """The days may be as of each answer. Ask if that would change the order, and else warn."""
        header = self._header
        is_settled = "as_of" in header.chosen or any(
            word in header.words_above("days") for word in ["show", "播", "錄", "录"]
        )
        if is_settled or all(guest.diet_start for _, guest in answers):
            return
        at = header.positions[self._key]
        column, choice = header.describe(at), header.choice("as_of", at)
        answers = [(row, guest) for row, guest in answers if not guest.withdrawn]
        if any(self._may_reorder(answers, show_date, moments) for moments in self._readings):
            report.ask(
                header.row,
                f"Are the days as of when each guest answered? {column} says when that was, and "
                "the running order depends on it.",
                "column",
                {
                    choice: "Yes, add the days until the show",
                    "as_of=": "No, they count up to the show",
                },
                [at],
            )
        elif report.is_first_time("as of"):
            report.caveat(
                header.row,
                "The days were read as counted up to the show. If guests gave their days so far, "
                f"choose {column} as the date that the days are as of ({choice}). "
                "The order is the same either way.",
            )

    def _may_reorder(
        self, answers: list[Answer], show_date: date | None, moments: dict[str, _Moment]
    ) -> bool:
        as_written, as_of = {}, {}
        show_date = show_date or max(moments.values(), default=_Moment(date.max, ())).day
        for row, guest in answers:
            weight = rules.show_day_weight(guest.days, guest.starting_weight)
            as_written[row.line] = as_of[row.line] = -weight
            if guest.diet_start:
                continue
            if not (sent := self._sent(row, moments)):
                return len(answers) > 1
            days = rules.days_by(show_date, guest.days, sent.day)
            as_of[row.line] = -rules.show_day_weight(days, guest.starting_weight)
        return sorted(as_of, key=as_of.__getitem__) != sorted(as_of, key=as_written.__getitem__)


def find_timestamps(rows: Sequence[Row], header: Header, document: Document) -> Timestamps | None:
    """Return a form's timestamps, which may have been chosen as the date of the days."""
    if "timestamp" in header.positions:
        return Timestamps(rows, "timestamp", header, document)
    if "".join(header.words_above("as_of")) in wording_keys(TIMESTAMPS):
        return Timestamps(rows, "as_of", header, document)
    return None


def _clock(stamp: str) -> tuple[int, ...]:
    stamp = stamp[:60].lower()
    if not (found := _CLOCK.search(stamp)):
        return ()
    hour, minute, second = (int(part or 0) for part in found.groups())
    if _MORNING.search(stamp):
        hour %= 12
    elif _AFTERNOON.search(stamp):
        hour = hour % 12 + 12
    return hour, minute, second
