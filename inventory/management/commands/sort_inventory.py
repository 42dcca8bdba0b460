from config.web.management.base import ResultCommand
from inventory import exports, importing


class Command(ResultCommand):
    help = "Print Pokémon with the hurt ones first, then by current HP, then by max HP."
    app_label = "inventory"
    store = staticmethod(importing.store)
    export = staticmethod(exports.export)
