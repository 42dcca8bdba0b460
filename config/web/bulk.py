"""Many rows at once, without model instances, and a throwaway database."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, groupby
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.db.utils import ConnectionHandler

from config.formats.writers import batched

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
