from config.imports.command import ResultCommand


class Command(ResultCommand):
    help = "Print Pokémon with the hurt ones first, then by current HP, then by max HP."
    app_label = "inventory"
