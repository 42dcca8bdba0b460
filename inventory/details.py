"""The optional columns of a table: what an export knows beyond a Pokémon's name and HP."""

import re
from collections.abc import Mapping
from typing import Any

from config.formats.limits import MAX_NAME_LENGTH
from config.formats.numbers import Quantity
from config.formats.problems import Report, Row
from config.formats.tables import Column, Header
from config.formats.text import BadValue, shorten
from inventory import rules

# Each key is a field of `ParsedPokemon`.
COLUMNS = [
    Column("cp", "cp, combat power, combat points, cp值", label="CP", aside=True),
    Column("form", "form, forme, pokemon form, 形態, 形态, 型態", label="Form", aside=True),
    Column(
        "iv", "iv %, iv, iv avg, øiv%, iv percent, iv值, 個體值, 个体值", label="IV %", aside=True
    ),
    Column("shadow", "shadow/purified, shadow, shadowform", label="Shadow or purified", aside=True),
    Column("lucky", "lucky, lucky?", label="Lucky", aside=True),
    Column("weight", "weight, weight kg, weight g, 體重, 体重, 重量", label="Weight", aside=True),
    Column("height", "height, height m, height cm, 身高", label="Height", aside=True),
]

_UNKNOWN = {"", "?", "-"}
_YES = ["1", "yes", "y", "true", "x"]
_NO = ["", "0", "no", "n", "false"]
_LUCKY = dict.fromkeys([*_YES, "lucky"], True) | dict.fromkeys(_NO, False)
_SHADOW = {
    **dict.fromkeys([*_YES, "shadow"], "shadow"),
    **dict.fromkeys(["2", "purified"], "purified"),
    **dict.fromkeys([*_NO, "normal", "neither"], ""),
}
_CALCY_SHADOW = {"2": "shadow", "3": "purified"}
_MEASURE = re.compile(r"(\d{1,9}(?:\.\d{1,20}|,\d{1,2})?) ?([a-z%]*)")
# For each measure, its rule, and how many of each unit make one of the unit that is stored.
_MEASURES: dict[str, tuple[Quantity, dict[str, int]]] = {
    "iv": (rules.IV, {"%": 1}),
    "weight": (rules.WEIGHT, {"kg": 1, "g": 1000}),
    "height": (rules.HEIGHT, {"m": 1, "cm": 100}),
}


def read_details(row: Row, header: Header, report: Report) -> dict[str, Any]:
    """Return the row's optional values by field. A bad one is left out, with a warning."""
    found = {}
    for column, cell in zip(COLUMNS, row.cells[-len(COLUMNS) :], strict=True):
        if column.key in header.positions:
            try:
                found[column.key] = _read(column.key, cell, header)
            except BadValue as rule:
                report.warn_once(row, f"{rule} Any that is not was left out.")
    return found


def _read(key: str, cell: str, header: Header) -> object:
    if key == "form":
        # Calcy IV and PKHeX give a form as a number of their own.
        if cell.isdecimal() and header.is_known_export:
            return None
        return shorten(cell, MAX_NAME_LENGTH) or None
    if key == "shadow" and header.words_above(key) == ["shadowform"]:
        return _CALCY_SHADOW.get(cell, "")
    if key == "shadow":
        return _choice(cell, _SHADOW, "“Shadow or purified” must be shadow, purified or no.")
    if key == "lucky":
        return _choice(cell, _LUCKY, "“Lucky” must be yes or no.")
    if cell in _UNKNOWN:
        return None
    if key == "cp":
        try:
            return rules.CP.read(cell)
        except BadValue as error:
            raise BadValue(rules.CP.rule) from error
    return _measure(cell, header.words_above(key), *_MEASURES[key])


def _choice(cell: str, choices: Mapping[str, object], rule: str) -> object:
    if cell.lower() not in choices and cell not in _UNKNOWN:
        raise BadValue(rule)
    return choices.get(cell.lower())


def _measure(cell: str, heading: list[str], quantity: Quantity, units: dict[str, int]) -> float:
    """Read a number in the unit that its cell gives, or else its heading."""
    found = _MEASURE.fullmatch(cell.lower())
    if found and (not found[2] or found[2] in units):
        unit = found[2] or "".join(heading[-1:])
        value = float(found[1].replace(",", ".")) / units.get(unit, 1)
        if value <= quantity.high:
            return value
    raise BadValue(f"{quantity.rule[:-1]} {quantity.unit}.")
