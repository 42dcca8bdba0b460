"""Copies of the SQLite database, through SQLite's backup API: copying a live file loses data."""

import re
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

# Uploads are promised to be gone within a day, and a failed sign-in can hold a password.
# An earlier release, which is backed up before it is migrated, has its uploads in web_keptfile.
_LEFT_OUT = re.compile(r"imports_\w+|web_keptfile|axes_\w+")


class DamagedDatabase(CommandError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is damaged, so no copy was made of it. Restore a backup.")


def live_path() -> Path:
    if connection.vendor != "sqlite":
        raise CommandError(
            "This site keeps its data in PostgreSQL. "
            "Back it up with pg_dump, and restore it with pg_restore."
        )
    return Path(connection.settings_dict["NAME"])


def sqlite_uri(path: PurePath) -> str:
    """Return a path as a URI. SQLite takes a Windows network path only after an empty authority."""
    return re.sub("^file://(?!/)", "file:////", path.as_uri())


def open_database(path: Path, mode: str = "rw") -> closing[sqlite3.Connection]:
    uri = f"{sqlite_uri(path.absolute())}?mode={mode}"
    return closing(sqlite3.connect(uri, uri=True, timeout=120))


@contextmanager
def _checked_copy(source: Path, folder: Path, mode: str = "rw") -> Iterator[Path]:
    """Yield a temporary copy of a database, in `folder`, or raise DamagedDatabase."""
    with tempfile.TemporaryDirectory(dir=folder) as temporary:
        draft = Path(temporary, "draft")
        draft.touch(mode=0o600)
        try:
            with open_database(source, mode) as original, open_database(draft) as copy:
                original.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")  # The original may be in WAL mode.
                if not _is_sound(copy):
                    raise DamagedDatabase(source)
                _leave_out_private_rows(copy)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise DamagedDatabase(source) from error
            raise
        yield draft


def _is_sound(database: sqlite3.Connection) -> bool:
    return database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def _leave_out_private_rows(copy: sqlite3.Connection) -> None:
    for (table,) in copy.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
        if _LEFT_OUT.fullmatch(table):
            copy.execute(f"DELETE FROM {table}")
    copy.commit()
    copy.execute("VACUUM")  # Deleted rows, these and earlier ones, can linger in free pages.


def back_up(target: Path) -> Path | None:
    """Copy the live database to `target`, which is replaced only by a copy that can be restored.

    A damaged database there can't say whose it is, so it is renamed. Return its new path.
    """
    with _checked_copy(live_path(), target.parent) as draft:
        if cause := fault(draft):
            raise CommandError(f"The copy of {live_path()} {cause}. Nothing was written.")
        kept = None
        if _is_damaged_database(target):
            kept = target.rename(f"{target}.damaged-{timezone.now():%Y%m%d-%H%M%S}")
        elif target.exists() and not _may_replace(target, draft):
            raise CommandError(
                f"{target} exists and is not an earlier backup of this site. Choose another name."
            )
        draft.replace(target)
    return kept


def _is_damaged_database(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        with open_database(path, "ro") as database:
            return not _is_sound(database)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
            return path.suffix == ".sqlite3"  # With its header gone, only its name tells.
        if error.sqlite_errorcode == sqlite3.SQLITE_CORRUPT:
            return True
        raise


def _may_replace(target: Path, draft: Path) -> bool:
    if target.is_file() and target.stat().st_size == 0:
        return True
    try:
        # A database that was lost and made anew must not push out the backups of the old one.
        return origin(target) == origin(draft)
    except sqlite3.DatabaseError:
        return False


def origin(path: Path) -> list[tuple[str]]:
    """Return when a database was first migrated, which is the same in all of a site's copies."""
    with open_database(path, "ro") as database:
        if not database.execute("PRAGMA table_info(django_migrations)").fetchall():
            return []
        first = "SELECT applied FROM django_migrations ORDER BY id LIMIT 1"
        return database.execute(first).fetchall()


def set_aside(reason: str) -> Path:
    """Copy the live database into the data folder's `backups/`, and return the copy's path."""
    target = _spare_path(reason)
    with _checked_copy(live_path(), target.parent) as draft:
        draft.replace(target)
    return target


def _spare_path(reason: str) -> Path:
    folder = settings.DATA_DIR / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder / f"{timezone.now():%Y%m%d-%H%M%S-%f}-{reason}.sqlite3"


def fault(copy: Path) -> str | None:
    """Return why a file can't be restored, or None if it can."""
    if not copy.is_file():
        return "is not a file"
    try:
        with open_database(copy, "ro") as database:
            if not _is_sound(database):
                return "is damaged"
            applied = set(database.execute("SELECT app, name FROM django_migrations"))
    except sqlite3.Error as error:
        return f"is damaged, or is not a Lineup backup ({error})"
    if ("web", "0001_initial") not in applied:
        return "is not a Lineup backup"
    if applied - set(MigrationLoader(None).disk_migrations):
        return "is from a newer Lineup; upgrade first"
    return None


def restore(copy: Path, amend: Callable[[Path, Path], None]) -> Path | None:
    """Make the copy the live database, and return where the one that it replaced is kept.

    If it replaces one, `amend` is first called with a draft of the copy and with that one.
    """
    live = live_path()
    live.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    replaced = None
    with _checked_copy(copy, live.parent, "ro") as draft:
        if live.exists():
            replaced = _set_aside_even_if_damaged(live)
            amend(draft, replaced)
        connection.ensure_connection()
        with open_database(draft) as source:
            source.backup(connection.connection)
    return replaced


def _set_aside_even_if_damaged(live: Path) -> Path:
    try:
        return set_aside("before-restore")
    except DamagedDatabase:
        connection.close()
        kept = _spare_path("damaged")
        for file in live.parent.glob(f"{live.name}*"):
            file.replace(f"{kept}{file.name.removeprefix(live.name)}")
        return kept
