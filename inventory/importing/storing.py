"""A file as a new inventory, and the stored inventory that it may be a newer copy of."""

from operator import attrgetter

from config.formats.problems import ASSUMED
from config.formats.reading import Reading
from config.imports.readings import pack_rows
from config.imports.resembling import most_alike
from config.web.history.recording import changing
from config.web.models import as_json
from inventory.models import Inventory, Pokemon
from inventory.parsing import ParsedPokemon


def store(reading: Reading[ParsedPokemon], name: str = "") -> Inventory:
    pokemon = reading.records
    fields = list(ParsedPokemon._fields)
    # Sending NULL for a column that the file lacks is slower than sending a value.
    for field in ["cp", "iv", "weight", "height"]:
        if set(map(attrgetter(field), pokemon)) == {None}:
            fields.remove(field)
    rows = map(attrgetter(*fields), map(ParsedPokemon.complete, pokemon))
    with changing() as change:
        inventory: Inventory = Inventory.objects.create(
            title=name or reading.title, caveats=as_json(reading.caveats)
        )
        pks = change.insert(Pokemon, fields, rows, watch=False, inventory_id=inventory.pk)
        change.readings[inventory.key] = {"pokemon": pack_rows(pks, pokemon)}
        change.summary = f"Imported {len(pokemon):,} Pokémon"
        if any(each.kind == ASSUMED for each in reading.caveats):
            change.summary += ". Those with no current HP in the file start at full HP"
    return inventory


def resembled(reading: Reading[ParsedPokemon]) -> Inventory | None:
    rows = Pokemon.objects.filter(inventory__deleted_at=None)
    pk = most_alike(reading.records, rows, "inventory", "name", "max_hp")
    found: Inventory | None = Inventory.objects.filter(pk=pk).first()
    # A handful that a large inventory also holds is no newer copy of it.
    if found and found.pokemon.count() > 3 * len(reading.records):
        return None
    return found
