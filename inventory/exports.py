from django.db.models import Count, Q

from config.formats.writers import Export
from inventory.models import Inventory, PokemonQuerySet


def export(inventory: Inventory, chosen: PokemonQuerySet | None = None) -> Export:
    pokemon = inventory.pokemon.all() if chosen is None else chosen
    ordered = pokemon.in_display_order()
    columns = {"Name": "name", "Current HP": "current_hp", "Max HP": "max_hp"}
    plain = ordered.values_list(*columns.values()).iterator()
    lines = (f"{name} {current_hp} {max_hp}" for name, current_hp, max_hp in plain)
    # Each of these is a column only where some Pokémon has it.
    has = pokemon.aggregate(CP=Count("cp"), Form=Count("form", filter=~Q(form="")))
    columns |= {heading: heading.lower() for heading in has if has[heading]}
    rows = ordered.values_list(*columns.values()).iterator()
    return Export("inventory", inventory.title, list(columns), rows, lines)
