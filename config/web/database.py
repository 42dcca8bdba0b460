"""Fast inserts, a throwaway database, and migrating safely."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, groupby
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files import locks
from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.db.migrations.executor import MigrationExecutor
from django.db.utils import ConnectionHandler

from config.formats.writers import batched
from config.web import backups

_MIGRATION_LOCK = int.from_bytes(b"lineup")
_MAX_PARAMETERS = 999  # The most that every SQLite build takes.


def insert_rows(
    model: type[models.Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """Insert checked values in order. bulk_create spends most of its time on model instances."""
    quote = connection.ops.quote_name
    table, count = quote(model._meta.db_table), 0
    insert = f"INSERT INTO {table} ({', '.join(map(quote, fields))}) VALUES "
    one_row = f"({', '.join(['%s'] * len(fields))})"
    with connection.cursor() as cursor:
        # Many rows to a statement, and one statement for all the batches of a size.
        for size, batches in groupby(batched(rows, _MAX_PARAMETERS // len(fields)), len):
            values = [tuple(chain.from_iterable(batch)) for batch in batches]
            cursor.executemany(insert + ", ".join([one_row] * size), values)
            count += size * len(values)
        if connection.vendor == "postgresql" and count >= 1000:
            # Until autovacuum comes round, the planner would expect one row and loop over them all.
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {table}")


@contextmanager
def scratch_database(tables: Iterable[type[models.Model]]) -> Iterator[None]:
    """Point this thread's queries at an empty database in memory."""
    stored = connections[DEFAULT_DB_ALIAS]
    in_memory = {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}
    scratch = ConnectionHandler({DEFAULT_DB_ALIAS: in_memory})[DEFAULT_DB_ALIAS]
    connections[DEFAULT_DB_ALIAS] = scratch
    try:
        with scratch.schema_editor() as editor:
            for table in tables:
                editor.create_model(table)
        yield
    finally:
        connections[DEFAULT_DB_ALIAS] = stored
        if scratch.connection:
            scratch.connection.close()  # Django's own close() spares a database in memory.


def migrate_safely() -> Path | None:
    """Apply new migrations, one process at a time. Returns the backup made first, if any."""
    with _migration_lock():
        executor = MigrationExecutor(connection)
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return None
        copy = None
        if connection.vendor == "sqlite" and executor.loader.applied_migrations:
            copy = backups.set_aside("before-upgrade")
        call_command("migrate", interactive=False, verbosity=0)
        return copy


@contextmanager
def _migration_lock() -> Iterator[None]:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
            try:
                yield
            finally:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [_MIGRATION_LOCK])
    else:
        settings.DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
        with (settings.DATA_DIR / "migrate.lock").open("w") as file:
            locks.lock(file, locks.LOCK_EX)
            yield
