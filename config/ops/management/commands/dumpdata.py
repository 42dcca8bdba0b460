import os
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser, OutputWrapper
from django.core.management.commands import dumpdata


class Command(dumpdata.Command):
    """Django's own, but always with the trash: without it, deleted results' rows wouldn't load."""

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.set_defaults(use_base_manager=True)

    def handle(self, *args: Any, **options: Any) -> None:
        """Write in UTF-8, and for the owner alone, since a dump holds weights and passwords."""
        umask = os.umask(0o077)
        try:
            if str(options["output"]).endswith(".json"):
                with Path(options["output"]).open("w", encoding="utf-8") as file:
                    self.stdout = OutputWrapper(file)
                    super().handle(*args, **options | {"output": None})
            else:
                super().handle(*args, **options)
        finally:
            os.umask(umask)
