"""Stored notes take the date written in them, or else their notebook's."""

import csv
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from itertools import groupby

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Max, Min
from django.db.models.functions import Coalesce
from django.utils import timezone

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}+"
_OPENING = rf"(?:\d{{1,6}}[.)] )?[^\w-]{{0,12}}(?:{_WEEKDAY}\.?,? )?"
_WITH_YEAR = re.compile(
    rf"{_OPENING}(\d{{4}}[-/.年]\d\d?[-/.月]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d\d){{1,2}}"
    rf"|(?:{_DAY}\.?[ -]{_MONTH}|{_MONTH} {_DAY}),?[ -]\d{{4}})"
    r"日?(?=[-–— ,，:：\])*]|t\d|$)"
)
# Only alone on its line may a date lack a year, since `May 4 Hall` is a place.
_YEARLESS = re.compile(
    rf"{_OPENING}({_DAY}\.? {_MONTH}|{_MONTH} {_DAY}|\d\d?月\d\d?日)"
    rf"\W*(?:(?:{_WEEKDAY}|(?:星期|[週周])?[一二三四五六日天月火水木金土])\W*)?"
)
_DATE_HEADINGS = {"date", "date seen", "visit date", "timestamp"}


def _date_column(lines: list[str], first_note: int) -> dict[int, str]:
    """Returns each row's date cell by its line number, if a header above the notes names one."""
    for delimiter in ",;\t|":
        rows = csv.reader(lines, delimiter=delimiter)
        column = None
        cells = {}
        line = 1
        with suppress(csv.Error):
            for row in rows:
                if line < first_note and len(row) > 2:
                    for at, heading in enumerate(row):
                        if heading.strip(' "').replace("_", " ") in _DATE_HEADINGS:
                            column = at
                elif column is not None and column < len(row):
                    cells[line] = row[column].strip()
                line = rows.line_num + 1
        if cells:
            return cells
    return {}


def _written_date(line: str) -> str:
    """Returns the date that starts this line, or nothing."""
    found = _WITH_YEAR.match(line) or _YEARLESS.fullmatch(line)
    if not found:
        return ""
    # In `2.14.03: under construction` a room's number is likelier than a date.
    if re.fullmatch(r"[\d./-]{6,8} ?[:：][^:：]+", line) and not re.search(r"\d{4}", found[1]):
        return ""
    return found[1]


def _readings(text: str, year: int) -> dict[str, date]:
    """Returns the dates that the text may mean, by whether its day or its month comes first."""
    parts = re.findall(rf"\d+|{'|'.join(_MONTHS)}", text)
    if len(parts) == 2:
        parts.insert(0 if "月" in text else 2, str(year))
    first, second, third = parts
    if len(first) == 4:
        orders = {"only": (first, second, third)}
    elif first in _MONTHS:
        orders = {"only": (third, first, second)}
    elif second in _MONTHS:
        orders = {"only": (third, second, first)}
    else:
        orders = {"day": (third, second, first), "month": (third, first, second)}
    found = {}
    for order, (its_year, month, day) in orders.items():
        if len(its_year) == 2:
            its_year = ("20" if int(its_year) < 69 else "19") + its_year
        number = _MONTHS.index(month) + 1 if month in _MONTHS else int(month)
        with suppress(ValueError):
            found[order] = date(int(its_year), number, int(day))
    return found


def _days(written: Mapping[int, str]) -> dict[int, date | None]:
    """Returns the day of each date, or None where it may be day-first or month-first."""
    today = timezone.localdate()
    readings = {}
    orders: set[str] = set()
    for line, text in written.items():
        if _WITH_YEAR.match(text) and (found := _readings(text, today.year)):
            readings[line] = found
            if len(found) == 1:
                orders.update(found.keys() - {"only"})
    days: dict[int, date | None] = {}
    for line, found in readings.items():
        possible = set(found.values())
        if len(possible) > 1 and len(orders) == 1:
            possible = {found[order] for order in orders}
        days[line] = possible.pop() if len(possible) == 1 else None

    # A date with no year is the nearest such day to the one before it, and not in the future.
    neighbour = next(filter(None, days.values()), None)
    for line, text in written.items():
        if _YEARLESS.fullmatch(text):
            near = neighbour or today
            by_distance = {}
            for year in range(near.year - 8, near.year + 2):
                for day in _readings(text, year).values():
                    if day <= today or near > today:
                        by_distance[abs(day - near)] = day
            days[line] = by_distance[min(by_distance)] if by_distance else None
        if neighbour:
            neighbour = days.get(line) or neighbour
    return days


def days_by_line(text: str, noted: list[int]) -> dict[int, date | None]:
    """Returns the day of each of these lines. In a table, a date is for its own row alone."""
    lines = [line.strip(" \ufeff") for line in re.split(r"\r\n?|\n", text.lower())]
    cells = _date_column(lines, noted[0])
    written = {}
    for line, words in (cells or dict(enumerate(lines, 1))).items():
        if found := _written_date(words):
            written[line] = found
    days = _days(written)
    if not cells:
        for line in range(2, len(lines) + 1):
            days.setdefault(line, days.get(line - 1))
    return {line: days.get(line) for line in noted}


def _date(apps: Apps, schema_editor: object) -> None:
    for notebook in apps.get_model("campus.Notebook").objects.all():
        notebook.files.update(day=timezone.localdate(notebook.changed_at))
        for file in notebook.files.iterator(1):
            noted = sorted(set(file.mentions.values_list("line", flat=True)))
            days = days_by_line(file.text, noted) if noted else {}
            for day, run in groupby(noted, days.get):
                lines = list(run)
                if day:
                    file.mentions.filter(line__range=(lines[0], lines[-1])).update(day=day)
        on = Coalesce("day", "file__day")
        span = notebook.mentions.aggregate(first_day=Min(on), last_day=Max(on))
        type(notebook).objects.filter(pk=notebook.pk).update(**span)


class Migration(migrations.Migration):
    dependencies = [("campus", "0004_second_week")]

    operations = [migrations.RunPython(_date, migrations.RunPython.noop)]
