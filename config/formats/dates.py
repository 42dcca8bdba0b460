"""Dates as people write them. A column is read as a whole, to settle day-first or month-first."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from config.formats.text import BadValue, quote

_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {"sept": 9} | {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for spelling in (name, name[:3])
}
DATE_ORDERS = {"day": "Day first: 1 May", "month": "Month first: January 5"}
"""The ways to read 1/5/2027."""
_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}+"
_NOISE = re.compile(rf"t?(?<!\d)\d\d?[:：]\d\d.*|^{_WEEKDAY}|(?<=\d)(?:st|nd|rd|th)\b")
# An offset alone counts only after seconds, since 10:00-11:00 is more likely an hour's slot.
_ZONED_TIME = re.compile(
    r"(?:(?P<before>[上下]午) ?|[ t])(?P<hour>\d\d?):(?P<minute>\d\d)"
    r"(?::\d\d(?:\.\d+)? ?|(?=[ a-z]))"
    r" ?(?P<half>[ap]m)? ?(?=[zgu+-])(?:z|gmt|utc)?"
    r"(?:(?P<sign>[+-])(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?)?$"
)
_PART = re.compile(r"\d+|[a-z]+")
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_MONTH = rf"(?:{'|'.join(_MONTHS)})\.?"
WRITTEN_DATE = (
    rf"(?:{_WEEKDAY}\.?,? )?(?:(?:(?:中華)?民國 ?|西元 ?)?(?:\d{{4}}|[1１]\d\d(?!-\d-|-\d\d-\d\b))"
    r"(?:[-/.／]| ?年 ?)\d\d?(?:[-/.／]| ?月 ?)\d\d?(?: ?[日號号])?+"
    r"|\d\d?[-/.]\d\d?[-/.](?:\d\d){1,2}"
    rf"|(?:{_DAY}\.?[ -]{_MONTH}|{_MONTH} {_DAY}),?[ -]\d{{4}})(?!\d)"
)
"""A pattern for what may be a date in running text, whatever its letter case.

`101-2-3` is likelier a room than a Chinese date.
"""
CHINESE_DAY = r"\d\d? ?月 ?\d\d? ?[日號号]"
DAY_AND_MONTH = rf"(?:{_WEEKDAY}\.?,? )?(?:{_DAY}\.? {_MONTH}|{_MONTH} {_DAY}|{CHINESE_DAY})"
"""A pattern for a date with no year."""
_YEARLESS = re.compile(rf"{DAY_AND_MONTH}|{_DAY}-{_MONTH}|\d\d?/\d\d?", re.IGNORECASE)
_ROC_YEAR_ZERO = 1911
"""A year of three digits is of the Republic of China, so 115 is 2026."""


def _date(year: str, month: str, day: str) -> date | None:
    if len(year) not in (2, 3, 4) or len(day) > 2:
        return None
    try:
        if len(year) == 2:
            year = ("20" if int(year) < 69 else "19") + year
        elif len(year) == 3:
            year = str(int(year) + _ROC_YEAR_ZERO)
        return date(int(year), _MONTHS.get(month) or int(month[:3]), int(day))
    except ValueError:
        return None


def date_readings(text: str) -> tuple[date | None, date | None]:
    """The date that the text means day-first, and month-first. strptime is ten times slower."""
    match _PART.findall(_NOISE.sub("", text[:60].lower())):
        case [year, month, day] if len(year) > 2 and year.isdecimal():
            only = _date(year, month, day)
        case [_, _, year] if len(year) == 3:  # A mistyped 2026 is likelier than a Chinese year.
            only = None
        case [day, month, year] if month in _MONTHS:
            only = _date(year, month, day)
        case [month, day, year] if month in _MONTHS:
            only = _date(year, month, day) if len(year) == 4 else None
        case [first, second, year]:
            return _date(year, second, first), _date(year, first, second)
        case _:
            only = None
    return only, only


def in_year(day_and_month: str, year: int) -> date | None:
    written = f"{year}年{day_and_month}" if "月" in day_and_month else f"{day_and_month} {year}"
    return date_readings(written)[0]


def _in_zone(day: date, text: str, zone: tzinfo) -> date:
    """The date in this zone, where the text gives a time and its offset from UTC."""
    if not (found := _ZONED_TIME.search(text[:60].lower())):
        return day
    hour = int(found["hour"])
    if half := found["half"] or found["before"]:
        hour = hour % 12 + (12 if half in {"pm", "下午"} else 0)
    clock = timedelta(hours=hour, minutes=int(found["minute"]))
    offset = timedelta(hours=int(found["hours"] or 0), minutes=int(found["minutes"] or 0))
    since_midnight = clock + offset if found["sign"] == "-" else clock - offset
    try:
        return (datetime.combine(day, time(), UTC) + since_midnight).astimezone(zone).date()
    except OverflowError:
        raise BadValue(f"{quote(text)} is outside the calendar. Check its year.") from None


class DateColumn:
    def __init__(self, texts: Iterable[str], order: str = "", zone: tzinfo = UTC) -> None:
        """`order` is "day" or "month", for a column that doesn't settle which comes first."""
        self._readings = {text: date_readings(text) for text in set(texts)}
        differing = [(day, month) for day, month in self._readings.values() if day != month]
        orders = {"day" if day else "month" for day, month in differing if not (day and month)}
        self.in_doubt = len(orders) != 1 and any(map(all, differing))
        self._order = orders.pop() if len(orders) == 1 else order
        self._zone = zone

    def read(self, text: str) -> date:
        return _in_zone(self._as_written(text), text, self._zone)

    def _as_written(self, text: str) -> date:
        day_first, month_first = self._readings[text]
        if day_first and month_first and day_first != month_first:
            if self._order:
                return day_first if self._order == "day" else month_first
            earlier, later = sorted([day_first, month_first])
            raise BadValue(
                f"The date {quote(text)} could be day-first or month-first. "
                f"Write it as {earlier} or {later}."
            )
        if only := day_first or month_first:
            return only
        if _YEARLESS.fullmatch(text):
            raise BadValue(f"The date {quote(text)} needs a year. Write it as year-month-day.")
        raise BadValue(f"{quote(text)} is not a date. Write it as year-month-day.")
