"""The values that a guest may have, whether imported or typed."""

from collections.abc import Collection
from datetime import date, timedelta
from functools import lru_cache

from config.formats.numbers import Quantity
from config.formats.text import BadValue, counted, fold, quote
from talkshow.rules import weights

DAYS = Quantity("number of days", 1, 999, "days", frozenset({"d", "day", "days", "天"}))
GUEST_FIELDS = ["name", "days", "diet_start", "starting_weight", "note"]
"""What is typed about a guest. The page's editor and both of the admin's screens show these."""
MAX_GUESTS = 200
MAX_NOTE_LENGTH = 500
EPISODE_FULL = f"An episode holds up to {MAX_GUESTS} guests. Move the rest to another episode."

_PLAIN_MARKS = str.maketrans(dict.fromkeys("‘’ʼ`´′", "'") | dict.fromkeys("‐‑‒–—―−", "-"))
_NO_MARKS = str.maketrans("", "", "'- ")


def show_day_weight(days: int, starting_weight: float) -> float:
    """Return it for a guest who isn't stored yet. For the rest, see `ordering.py`."""
    return weights.rounded(starting_weight - days)


def days_by(day: date, days: int, counted_to: date) -> int:
    """Return the days on the diet by `day`, of someone who had `days` by `counted_to`."""
    return days + (day - counted_to).days


def days_since(diet_start: date, show_date: date) -> int:
    """Return the days on the diet by show day, or raise BadValue if the start doesn't fit."""
    days = days_by(show_date, 0, diet_start)
    if days < DAYS.low:
        raise BadValue(
            f"The diet must start before the show on {_written(show_date)}, "
            f"not on {_written(diet_start)}."
        )
    if diet_start.year < 1000:
        raise BadValue(f"The diet's start is in the year {diet_start.year}. Give all four digits.")
    if days > DAYS.high:
        raise BadValue(
            f"The diet must start from {DAYS.low} to {DAYS.high} days before the show: on "
            f"{_written(show_date - timedelta(DAYS.high))} or later, not on {_written(diet_start)}."
        )
    return days


def _written(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def check_show_day_weight(days: int, starting_weight: float, unit: str | None = None) -> None:
    if show_day_weight(days, starting_weight) < 1:
        unit = unit or "lb"
        span = counted(days, "day")
        raise BadValue(
            f"{weights.display(starting_weight, unit)} less {span} leaves under "
            f"{weights.least(0, unit)} on show day. "
            f"The starting weight must be at least {weights.least(days, unit)} for {span}."
        )


def days_and_weight(days: int, starting_weight: float) -> str:
    return f"{counted(days, 'day')} from {weights.as_given(starting_weight)}"


@lru_cache(4096)
def plain_name(name: str) -> str:
    """Return a name without its case, its accents, or its kind of apostrophe or hyphen."""
    return fold(name.translate(_PLAIN_MARKS))


@lru_cache(4096)
def name_letters(name: str) -> str:
    """Return what “Mei-Ling”, “mei ling” and “Meiling” have in common."""
    return plain_name(name).translate(_NO_MARKS) or name


def check_joining(name: str, others: Collection[str]) -> None:
    """Raise BadValue unless an episode with these guests can take one more, of this name."""
    if name in others:
        raise BadValue(
            f"{quote(name)} is already in this episode. Add an initial to tell the two apart."
        )
    if len(others) >= MAX_GUESTS:
        raise BadValue(EPISODE_FULL)
