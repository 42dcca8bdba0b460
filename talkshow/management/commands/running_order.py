from config.web.management.base import ResultCommand
from talkshow import exports, importing


class Command(ResultCommand):
    help = "Print each episode's guests, the heaviest on show day first."
    app_label = "talkshow"
    store = staticmethod(importing.store)
    export = staticmethod(exports.export)
