"""A count and its lines, the lines alone or a table, to Pokémon."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from config.formats.layouts import Document, Layout, skip_title
from config.formats.limits import MAX_NAME_LENGTH
from config.formats.lines import check_name, is_name_and_numbers, may_be_record, split_fields
from config.formats.markers import without_markers
from config.formats.numbers import read_number
from config.formats.problems import ASSUMED, MISSING, Report, Row
from config.formats.rows import PLAIN, first_rows
from config.formats.tables import Column, Header
from config.formats.text import BadValue, counted, read_name, shorten
from inventory import rules

_COUNT = re.compile(r"\d{1,9}|\d{1,3}(,\d{3}){1,2}")
_SLASHED = re.compile(
    r"(?<!\S)(?:hp:? ?)?([-\d.,]{1,9}) ?[/／] ?([\d.,]{1,9})(?: ?hp)?$", re.IGNORECASE
)
_HP_WORDS = ["hp", "血量", "體力", "体力", "生命值"]
_HINTS_OF_HP = {"hp", "血", "剩", "remaining"}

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
# A measure may have three decimals, so here it is the comma of `1,234` that is in doubt.
_MEASURES = {
    "iv": rules.IV,
    "weight": replace(rules.WEIGHT, spellings=frozenset({"kg", "g"}), doubtful_mark=","),
    "height": replace(rules.HEIGHT, spellings=frozenset({"m", "cm"}), doubtful_mark=","),
}
_PER_STORED_UNIT = {"g": 1000, "cm": 100}

# These optional columns come last in a row. Each key is a field of `ParsedPokemon`.
_DETAILS = [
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


class ParsedPokemon(NamedTuple):
    """The fields are the model's, with None for each that the file doesn't give."""

    name: str
    current_hp: int | None
    max_hp: int
    form: str | None = None
    cp: int | None = None
    iv: float | None = None
    shadow: str | None = None
    lucky: bool | None = None
    weight: float | None = None
    height: float | None = None

    def complete(self) -> "ParsedPokemon":
        """Return it as it is stored. One with no current HP is at full HP."""
        name, current_hp, max_hp, form, cp, iv, shadow, lucky, weight, height = self
        if current_hp is None:
            current_hp = max_hp
        return ParsedPokemon(
            name, current_hp, max_hp, form or "", cp, iv, shadow or "", bool(lucky), weight, height
        )


def parse(document: Document, report: Report) -> list[ParsedPokemon]:
    if document.header:
        return _table(document.rows, document.header, report)
    found = []
    has_count = any(map(_is_count, first_rows(document.text, PLAIN)))
    for row in _counted_lines(without_markers(document.rows, _is_pokemon), report):
        report.count_record(row)
        fields = _fields(row)
        if len(fields) != 3:
            report.bad_line(
                row, "Give a name, the current HP and the max HP, as in “Eevee 35 120”."
            )
            continue
        name, current, maximum = fields
        name = name.rstrip(":： ")
        try:
            current_hp, max_hp = _read_hp(current, maximum)
            check_name(row, read_name(name), is_marked=has_count)
            rules.check_hp(current_hp, max_hp)
        except BadValue as error:
            report.bad_line(row, error, name=name)
        else:
            found.append(ParsedPokemon(name, current_hp, max_hp))
    return found


def _read_hp(current: str, maximum: str) -> tuple[int, int]:
    max_hp = rules.MAX_HP.read(maximum)  # First, as a lone HP figure stands for both.
    return rules.CURRENT_HP.read(current), max_hp


def _fields(row: Row) -> Sequence[str]:
    """Return a row's name and numbers. `35/120` at its end is both numbers."""
    *before, last = row.cells
    if len(before) < 2 and ("/" in last or "／" in last) and (both := _SLASHED.search(last)):
        if name := last[: both.start()].rstrip():
            before.append(name)
        return [*before, *both.groups()]
    return split_fields(row)


def _is_pokemon(row: Row) -> bool:
    return is_name_and_numbers(_fields(row))


def _is_count(row: Row) -> bool:
    return len(row.cells) == 1 and _COUNT.fullmatch(row.cells[0]) is not None


