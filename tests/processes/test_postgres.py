import re
import zlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from django.db import connection

from config.web.jobs import all_jobs
from inventory.models import Inventory
from tests.factories import InventoryFactory
from tests.site import PASSWORD, POSTGRES, ROOT, Visitor, database_name, wait_until

CLIENTS = "FROM pg_stat_activity WHERE datname = %s AND backend_type = 'client backend'"


def count_clients(server, name, condition="true"):
    return server.execute(f"SELECT count(*) {CLIENTS} AND {condition}", [name]).fetchone()[0]


def test_servers_that_start_together_share_everything_and_keep_nothing(new_postgres, new_site):
    env = new_postgres()
    sites = [new_site(**env).launch() for _ in range(3)]
    first, second, third = [each.ready() for each in sites]
    assert first.welcome_path == third.welcome_path
    owner = first.owner()
    path = Visitor(second, owner.cookies).post("/inventory/import/", file=b"Mew 1 2").path
    assert Visitor(third, owner.cookies).get(path + "export.txt").text == "Mew 1 2\n"
    assert [(each.log, each.data.exists()) for each in sites] == [("", False)] * 3


def test_moving_from_sqlite_as_the_manual_says(new_postgres, new_site):
    old, new = new_site(), new_site(**new_postgres())
    owner = old.start().owner()
    paths = [owner.post(f"/{job.label}/import/", text=job.example).path for job in all_jobs()]
    old.ask("Group.objects.get(name='Viewers').user_set.add(User.objects.get())")
    pages = [path + end for path in paths for end in ["export.json", "export.txt?q=LA"]]
    before = [owner.get(page).text for page in pages]
    owner.post(owner.post("/campus/import/", text="Old: notes").path + "delete/")
    old.stop()

    manual = (ROOT / "docs" / "deploy.md").read_text()
    dump = re.search(r"lineup (dumpdata .*)", manual.replace("\\\n", ""))[1].split()
    assert old.run(*dump, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0").returncode == 0
    assert (old.folder / dump[-1]).stat().st_mode & 0o077 == 0
    new.run("migrate")
    assert new.run("loaddata", old.folder / dump[-1]).returncode == 0

    visitor = Visitor(new.start())
    visitor.get("/")
    visitor.post("/accounts/login/", username="owner", password=PASSWORD)
    assert [visitor.get(page).text for page in pages] == before
    assert new.ask("User.objects.get().groups.get().permissions.count() > 0") == "True"
    assert visitor.post("/inventory/import/", text="Abra 1 2").path == "/inventory/2/"
    assert visitor.post("/campus/2/undo/").path == "/campus/2/"


def test_writers_that_wait_for_a_lock_leave_connections_for_pages(postgres_site):
    site = postgres_site
    owner = site.start().owner()
    path = owner.post("/inventory/import/", text="Mew 1 2").path
    name = database_name(site.env)
    with ThreadPoolExecutor(20) as pool, psycopg.connect(POSTGRES, autocommit=True) as server:
        with psycopg.connect(site.env["DATABASE_URL"]) as holder:
            holder.execute("SELECT 1 FROM inventory_inventory FOR UPDATE")
            renames = [pool.submit(owner.post, path + "rename/", title=f"B{n}") for n in range(20)]
            wait_until(lambda: count_clients(server, name, "wait_event_type = 'Lock'") >= 10)
            assert [owner.get(path).status for _ in range(20)] == [200] * 20
        assert {each.result().status for each in renames} == {200}


@pytest.mark.skipif(not POSTGRES, reason="needs DATABASE_URL to point at PostgreSQL")
def test_a_writer_that_waits_too_long_is_told_so_and_other_apps_go_on(producer, settings):
    settings.LOCK_TIMEOUT = "50ms"
    with psycopg.connect(POSTGRES, dbname=connection.settings_dict["NAME"]) as holder:
        holder.execute("SELECT pg_advisory_xact_lock(%s)", [zlib.crc32(b"lineup inventory")])
        (box,) = Inventory.objects.bulk_create([InventoryFactory.build(title="Box")])
        answer = producer.post(box.url("share"))
        assert (answer.status_code, "busy with a long job" in answer.text) == (503, True)
        assert producer.post("/talkshow/import/", {"text": "Al 30 250"}).status_code == 302
    assert Inventory.objects.get().share_token is None


def test_postgresql_connections_stay_within_16_and_its_absence_is_503(postgres_site):
    site = postgres_site
    owner = site.start().owner()
    name = database_name(site.env)
    with psycopg.connect(POSTGRES, autocommit=True) as server:
        with ThreadPoolExecutor(60) as pool:
            assert Counter(pool.map(lambda _: owner.get("/").status, range(180))) == {200: 180}
        assert count_clients(server, name) <= 16
        server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        server.execute(f"SELECT pg_terminate_backend(pid) {CLIENTS}", [name])
        with ThreadPoolExecutor(20) as pool:
            asking = [(owner, "/"), (Visitor(site), "/accounts/login/"), (owner, "/healthz")]
            asking += [(Visitor(site), "/inventory/shared/any/")] * 17
            # One after another, the visitors alone would take 85 s.
            answers = pool.map(lambda each: each[0].get(each[1]).status, asking, timeout=45)
            assert set(answers) == {503}
        server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    wait_until(lambda: owner.get("/").status == 200)


def test_connections_that_a_restart_broke_are_replaced_unasked(postgres_site):
    site = postgres_site
    owner = site.start().owner()
    with ThreadPoolExecutor(30) as pool:
        assert {*pool.map(lambda _: owner.get("/").status, range(60))} == {200}
    name = database_name(site.env)
    with psycopg.connect(POSTGRES, autocommit=True) as server:
        broken = server.execute(f"SELECT pg_terminate_backend(pid, 5000) {CLIENTS}", [name])
        wait_until(lambda: count_clients(server, name) >= broken.rowcount)
    assert [owner.get("/").status for _ in range(20)] == [200] * 20
