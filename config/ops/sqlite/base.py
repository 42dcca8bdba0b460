"""Django's SQLite backend, which also makes the data folder and never reuses an id."""

from pathlib import Path
from sqlite3 import Connection
from typing import Any

from django.db.backends.sqlite3 import base, features, schema
from django.db.models import Model


class _SchemaEditor(schema.DatabaseSchemaEditor):
    def _remake_table(self, model: type[Model], *args: Any, **kwargs: Any) -> None:
        """A rebuilt table would give a deleted result's id, and so its address, to the next."""
        table = model._meta.db_table
        used = None
        if not self.collect_sql:  # `sqlmigrate` may have no tables to look at.
            with self.connection.cursor() as cursor:
                cursor.execute("SELECT seq FROM sqlite_sequence WHERE name = %s", [table])
                used = cursor.fetchone()
        super()._remake_table(model, *args, **kwargs)  # type: ignore[misc]
        if used:
            self.execute("UPDATE sqlite_sequence SET seq = %s WHERE name = %s", [used[0], table])


class _Features(features.DatabaseFeatures):
    # From 6.1, every command's checks would find this out in a write transaction. That waits for
    # any import, and makes an empty database where `backup` and `restore` expect none.
    supports_json_field = True
    # No writer can commit while a query is half read, as a download's would be while it is
    # formatted. With this, `iterator()` fetches all of its rows before it yields the first.
    can_use_chunked_reads = False


class DatabaseWrapper(base.DatabaseWrapper):
    features_class = _Features
    SchemaEditorClass = _SchemaEditor

    def get_new_connection(self, conn_params: dict[str, Any]) -> Connection:
        path = Path(conn_params["database"])
        if not self.is_in_memory_db() and not path.exists():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)
        connection: Connection = super().get_new_connection(conn_params)
        return connection
