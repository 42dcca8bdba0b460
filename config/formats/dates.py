"""Dates as people write them. A column is read as a whole, to settle day-first or month-first."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime

from config.formats.text import BadValue, quote

_NOISE = re.compile(
    r"[ T]\d\d?:\d\d.*|^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th)\b|(?<=sep)t\b",
    re.IGNORECASE,
)
_CERTAIN = ["%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y"]
_ORDERS = {"day": ["%d %m %Y", "%d %m %y"], "month": ["%m %d %Y", "%m %d %y"]}


def _parse(text: str, patterns: list[str]) -> date | None:
    words = " ".join(re.findall(r"\d+|[a-zA-Z]+", _NOISE.sub("", text[:60])))
    for pattern in patterns:
        with suppress(ValueError):
            return datetime.strptime(words, pattern).date()
    return None


def _readings(text: str) -> dict[str, date]:
    """The date that the text means in each order that can read it."""
    found = {order: _parse(text, _CERTAIN + patterns) for order, patterns in _ORDERS.items()}
    return {order: day for order, day in found.items() if day}


class DateColumn:
    def __init__(self, texts: Iterable[str]) -> None:
        self._readings = {text: _readings(text) for text in set(texts)}
        orders = {order for only in self._readings.values() if len(only) == 1 for order in only}
        self._order = orders.pop() if len(orders) == 1 else None

    def read(self, text: str) -> date:
        readings = self._readings[text]
        if not readings:
            raise BadValue(f"{quote(text)} is not a date. Write it as year-month-day.")
        if self._order in readings:
            return readings[self._order]
        first, *other = sorted(set(readings.values()))
        if other:
            raise BadValue(
                f"The date {quote(text)} could be day-first or month-first. "
                f"Write it as {first} or {other[0]}."
            )
        return first
