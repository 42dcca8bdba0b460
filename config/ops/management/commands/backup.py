import sqlite3
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from config.ops import backups


class Command(BaseCommand):
    help = "Write a checked copy of the SQLite database to FILE. The site may keep serving."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        live = backups.live_path()
        target = options["file"]
        if not live.exists():
            raise CommandError(f"There is nothing to back up: {live} doesn't exist.")
        if target.exists() and target.samefile(live):
            raise CommandError(f"{target} is the site's own database. Choose another name.")
        try:
            damaged = backups.back_up(target)
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", error)
            raise CommandError(f"Couldn't write {target}: {cause}.") from error
        self.stdout.write(f"Backed up to {target}")
        if damaged:
            self.stderr.write(f"The older file of that name was damaged. It is now {damaged}")
