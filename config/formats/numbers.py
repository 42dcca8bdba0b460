"""Numbers as people write them, and lines that end in two of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache

from config.formats.problems import Report, Row
from config.formats.text import BadValue, quote

POUNDS = frozenset({"lb", "lbs", "pound", "pounds", "#", "磅"})
KILOGRAMS = frozenset({"kg", "kgs", "kilo", "kilos", "kilogram", "kilograms", "公斤", "千克"})
FOREIGN_UNITS = frozenset({"st", "stone", "斤", "台斤", "weeks", "%"})
"""Units that no job takes, so a column headed with one is refused."""
UNITS = FOREIGN_UNITS | POUNDS | KILOGRAMS | {"d", "day", "days", "hp"}
"""Every word that counts as a unit. A job must know the others' too, to say that one is wrong."""

_LONGEST = 30
_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x2212: ord("-")}
_NUMBER = re.compile(r"([-+]?\d(?:[\d., ']*\d)?(?:e[-+]?\d\d?)?) ?([a-z#%]*|[公台]?斤|千克|磅)\.?")
_GROUPED = re.compile(r"([-+]?[1-9]\d{0,2}([., '])\d{3}(?:\2\d{3})*)((?!\2)[.,]\d+)?")
_PLAIN = re.compile(r"[-+]?\d+([.,]\d+)?(e[-+]?\d+)?")
_INNER_RECORD = re.compile(
    r"\S \d++(?: days?)?(?: ?/ ?| )\d++(?: ?(?:lbs?|hp))?[,;| ]++\D", re.IGNORECASE
)


def _split_unit(text: str) -> re.Match[str] | None:
    return _NUMBER.fullmatch(text.translate(_HALF_WIDTH).lower()) if len(text) < _LONGEST else None


def looks_numeric(text: str) -> bool:
    found = _split_unit(text)
    return found is not None and (not found[2] or found[2] in UNITS)


@dataclass(frozen=True)
class Quantity:
    """A number with a range: one rule for files, forms and the database."""

    label: str
    low: int
    high: int
    unit: str
    spellings: frozenset[str]

    @property
    def rule(self) -> str:
        return f"The {self.label} must be from {self.low:,} to {self.high:,}."

    def allows(self, value: float | None) -> bool:
        return isinstance(value, int | float) and self.low <= value <= self.high

    def read(self, text: str) -> int:
        """Return the whole number that the text gives."""
        value = self._written_plainly.get(text)
        return self.check(self._interpret(text)) if value is None else value

    @cached_property
    def _written_plainly(self) -> dict[str, int]:
        return {str(value): value for value in range(self.low, self.high + 1)}

    def check(self, value: int) -> int:
        if not self.allows(value):
            raise BadValue(f"{self.rule[:-1]}, not {value:,}.")
        return value

    def _interpret(self, text: str) -> int:
        value, _ = read_number(text, self)
        if value != int(value):
            raise BadValue(
                f"The {self.label} {quote(text)} is not a whole number. "
                f"Round it to whole {self.unit}."
            )
        return int(value)


def read_number(text: str, quantity: Quantity, span: str = "") -> tuple[Decimal, str]:
    """Return the number, which may be out of range, and the unit written after it, if any.

    `span` is the range in words, where it is not in the quantity's own unit.
    """
    if not text:
        raise BadValue(f"The {quantity.label} is missing.")
    if text.isdecimal() and len(text) < _LONGEST:
        return Decimal(text), ""
    subject = f"The {quantity.label} {quote(text)}"
    found = _split_unit(text)
    digits, unit = found.groups() if found else ("", "")
    if unit and unit not in quantity.spellings:
        raise BadValue(f"{subject} is not in {quantity.unit}. Convert it.")
    if grouped := _GROUPED.fullmatch(digits):
        whole, separator, fraction = grouped.groups("")
        thousands = whole.replace(separator, "")
        if separator != "." or fraction:
            digits = thousands + fraction
        elif int(thousands) <= quantity.high:
            raise BadValue(f"{subject} could be thousands or a fraction. Drop the point.")
    if not _PLAIN.fullmatch(digits):
        span = span or f"from {quantity.low:,} to {quantity.high:,}"
        raise BadValue(f"{subject} is not a number. Write it in digits, {span}.")
    return Decimal(digits.replace(",", ".")), unit


def split_fields(row: Row) -> Sequence[str]:
    """A table row's cells, or a line's name and last two fields, each with its unit."""
    if len(row.cells) > 1:
        return row.cells
    rest = row.cells[0]
    numbers: list[str] = []
    while len(numbers) < 2 and " " in rest:
        rest, last = rest.rsplit(None, 1)
        if last.lower().rstrip(".") in UNITS and " " in rest:
            rest, number = rest.rsplit(None, 1)
            last = f"{number} {last}"
        numbers.insert(0, last)
    return [rest, *numbers]


def is_name_and_numbers(fields: Sequence[str]) -> bool:
    return len(fields) == 3 and looks_numeric(fields[1]) and looks_numeric(fields[2])


@lru_cache(4096)  # Names repeat.
def _holds_a_record(name: str) -> bool:
    return _INNER_RECORD.search(name) is not None


def query_third_number(row: Row, name: str, report: Report) -> None:
    """`Al 30 1 200` may be a name that ends in 30, or a weight of 1 200."""
    if " " not in name:
        return
    if _holds_a_record(name):
        report.warn(row, f"The name {quote(name)} holds a whole record. Give each its own line.")
    elif len(row.cells) == 1 and name.rpartition(" ")[2].isdecimal():
        report.warn(row, f"This line has three numbers. The name was read as {quote(name)}.")
