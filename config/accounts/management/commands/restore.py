import sqlite3
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import BaseCommand, CommandError, CommandParser

from config.accounts.restoring import CarryOver
from config.ops import backups
from config.ops.failures import explain
from config.ops.migrating import migrate_safely
from config.web.permissions import OWNER


class Command(BaseCommand):
    help = "Check the backup in FILE, then make it the site's database."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument(
            "--overwrite", action="store_true", help="replace the data that the site has now"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        live = backups.live_path()
        copy = options["file"]
        if fault := backups.fault(copy):
            raise CommandError(f"{copy} {fault}. Nothing was changed.")
        if live.exists() and copy.samefile(live):
            raise CommandError(f"{copy} is the site's own database, not a backup.")
        if live.exists() and not options["overwrite"]:
            raise CommandError(f"{live} already holds data. To replace it, add --overwrite.")
        carried = CarryOver()
        try:
            replaced = backups.restore(copy, carried.revoke)
        except sqlite3.Error as error:
            raise CommandError(f"{explain(error)} ({error})") from error
        migrate_safely()
        carried.settle()
        self.stdout.write(f"Restored {copy} to {live}")
        for line in carried.report:
            self.stdout.write(line)
        if replaced:
            self.stdout.write(f"The data that it replaced is in {replaced}")
        if User.objects.exists() and not User.objects.filter(**OWNER).exists():
            self.stdout.write("No owner is left. Make one with the createsuperuser command.")
