"""Weights are stored in pounds, and are read and shown in pounds or kilograms."""

import math
from collections.abc import Sequence
from functools import lru_cache

from config.formats.numbers import KILOGRAMS, POUNDS, Quantity, read_number
from config.formats.text import BadValue, quote

UNITS = {"lb": "Pounds", "kg": "Kilograms"}
STARTING_WEIGHT = Quantity("starting weight", 1, 9999, "pounds or kilograms", POUNDS | KILOGRAMS)
RANGES = {"lb": "from 1 to 9,999 lb", "kg": "from 0.46 to 4,535 kg"}
PLACES = 6
"""The decimals of a pound that are kept. Rounding to them lets equal weights tie as floats."""
_POUND = {"lb": 1, "kg": 0.45359237}


def rounded(number: float, places: int = PLACES) -> float:
    """Round the number. A whole one comes back as an int, so that it prints with no point."""
    number = round(number, places)
    return int(number) if number == int(number) else number


def to_pounds(number: float, unit: str) -> float:
    return rounded(number / _POUND[unit])


def exact(pounds: float, unit: str) -> float:
    """Return the shortest number in this unit that is stored as these pounds."""
    for places in range(PLACES + 2):
        number = rounded(pounds * _POUND[unit], places)
        if to_pounds(number, unit) == pounds:
            break
    return number


def approximate(pounds: float, unit: str) -> float:
    """Return the number to show in this unit: as it was typed, or else to two decimals."""
    number = exact(pounds, unit)
    return number if _decimals(number) <= 3 else rounded(number, 2)


def display(pounds: float, unit: str) -> str:
    return f"{approximate(pounds, unit)} {unit}"


def least(days: int, unit: str) -> str:
    """Write the lowest starting weight that leaves a pound after these days."""
    return f"{rounded(math.ceil((days + 1) * _POUND[unit] * 100) / 100)} {unit}"


@lru_cache(4096)  # A plan names every guest.
def as_given(pounds: float, usual: str = "") -> str:
    """Write a weight exactly, in the unit that takes fewer decimals. `usual` goes unnamed."""
    unit = min(UNITS, key=lambda unit: _decimals(exact(pounds, unit)))
    return f"{exact(pounds, unit)} {unit}".removesuffix(f" {usual}")


def _decimals(number: float) -> int:
    return len(str(number).partition(".")[2])


def units_named(words: Sequence[str]) -> set[str]:
    units = set()
    for word in words:
        if word in KILOGRAMS:
            units.add("kg")
        elif word in POUNDS:
            units.add("lb")
    return units


def read(text: str, usual: str) -> tuple[float, str]:
    """Return a starting weight in pounds, and the unit that it was given in.

    A bare number is in the `usual` unit, and is refused if there is none.
    """
    number, word = read_number(text, STARTING_WEIGHT, RANGES["kg"] if usual == "kg" else "")
    unit = usual
    if word:
        [unit] = units_named([word])
    if not unit:
        raise BadValue(f"The starting weight {quote(text)} could be in either unit. Add lb or kg.")
    pounds = to_pounds(float(number), unit)
    if not STARTING_WEIGHT.allows(pounds):
        raise BadValue(f"The starting weight must be {RANGES[unit]}, not {number:,f}.")
    return pounds, unit
