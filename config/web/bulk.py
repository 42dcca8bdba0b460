"""Many rows at once, without model instances, and a throwaway database."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.db.utils import ConnectionHandler

from config.formats.writers import batched
from config.web.fields import SearchField

_MAX_PARAMETERS = 999  # The most that every SQLite build takes.

_Rows = TypeVar("_Rows", bound=models.QuerySet[models.Model, object])


def in_batches(rows: _Rows, field: str, values: Iterable[object]) -> Iterator[_Rows]:
    """Yield the rows whose field has one of these values, in querysets that SQLite can take."""
    for batch in batched(values, _MAX_PARAMETERS - 99):  # The rest are for the other filters.
        yield rows.filter(**{f"{field}__in": batch})


def delete_rows(model: type[models.Model], pks: Iterable[int]) -> None:
    """Delete the rows with no cascade, since they may be about to be inserted again."""
    table = connection.ops.quote_name(model._meta.db_table)
    with connection.cursor() as cursor:
        for batch in batched(pks, _MAX_PARAMETERS):
            cursor.execute(f"DELETE FROM {table} WHERE id IN {_placeholders(batch)}", batch)


def update_rows(
    model: type[models.Model], fields: Sequence[str], rows: Mapping[int, Sequence[object]]
) -> None:
    """Give each row, by id, its own values. bulk_update builds a CASE for every one."""
    for field in model._meta.concrete_fields:
        if isinstance(field, SearchField) and set(field.sources) <= set(fields):
            text_of = field.reader(fields)
            rows = {pk: (*row, text_of(row)) for pk, row in rows.items()}
            fields = [*fields, field.attname]
    quote = connection.ops.quote_name
    assignments = ", ".join(f"{quote(name)} = %s" for name in fields)
    statement = f"UPDATE {quote(model._meta.db_table)} SET {assignments} WHERE id = %s"
    parameters: list[Any] = [(*row, pk) for pk, row in rows.items()]
    with connection.cursor() as cursor:
        cursor.executemany(statement, parameters)


def insert_rows(
    model: type[models.Model],
    fields: Sequence[str],
    rows: Iterable[Sequence[object]],
    **shared: object,
) -> None:
    """Insert checked values in order. bulk_create spends most of its time on model instances.

    `shared` gives the values that all the rows have. The model's defaults and the text to search
    are added, as `save()` would add them.
    """
    blank = model()
    searched = {}
    for field in model._meta.concrete_fields:
        if field.attname in [*fields, *shared] or field.primary_key or field.generated:
            continue
        if isinstance(field, SearchField):
            searched[field.attname] = field.reader(fields)
        elif field.has_default() or not field.null:
            default = field.pre_save(blank, add=True)
            shared[field.attname] = field.get_db_prep_save(default, connection)

    quote = connection.ops.quote_name
    table = quote(model._meta.db_table)
    columns = [quote(name) for name in [*fields, *shared, *searched]]
    # Callers roll back on an error, so SQLite need keep no journal for undoing one statement.
    verb = "INSERT OR FAIL" if connection.vendor == "sqlite" else "INSERT"
    insert = f"{verb} INTO {table} ({', '.join(columns)}) VALUES "
    count = 0
    with connection.cursor() as cursor:
        # Many rows go in one statement, and one statement serves all the batches of a size.
        for size, batches in groupby(batched(rows, _MAX_PARAMETERS // len(columns)), len):
            parameters = []
            for batch in batches:
                values: list[Any] = []
                for row in batch:
                    values += row
                    values += shared.values()
                    for text_of in searched.values():
                        values.append(text_of(row))
                parameters.append(values)
            cursor.executemany(insert + ", ".join([_placeholders(columns)] * size), parameters)
            count += size * len(parameters)
        if connection.vendor == "postgresql" and count >= 1000:
            # Until autovacuum runs, the planner would expect one row and loop over them all.
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {table}")


def _placeholders(values: Sequence[object]) -> str:
    return f"({', '.join(['%s'] * len(values))})"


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
