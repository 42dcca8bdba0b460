import os
import signal
import socket
import time
from argparse import ArgumentTypeError
from collections.abc import Callable
from multiprocessing.context import SpawnProcess
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection

from config.ops.migrating import migrate_safely
from config.ops.worker import GRACE_SECONDS, STOP_SIGNALS, Stop, run_worker

_EVERYWHERE = {"0.0.0.0", "::"}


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
        if not on_sqlite:
            _check_postgresql()
        listener = _listen(host, port)
        str(settings.SECRET_KEY)  # Makes the key now, where a failure is easy to see.
        if copy := migrate_safely():
            self.stdout.write(f"Upgraded the database. Its earlier state is in {copy}")

        name = f"[{host}]" if ":" in host else host
        if host in _EVERYWHERE:
            name = "localhost"
        address = settings.PUBLIC_URL or f"http://{name}:{port}"
        self.stdout.write(f"Lineup is at {address}/")
        self.stdout.write(f"Data folder: {settings.DATA_DIR}" if on_sqlite else "Data: PostgreSQL")
        if host in _EVERYWHERE and not settings.PUBLIC_URL:
            self.stdout.write("To let other machines in, set LINEUP_URL to the address they use.")
        self.before_serving(address)
        self.stdout.flush()

        connection.close()
        _supervise(listener, name, options["workers"])

    def before_serving(self, address: str) -> None:
        """The accounts app extends this command here, to print the first account's link."""


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        both = host == "::" and socket.has_dualstack_ipv6()
        return socket.create_server((host, port), family=family, dualstack_ipv6=both)
    except OSError as error:
        raise CommandError(f"Can't listen on {host} port {port}: {error.strerror}") from error


def _check_postgresql() -> None:
    if not os.environ.get("LINEUP_SECRET_KEY"):
        raise CommandError("Set LINEUP_SECRET_KEY with DATABASE_URL: all servers need one key.")
    with connection.cursor() as cursor:
        cursor.execute("SELECT current_setting('server_encoding') = 'UTF8'")
        if not cursor.fetchone()[0]:
            raise CommandError("The database must be UTF8: createdb -E UTF8 -T template0 NAME.")


def _supervise(listener: socket.socket, host: str, count: int) -> None:
    """Keep that many workers on the socket until told to stop."""
    stop = Stop()
    workers: list[SpawnProcess] = []
    for number in STOP_SIGNALS:
        if signal.getsignal(number) is not signal.SIG_IGN:  # As under nohup.
            signal.signal(number, stop.ask)
    while not stop.asked:
        workers = [worker for worker in workers if worker.is_alive()]
        for _ in range(count - len(workers)):
            workers.append(SpawnProcess(target=run_worker, args=[listener, host]))
            workers[-1].start()
        time.sleep(0.25)
    listener.close()
    for worker in workers:
        worker.terminate()
    for worker in workers:
        worker.join(GRACE_SECONDS + 2)
        worker.kill()
