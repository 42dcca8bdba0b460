import os
import uuid

import psycopg
import pytest
from hypothesis import HealthCheck, settings

from tests.factories import UserFactory
from tests.site import Site

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def producer(db, client):
    client.force_login(UserFactory(role="Producers", is_staff=True))
    return client


@pytest.fixture
def new_postgres():
    """Makes empty databases beside the one in DATABASE_URL, and gives each one's settings."""
    url, names = os.environ.get("DATABASE_URL"), []
    if not url:
        pytest.skip("needs DATABASE_URL to point at PostgreSQL")

    def make(options=""):
        names.append(f"lineup_{uuid.uuid4().hex}")
        server.execute(f"CREATE DATABASE {names[-1]} {options}")
        return {
            "DATABASE_URL": f"{url.rpartition('/')[0]}/{names[-1]}",
            "LINEUP_SECRET_KEY": "k" * 50,
        }

    with psycopg.connect(url, autocommit=True) as server:
        yield make
        for name in names:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def new_site(tmp_path):
    sites = []

    def make(**env):
        sites.append(Site(tmp_path / f"site{len(sites)}", **env))
        return sites[-1]

    yield make
    for each in sites:
        each.stop()


@pytest.fixture
def site(request, new_site):
    """A site that is not started yet, on the database that this run tests."""
    on_postgres = os.environ.get("DATABASE_URL")
    return new_site(**(request.getfixturevalue("new_postgres")() if on_postgres else {}))


@pytest.fixture
def sqlite_site(new_site):
    if os.environ.get("DATABASE_URL"):
        pytest.skip("about SQLite alone")
    return new_site()
