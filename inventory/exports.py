from config.formats.writers import Export
from inventory.models import Inventory, PokemonQuerySet


def export(inventory: Inventory, chosen: PokemonQuerySet | None = None) -> Export:
    pokemon = inventory.pokemon.all() if chosen is None else chosen
    rows = pokemon.in_display_order().values_list("name", "current_hp", "max_hp").iterator()
    lines = (f"{name} {current_hp} {max_hp}" for name, current_hp, max_hp in rows)
    return Export("inventory", inventory.title, ["Name", "Current HP", "Max HP"], rows, lines)
