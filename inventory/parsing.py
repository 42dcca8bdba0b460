"""A count and its lines, the lines alone or a table, to Pokémon."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from config.formats.layouts import Document, Layout, skip_title
from config.formats.numbers import (
    is_name_and_numbers,
    query_third_number,
    split_fields,
)
from config.formats.problems import Report, Row
from config.formats.tables import Column, Header
from config.formats.text import BadValue, counted, quote, read_name
from inventory import rules

_COUNT = re.compile(r"\d{1,9}|\d{1,3}(,\d{3}){1,2}")
_SLASHED = re.compile(r"(?<!\S)([-\d.,]{1,9}) ?[/／] ?([\d.,]{1,9})(?: ?hp)?$", re.IGNORECASE)


class _Pokemon(NamedTuple):
    name: str
    current_hp: int
    max_hp: int


class ParsedPokemon(_Pokemon):
    """Programs unpack and compare the three fields, so the rest ride beside them."""

    at_full: bool = False
    """The file gave only the max HP."""
    cp: int | None = None
    form: str = ""


def parse(document: Document, report: Report) -> list[ParsedPokemon]:
    rows, header = document.rows, document.header
    found = []
    for row in _table(rows, header, report) if header else _counted_lines(rows, report):
        report.count_record(row)
        try:
            pokemon = _pokemon(row)
        except BadValue as error:
            report.bad_line(row, error)
        else:
            query_third_number(row, pokemon.name, report)
            found.append(pokemon)
    return found


def _pokemon(row: Row) -> ParsedPokemon:
    fields = _fields(row)
    if len(fields) != 3:
        raise BadValue("Give a name, the current HP and the max HP, as in “Eevee 35 120”.")
    name = read_name(fields[0])
    current_hp, max_hp = rules.CURRENT_HP.read(fields[1]), rules.MAX_HP.read(fields[2])
    rules.check_hp(current_hp, max_hp)
    return ParsedPokemon(name, current_hp, max_hp)


def _fields(row: Row) -> Sequence[str]:
    """`35/120` at the end of a row is both numbers."""
    if len(row.cells) < 3 and (both := _SLASHED.search(row.cells[-1])):
        name = row.cells[-1][: both.start()].rstrip()
        return [*row.cells[:-1], *filter(None, [name]), *both.groups()]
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
        skip_title(row, "the count", report, is_record=False)
    count, lines = int(head[at].cells[0].replace(",", "")), 0
    for row in chain(head[at + 1 :], rows):
        lines += 1
        yield row
    mismatch = f"The count is {count:,}, but the list has {counted(lines, 'line')}."
    if lines < count:
        report.error(head[at], f"{mismatch} The file may be cut off; if not, correct the count.")
    elif lines > count:
        report.warn(head[at], f"{mismatch} All were read.")


def _table(rows: Iterable[Row], header: Header, report: Report) -> Iterator[Row]:
    """A bare HP column is the figure that no other column gives; alone, it is the max."""
    has_current, has_max = "current_hp" in header.positions, "max_hp" in header.positions
    max_only = not has_current and not (has_max and "hp" in header.positions)
    for heading, words in header.unread():
        # Calcy IV's `HP max?` and `HP IV` hold no hit points.
        if max_only and "hp" in words and not {"?", "iv"}.intersection(words):
            raise header.refusal(
                f"Lineup can't tell what {quote(heading)} holds. "
                "Head the two columns “Current HP” and “Max HP”."
            )
    at_full = ancestors = 0
    top = Row(header.row.line, "", [])
    for row in rows:
        name, current_hp, max_hp, hp, ancestor = row.cells
        if ancestor == "1":
            ancestors += 1
            continue
        current_hp, max_hp = current_hp if has_current else hp, max_hp if has_max else hp
        if max_only:
            current_hp = max_hp
        both = _SLASHED.fullmatch(current_hp) if "/" in current_hp else None
        if both and max_hp in ("", current_hp, both[2]):
            current_hp, max_hp = both.groups()
        elif max_only:
            at_full += 1
        yield Row(row.line, row.text, [name, current_hp, max_hp])
    if at_full:
        report.caveat(
            top,
            f"{at_full:,} Pokémon imported at full HP: the file gives one HP figure, the maximum.",
        )
    if ancestors:
        report.caveat(
            top,
            f"Skipped {counted(ancestors, 'row')} marked “Ancestor?”: Calcy IV keeps earlier "
            "scans of the same Pokémon there.",
        )


LAYOUT = Layout(
    holds="Pokémon",
    belongs="the inventory (sort_inventory)",
    columns=[
        Column("name", "name, pokemon name, pokemon, species, nickname", supplies="the name"),
        Column(
            "current_hp",
            "current hp, actual hp, cur hp, curr hp, hp now, hp left, remaining hp, "
            "current hit points, current health, current",
            supplies="the HP",
        ),
        Column(
            "max_hp",
            "max hp, maximum hp, total hp, full hp, max hit points, max health, max, maximum",
            supplies="the HP",
        ),
        Column("hp", "hp, hit points, health, hp current max, current max hp", supplies="the HP"),
        Column("ancestor", "ancestor?, ancestor"),
    ],
    parse=parse,
    is_record=_is_pokemon,
    is_marked=_has_count,
)
