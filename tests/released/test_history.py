"""The data and history of v2 (commit 544f9ec) and v3 (c29e64b), as `record.py` found them."""

import json
import re
import zlib
from datetime import timedelta
from operator import itemgetter
from pathlib import Path

import pytest
import time_machine
from axes.models import AccessAttempt
from django.apps import apps
from django.core.management import call_command
from django.utils import timezone

from tests.helpers import upload, words
from tests.released.activity import BOX
from tests.released.state import as_json, downloads, listed, notes, records, without_status
from tests.site import PASSWORD


@pytest.fixture(scope="module", params=["v2", "v3"])
def release(request):
    return Path(__file__).parent / request.param


def undo(client, path, change):
    answer = client.post(f"{path}undo/", {"change": change, "revive": "on"})
    assert answer.status_code == 302
    return answer


# Their latest notes surely say that the work is over, and nobody had dismissed that.
NOW_FINISHED = {"圖書館", "Quad", "Museum"}


def check_records(expected):
    found = records()
    for label, rows in found.items():
        names = list(rows[0]) if rows else []
        cut = [{name: row[name] for name in names} for row in expected[label]]
        assert sorted(rows, key=itemgetter("id")) == sorted(cut, key=itemgetter("id"))
    said = itemgetter("file", "line", "place", "comment")
    assert notes() == sorted(list(said(row)) for row in expected["campus.Mention"])


def check_list(client, path, files):
    """Now differs from the release's only in the places that a note has called finished."""
    found = without_status(downloads(client, path, files))
    if '"last_seen"' not in str(files["json"]):
        assert found == files, path
        return
    now, before = (json.loads(each["json"])["records"] for each in [found, files])
    assert now == [row for row in before if row["place"] not in ended(path)], path


def ended(path):
    """Those that the words of a note end, which the release only asked about."""
    mentions = apps.get_model("campus.Mention").objects.filter(place__in=[*NOW_FINISHED, "Gym"])
    ending = mentions.filter(says_finished=True, chosen_state=None)
    token = path.split("/")[3] if "/shared/" in path else None
    of_path = {"notebook__share_token": token} if token else {"notebook": path.split("/")[2]}
    return set(ending.filter(**of_path).ended().values_list("place", flat=True))


def test_every_record_is_unchanged(upgraded, recorded):
    check_records(recorded["records"])


def test_decisions_become_notes_or_states_and_a_dismissed_finish_does_not_count(upgraded):
    mentions = apps.get_model("campus.Notebook").objects.get(pk=1).mentions
    assert set(mentions.exclude(chosen_state=None).values_list("place", "comment", "state")) == {
        ("Gym", "finished", "neither"),
        ("Dorm", "", "finished"),
    }
    sites = mentions.construction_sites()
    assert {site.place for site in sites.ended()} == {"圖書館", "Quad", "Dorm"}


def test_every_address_and_download_is_unchanged(client, sign_in, recorded):
    viewer = sign_in("viewer")
    for path, files in recorded["downloads"].items():
        visitor = client if "/shared/" in path else viewer
        check_list(visitor, path, files)
        in_trash = files["txt"] == 404
        assert visitor.get(path).status_code == (404 if in_trash else 200), path


# These quoted lines of a file's text.
REWORDED = {
    42: "Edited the text of “friday.txt”",
    46: "Edited the text of “monday.txt”",
    54: "Edited the text of “Pasted text”",
    55: "Undid: Edited the text of “Pasted text”",
}


def test_its_history_is_unchanged_and_shown(sign_in, recorded):
    history = [
        each | {"summary": REWORDED.get(each["id"], each["summary"])}
        for each in recorded["history"]
    ]
    summary_of = {each["id"]: each["summary"] for each in history}
    changes = apps.get_model("web.Change").objects.order_by("pk")
    assert as_json(list(changes.values(*recorded["history"][0]))) == history
    owner = sign_in("owner")
    steps = recorded["undoings"]["everything, newest first"]
    for path in {step["path"] for step in steps}:
        if recorded["downloads"][path]["txt"] != 404:
            page = words(owner.get(f"{path}history/"))
            summaries = [summary_of[step["change"]] for step in steps if step["path"] == path]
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
        check_records(expected)
        if step["summary"] == "Set the extra phrases to “施工中”":
            assert "體育館" in listed(owner, step["path"])  # That phrase now counts unasked.
            continue
        for path, files in step["lists"].items():
            check_list(owner, path, files)


@pytest.mark.parametrize(
    ("path", "action", "typed"),
    [
        ("/talkshow/1/", "guests/", {"name": "Ume", "days": 2, "starting_weight": 150}),
        ("/inventory/1/", "heal/", {"all": ""}),
        ("/campus/1/", "notes/1/", {"place": "Zoo", "comment": "under construction"}),
        ("/campus/1/", "note/", {"place": "Zoo", "comment": "under construction"}),
    ],
)
def test_undo_walks_back_from_a_new_change_into_its_history(sign_in, recorded, path, action, typed):
    producer = sign_in("producer")
    before = downloads(producer, path, ["json"])
    producer.post(path + action, typed)
    assert downloads(producer, path, ["json"]) != before
    undo(producer, path, "")
    check_records(recorded["records"])
    undo(producer, path, "")
    steps = recorded["undoings"]["everything, newest first"]
    latest = next(step for step in steps if step["path"] == path)
    assert apps.get_model("web.Change").objects.latest("pk").undoes_id == latest["change"]


def test_a_viewer_cannot_undo_its_changes(sign_in, recorded):
    assert sign_in("viewer").post("/inventory/1/undo/").status_code == 403
    check_records(recorded["records"])


def test_its_changes_are_final_after_thirty_days(sign_in, recorded):
    with time_machine.travel(timezone.now() + timedelta(days=30)):
        undo(sign_in("owner"), "/inventory/1/", "")
    check_records(recorded["records"])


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
    check_records(recorded["records"])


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
    steps = recorded["undoings"]["everything, newest first"]
    for step in [step for step in steps if step["path"].startswith("/inventory/")]:
        undo(client, step["path"], step["change"])
        expected = expected | step["records"]
        check_records(expected)
