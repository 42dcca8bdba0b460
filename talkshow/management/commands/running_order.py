from config.imports.command import ResultCommand


class Command(ResultCommand):
    help = "Print each episode's guests, the heaviest on show day first."
    app_label = "talkshow"
