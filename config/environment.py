"""Reads Lineup's settings from the environment, and refuses a bad one by name."""

import os
import re
import secrets
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import SplitResult, urlsplit
from zoneinfo import ZoneInfo

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from django.core.files import locks
from django.utils.functional import SimpleLazyObject
from dotenv.parser import parse_stream
from platformdirs import user_data_path
from tzlocal import get_localzone_name

_ON = ["1", "true", "yes", "on"]
_OFF = ["", "0", "false", "no", "off"]


def _get(name: str) -> str:
    return os.environ.get(name, "").strip()


def load_file() -> None:
    """Add the settings in the file that LINEUP_ENV_FILE names to the environment."""
    path = _get("LINEUP_ENV_FILE")
    if not path:
        return
    try:
        with Path(path).open(encoding="utf-8") as file:
            bindings = list(parse_stream(file))
    except (OSError, ValueError) as error:
        raise ImproperlyConfigured(f"LINEUP_ENV_FILE can't be read: {error}") from None
    for name, value, (text, first_line), is_bad in bindings:
        if name and value is not None:
            os.environ[name] = value
        elif name or is_bad:
            # `load_dotenv` would skip it, and a site that lacks its DATABASE_URL starts on SQLite.
            # The text starts with any blank lines above, and stays unquoted as it may be a secret.
            line = first_line + text.removesuffix(text.lstrip()).count("\n")
            raise ImproperlyConfigured(
                f"LINEUP_ENV_FILE has a bad line: write line {line} of {path} as NAME=value, "
                "and close any quotes."
            )


def debug() -> bool:
    value = _get("LINEUP_DEBUG").lower()
    if value not in _ON + _OFF:
        raise ImproperlyConfigured(f"LINEUP_DEBUG must be 1 or 0, not {value!r}.")
    return value in _ON


def data_dir() -> Path:
    path = Path(_get("LINEUP_DATA_DIR") or user_data_path("lineup", appauthor=False))
    path = path.expanduser().absolute()
    with suppress(OSError):
        if path.exists() and not path.is_dir():
            raise ImproperlyConfigured(f"LINEUP_DATA_DIR must be a folder, but {path} is a file.")
    return path


def public_url() -> SplitResult | None:
    value = _get("LINEUP_URL").rstrip("/").lower()
    if not value:
        return None
    found = re.fullmatch(r"(https?)://([a-z\d.-]+|\[[a-f\d:]+\])(?::(\d{1,5}))?", value)
    if not found or int(found[3] or 0) > 65535:
        raise ImproperlyConfigured(
            "LINEUP_URL must be an address with no path, such as https://lineup.example.org."
        )
    # Browsers leave the default port out of the origin that they send.
    return urlsplit(value.removesuffix(":443" if found[1] == "https" else ":80"))


def stall_seconds() -> int:
    value = _get("LINEUP_STALL_SECONDS") or "60"
    if not (value.isdecimal() and 1 <= int(value) <= 120):
        raise ImproperlyConfigured(f"LINEUP_STALL_SECONDS must be from 1 to 120, not {value!r}.")
    return int(value)


def time_zone() -> str:
    name = _get("LINEUP_TIME_ZONE")
    try:
        return ZoneInfo(name or get_localzone_name() or "UTC").key
    except (KeyError, ValueError, OSError):
        cause = f"not {name!r}" if name else "since the computer's own zone can't be read"
        raise ImproperlyConfigured(
            f"LINEUP_TIME_ZONE must name a time zone, such as Asia/Taipei, {cause}."
        ) from None


def database(folder: Path) -> dict[str, object]:
    url = _get("DATABASE_URL")
    if not url:
        return {
            "ENGINE": "config.ops.sqlite",
            "NAME": folder / "lineup.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                # A writer queues for the lock up front, for longer than the largest import takes.
                "transaction_mode": "IMMEDIATE",
                "timeout": 120,
                "init_command": (
                    # Most SQLite versions can damage a database through its write-ahead log:
                    # https://sqlite.org/wal.html#walresetbug. This also takes a file out of WAL.
                    "PRAGMA journal_mode = DELETE;"
                    "PRAGMA cache_spill = OFF;"  # Readers go on until an import commits.
                    "PRAGMA cache_size = -16000;"  # 16 MB: room for a large inventory's index.
                    "PRAGMA temp_store = MEMORY;"  # Halves the time of a many-row INSERT.
                ),
            },
        }
    config = None
    if url.startswith(("postgres://", "postgresql://")):
        with suppress(ValueError):
            config = dj_database_url.parse(url, conn_max_age=600, conn_health_checks=True)
    if not config or not config["NAME"]:
        # The value stays out of the message, since it may hold a password.
        raise ImproperlyConfigured(
            "DATABASE_URL must look like postgres://USER:PASSWORD@HOST/NAME."
        )
    if not (find_spec("psycopg") and find_spec("psycopg_pool")):
        raise ImproperlyConfigured(
            "DATABASE_URL needs the PostgreSQL driver, which is not installed. Run: "
            f'{sys.executable} -m pip install "psycopg[binary]" "psycopg-pool>=3.3.4"'
        )
    options = {"connect_timeout": 5, **config.get("OPTIONS", {})}
    # Through PgBouncer, such a cursor's next fetch may reach another connection.
    return {**config, "OPTIONS": options, "DISABLE_SERVER_SIDE_CURSORS": True}


def secret_key(folder: Path) -> object:
    key = _get("LINEUP_SECRET_KEY")
    if not key:
        # Lazy, so that commands that only print never touch the data folder.
        return SimpleLazyObject(lambda: _stored_key(folder / "secret_key"))
    if len(key) < 32:
        raise ImproperlyConfigured(
            "LINEUP_SECRET_KEY is too short. Use 50 random characters or more."
        )
    return key


def _stored_key(path: Path) -> str:
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with path.with_suffix(".lock").open("w") as lock:
            locks.lock(lock, locks.LOCK_EX)
            if not path.exists():  # Another process may have made it meanwhile.
                _write_key(path)
    key = path.read_text().strip()
    if not key:
        raise ImproperlyConfigured(
            f"The secret key in {path} is empty. Delete it to get a new one."
        )
    return key


def _write_key(path: Path) -> None:
    """Write a new key under another name first, so that nobody reads half of it."""
    draft = path.with_suffix(".new")
    draft.touch(mode=0o600)
    with draft.open("w") as file:
        file.write(secrets.token_urlsafe(50))
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
