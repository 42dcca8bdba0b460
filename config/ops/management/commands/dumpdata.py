from django.core.management.base import CommandParser
from django.core.management.commands import dumpdata


class Command(dumpdata.Command):
    """Django's own, but always with the trash: without it, deleted results' rows wouldn't load."""

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.set_defaults(use_base_manager=True)
