from config.formats.reading import Reading
from config.web.history.recording import changing
from config.web.models import as_json
from inventory.models import Inventory, Pokemon
from inventory.parsing import ParsedPokemon


def store(reading: Reading[ParsedPokemon], name: str = "") -> Inventory:
    with changing():
        return add_to(Inventory.objects.create(title=name or reading.title), reading)


def add_to(
    inventory: Inventory, reading: Reading[ParsedPokemon], *, replace: bool = False
) -> Inventory:
    with changing(inventory) as change:
        change.summary = f"Imported {len(reading.records):,} Pokémon"
        if replace:
            change.watch(inventory.pokemon.all())
            removed, _ = inventory.pokemon.all().delete()
            change.summary += f" in place of {removed:,}"
            inventory.caveats = []
        inventory.caveats += as_json(reading.caveats)
        inventory.save()
        change.insert(inventory, Pokemon, ParsedPokemon._fields, reading.records)
    return inventory
