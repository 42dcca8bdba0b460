"""A newer file, against an inventory that is already there."""

from collections.abc import Hashable, Iterable
from functools import lru_cache

from config.formats.text import fold
from config.imports.kinds import Key, RowKind
from config.imports.plans import Plan
from config.imports.readings import LastRows, load_readings
from config.imports.updating import Update, load_rows
from config.web.history.recording import Draft
from inventory import rules
from inventory.models import Inventory, Pokemon
from inventory.parsing import ParsedPokemon

_plain = lru_cache(4096)(fold)  # Someone may have typed "mew" for the file's "Mew".


def _name_and_weight(pokemon: ParsedPokemon) -> Hashable:
    return None if pokemon.weight is None else (_plain(pokemon.name), pokemon.weight)


def _name_and_iv(pokemon: ParsedPokemon) -> Hashable:
    return None if pokemon.iv is None else (_plain(pokemon.name), pokemon.iv)


def _name_and_max_hp(pokemon: ParsedPokemon) -> Hashable:
    return _plain(pokemon.name), pokemon.max_hp


def _could_have_grown(old: ParsedPokemon, new: ParsedPokemon) -> bool:
    """Return whether `new` could be `old` after a power-up, which never lowers its CP."""
    for name in ["form", "weight", "height"]:
        was, now = getattr(old, name), getattr(new, name)
        if was and now and was != now:
            return False
    return not (old.cp and new.cp and new.cp < old.cp)


class _PokemonKind(RowKind[ParsedPokemon]):
    model = Pokemon
    row_type = ParsedPokemon
    # A power-up changes CP and HP. It leaves weight, height and IV as they were.
    keys = [
        Key(_name_and_weight, if_both=["form", "height", "iv"]),
        Key(_name_and_weight, if_both=["form", "height"]),
        Key(_name_and_iv, if_both=["form", "weight", "height"], only_if=_could_have_grown),
        Key(_name_and_max_hp, if_both=["form", "cp", "weight", "height"]),
    ]
    passing = frozenset({"current_hp"})

    def complete(self, row: ParsedPokemon) -> ParsedPokemon:
        return row.complete()

    def settle(
        self, merged: ParsedPokemon, stored: ParsedPokemon, in_file: ParsedPokemon
    ) -> ParsedPokemon:
        """Keep a Pokémon that was full at full HP, unless the file says what it has."""
        hp = merged.current_hp or 0
        stays_full = hp == stored.current_hp == stored.max_hp and hp != in_file.current_hp
        if stays_full or hp > merged.max_hp:
            return merged._replace(current_hp=merged.max_hp)
        return merged

    def circles(self, row: ParsedPokemon) -> Iterable[Hashable]:
        return [_plain(row.name)]

    def could_be(self, stored: ParsedPokemon, in_file: ParsedPokemon) -> bool:
        return _could_have_grown(stored, in_file)

    def describe(self, row: ParsedPokemon) -> str:
        return f"{row.name} {_figures(row)}"

    def describe_change(self, old: ParsedPokemon, new: ParsedPokemon) -> str:
        after = _figures(new) if new.name == old.name else self.describe(new)
        return f"{self.describe(old)} → {after}"


def _figures(row: ParsedPokemon) -> str:
    return ", ".join([f"{row.current_hp}/{row.max_hp}", *rules.details(row)])


_POKEMON = _PokemonKind()


def fill_plan(plan: Plan[Inventory, ParsedPokemon]) -> None:
    inventory, records = plan.result, plan.reading.records
    if plan.mode == "add":
        update = Update(plan, _POKEMON, LastRows(), {})
    else:
        reading = load_readings([inventory.key])[inventory.key]
        last = LastRows.unpack(_POKEMON, reading.get("pokemon"))
        update = Update(plan, _POKEMON, last, load_rows(inventory.pokemon.all(), ParsedPokemon))
    update.compare(records)
    if plan.mode == "update" and update.new and all(row.current_hp is None for row in records):
        plan.notes.append(f"{len(update.new):,} new at full HP: the file gives only the maximum.")

    def write(change: Draft) -> None:
        update.write(change, inventory_id=inventory.pk)
        if plan.mode != "add":  # What is added from another file counts as someone's work.
            change.readings[inventory.key] = {"pokemon": update.next.pack()}

    plan.write = write
