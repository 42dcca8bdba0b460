"""An update of what a release stored takes the file's changes, and keeps people's edits."""

from pathlib import Path

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection

from campus.models import Mention
from tests.helpers import upload
from tests.released.activity import CHAT, MONDAY, NEW_BOX, SEASON, TABLE
from tests.released.state import listed, records

WITH_HISTORY = pytest.mark.parametrize("release", ["v2", "v3"], indirect=True)


@pytest.fixture(scope="module")
def release(request):
    return Path(__file__).parent / request.param


def update(client, app, into, text, name="newer.txt"):
    sent = {"file": upload(text, name), "into": into, "confirm": into, "update": "on"}
    assert client.post(f"/{app}/import/", sent | {"keep_edits": "on"}).status_code == 302


def guests(episode):
    found = {}
    for guest in records()["talkshow.Guest"]:
        if guest["episode"] == episode:
            found[guest["name"]] = (guest["days"], guest["starting_weight"])
    return found


@WITH_HISTORY
def test_guests_who_were_added_changed_and_removed_stay_so(sign_in):
    update(sign_in("producer"), "talkshow", 1, "Elm 31 200\nOak 5 190\nFir 15 200\nAsh 1 150")
    assert guests(1) == {"Elm": (31, 200), "Oak": (6, 191), "Yew": (7, 180), "Ash": (1, 150)}


@WITH_HISTORY
def test_a_season_keeps_its_new_date_and_its_moved_guest(sign_in):
    newer = SEASON.replace("30,250", "30,255").replace("Finale,2027-06-01,Hazel,20,225,\n", "")
    update(sign_in("producer"), "talkshow", "batch/1", newer, "season.csv")
    assert guests(2) == {"Maple": (37, 255), "Zoë": (17, 230)}
    assert guests(3)["Birch"] == (97, 240)
    assert "Hazel" not in guests(3)


@WITH_HISTORY
def test_episodes_that_replaced_others_follow_the_file(sign_in):
    sets = "START\nCy 5 210\nEND\nSTART\nDi 9 220\nEND"
    update(sign_in("producer"), "talkshow", "batch/2", sets)
    assert [guests(7), guests(8)] == [{"Cy": (5, 210)}, {"Di": (9, 220)}]


@WITH_HISTORY
def test_a_notebook_keeps_its_edited_lines_and_a_removed_file_stays_out(sign_in):
    producer = sign_in("producer")
    update(producer, "campus", 1, MONDAY.replace("Gym: roof", "Hut: roof"), "monday.txt")
    update(producer, "campus", 1, TABLE, "table.csv")
    places = set(listed(producer, "/campus/1/"))
    assert {"Hut", "Pool", "Bridge"} <= places
    assert "Tower" not in places


@pytest.mark.parametrize(
    ("release", "expected"),
    [
        ("v2", ["Lugia 1 170", "Mew 2 6"]),
        ("v3", ["Snorlax 3 200", "Mew 6 6"]),
    ],
    indirect=["release"],
)
def test_an_inventory_loses_only_what_the_file_dropped(sign_in, expected):
    producer = sign_in("producer")
    newer = NEW_BOX.replace("Vulpix,9,40,310,Alola\n", "").replace("bad,,,,\n", "")
    update(producer, "inventory", 1, newer, "box.csv")
    assert sorted(listed(producer, "/inventory/1/")) == sorted(expected)


@pytest.mark.parametrize("release", ["v3"], indirect=True)
def test_a_notebook_that_was_typed_keeps_its_notes(sign_in):
    producer = sign_in("producer")
    update(producer, "campus", 4, "Lift: under construction")
    assert listed(producer, "/campus/4/") == ["Stairs", "Lift"]


@pytest.mark.parametrize("release", ["v3"], indirect=True)
@pytest.mark.parametrize("steps", ["steps", "NULL"], ids=["with steps", "expired"])
def test_the_same_files_bring_back_no_note_that_was_edited(not_upgraded, client, steps):
    with connection.cursor() as cursor:
        cursor.execute(f"UPDATE web_change SET steps = {steps}")
    call_command("migrate", verbosity=0)
    client.force_login(User.objects.get(username="producer"))
    before = set(Mention.objects.values_list())
    update(client, "campus", 5, CHAT, "chat.txt")
    sent = {"file": upload(MONDAY, "monday.txt"), "into": 1, "confirm": 1, "update": "on"}
    assert client.post("/campus/import/", sent | {"skip_bad_lines": "on"}).status_code == 302
    assert set(Mention.objects.values_list()) == before


@pytest.mark.parametrize("release", ["v1"], indirect=True)
def test_with_no_history_every_value_counts_as_someones_work(sign_in):
    producer = sign_in("producer")
    before = listed(producer, "/inventory/1/")
    update(producer, "inventory", 1, "Mew 5 7\nLugia 9 9")
    assert sorted(listed(producer, "/inventory/1/")) == sorted([*before, "Lugia 9 9"])
    update(producer, "talkshow", 1, "Oak 9 190\nAsh 1 150")
    assert guests(1) == {"Elm": (30, 200), "Oak": (5, 190), "Fir": (15, 200), "Ash": (1, 150)}
    update(producer, "campus", 1, "Zoo: under construction")
    assert sorted(listed(producer, "/campus/1/")) == ["Gym", "Zoo", "圖書館"]


@pytest.mark.parametrize("release", ["v2"], indirect=True)
def test_edits_whose_steps_have_expired_are_kept_too(not_upgraded, client):
    with connection.cursor() as cursor:
        cursor.execute("UPDATE web_change SET steps = NULL")
    call_command("migrate", verbosity=0)
    client.force_login(User.objects.get(username="producer"))
    update(client, "talkshow", 1, "Elm 30 200\nOak 5 190")
    assert guests(1) == {"Elm": (30, 200), "Oak": (6, 191), "Yew": (7, 180)}
    update(client, "talkshow", 4, "Ash 40 250")  # It has been moved into a season since.
    assert "Ivy" in guests(4)


@pytest.mark.parametrize("release", ["v2"], indirect=True)
def test_episodes_that_were_added_to_a_season_follow_the_file(not_upgraded, client):
    with connection.cursor() as cursor:
        cursor.execute("UPDATE web_change SET summary = 'Added 3 guests from a file' WHERE id = 12")
    call_command("migrate", verbosity=0)
    client.force_login(User.objects.get(username="producer"))
    update(client, "talkshow", 8, "Di 10 220")
    assert guests(8) == {"Di": (10, 220)}


@pytest.mark.parametrize("release", ["v2"], indirect=True)
def test_a_result_that_nobody_edited_follows_the_file_however_old_it_is(not_upgraded, client):
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM web_entry WHERE change_id = 13")  # The move into a season.
        cursor.execute("UPDATE web_change SET steps = NULL")
    call_command("migrate", verbosity=0)
    client.force_login(User.objects.get(username="producer"))
    update(client, "talkshow", 4, "Ash 41 250")
    assert guests(4) == {"Ash": (41, 250)}
