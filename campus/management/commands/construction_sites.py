from config.imports.command import ResultCommand


class Command(ResultCommand):
    help = "Print the places that the notes say are under construction, each once, in order."
    app_label = "campus"
