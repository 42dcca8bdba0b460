from config.web.jobs import JobConfig
from inventory.parsing import LAYOUT


class InventoryConfig(JobConfig):
    name = "inventory"
    verbose_name = "Inventory"
    purpose = "Your Pokémon with the hurt ones first, then by current HP, then by max HP."
    shares = "this inventory"
    layout = LAYOUT
    result_name = "Inventory"