def _has_count(rows: Sequence[Row]) -> bool:
    return len(rows) > 1 and _is_count(rows[0]) and _is_pokemon(rows[1])


def _counted_lines(rows: Iterator[Row], report: Report) -> Iterator[Row]:
    """Yield the Pokémon's lines. A number above the first of them is their count."""
    head: list[Row] = []
    at = None
    for row in rows:
        if _is_count(row):
            at = len(head)
        head.append(row)
        if _is_pokemon(row):
            break
    if at is None:
        yield from chain(head, rows)
        return
    for row in head[:at]:
        skip_title(row, "the count", report, is_record=may_be_record(row))
    count = int(head[at].cells[0].replace(",", ""))
    lines = 0
    for row in chain(head[at + 1 :], rows):
        lines += 1
        yield row
    mismatch = f"The count is {count:,}, but the list has {counted(lines, 'line')}."
    if lines < count:
        cause = f"{mismatch} The file may be cut off; if not, correct the count."
        report.error(head[at], cause, MISSING)
    elif lines > count:
        report.warn(head[at], f"{mismatch} All were read.")


def _table(rows: Iterable[Row], header: Header, report: Report) -> list[ParsedPokemon]:
    """Read a table. A bare HP column is the figure that no other gives; alone, it is the max."""
    has_current = "current_hp" in header.positions
    has_max = "max_hp" in header.positions
    max_only = not has_current and not (has_max and "hp" in header.positions)
    if max_only and "current_hp" not in header.chosen and _ask_about_hp(header, report):
        return []
    found = []
    ancestors = 0
    has_details = any(column.key in header.positions for column in _DETAILS)
    for row in rows:
        name, current, maximum, hp, ancestor = row.cells[:5]
        if ancestor == "1":
            ancestors += 1
            continue
        report.count_record(row)
        if not has_max:
            maximum = hp
        if not has_current:
            current = maximum if max_only else hp
        is_full = max_only
        both = not current.isdecimal() and _SLASHED.fullmatch(current)
        if both and maximum in ("", current, both[2]):
            current, maximum = both.groups()
            is_full = False
        try:
            read_name(name)
            current_hp, max_hp = _read_hp(current, maximum)
            rules.check_hp(current_hp, max_hp)
        except BadValue as error:
            report.bad_line(row, error, name=name)
            continue
        details = _read_details(row, header, report) if has_details else {}
        found.append(ParsedPokemon(name, None if is_full else current_hp, max_hp, **details))
    top = Row(header.row.line or 1, "", [])
    if at_full := sum(pokemon.current_hp is None for pokemon in found):
        report.caveat(
            top,
            f"{at_full:,} Pokémon imported at full HP: the file gives one HP figure, the maximum.",
            ASSUMED,
        )
    if ancestors:
        report.caveat(
            top,
            f"Skipped {counted(ancestors, 'row')} marked “Ancestor?”: Calcy IV keeps earlier "
            "scans of the same Pokémon there.",
        )
    return found


def _ask_about_hp(header: Header, report: Report) -> bool:
    """Ask about a second column of HP, if there is one, before all are taken to be at full HP."""
    if not header.chosen.keys().isdisjoint({"max_hp", "hp"}):
        return False
    for at, words in enumerate(header.words):
        # Calcy IV's `HP max?` and PKHeX's `HP_IV`, `HP_EV` and `HP_Type` hold no hit points.
        is_hp = _HINTS_OF_HP.intersection(words) and {"?", "iv", "ev", "type"}.isdisjoint(words)
        if not is_hp or at in header.positions.values():
            continue
        answers = {header.choice("current_hp", at): "The current HP"}
        if "max_hp" not in header.positions:
            answers[header.choice("max_hp", at)] = "The max HP"
        answers["current_hp="] = "Something else, and all are at full HP"
        report.ask(header.row, f"What does {header.describe(at)} hold?", "column", answers, [at])
        return True
    return False


