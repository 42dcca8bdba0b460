"""The data and history of v2 (commit 544f9ec) and v3 (c29e64b), as `record.py` found them."""

import json
import re
import zlib
from datetime import timedelta
from pathlib import Path

import pytest
import time_machine
from axes.models import AccessAttempt
from django.apps import apps
from django.core.management import call_command
from django.utils import timezone

from tests.helpers import upload, words
from tests.released.activity import BOX
from tests.released.state import as_json, downloads, lists, records
from tests.site import PASSWORD


@pytest.fixture(scope="module", params=["v2", "v3"])
def release(request):
    return Path(__file__).parent / request.param


def undo(client, path, change):
    answer = client.post(f"{path}undo/", {"change": change, "revive": "on"})
    assert answer.status_code == 302
    return answer


def test_every_record_is_unchanged(upgraded, recorded):
    assert records() == recorded["records"]


def test_its_hints_get_their_kinds_and_a_dismissed_one_stays_so(upgraded):
    flags = apps.get_model("campus.Flag").objects.filter(notebook=1).order_by("pk")
    assert list(flags.standing().values_list("place", "kind", "subject")) == [
        ("Lab", "near miss", "under-construction"),
        ("圖書館", "finished", ""),
        ("Quad", "denied", ""),
    ]
    assert flags.filter(place="Gym", kind="finished").exists()


def test_every_address_and_download_is_unchanged(client, sign_in, recorded):
    viewer = sign_in("viewer")
    for path, files in recorded["downloads"].items():
        visitor = client if "/shared/" in path else viewer
        assert downloads(visitor, path) == files, path
        in_trash = files["txt"] == 404
        assert visitor.get(path).status_code == (404 if in_trash else 200), path


def test_its_history_is_unchanged_and_shown(sign_in, recorded):
    changes = apps.get_model("web.Change").objects.order_by("pk")
    assert as_json(list(changes.values(*recorded["history"][0]))) == recorded["history"]
    owner = sign_in("owner")
    steps = recorded["undoings"]["everything, newest first"]
    for path in {step["path"] for step in steps}:
        if recorded["downloads"][path]["txt"] != 404:
            page = words(owner.get(f"{path}history/"))
            summaries = [step["summary"] for step in steps if step["path"] == path]
            assert [summary for summary in summaries if summary not in page] == []


@pytest.mark.parametrize(
    "run",
    [
        "everything, newest first",
        "the undoing that is change 37",
        "the undoing that is change 55",
        "withdrew, out of turn",
        "revoked, out of turn",
        "marked, out of turn",
    ],
)
def test_undoing_its_changes_leaves_what_the_release_left(sign_in, recorded, run):
    owner = sign_in("owner")
    expected = recorded["records"]
    for step in recorded["undoings"][run]:
        undo(owner, step["path"], step["change"])
        expected = expected | step["records"]
        assert records() == expected, step["summary"]
        assert lists(owner, step["path"]) == step["lists"], step["summary"]


@pytest.mark.parametrize(
    ("path", "action", "typed"),
    [
        ("/talkshow/1/", "guests/", {"name": "Ume", "days": 2, "starting_weight": 150}),
        ("/inventory/1/", "heal/", {"all": ""}),
        ("/campus/1/", "files/2/lines/1/", {"line": "Zoo: under construction"}),
        ("/campus/1/", "note/", {"place": "Zoo", "comment": "under construction"}),
    ],
)
def test_undo_walks_back_from_a_new_change_into_its_history(sign_in, recorded, path, action, typed):
    producer = sign_in("producer")
    producer.post(path + action, typed)
    assert records() != recorded["records"]
    undo(producer, path, "")
    assert records() == recorded["records"]
    undo(producer, path, "")
    steps = recorded["undoings"]["everything, newest first"]
    latest = next(step for step in steps if step["path"] == path)
    assert apps.get_model("web.Change").objects.latest("pk").undoes_id == latest["change"]


def test_a_viewer_cannot_undo_its_changes(sign_in, recorded):
    assert sign_in("viewer").post("/inventory/1/undo/").status_code == 403
    assert records() == recorded["records"]


def test_its_changes_are_final_after_thirty_days(sign_in, recorded):
    with time_machine.travel(timezone.now() + timedelta(days=30)):
        undo(sign_in("owner"), "/inventory/1/", "")
    assert records() == recorded["records"]


@pytest.mark.parametrize(
    ("path", "title", "listed"),
    [("/talkshow/9/", "Cancelled", "Gum\n"), ("/campus/3/", "Last year", "Old gym\n")],
)
def test_a_result_in_its_trash_can_be_restored(sign_in, path, title, listed):
    producer = sign_in("producer")
    assert title in words(producer.get("/trash/"))
    producer.post(f"{path}restore/")
    assert downloads(producer, path, ["txt"]) == {"txt": listed}


def test_erasing_replaced_episodes_leaves_the_others_whole(sign_in, recorded):
    owner = sign_in("owner")
    for pk in [5, 6]:
        owner.post(f"/talkshow/{pk}/delete-for-good/")
    assert not apps.get_model("talkshow.Episode")._base_manager.filter(pk__in=[5, 6]).exists()
    assert downloads(owner, "/talkshow/batch/2/") == recorded["downloads"]["/talkshow/batch/2/"]
    assert owner.get("/talkshow/batch/2/history/").status_code == 200


def test_its_passwords_and_access_token_work(upgraded, recorded, client, settings):
    bearer = {"Authorization": f"Bearer {recorded['token']}"}
    assert client.get("/inventory/list.json", headers=bearer).json()["count"] == 2
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    assert client.post("/accounts/login/", {"username": "viewer", "password": PASSWORD}).url == "/"


def test_an_import_that_it_took_is_not_taken_again(sign_in, recorded):
    sent = {"file": upload(BOX, "box.csv"), "skip_bad_lines": "on", "token": "first"}
    assert sign_in("owner").post("/inventory/import/", sent).url == "/inventory/1/"
    assert records() == recorded["records"]


def test_the_upgrade_forgets_what_failed_sign_ins_sent_but_not_their_count(upgraded):
    call_command("migrate", "accounts", "0002", verbosity=0)
    AccessAttempt.objects.create(post_data="password1=fig", failures_since_start=5)
    call_command("migrate", verbosity=0)
    assert AccessAttempt.objects.values_list("post_data", "failures_since_start").get() == ("", 5)


def test_an_undo_puts_back_a_first_release_warning_with_its_kind(not_upgraded, recorded, client):
    """A site that began with the first release has its warnings in later releases' changes."""

    def without_kinds(text):
        return re.sub(r', "kind": "[\w-]*"|"kind": "[\w-]*", ', "", text)

    inventories = apps.get_model("inventory.Inventory")._base_manager.filter(pk=1)
    caveats = json.dumps(inventories.values_list("caveats", flat=True).get())
    inventories.update(caveats=json.loads(without_kinds(caveats)))
    changes = apps.get_model("web.Change").objects.exclude(steps=None)
    for pk, steps in changes.values_list("pk", "steps"):
        steps = without_kinds(zlib.decompress(steps).decode())
        changes.filter(pk=pk).update(steps=zlib.compress(steps.encode()))
    call_command("migrate", verbosity=0)

    client.force_login(apps.get_model("auth.User").objects.get(username="owner"))
    expected = recorded["records"]
    for step in recorded["undoings"]["everything, newest first"]:
        undo(client, step["path"], step["change"])
        expected = expected | step["records"]
        assert records() == expected, step["summary"]
