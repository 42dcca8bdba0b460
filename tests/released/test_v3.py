"""What only the third release stored. `test_history.py` checks its records and its history."""

from pathlib import Path

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection

from tests.helpers import words
from tests.released.state import listed
from tests.site import PASSWORD


@pytest.fixture(scope="module")
def release():
    return Path(__file__).parent / "v3"


def test_its_chat_keeps_its_phrase_its_renamed_place_and_its_marks(sign_in):
    producer = sign_in("producer")
    producer.post("/campus/5/note/", {"place": "宿舍", "comment": "施工中"})
    everything = ["Museum", "體育館", "Boathouse", "Kiosk", "Clinic", "宿舍"]
    assert listed(producer, "/campus/5/") == everything
    assert listed(producer, "/campus/5/now/") == [
        "體育館",
        "Boathouse",
        "宿舍",
    ]  # A note calls Museum finished.


def test_a_declined_phrase_is_not_offered(sign_in):
    page = sign_in("producer").get("/campus/5/phrases/").text
    assert 'name="phrase" value="under repair"' in page
    assert 'name="phrase" value="renovation"' not in page


def test_its_answers_still_wait_and_its_sign_up_link_takes_more(client, sign_in, recorded):
    answer = {"name": "Aspen", "starting_weight": 200, "diet_start": "2027-05-02"}
    assert client.post(recorded["links"]["signup"], answer).status_code == 302
    producer = sign_in("producer")
    page = words(producer.get("/talkshow/3/signup/"))
    assert [name for name in ["Larch", "Rowan", "Aspen"] if name not in page] == []
    producer.post("/talkshow/3/signup/2/accept/")
    assert listed(producer, "/talkshow/3/") == ["Alder", "Larch", "Rowan", "Hazel", "Birch"]


def test_undoing_its_accept_makes_the_answer_wait_again(sign_in):
    producer = sign_in("producer")
    assert "/talkshow/3/signup/1/accept/" not in producer.get("/talkshow/3/signup/").text
    producer.post("/talkshow/3/undo/")
    assert "/talkshow/3/signup/1/accept/" in producer.get("/talkshow/3/signup/").text


def test_its_revoked_link_stays_revoked(upgraded, client, recorded):
    assert client.get(recorded["links"]["revoked"]).status_code == 404


def test_its_invitation_makes_an_account(upgraded, client, recorded):
    chosen = {"username": "intern", "password1": PASSWORD, "password2": PASSWORD}
    client.post(recorded["links"]["invitation"], chosen, follow=True)
    intern = User.objects.get(username="intern")
    assert intern.has_perm("campus.change_notebook")
    assert not intern.has_perm("talkshow.view_episode")


@pytest.mark.parametrize("has_steps", [True, False])
def test_its_history_tells_viewers_of_notes_and_quotes_no_file(not_upgraded, client, has_steps):
    if not has_steps:  # As it is after thirty days.
        with connection.cursor() as cursor:
            cursor.execute("UPDATE web_change SET steps = NULL")
    call_command("migrate", verbosity=0)
    client.force_login(User.objects.get(username="viewer"))
    paths = ["/", "/campus/1/history/", "/campus/2/history/", "/campus/5/history/"]
    pages = " ".join(words(client.get(path)) for path in paths)
    assert [raw for raw in ["Mei", "10:05", "Pool: open", "Gate: "] if raw in pages] == []
    assert "Renamed “Boat house” to “Boathouse”" in pages
    assert ("Added a note on “Boathouse”: “under construction”" in pages) == has_steps