def _read_details(row: Row, header: Header, report: Report) -> dict[str, Any]:
    """Return the row's optional values by field. A bad one is left out, with a warning."""
    found = {}
    for column, cell in zip(_DETAILS, row.cells[-len(_DETAILS) :], strict=True):
        if column.key in header.positions:
            try:
                found[column.key] = _read_detail(column.key, cell, header)
            except BadValue as rule:
                report.warn_once(row, f"{rule} Any that is not was left out.")
    return found


def _read_detail(key: str, cell: str, header: Header) -> object:
    if key == "form":
        # Calcy IV and PKHeX give a form as a number of their own.
        if cell.isdecimal() and header.is_known_export:
            return None
        return shorten(cell, MAX_NAME_LENGTH) or None
    if key == "shadow" and header.words_above(key) == ["shadowform"]:
        return _CALCY_SHADOW.get(cell, "")
    if key == "shadow":
        return _read_choice(cell, _SHADOW, "“Shadow or purified” must be shadow, purified or no.")
    if key == "lucky":
        return _read_choice(cell, _LUCKY, "“Lucky” must be yes or no.")
    if cell in _UNKNOWN:
        return None
    if key == "cp":
        with suppress(BadValue):
            return rules.CP.read(cell)
        raise BadValue(rules.CP.rule)
    return _read_measure(key, cell, *header.words_above(key)[-1:])


def _read_choice(cell: str, choices: Mapping[str, object], rule: str) -> object:
    if cell.lower() not in choices and cell not in _UNKNOWN:
        raise BadValue(rule)
    return choices.get(cell.lower())


@lru_cache(4096)  # Measures repeat.
def _read_measure(key: str, cell: str, heading_unit: str = "") -> float:
    """Read a number in the unit that its cell gives, or else its heading."""
    quantity = _MEASURES[key]
    with suppress(BadValue):
        number, unit = read_number(cell, quantity)
        value = float(number) / _PER_STORED_UNIT.get(unit or heading_unit, 1)
        if quantity.allows(value):
            return value
    raise BadValue(f"{quantity.rule[:-1]} {quantity.unit}.")


def _in_chinese(qualifiers: str) -> str:
    """Return the headings that join any of these words to a word for HP."""
    return ", ".join(f"{word}{hp}" for word in qualifiers.split() for hp in _HP_WORDS)


LAYOUT = Layout(
    holds="Pokémon",
    belongs="the inventory (sort_inventory)",
    columns=[
        Column(
            "name",
            "name, pokemon name, species, 名稱, 名称, 名字, 寶可夢名稱, 宝可梦名称",
            supplies="the name",
            label="Name",
            vague_headings="pokemon, nickname, 寶可夢, 宝可梦, "
            "神奇寶貝, 精靈, 精灵, 姓名, 暱稱, 昵称",
            key_words="name, pokemon",
            not_with="trainer",
        ),
        Column(
            "current_hp",
            "current hp, actual hp, cur hp, curr hp, hp now, hp left, remaining hp, "
            "current hit points, current health, "
            + _in_chinese("目前 當前 当前 現在 现在 剩餘 剩余"),
            vague_headings="current",
            supplies="the HP",
            label="Current HP",
            key_words="current hp",
        ),
        Column(
            "max_hp",
            "max hp, maximum hp, total hp, full hp, max hit points, max health, "
            + _in_chinese("最大 最高 總 总 上限"),
            vague_headings="max, maximum",
            supplies="the HP",
            label="Max HP",
            key_words="maximum hp, what max hp",  # Not Calcy IV's `HP max?`.
        ),
        Column(
            "hp",
            "hit points, health, hp current max, current max hp, " + ", ".join(_HP_WORDS),
            supplies="the HP",
            label="HP",
            is_wanted=lambda header: not {"current_hp", "max_hp"} <= header.positions.keys(),
        ),
        Column("ancestor", "ancestor?, ancestor"),
        *_DETAILS,
    ],
    exports=[
        "index, name, form, gender, cp, hp",  # Poke Genie
        "ancestor?, name, hp",  # Calcy IV
        "scan date, nr, name, cp, hp",  # Calcy IV, without its history
        "nickname, species, nature, hp",  # PKHeX
    ],
    parse=parse,
    is_record=_is_pokemon,
    is_marked=_has_count,
)
