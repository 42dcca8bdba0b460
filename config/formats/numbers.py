"""Numbers as people write them."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from config.formats.text import BadValue, quote, readable

POUNDS = frozenset({"lb", "lbs", "pound", "pounds", "#", "磅", "英磅"})
KILOGRAMS = frozenset({"kg", "kgs", "kilo", "kilos", "kilogram", "kilograms", "公斤", "千克"})
FOREIGN_UNITS = frozenset({"st", "stone", "斤", "台斤", "weeks", "%"})
"""Units that no job takes, so a column headed with one is refused."""
UNITS = FOREIGN_UNITS | POUNDS | KILOGRAMS | {"d", "day", "days", "天", "hp"}
"""Every word that counts as a unit. A job must know the others' too, to say that one is wrong."""

_LONGEST = 30
_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x2212: ord("-")}
_NUMBER = re.compile(
    r"([-+]?\d(?:[\d., ']*\d)?(?:e[-+]?\d\d?)?) ?([a-z#%]*|[公台]?斤|千克|英?磅|天)\.?"
)
_GROUPED = re.compile(r"([-+]?[1-9]\d{0,2}([., '])\d{3}(?:\2\d{3})*)((?!\2)[.,]\d+)?")
_PLAIN = re.compile(r"[-+]?\d+([.,]\d+)?(e[-+]?\d+)?")


def _split_unit(text: str) -> re.Match[str] | None:
    if len(text) >= _LONGEST:
        return None
    return _NUMBER.fullmatch(text.translate(_HALF_WIDTH).lower())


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
    doubtful_mark: str = "."
    """The mark that, before three digits, could as well group thousands as start a fraction."""

    @property
    def rule(self) -> str:
        return f"The {self.label} must be from {self.low:,} to {self.high:,}."

    def allows(self, value: float | None) -> bool:
        return isinstance(value, int | float) and self.low <= value <= self.high

    def read(self, text: str) -> int:
        """Return the whole number that the text gives."""
        if text in self._written_plainly:
            return self._written_plainly[text]
        value, _ = read_number(text, self)
        if value != int(value):
            raise BadValue(
                f"The {self.label} {quote(text)} is not a whole number. "
                f"Round it to whole {self.unit}."
            )
        return self.check(int(value))

    @cached_property
    def _written_plainly(self) -> dict[str, int]:
        return {str(value): value for value in range(self.low, self.high + 1)}

    def check(self, value: int) -> int:
        if not self.allows(value):
            raise BadValue(f"{self.rule[:-1]}, not {value:,}.")
        return value


def read_number(text: str, quantity: Quantity, span: str = "") -> tuple[Decimal, str]:
    """Return the number, which may be out of range, and the unit written after it, if any.

    `span` is the range in words, where it is not in the quantity's own unit.
    """
    if not text:
        raise BadValue(f"The {quantity.label} is missing.")
    if text.isdecimal() and len(text) < _LONGEST:
        return Decimal(text), ""
    subject = f"The {quantity.label} {quote(readable(text))}"
    found = _split_unit(text)
    digits, unit = found.groups() if found else ("", "")
    if unit in UNITS and unit not in quantity.spellings:
        raise BadValue(f"{subject} is not in {quantity.unit}. Convert it.")
    if grouped := _GROUPED.fullmatch(digits):
        whole, separator, fraction = grouped.groups("")
        thousands = whole.replace(separator, "")
        if separator == quantity.doubtful_mark and not fraction and int(thousands) <= quantity.high:
            raise BadValue(f"{subject} could be thousands or a fraction. Drop the point.")
        if separator != "." or fraction:
            digits = thousands + fraction
    if not _PLAIN.fullmatch(digits) or (unit and unit not in quantity.spellings):
        span = span or f"from {quantity.low:,} to {quantity.high:,}"
        raise BadValue(f"{subject} is not a number. Write it in digits, {span}.")
    return Decimal(digits.replace(",", ".")), unit
