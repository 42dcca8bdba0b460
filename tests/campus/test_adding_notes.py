"""Adding a note to a notebook, on its page."""

from datetime import datetime, timedelta

import pytest
from django.contrib.auth.models import Permission
from django.utils import timezone
from django.utils.formats import date_format

from campus.models import Notebook
from campus.places import Mention
from config.web.history.models import Change
from tests.campus.presses import note, now, text
from tests.factories import UserFactory
from tests.helpers import records, words

WORK = "under construction"


def has_hint(client, notebook, place):
    pages = client.get(notebook.url()).text + client.get(notebook.url("now")).text
    return any(flag.cause in pages for flag in notebook.flags.filter(place=place))


def test_a_days_notes_share_a_file_and_the_list_follows(producer, notebook):
    assert '<option value="Lab">' in producer.get(notebook.url()).text
    before = records()
    note(producer, notebook, "Lab", "Under Construction")
    note(producer, notebook, "Zoo", "calm, quiet")
    page = words(producer.get(notebook.url()))
    assert "6 notes on 4 places, 3 listed" in page
    assert f"1 Mar 2026 to {date_format(timezone.localdate(), 'j M Y')}" in page
    assert "Does that mean under construction?" not in page
    assert notebook.files.last().text == "Lab: Under Construction\nZoo: calm, quiet\n"
    for _ in range(2):
        producer.post(notebook.url("undo"))
    assert records()[Mention] == before[Mention]
    assert Notebook.objects.get().span == "1 Mar 2026 to 8 Mar 2026"
    assert "Does that mean under construction?" in words(producer.get(notebook.url()))


def test_a_note_that_would_be_misread_is_refused(producer, notebook):
    assert "would be read as a note on “A”" in words(note(producer, notebook, "A: B", "open"))
    sign = note(producer, notebook, "Cafe", "closed, sign says: under construction")
    assert "would be read as a note on “sign says”" in words(sign)


def test_a_mistyped_year_is_refused(producer, notebook):
    answer = note(producer, notebook, "A", "open", state="note", day="2926-01-01")
    assert "Check the year" in words(answer)


@pytest.mark.parametrize(
    ("state", "comment", "stored"),
    [
        (WORK, "", "under construction"),
        (WORK, "roof, walls", "under construction; roof, walls"),
        (WORK, "Still Under Construction", "Still Under Construction"),
        ("finished", "", "finished"),
        ("finished", "new roof", "finished; new roof"),
        ("note", "quiet", "quiet"),
    ],
)
def test_the_text_says_the_choice(producer, notebook, state, comment, stored):
    note(producer, notebook, "Zoo", comment, state=state)
    assert notebook.files.last().text == f"Zoo: {stored}\n"
    assert ("Zoo" in now(producer, notebook)) == (state == WORK)


@pytest.mark.parametrize("choice", [{}, {"state": "note"}])
def test_a_plain_note_needs_a_comment(producer, notebook, choice):
    assert "Write a comment" in words(note(producer, notebook, "Zoo", "", **choice))


@pytest.mark.parametrize("comment", ["", "no longer under construction"])
def test_finished_takes_the_place_out_of_now_in_one_change(producer, notebook, comment):
    note(producer, notebook, "Gym", comment, state="finished")
    assert (text(producer, notebook), now(producer, notebook)) == (["Gym", "Pool"], ["Pool"])
    assert not has_hint(producer, notebook, "Gym")
    producer.post(notebook.url("undo"))
    assert (now(producer, notebook), notebook.files.count()) == (["Gym", "Pool"], 1)


def test_finished_counts_from_its_date(producer, notebook):
    def in_now_after(state, day):
        note(producer, notebook, "Gym", "", state=state, day=f"2026-03-{day:02}")
        return "Gym" in now(producer, notebook)

    assert in_now_after("finished", 4)
    assert "a later note keeps under construction" in Change.objects.latest("pk").summary
    assert not in_now_after("finished", 8)
    assert not in_now_after("finished", 2)
    assert not in_now_after(WORK, 7)
    assert in_now_after(WORK, 12)
    assert in_now_after("finished", 10)


def test_a_future_date_is_refused_with_no_choice_too(producer, notebook):
    assert "in the future" in words(note(producer, notebook, "Zoo", WORK, day="2926-01-01"))
    assert "Zoo" not in now(producer, notebook)


def test_finishing_takes_the_permission_that_marking_takes(client, notebook):
    user = UserFactory(role="Viewers")
    user.user_permissions.add(Permission.objects.get(codename="add_notefile"))
    client.force_login(user)
    assert note(client, notebook, "Gym", "", state="finished").status_code == 403
    assert note(client, notebook, "Gym", "", state=WORK).status_code == 302


def test_with_no_choice_the_words_alone_count(producer, notebook):
    note(producer, notebook, "Gym", "finished")
    assert "Gym" in now(producer, notebook)
    assert has_hint(producer, notebook, "Gym")


def test_just_a_note_says_when_it_lists_its_place(producer, notebook):
    note(producer, notebook, "Zoo", "not under construction", state="note")
    assert "lists it, since it says “under construction”" in words(producer.get(notebook.url()))


@pytest.mark.parametrize(
    ("zone", "midnight"), [("UTC", "00:00"), ("Asia/Taipei", "16:00"), ("America/Denver", "07:00")]
)
def test_the_day_turns_at_the_sites_own_midnight(
    producer, notebook, settings, monkeypatch, zone, midnight
):
    settings.TIME_ZONE = zone
    turn = datetime.fromisoformat(f"2026-11-{19 if zone == 'Asia/Taipei' else 20}T{midnight}Z")
    monkeypatch.setattr(timezone, "now", lambda: turn - timedelta(seconds=1))
    early = note(producer, notebook, "Gym", "", state=WORK, day="2026-11-20")
    assert "in the future: today is 19 November 2026" in words(early)
    note(producer, notebook, "Gym", "", state="finished")
    assert now(producer, notebook) == ["Pool"]

    monkeypatch.setattr(timezone, "now", lambda: turn)
    note(producer, notebook, "Gym", "", state=WORK)
    note(producer, notebook, "Gym", "", state="finished", day="2026-11-19")
    assert [file.day.day for file in notebook.files.all()[1:]] == [19, 20, 19]
    assert notebook.mentions.under_construction_now().get(place="Gym")["since"].day == 20
