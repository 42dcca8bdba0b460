from typing import TYPE_CHECKING

from config.imports.jobs import ImportingJob
from inventory.parsing import LAYOUT, ParsedPokemon

if TYPE_CHECKING:
    from inventory.models import Inventory  # noqa: F401


class InventoryConfig(ImportingJob["Inventory", ParsedPokemon]):
    name = "inventory"
    verbose_name = "Inventory"
    purpose = "Your Pokémon with the hurt ones first, then by current HP, then by max HP."
    layout = LAYOUT
    previewed = ["Name", "Current HP", "Max HP"]
    result_name = "Inventory"
    row_name = "Pokemon"
