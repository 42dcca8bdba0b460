import os
import socket
from argparse import ArgumentTypeError
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection
from granian.constants import Interfaces
from granian.log import LogLevels
from granian.server import Server

from config.accounts.signing_in import welcome_link
from config.ops.migrating import migrate_safely

# Writers wait out an import on a thread each, and pages must still find one free.
THREADS = 16
EVERYWHERE = {"0.0.0.0", "::"}


def number_up_to(highest: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not 1 <= int(text) <= highest:
            raise ArgumentTypeError(f"must be from 1 to {highest}")
        return int(text)

    return number


class Command(BaseCommand):
    help = "Migrate the database, then serve the site."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=number_up_to(65535), default=8000)
        parser.add_argument("--workers", type=number_up_to(64), default=2)

    def handle(self, *args: Any, **options: Any) -> None:
        host, port = options["host"], options["port"]
        on_sqlite = connection.vendor == "sqlite"
        if not on_sqlite and not os.environ.get("LINEUP_SECRET_KEY"):
            raise CommandError("Set LINEUP_SECRET_KEY with DATABASE_URL: all servers need one key.")
        bound = self.free_address(host, port)
        str(settings.SECRET_KEY)  # Makes the key now, where a failure is easy to see.
        if copy := migrate_safely():
            self.stdout.write(f"Upgraded the database. Its earlier state is in {copy}")

        name = "localhost" if host in EVERYWHERE else f"[{host}]" if ":" in host else host
        address = settings.PUBLIC_URL or f"http://{name}:{port}"
        # Forked workers inherit the settings; spawned ones read the environment.
        settings.ALLOWED_HOSTS.append(name)
        os.environ["LINEUP_URL"] = address

        self.stdout.write(f"Lineup is at {address}/")
        self.stdout.write(f"Data folder: {settings.DATA_DIR}" if on_sqlite else "Data: PostgreSQL")
        if host in EVERYWHERE and not settings.PUBLIC_URL:
            self.stdout.write("To let other machines in, set LINEUP_URL to the address they use.")
        if link := welcome_link():
            self.stdout.write(f"Make the first account (works once): {address}{link}")
        self.stdout.flush()

        connection.close()  # Workers must not share it.
        Server(
            "config.wsgi:application",
            address=bound,
            port=port,
            interface=Interfaces.WSGI,
            workers=options["workers"],
            blocking_threads=THREADS,
            respawn_failed_workers=True,
            log_level=LogLevels.error,
        ).serve()

    def free_address(self, host: str, port: int) -> str:
        """Granian would silently share a port with another Lineup."""
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            with socket.create_server((host, port), family=family) as probe:
                return str(probe.getsockname()[0])
        except OSError as error:
            raise CommandError(f"Can't listen on {host} port {port}: {error.strerror}") from error
