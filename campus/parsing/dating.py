"""The times and dates that start a line of notes, and the day that each gives its notes."""

import re
from collections.abc import Mapping
from datetime import date, datetime
from functools import lru_cache
from typing import cast

from campus.parsing.options import JobOptions
from config.formats.dates import (
    CHINESE_DAY,
    DATE_ORDERS,
    DAY_AND_MONTH,
    WRITTEN_DATE,
    date_readings,
)
from config.formats.layouts import Document
from config.formats.problems import Report, Row
from config.formats.text import BadValue, counted, quote

TIME = (
    r"(?:(?:(?:[上下中]午|[早晚]上|凌晨|清晨|午[前後]|오[전후]) ?)?"
    r"[012]?\d[:：][0-5]\d(?::[0-5]\d)?(?!\d)(?:[ \u202f]?[ap]\.?m\b\.?)?+|1?\d ?[ap]m\b"
    r"|(?:[上下中]午|[早晚]上) ?\d\d?[點点](?:半|\d\d?分)?+)"
)
_GAP = r"[-–— ,，:：\])）】*]"
_OPENING = r"[#*\[(（【 ]{0,8}+"
_CHINESE_WEEKDAY = (
    r"(?:[(（](?:星期|[週周])?[一二三四五六日天][)）]|(?:星期|[週周])[一二三四五六日天])"
)
WEEKDAY = (
    rf"(?:{_CHINESE_WEEKDAY}|(?:mon|tues|wednes|thurs|fri|satur|sun)day|"
    r"[月火水木金土日]曜日|[월화수목금토일]요일|\([a-z]{3,9}\.?\)|[(（][月火水木金土월화수목금토일][)）])"
)
# Before a place, a date with no year must be a Chinese one, since `May 4 Hall` is a place.
_WHEN = re.compile(
    rf"{_OPENING}(?:(?P<date>{WRITTEN_DATE}|{CHINESE_DAY}|\d\d?/\d\d?(?= ?{_CHINESE_WEEKDAY}))"
    rf"(?: ?{WEEKDAY})?+(?:(?:T|{_GAP}{{0,3}}){TIME})?|{TIME})"
    rf"(?: ?[-–~～] ?{TIME})?(?:{_GAP}++|$|(?<=[)）日])|(?=[^\W\d]{{2}}|[\u4e00-\u9fff]))",
    re.IGNORECASE,
)
DATE_HEADING = re.compile(
    rf"{_OPENING}(?P<date>{WRITTEN_DATE}|{DAY_AND_MONTH})"
    rf"(?:,? ?(?:{WEEKDAY}|mon|tues?|wed|thu(?:rs?)?|fri|sat|sun|[一二三四五六日]))?{_GAP}*+",
    re.IGNORECASE,
)
_MONTH_SLASH_DAY = re.compile(r"^(\d\d?)/(\d\d?)$")
_YEARLESS = re.compile(DAY_AND_MONTH, re.IGNORECASE)
_YEARS_TO_A_LEAP_DAY = 8


def split_when(line: str) -> tuple[str, str]:
    """Return the date that starts a line, if any, and what follows its date and time."""
    when = DATE_HEADING.fullmatch(line) or _WHEN.match(line)
    if not when:
        return "", line
    written = _MONTH_SLASH_DAY.sub(r"\1月\2日", when["date"] or "")
    if written and not (lacks_year(written) or any(date_readings(written))):
        return "", line
    return written, line[when.end() :]


def read_days(written: Mapping[int, str], document: Document, report: Report) -> dict[int, date]:
    """Return the day of each line's date, where it has one."""
    options = cast(JobOptions, document.job_options)
    settled = options.get("yearless", {})
    today = datetime.now(document.zone).date()
    yearless = set(filter(lacks_year, set(written.values())))
    column = document.dates(written.values())
    days = {}
    for line, text in written.items():
        try:
            if text not in yearless:
                days[line] = column.read(text)
        except BadValue as error:
            row = Row(line, text, [])
            if all(date_readings(text)) and not (document.date_order or options.get("is_edit")):
                question = f"Which comes first in a date such as {quote(text)}?"
                report.ask(row, question, "date_order", DATE_ORDERS)
                return {}
            report.error(row, str(error))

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
            report.error(Row(line, text, []), f"{quote(text)} is not a date. Correct it.")
    _warn_of_first(guesses, report)
    future = {}
    for line, day in days.items():
        if day > today:
            future[line] = f"Notes are dated {day}, in the future."
    _warn_of_first(future, report)
    return days


def _warn_of_first(causes: Mapping[int, str], report: Report) -> None:
    if not causes:
        return
    line = min(causes)
    advice = "Check it."
    if len(causes) > 1:
        advice = f"Check it, and {counted(len(causes) - 1, 'more date')} like it."
    report.warn(Row(line, "", []), f"{causes[line]} {advice}")


def lacks_year(text: str) -> bool:
    return _YEARLESS.fullmatch(text) is not None


@lru_cache
def _with_year(text: str, neighbour: date | None, today: date) -> date | None:
    """Return the nearest such day to the date beside it, or else the latest that has come."""
    near = neighbour or today
    possible = []
    for year in range(near.year - _YEARS_TO_A_LEAP_DAY, near.year + 2):
        day, _ = date_readings(f"{year}年{text}" if "月" in text else f"{text} {year}")
        if day and (day <= today or near > today):
            possible.append(day)
    return min(possible, key=lambda day: abs(day - near), default=None)
