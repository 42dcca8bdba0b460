"""A table that a form builder exported: when each answer was sent, and what follows from that."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime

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

GuestLine = tuple[Row, ParsedGuest]
_Moments = dict[int, datetime]
"""When each line was sent, where its timestamp can be read."""


class Timestamps:
    """When each answer to a form was sent."""

    def __init__(self, rows: Sequence[Row], key: str, header: Header, document: Document) -> None:
        """`key` is that of the column that holds the timestamps."""
        self._key = key
        self._header = header
        self._readings: list[_Moments] = []
        """There is one for each order of day and month that is still possible."""
        texts = {row.line: row.cells[AT[key]] for row in rows}
        for order in DATE_ORDERS:
            column = DateColumn(texts.values(), document.date_order or order, document.zone)
            moments = {}
            for line, text in texts.items():
                with suppress(BadValue):
                    moments[line] = column.read_moment(text)
            self._readings.append(moments)
            if document.date_order or not column.in_doubt:
                break

    def latest_answers(self, answers: list[GuestLine], report: Report) -> list[GuestLine]:
        """Return each guest's latest answer. An earlier one is a bad line."""
        latest = _latest_lines(answers, self._readings[0])
        if latest != _latest_lines(answers, self._readings[-1]):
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

    def check_days(self, answers: list[GuestLine], show_date: date | None, report: Report) -> None:
        """Ask whether the days are as of each answer, if that changes the order. If not, warn."""
        header = self._header
        names_the_show = {"show", "播", "錄", "录"}.intersection(header.words_above("days"))
        all_have_starts = all(guest.diet_start for _, guest in answers)
        if "as_of" in header.chosen or names_the_show or all_have_starts:
            return
        at = header.positions[self._key]
        column, choice = header.describe(at), header.choice("as_of", at)
        answers = [(row, guest) for row, guest in answers if not guest.withdrawn]
        if any(_may_reorder(answers, show_date, moments) for moments in self._readings):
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


def _latest_lines(answers: list[GuestLine], moments: _Moments) -> dict[str, int]:
    """Return each name's latest line. Where the timestamps don't tell, that is the lower."""
    latest: dict[str, int] = {}
    for row, guest in answers:
        sent = moments.get(row.line)
        other = moments.get(latest.get(guest.name, row.line))
        if not (sent and other and sent < other):
            latest[guest.name] = row.line
    return latest


def _may_reorder(answers: list[GuestLine], show_date: date | None, moments: _Moments) -> bool:
    """Return whether the running order could differ if the days were as of each answer."""
    as_written, as_of = {}, {}
    show_date = show_date or date.max  # Any date will do then, since it moves all guests alike.
    for row, guest in answers:
        days = guest.days
        as_written[row.line] = -rules.show_day_weight(days, guest.starting_weight)
        if not guest.diet_start:
            if row.line not in moments:
                return len(answers) > 1
            days = rules.days_by(show_date, days, moments[row.line].date())
        as_of[row.line] = -rules.show_day_weight(days, guest.starting_weight)
    return sorted(as_of, key=as_of.__getitem__) != sorted(as_of, key=as_written.__getitem__)


def find_timestamps(rows: Sequence[Row], header: Header, document: Document) -> Timestamps | None:
    """Return a form's timestamps, which may have been chosen as the date of the days."""
    if "timestamp" in header.positions:
        return Timestamps(rows, "timestamp", header, document)
    if "".join(header.words_above("as_of")) in wording_keys(TIMESTAMPS):
        return Timestamps(rows, "as_of", header, document)
    return None
