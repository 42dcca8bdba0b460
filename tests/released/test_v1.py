"""The first release's data, as it was at commit da3deca."""

import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.apps import apps
from django.core.management import call_command

from inventory.models import Inventory
from tests.databases import connected_to
from tests.helpers import words
from tests.released.state import as_json, downloads, listed, without_status
from tests.site import POSTGRES


@pytest.fixture(scope="module")
def release():
    return Path(__file__).parent / "v1"


def test_every_record_is_unchanged(upgraded, recorded):
    models = {model._meta.db_table: model for model in apps.get_models(include_auto_created=True)}
    for table, rows in recorded["tables"].items():
        if table == "campus_flag":  # Doubts are no longer stored.
            continue
        if table == "campus_mention":
            names = ["id", "file_id", "line", "place", "comment", "matches"]
            notes = models[table].objects.order_by("position")
            assert [[getattr(note, name) for name in names] for note in notes] == [
                [row[name] for name in names] for row in rows
            ]
            continue
        if table == "campus_notebook":
            for row in rows:
                figures = models[table].objects.get(pk=row["id"]).figures
                counts = [row.pop(f"{each}_count") for each in ["entry", "place", "site"]]
                assert counts == [figures.notes, figures.places, figures.listed]
        kept = {row["id"]: row for row in as_json(list(models[table]._base_manager.values()))}
        for row in rows:
            for caveat in row.get("caveats", []):
                caveat["kind"] = "missing"  # Its one warning is of a skipped line.
        assert [{key: kept[row["id"]][key] for key in row} for row in rows] == rows


def test_every_address_and_download_is_unchanged(client, sign_in, recorded):
    viewer = sign_in("viewer")
    for path, files in recorded["downloads"].items():
        visitor = client if "shared" in path else viewer
        assert visitor.get(path).status_code == 200
        expected = dict(files)
        if path.startswith("/campus/shared/"):  # These no longer give away the files' names.
            expected["csv"] = re.sub(r",[^,]*,\w+(?=\r)", "", files["csv"])
            expected["json"] = re.sub(r', "file": "[^"]*", "line": \d+', "", files["json"])
            expected["xlsx"] = re.sub(r", '[^']*', (\d+|'Line')(?=\))", "", files["xlsx"])
        assert without_status(downloads(visitor, path)) == expected


@pytest.mark.skipif(bool(POSTGRES), reason="about SQLite alone")
@pytest.mark.parametrize("deleted", ["1", "2"])
def test_the_address_of_a_result_that_it_deleted_is_never_given_out_again(
    release, tmp_path, django_db_blocker, deleted
):
    path = shutil.copyfile(release / "backup.sqlite3", tmp_path / "lineup.sqlite3")
    with closing(sqlite3.connect(path)) as database:
        database.executescript(
            "INSERT INTO inventory_inventory VALUES (2, 'Old', 'old', '2026-01-01', '[]', NULL);"
            f"DELETE FROM inventory_pokemon; DELETE FROM inventory_inventory WHERE id >= {deleted}"
        )
    with django_db_blocker.unblock(), connected_to(path):
        call_command("migrate", verbosity=0)
        assert Inventory.objects.create(title="New").pk == 3


def test_its_accounts_get_the_new_features_of_their_role(sign_in, recorded):
    producer, viewer = sign_in("producer"), sign_in("viewer")
    assert "Edited “Mew” in the admin" in viewer.get("/inventory/1/history/").text
    assert [each.get("/trash/").status_code for each in (producer, viewer)] == [200, 403]
    producer.post("/inventory/1/heal/", {"all": ""})
    producer.post("/inventory/1/delete/")
    assert viewer.post("/inventory/1/undo/").status_code == 403
    for _ in range(2):
        producer.post("/inventory/1/undo/")
    assert downloads(viewer, "/inventory/1/") == recorded["downloads"]["/inventory/1/"]


def test_its_notes_get_dates_and_can_be_added_to(sign_in, recorded):
    producer = sign_in("producer")
    assert "Gym Under construction 25 Dec 2026" in words(producer.get("/campus/1/now/"))
    producer.post("/campus/1/notes/1/", {"place": "Zoo", "comment": "under construction"})
    assert producer.get("/campus/1/export.txt").getvalue() == "Zoo\n圖書館\nGym\n".encode()
    producer.post("/campus/1/undo/")
    assert listed(producer, "/campus/1/") == recorded["downloads"]["/campus/1/"]["txt"].split()
