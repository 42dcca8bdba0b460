"""A newer file, against an inventory that is already there."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from itertools import product
from operator import attrgetter

from config.formats.reading import Reading
from config.formats.text import fold
from config.web.history.models import LastReading
from config.web.history.recording import Draft
from config.web.imports.matching import most_alike, sample_of
from config.web.imports.merging import Matcher, Rules, by_key, merge_rows
from config.web.imports.plans import Plan
from inventory import rules
from inventory.models import Inventory, Pokemon
from inventory.parsing import ParsedPokemon

_MOST_COMPARISONS = 10_000


def fill_plan(plan: Plan[Inventory, ParsedPokemon]) -> None:
    inventory = plan.result
    read = plan.reading.records
    stored = {} if plan.mode == "add" else _stored_rows(inventory)
    last = {} if plan.mode == "add" else _last_rows(inventory)
    keep_edits = plan.keep_edits

    matchers = _matchers([*stored.values(), *read], any_case=keep_edits)
    merge = merge_rows(
        last,
        stored,
        read,
        Rules(
            matchers=matchers if plan.mode == "update" else [],
            guesses=[_powered_up] if keep_edits else [],
            complete=ParsedPokemon.complete,
            is_valid=lambda row: (row.current_hp or 0) <= row.max_hp,
        ),
        keep_edits=keep_edits,
        take=plan.taken(Pokemon),
        skipped=plan.on_skipped_lines(last, stored),
    )
    plan.add_merge(Pokemon, merge, last, stored, _describe, _describe_change)
    if plan.mode == "update" and (at_full := sum(row.current_hp is None for row in merge.new)):
        plan.notes.append(f"{at_full:,} new at full HP: the file gives only the maximum.")

    def write(change: Draft) -> None:
        change.delete(Pokemon, merge.gone)
        changed = {pk: row for pk, row in merge.rows.items() if row != stored[pk]}
        change.update(Pokemon, ParsedPokemon._fields, changed)
        new = map(ParsedPokemon.complete, merge.new)
        pks = change.insert(Pokemon, ParsedPokemon._fields, new, inventory_id=inventory.pk)
        if plan.mode != "add":  # What is added from another file is someone's edit.
            remember(change, inventory, [*merge.read, *pks], [*merge.read.values(), *merge.new])

    plan.write = write


def remember(
    change: Draft, inventory: Inventory, pks: Sequence[int], rows: Sequence[Sequence[object]]
) -> None:
    # `zip(*rows)` would make an iterator for every row.
    columns = [[row[at] for row in rows] for at in range(len(rows[0]) if rows else 0)]
    change.readings[inventory.key] = {"pks": pks, "columns": columns}


def _stored_rows(inventory: Inventory) -> dict[int, ParsedPokemon]:
    rows = inventory.pokemon.order_by("pk").values_list("pk", *ParsedPokemon._fields)
    return {row[0]: ParsedPokemon(*row[1:]) for row in rows}


def _last_rows(inventory: Inventory) -> dict[int, ParsedPokemon]:
    if reading := LastReading.of([inventory.key]).get(inventory.key):
        data = reading.unpack()
        rows = map(ParsedPokemon, *data["columns"]) if data["pks"] else []
        return dict(zip(data["pks"], rows, strict=True))
    return {}


def _matchers(rows: Sequence[ParsedPokemon], *, any_case: bool) -> list[Matcher[ParsedPokemon]]:
    """Those that agree in everything first, so that a file in another order changes nothing."""
    matchers: list[Matcher[ParsedPokemon]] = [by_key(_everything), by_key(_all_but_current_hp)]
    # Then by name and max HP. Form and CP must agree, unless one side has none.
    known = [name for name in ["cp", "form"] if any(map(attrgetter(name), rows))]
    spellings: list[Callable[[str], str]] = [str, fold] if any_case else [str]
    for spelling in spellings:  # Someone may have typed "mew" for the file's "Mew".
        for sides in product(["neither", "stored", "file"], repeat=len(known)):
            matchers.append(_allowing(dict(zip(known, sides, strict=True)), spelling))
    return matchers


def _everything(row: ParsedPokemon) -> Hashable:
    return None if row.current_hp is None else row.complete()


def _all_but_current_hp(row: ParsedPokemon) -> Hashable:
    if not (row.iv or row.weight or row.height):
        return None
    return row.name, *row.complete()[2:]


def _allowing(lacking: Mapping[str, str], spelling: Callable[[str], str]) -> Matcher[ParsedPokemon]:
    """`lacking` says, of form and CP, which side has none."""
    agreed = [name for name, side in lacking.items() if side == "neither"]

    def key(row: ParsedPokemon, side: str) -> Hashable:
        if any(getattr(row, name) for name in lacking if lacking[name] == side):
            return None
        return spelling(row.name), row.max_hp, *(getattr(row, name) or None for name in agreed)

    return by_key(lambda row: key(row, "stored"), lambda row: key(row, "file"))


def _powered_up(
    gone: Mapping[int, ParsedPokemon], new: Mapping[int, ParsedPokemon]
) -> Iterator[tuple[int, int]]:
    """One that is gone, and the only new one of its name and form that is no weaker."""
    kinds: defaultdict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for pk, row in gone.items():
        kinds[row.name, row.form or ""][0].append(pk)
    for position, row in new.items():
        kinds[row.name, row.form or ""][1].append(position)
    for pks, positions in kinds.values():
        if len(pks) * len(positions) > _MOST_COMPARISONS:
            continue
        # Of several that could have become one, the strongest is the likeliest.
        for pk in sorted(pks, key=lambda pk: (gone[pk].cp or 0, gone[pk].max_hp), reverse=True):
            fitting = [at for at in positions if _is_no_weaker(new[at], gone[pk])]
            if len(fitting) == 1:
                positions.remove(fitting[0])
                yield pk, fitting[0]


def _is_no_weaker(row: ParsedPokemon, other: ParsedPokemon) -> bool:
    return row.max_hp >= other.max_hp and not (row.cp and other.cp and row.cp < other.cp)


def _figures(row: ParsedPokemon) -> str:
    hp = f"{row.max_hp if row.current_hp is None else row.current_hp}/{row.max_hp}"
    return ", ".join([hp, *rules.details(row)])


def _describe(row: ParsedPokemon) -> str:
    return f"{row.name} {_figures(row)}"


def _describe_change(old: ParsedPokemon, new: ParsedPokemon) -> str:
    return f"{_describe(old)} → {_figures(new) if new.name == old.name else _describe(new)}"


def resembled(reading: Reading[ParsedPokemon]) -> Inventory | None:
    keys = {(each.name, each.max_hp) for each in sample_of(reading.records)}
    named = Pokemon.objects.filter(name__in=[name for name, _ in keys], inventory__deleted_at=None)
    rows = named.values_list("inventory", "name", "max_hp")
    pk = most_alike(keys, ((pk, (name, max_hp)) for pk, name, max_hp in rows))
    found: Inventory | None = Inventory.objects.filter(pk=pk).first()
    # A handful that a large inventory also holds is no newer copy of it.
    return found if found and found.pokemon.count() <= 3 * len(reading.records) else None
