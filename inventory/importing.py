from operator import attrgetter

from config.formats.problems import ASSUMED
from config.formats.reading import Reading
from config.web.history.recording import changing
from config.web.models import as_json
from inventory.models import Inventory, Pokemon
from inventory.parsing import ParsedPokemon
from inventory.updating import remember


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
        remember(change, inventory, pks, pokemon)
        change.summary = f"Imported {len(pokemon):,} Pokémon"
        if any(each.kind == ASSUMED for each in reading.caveats):
            change.summary += ". Those with no current HP in the file start at full HP"
    return inventory
