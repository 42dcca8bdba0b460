"""A newer file, against an inventory that is already there."""

from collections.abc import Hashable
from operator import attrgetter
from typing import Any

from config.formats.reading import Reading
from config.web.history.recording import _Draft
from config.web.plans import _Mode, _most_alike, _pair_up, _Plan, _sample
from inventory.models import Inventory, Pokemon
from inventory.parsing import ParsedPokemon

_IDENTITY = ["name", "max_hp"]


def _plan(inventory: Inventory, reading: Reading[ParsedPokemon], mode: _Mode) -> _Plan:
    rows = inventory.pokemon.order_by("pk").values_list("pk", *ParsedPokemon._fields, named=True)
    stored: list[Any] = [] if mode == "add" else list(rows)
    keys: list[Any] = [_unchanged, attrgetter(*_IDENTITY)] if mode == "update" else []
    pairs, gone, new = _pair_up(stored, reading.records, *keys)
    changes: dict[int, tuple[int]] = {}

    def write(change: _Draft) -> None:
        change.delete(Pokemon, [each.pk for each in gone])
        change.update(Pokemon, ["current_hp"], changes)
        change.insert(inventory, Pokemon, ParsedPokemon._fields, new)

    plan = _Plan(inventory, reading, mode, write, [*map(_words, new)], [*map(_words, gone)])
    for old, newer in pairs:
        if newer.at_full or old.current_hp == newer.current_hp:
            plan.same.append(_words(old))
        else:
            changes[old.pk] = (newer.current_hp,)
            plan.changed.append(f"{_words(old)} → {newer.current_hp}/{newer.max_hp}")
    return plan


def _unchanged(row: Any) -> Hashable:
    """Twins that agree pair off first, so that a file in another order changes nothing."""
    return None if getattr(row, "at_full", False) else (row.name, row.current_hp, row.max_hp)


def _words(row: Any) -> str:
    return f"{row.name} {row.current_hp}/{row.max_hp}"


def _resembled(reading: Reading[ParsedPokemon]) -> Inventory | None:
    keys = set(map(attrgetter(*_IDENTITY), _sample(reading.records)))
    named = Pokemon.objects.filter(name__in=[name for name, _ in keys], inventory__deleted_at=None)
    pk = _most_alike(keys, named.values_list("inventory", *_IDENTITY))
    found: Inventory | None = Inventory.objects.filter(pk=pk).first()
    # A handful that a large inventory also holds is no newer copy of it.
    return found if found and found.pokemon.count() <= 3 * len(reading.records) else None
