"""Django's SQLite backend, which also makes the data folder when it is first needed."""

from pathlib import Path
from sqlite3 import Connection
from typing import Any

from django.db.backends.sqlite3 import base


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Connection:
        path = Path(conn_params["database"])
        if not self.is_in_memory_db() and not path.exists():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)
        connection: Connection = super().get_new_connection(conn_params)
        return connection
