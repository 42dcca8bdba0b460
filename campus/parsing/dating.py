"""The times and dates that start a line of notes, and the day that each gives its notes."""

import re
from collections.abc import Mapping
from datetime import date, datetime
from functools import lru_cache

from config.formats.dates import DAY_AND_MONTH, WRITTEN_DATE, DateColumn, in_year
from config.formats.layouts import Document
from config.formats.problems import Report, Row
from config.formats.text import BadValue, counted, quote

_TIME = r"(?:[012]?\d[:：][0-5]\d(?::[0-5]\d)?(?!\d)(?: ?[ap]\.?m\b\.?)?|1?\d ?[ap]m\b)"
_GAP = r"[-–— ,，:：\])*]"
_OPENING = r"[#*\[( ]{0,8}+"
_WEEKDAY = (
    r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
    r"|(?:星期|[週周])?[一二三四五六日天]|[月火水木金土日](?:曜日)?|[월화수목금토일](?:요일)?)"
)
WHEN = re.compile(
    rf"{_OPENING}(?:(?P<date>{WRITTEN_DATE})(?:(?:T|{_GAP}{{1,3}}){_TIME})?|{_TIME})"
    rf"(?: ?[-–] ?{_TIME})?(?:{_GAP}++|$)",
    re.IGNORECASE,
)
# Only alone on its line may a date lack a year, since `May 4 Hall` is a place.
DATE_HEADING = re.compile(
    rf"{_OPENING}(?P<date>{WRITTEN_DATE}|{DAY_AND_MONTH})(?:,? ?[(（]?{_WEEKDAY}[)）]?)?{_GAP}*+",
    re.IGNORECASE,
)
_YEARLESS = re.compile(DAY_AND_MONTH, re.IGNORECASE)
_YEARS_TO_A_LEAP_DAY = 8


def read_days(
    written: Mapping[int, str], settled: Mapping[str, str], document: Document, report: Report
) -> dict[int, date]:
    """The day of each line's date, where it has one.

    `settled` has the days that an earlier reading of this file gave to dates with no year.
    """
    today = datetime.now(document.zone).date()
    yearless = set(filter(lacks_year, set(written.values())))
    column = DateColumn(written.values(), document.date_order, document.zone)
    if document.header:
        document.header.dates_in_doubt = column.in_doubt
    days = {}
    for line, text in written.items():
        try:
            if text not in yearless:
                days[line] = column.read(text)
        except BadValue as error:
            report.warn_once(Row(line, "", []), f"{error} Its notes were left undated.")

    neighbour = next(iter(days.values()), None)
    guesses = {}
    for line, text in written.items():
        if text not in yearless:
            neighbour = days.get(line, neighbour)
        elif day := _with_year(text, neighbour, today):
            if neighbour:
                neighbour = day
            elif text in settled:
                day = date.fromisoformat(settled[text])
            days[line] = day
            guesses[line] = f"{quote(text)} has no year, so its notes were dated {day}."
        else:
            cause = f"{quote(text)} is not a date. Its notes were left undated."
            report.warn_once(Row(line, "", []), cause)
    _warn_of_first(guesses, report)
    future = {line: day for line, day in days.items() if day > today}
    causes = {line: f"Notes are dated {day}, in the future." for line, day in future.items()}
    _warn_of_first(causes, report)
    return days


def _warn_of_first(causes: Mapping[int, str], report: Report) -> None:
    if causes:
        line, others = min(causes), len(causes) - 1
        more = f" Check it, and {counted(others, 'more date')} like it." if others else " Check it."
        report.warn(Row(line, "", []), causes[line] + more)


def lacks_year(text: str) -> bool:
    return _YEARLESS.fullmatch(text) is not None


@lru_cache
def _with_year(text: str, neighbour: date | None, today: date) -> date | None:
    """The nearest such day to the date beside it, or else the latest that has come."""
    near = neighbour or today
    years = range(near.year - _YEARS_TO_A_LEAP_DAY, near.year + 2)
    days = [day for year in years if (day := in_year(text, year))]
    possible = [day for day in days if day <= today or near > today]
    return min(possible, key=lambda day: abs(day - near), default=None)
