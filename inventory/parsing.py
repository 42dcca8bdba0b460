"""A count and its lines, the lines alone or a table, to Pokémon."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from config.formats.layouts import Document, Layout, skip_title
from config.formats.lines import check_name, is_name_and_numbers, may_be_record, split_fields
from config.formats.markers import without_markers
from config.formats.problems import ASSUMED, MISSING, Report, Row
from config.formats.tables import Column, Header
from config.formats.text import BadValue, counted, read_name
from inventory import details, rules

_COUNT = re.compile(r"\d{1,9}|\d{1,3}(,\d{3}){1,2}")
_SLASHED = re.compile(r"(?<!\S)([-\d.,]{1,9}) ?[/／] ?([\d.,]{1,9})(?: ?hp)?$", re.IGNORECASE)
_HP_WORDS = ["hp", "血量", "體力", "体力", "生命值"]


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
    for row in _counted_lines(without_markers(document.rows, _is_pokemon), report):
        if pokemon := _pokemon(row, _fields(row), report, has_header=False):
            found.append(pokemon)
    return found


def _pokemon(
    row: Row, fields: Sequence[str], report: Report, *, has_header: bool = True
) -> ParsedPokemon | None:
    report.count_record(row)
    try:
        if len(fields) != 3:
            raise BadValue("Give a name, the current HP and the max HP, as in “Eevee 35 120”.")
        name = read_name(fields[0])
        max_hp = rules.MAX_HP.read(fields[2])  # First, as a lone HP figure stands for both.
        current_hp = rules.CURRENT_HP.read(fields[1])
        if not has_header:
            check_name(row, name)
        rules.check_hp(current_hp, max_hp)
    except BadValue as error:
        report.bad_line(row, error, name=fields[0] if len(fields) == 3 else "")
        return None
    return ParsedPokemon(name, current_hp, max_hp)


def _fields(row: Row) -> Sequence[str]:
    """`35/120` at the end of a row is both numbers."""
    if len(row.cells) < 3 and (both := _SLASHED.search(row.cells[-1])):
        name = row.cells[-1][: both.start()].rstrip()
        before = [*row.cells[:-1], name] if name else row.cells[:-1]
        return [*before, *both.groups()]
    return split_fields(row)


def _is_pokemon(row: Row) -> bool:
    return is_name_and_numbers(_fields(row))


def _is_count(row: Row) -> bool:
    return len(row.cells) == 1 and _COUNT.fullmatch(row.cells[0]) is not None


def _has_count(rows: Sequence[Row]) -> bool:
    return len(rows) > 1 and _is_count(rows[0]) and _is_pokemon(rows[1])


def _counted_lines(rows: Iterator[Row], report: Report) -> Iterator[Row]:
    """The Pokémon's lines. A number above the first of them is their count."""
    head = []
    for row in rows:
        head.append(row)
        if _is_pokemon(row):
            break
    at = max((at for at, row in enumerate(head) if _is_count(row)), default=None)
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
    """A bare HP column is the figure that no other column gives; alone, it is the max."""
    has_current = "current_hp" in header.positions
    has_max = "max_hp" in header.positions
    max_only = not has_current and not (has_max and "hp" in header.positions)
    if max_only and "current_hp" not in header.chosen and _ask_about_hp(header, report):
        return []
    found = []
    ancestors = 0
    has_details = any(column.key in header.positions for column in details.COLUMNS)
    for row in rows:
        name, current_hp, max_hp, hp, ancestor = row.cells[:5]
        if ancestor == "1":
            ancestors += 1
            continue
        if not has_max:
            max_hp = hp
        if not has_current:
            current_hp = max_hp if max_only else hp
        is_full = max_only
        both = _SLASHED.fullmatch(current_hp) if "/" in current_hp else None
        if both and max_hp in ("", current_hp, both[2]):
            current_hp, max_hp = both.groups()
            is_full = False
        if not (pokemon := _pokemon(row, (name, current_hp, max_hp), report)):
            continue
        if is_full:
            pokemon = pokemon._replace(current_hp=None)
        if has_details:
            pokemon = pokemon._replace(**details.read_details(row, header, report))
        found.append(pokemon)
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
        is_hp = {"hp", "血"}.intersection(words) and {"?", "iv", "ev", "type"}.isdisjoint(words)
        if not is_hp or at in header.positions.values():
            continue
        answers = {header.choice("current_hp", at): "The current HP"}
        if "max_hp" not in header.positions:
            answers[header.choice("max_hp", at)] = "The max HP"
        answers["current_hp="] = "Something else, and all are at full HP"
        report.ask(header.row, f"What does {header.describe(at)} hold?", "column", answers, [at])
        return True
    return False


def _in_chinese(qualifiers: str) -> str:
    """Return the headings that join any of these words to a word for HP, in either order."""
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
            label="HP (35/120, or the max)",
            is_wanted=lambda header: not {"current_hp", "max_hp"} <= header.positions.keys(),
        ),
        Column("ancestor", "ancestor?, ancestor"),
        *details.COLUMNS,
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
