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
_CLOCK = re.compile(r"(\d\d?):(\d\d)(?::(\d\d))?")
_MORNING = re.compile(r"\d ?a\.?m\b|上午|凌晨|午前|오전")
_AFTERNOON = re.compile(r"\d ?p\.?m\b|下午|晚上|午後|오후")
# An offset alone counts only after seconds, since 10:00-11:00 is more likely an hour's slot.
_OFFSET = re.compile(
    r"\d:\d\d(?::\d\d(?:\.\d+)? ?|(?=[ a-z])) ?(?:[ap]m)? ?(?=[zgu+-])(?:z|gmt|utc)?"
    r"(?:([+-])(\d\d?)(?::?(\d\d))?)?$"
)
_LONGEST = 60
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
    """Return the date that the text means day-first, and the one that it means month-first."""
    # strptime is ten times slower.
    match _PART.findall(_NOISE.sub("", text[:_LONGEST].lower())):
        case [year, month, day] if len(year) > 2 and year.isdecimal():
            only = _date(year, month, day)
        case [_, _, year] if len(year) == 3:  # A mistyped 2026 is likelier than a Chinese year.
            only = None
        case [day, month, year] if month in _MONTHS:
            only = _date(year, month, day)
        case [month, day, year] if month in _MONTHS and len(year) == 4:
            only = _date(year, month, day)
        case [first, second, year] if first not in _MONTHS:
            return _date(year, second, first), _date(year, first, second)
        case _:
            only = None
    return only, only


def _time_of_day(text: str) -> timedelta:
    """Return how long after midnight the time in this lower-case text is, if it has one."""
    if not (clock := _CLOCK.search(text)):
        return timedelta()
    hours, minutes, seconds = map(int, clock.groups("0"))
    if _MORNING.search(text):
        hours %= 12
    elif _AFTERNOON.search(text):
        hours = hours % 12 + 12
    return timedelta(hours=hours, minutes=minutes, seconds=seconds)


class DateColumn:
    """The dates of one column. One such as 14/3/2027 settles the order of day and month for all."""

    def __init__(self, texts: Iterable[str], order: str = "", zone: tzinfo = UTC) -> None:
        """`order` is "day" or "month", for a column that doesn't settle which comes first."""
        self._readings = {text: date_readings(text) for text in set(texts)}
        orders = set()
        has_ambiguous = False
        for day_first, month_first in self._readings.values():
            if day_first and month_first:
                has_ambiguous |= day_first != month_first
            elif day_first:
                orders.add("day")
            elif month_first:
                orders.add("month")
        self.in_doubt = has_ambiguous and len(orders) != 1
        self._order = orders.pop() if len(orders) == 1 else order
        self._zone = zone

    def read(self, text: str) -> date:
        """Return the date. A time counts only where its offset from UTC is given."""
        if _OFFSET.search(text[:_LONGEST].lower()):
            return self.read_moment(text).date()
        return self._as_written(text)

    def read_moment(self, text: str) -> datetime:
        """Return the date and time in the column's zone. A date alone stands for its midnight."""
        midnight = datetime.combine(self._as_written(text), time(), self._zone)
        lowered = text[:_LONGEST].lower()
        try:
            moment = midnight + _time_of_day(lowered)
            if not (found := _OFFSET.search(lowered)):
                return moment
            sign, hours, minutes = found.groups("0")
            offset = timedelta(hours=int(sign + hours), minutes=int(sign + minutes))
            return (moment.replace(tzinfo=UTC) - offset).astimezone(self._zone)
        except OverflowError:
            raise BadValue(f"{quote(text)} is outside the calendar. Check its year.") from None

    def _as_written(self, text: str) -> date:
        day_first, month_first = self._readings[text]
        if day_first and month_first and day_first != month_first:
            if self._order == "day":
                return day_first
            if self._order == "month":
                return month_first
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
