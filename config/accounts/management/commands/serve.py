import os
from argparse import ArgumentTypeError
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection

from config.accounts.signing_in import welcome_link
from config.ops.migrating import migrate_safely
from config.ops.supervisor import listen, supervise

_EVERYWHERE = {"0.0.0.0", "::"}


def _number_up_to(highest: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not 1 <= int(text) <= highest:
            raise ArgumentTypeError(f"must be from 1 to {highest}")
        return int(text)

    return number


class Command(BaseCommand):
    help = "Migrate the database, then serve the site."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=_number_up_to(65535), default=8000)
        parser.add_argument("--workers", type=_number_up_to(64), default=2)

    def handle(self, *args: Any, **options: Any) -> None:
        host, port = options["host"], options["port"]
        on_sqlite = connection.vendor == "sqlite"
        if not on_sqlite:
            _check_postgresql()
        listener = listen(host, port)
        str(settings.SECRET_KEY)  # Makes the key now, where a failure is easy to see.
        if copy := migrate_safely():
            self.stdout.write(f"Upgraded the database. Its earlier state is in {copy}")

        name = host
        if host in _EVERYWHERE:
            name = "localhost"
        elif ":" in host:
            name = f"[{host}]"
        address = settings.PUBLIC_URL or f"http://{name}:{port}"
        self.stdout.write(f"Lineup is at {address}/")
        self.stdout.write(f"Data folder: {settings.DATA_DIR}" if on_sqlite else "Data: PostgreSQL")
        if host in _EVERYWHERE and not settings.PUBLIC_URL:
            self.stdout.write("To let other machines in, set LINEUP_URL to the address they use.")
        if link := welcome_link():
            self.stdout.write(f"Make the first account (works once): {address}{link}")
        self.stdout.flush()

        connection.close()
        supervise(listener, name, options["workers"])


def _check_postgresql() -> None:
    if not os.environ.get("LINEUP_SECRET_KEY"):
        raise CommandError("Set LINEUP_SECRET_KEY with DATABASE_URL: all servers need one key.")
    with connection.cursor() as cursor:
        cursor.execute("SELECT current_setting('server_encoding') = 'UTF8'")
        if not cursor.fetchone()[0]:
            raise CommandError("The database must be UTF8: createdb -E UTF8 -T template0 NAME.")
