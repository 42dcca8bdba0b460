from django.db import transaction

from config.formats.reading import Reading
from config.web.bulk import insert_rows
from config.web.fields import searchable
from config.web.models import as_json
from inventory.models import Inventory, Pokemon
from inventory.parsing import ParsedPokemon


@transaction.atomic
def store(reading: Reading[ParsedPokemon], name: str = "") -> Inventory:
    return add_to(Inventory.objects.create(title=name or reading.title), reading)


@transaction.atomic
def add_to(
    inventory: Inventory, reading: Reading[ParsedPokemon], *, replace: bool = False
) -> Inventory:
    inventory.lock()
    if replace:
        inventory.pokemon.all().delete()
        inventory.caveats = []
    inventory.caveats += as_json(reading.caveats)
    inventory.save()
    pk = inventory.pk
    insert_rows(
        Pokemon,
        ["inventory_id", "search_text", "name", "current_hp", "max_hp"],
        ((pk, searchable(each.name), *each) for each in reading.records),
    )
    return inventory
