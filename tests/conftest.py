import secrets
import shutil
from contextlib import ExitStack
from random import Random

import pytest
import time_machine
from django.test import Client
from factory.django import DjangoModelFactory
from hypothesis import HealthCheck, settings

from config.web.jobs import get_job
from tests.factories import UserFactory
from tests.routes import filler
from tests.site import POSTGRES, Site, database_name, postgres_database

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _same_day():
    """Every run starts at the same noon, so no test meets midnight or outlives its dates."""
    with time_machine.travel("2026-12-29 12:00 +0000"):
        yield


@pytest.fixture(autouse=True)
def _same_tokens(request, monkeypatch):
    """A random token would now and then spell a word that a test looks for in a page."""
    seeded = Random(request.node.nodeid)
    monkeypatch.setattr(secrets, "token_bytes", lambda size=None: seeded.randbytes(size or 32))
    monkeypatch.setattr(secrets, "choice", seeded.choice)


@pytest.fixture(autouse=True)
def _same_names():
    """The number in a name such as "Episode 77" would depend on which tests ran before."""
    for each in DjangoModelFactory.__subclasses__():
        each.reset_sequence()


@pytest.fixture
def producer(db, client):
    client.force_login(UserFactory(role="Producers", is_staff=True))
    return client


@pytest.fixture
def owner(db):
    client = Client()
    client.force_login(UserFactory(is_staff=True, is_superuser=True))
    return client


@pytest.fixture
def new_postgres():
    """Makes empty databases beside the one in DATABASE_URL, and gives each one's settings."""
    if not POSTGRES:
        pytest.skip("needs DATABASE_URL to point at PostgreSQL")
    with ExitStack() as stack:
        yield lambda options="": stack.enter_context(postgres_database(options))


@pytest.fixture
def new_site(tmp_path):
    """Makes sites that have never been run: they have no data folder yet."""
    sites = []

    def make(**env):
        sites.append(Site(tmp_path / f"site{len(sites)}", **env))
        return sites[-1]

    yield make
    for each in sites:
        each.stop()


@pytest.fixture(scope="session")
def migrated_site(tmp_path_factory):
    """Migrated once, for `site` to copy."""
    with ExitStack() as stack:
        env = stack.enter_context(postgres_database()) if POSTGRES else {}
        site = Site(tmp_path_factory.mktemp("migrated"), **env)
        done = site.run("migrate")
        assert done.returncode == 0, done.stderr
        yield site


@pytest.fixture
def site(request, new_site, migrated_site):
    """A site that is migrated but not started, on the kind of database that this run tests."""
    if POSTGRES:
        new_postgres = request.getfixturevalue("new_postgres")
        return new_site(**new_postgres(f"TEMPLATE {database_name(migrated_site.env)}"))
    site = new_site()
    shutil.copytree(migrated_site.data, site.data)
    return site


@pytest.fixture
def sqlite_site(request):
    if POSTGRES:
        pytest.skip("about SQLite alone")
    return request.getfixturevalue("site")


@pytest.fixture
def postgres_site(request):
    if not POSTGRES:
        pytest.skip("needs DATABASE_URL to point at PostgreSQL")
    return request.getfixturevalue("site")


@pytest.fixture(params=["talkshow", "inventory", "campus"])
def job(request):
    return get_job(request.param)


@pytest.fixture
def result(producer, job):
    """The job's example, imported as its button does."""
    producer.post(f"/{job.label}/import/", {"text": job.example})
    return job.result_model.objects.get()


@pytest.fixture
def fill(db):
    return filler()
