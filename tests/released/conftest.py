"""Upgrades the database of the release whose folder a test module's `release` fixture gives."""

import json
import shutil
from contextlib import ExitStack, contextmanager
from datetime import datetime, timedelta
from functools import cache

import psycopg
import pytest
import time_machine
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client

from tests.databases import connected_to
from tests.site import POSTGRES, database_name, postgres_database


@pytest.fixture(scope="module")
def recorded(release):
    """What the release said of its own data."""
    name = "postgresql.json" if POSTGRES else "sqlite.json"
    return json.loads((release / name).read_text())


@pytest.fixture(scope="module")
def _next_day(recorded):
    """Undo data and the trash expire, so these tests always run a day after the recording."""
    recorded_at = datetime.fromisoformat(recorded.get("recorded_at", "2026-12-25T12:00Z"))
    with time_machine.travel(recorded_at + timedelta(days=1)):
        yield


@contextmanager
def _as_released(release, folder):
    if POSTGRES:
        with postgres_database() as env:
            with psycopg.connect(env["DATABASE_URL"]) as database:
                database.execute((release / "postgresql.sql").read_text())
            yield database_name(env)
    else:
        yield shutil.copyfile(release / "backup.sqlite3", folder / "lineup.sqlite3")


@contextmanager
def _copy_of(name, folder):
    if POSTGRES:
        with postgres_database(f"TEMPLATE {name}") as env:
            yield database_name(env)
    else:
        yield shutil.copyfile(name, folder / "lineup.sqlite3")


@pytest.fixture(scope="session")
def _migrated(tmp_path_factory):
    """Gives a release's upgraded database, which is made once for all the modules to copy."""

    @cache
    def migrated(release):
        name = stack.enter_context(_as_released(release, tmp_path_factory.mktemp("released")))
        with connected_to(name):
            call_command("migrate", verbosity=0)
        return name

    with ExitStack() as stack:
        yield migrated


@pytest.fixture
def upgraded(_migrated, release, tmp_path, django_db_blocker, _next_day):
    with (
        django_db_blocker.unblock(),
        _copy_of(_migrated(release), tmp_path) as name,
        connected_to(name),
    ):
        yield


@pytest.fixture
def not_upgraded(release, tmp_path, django_db_blocker, _next_day):
    with _as_released(release, tmp_path) as name, django_db_blocker.unblock(), connected_to(name):
        yield


@pytest.fixture
def sign_in(upgraded):
    def make(name):
        client = Client()
        client.force_login(User.objects.get(username=name))
        return client

    return make
