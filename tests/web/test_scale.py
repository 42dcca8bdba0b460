"""What keeps pages fast, checked without a clock."""

import re

import pytest
from django.contrib import admin
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campus.models import Mention
from inventory.models import Pokemon
from tests import samples
from tests.helpers import fields, upload, words


def load(client, job, size):
    return client.post(f"/{job}/import/", {"file": upload(samples.BY_JOB[job](size))}).url


def queries(client, url):
    with CaptureQueriesContext(connection) as captured:
        assert client.get(url).status_code == 200
    return [query["sql"] for query in captured]


@pytest.mark.parametrize("size", [50, 2000])
@pytest.mark.parametrize(
    ("job", "query", "count"),
    [
        ("talkshow", "", 8),
        ("inventory", "", 5),
        ("inventory", "?q=unown&status=hurt&page=2", 9),
        ("campus", "", 5),
        ("campus", "?q=hall", 8),
        ("campus", "now/", 6),
    ],
)
def test_a_page_takes_a_fixed_number_of_queries(producer, job, query, count, size):
    url = load(producer, job, size)
    producer.get(url)  # The first visit also offers to undo the import.
    assert len(queries(producer, url + query)) == count


def test_no_list_has_a_query_per_row(producer, job):
    models = [model for model in job.get_models() if admin.site.is_registered(model)]
    urls = [f"/{job.label}/"]
    urls += [f"/admin/{job.label}/{model._meta.model_name}/" for model in models]
    urls += ["/", f"/admin/{job.label}/{job.row_name.lower()}/add/"]
    counts = []
    producer.get(urls[-1])  # Django looks its content type up once.
    for size in [20, 60]:
        for _ in range(2):
            load(producer, job.label, size)
            producer.post(f"/{job.label}/import/", {"text": job.example})
        counts.append([len(queries(producer, url)) for url in urls])
    assert counts[0] == counts[1]
    assert all(f"/{job.label}/import/" in producer.get(url).text for url in urls[:-2])


@pytest.mark.skipif(connection.vendor != "sqlite", reason="about SQLite alone")
@pytest.mark.parametrize(
    ("job", "query", "table"),
    [
        ("inventory", "", "inventory_pokemon"),
        ("inventory", "?status=full&page=3", "inventory_pokemon"),
        ("inventory", "?q=eevee", "inventory_pokemon"),
    ],
)
def test_pages_seek_in_an_index_and_never_sort(producer, job, query, table):
    sent = [
        sql
        for sql in queries(producer, load(producer, job, 1000) + query)
        if sql.partition(" FROM ")[2].startswith(f'"{table}"')
    ]
    assert len(sent) >= 2
    for sql in sent:
        with connection.cursor() as cursor:
            plan = str(cursor.execute(f"EXPLAIN QUERY PLAN {sql}").fetchall())
        assert re.search(r"INDEX pokemon_\w+ \(", plan)
        assert not re.search("TEMP B-TREE|SCAN", plan)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="about SQLite alone")
def test_a_notebooks_lists_seek_in_an_index_and_never_sort(db):
    notes = Mention.objects.filter(notebook=1)
    for sites in [notes.construction_sites(), notes.under_construction_now()]:
        assert not re.search("TEMP B-TREE|SCAN", sites.explain())


@pytest.mark.parametrize(
    ("job", "name", "rows"), [("inventory", "inventory", Pokemon), ("campus", "notebook", Mention)]
)
def test_the_admin_opens_and_deletes_thousands_of_rows_without_loading_them(
    owner, producer, monkeypatch, job, name, rows
):
    url = f"/admin/{job}/{name}/{load(producer, job, 3000).split('/')[-2]}/"
    monkeypatch.setattr(rows, "from_db", lambda *args: pytest.fail("a row was loaded"))
    assert len(producer.get(url + "change/").text) < 30_000
    assert "3,000" in words(producer.get(url + "delete/"))
    producer.post(url + "delete/", {"post": "yes"})
    owner.post(url.replace(f"/admin/{job}/{name}", f"/{job}") + "delete-for-good/")
    assert not rows.objects.exists()


def test_the_admin_deletes_thousands_of_selected_rows_as_a_browser_asks(producer):
    load(producer, "inventory", 3100)
    url = "/admin/inventory/pokemon/"
    data = {"action": "delete_selected", "select_across": 1, "_selected_action": [1], "index": 0}
    asked = producer.post(url, data)
    assert "Delete 3,100 Pokémon?" in words(asked)
    with CaptureQueriesContext(connection) as captured:
        producer.post(url, fields(asked) | {"action": "delete_selected"})
    assert (Pokemon.objects.count(), len(captured) < 50) == (0, True)


@pytest.mark.skipif(
    connection.vendor != "postgresql", reason="needs DATABASE_URL to point at PostgreSQL"
)
def test_the_planner_knows_of_a_large_import_at_once(producer):
    pk = load(producer, "campus", 5000).split("/")[-2]
    expected = re.search(r"rows=(\d+)", Mention.objects.filter(notebook=pk).explain())[1]
    assert int(expected) > 2500
