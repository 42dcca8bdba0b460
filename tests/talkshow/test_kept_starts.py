"""A guest who has a start is counted from it, however the show's date changes."""

from datetime import date

import pytest

from config.formats.text import BadValue
from config.web.history.models import Change
from config.web.history.undo import undo
from talkshow.importing.storing import store
from talkshow.models import Episode, Guest
from talkshow.signups.models import Answer
from tests.factories import AnswerFactory, EpisodeFactory
from tests.helpers import change_details, fields, read, refusal, said, words

START, MISTYPED, RIGHT = date(2027, 7, 4), date(2027, 8, 3), date(2027, 8, 30)
TABLE = "Show date,Name,Days,Diet start,Weight\n{},Una,{},{},250"


@pytest.fixture
def episode(db):
    return store(read("talkshow", TABLE.format(MISTYPED, "", START)))


def una():
    return Guest.objects.values_list("days", "diet_start").get(name="Una")


def grid(client, episode, **typed):
    url = f"/admin/talkshow/episode/{episode.pk}/change/"
    return client.post(url, fields(client.get(url)) | typed)


def update(client, episode, text):
    sent = {"text": text, "into": episode.pk, "update": "on", "confirm": episode.pk}
    answer = client.post("/talkshow/import/", sent)
    if answer.status_code == 200:  # With another date and other guests, it asks if it is the same.
        take = answer.context["plan"].questions[0].id
        answer = client.post("/talkshow/import/", sent | {"take": take})
    assert answer.status_code == 302


@pytest.mark.parametrize(
    "how", ["details", "grid", "save", "reschedule", "file", "download", "other file"]
)
def test_the_days_follow_the_date_and_its_undoing(producer, episode, how):
    if how == "details":
        change_details(producer, episode, show_date=RIGHT)
    elif how == "grid":
        grid(producer, episode, show_date=RIGHT)
    elif how == "save":
        episode.show_date = RIGHT
        episode.save()
    elif how == "reschedule":
        episode.reschedule(RIGHT)
    elif how == "file":
        update(producer, episode, TABLE.format(RIGHT, "", START))
    elif how == "download":
        update(producer, episode, TABLE.format(RIGHT, 57, START))
    else:
        Guest.objects.update(withdrawn=True)
        update(producer, episode, f"Show date,Name,Days,Weight\n{RIGHT},Bo,3,200")
    assert una() == (57, START)
    undo(Change.objects.latest("pk"))
    assert una() == (30, START)


def test_undoing_a_date_counts_a_guest_who_signed_up_since(producer):
    episode = EpisodeFactory(show_date=RIGHT)
    episode.reschedule(MISTYPED)
    mistake = Change.objects.latest("pk")
    AnswerFactory(episode=episode, name="Una", days=None, diet_start=START)
    producer.post(episode.url("accept", episode.pk, Answer.objects.get().pk))
    assert una() == (30, START)
    undo(mistake)
    assert una() == (57, START)


def test_a_start_outlasts_a_time_with_no_date(producer, episode):
    change_details(producer, episode, show_date="")
    assert grid(producer, episode, **{"guests-0-note": "Shy"}).status_code == 302
    change_details(producer, episode, show_date=RIGHT)
    assert una() == (57, START)


def test_a_move_counts_from_the_start(producer, episode):
    url = episode.url("move", episode.pk, episode.guests.get().pk)
    shown = producer.post(url, {"episode": EpisodeFactory(show_date=RIGHT).pk})
    producer.post(url, fields(shown) | {"revision": shown.context["form"].revision})
    assert una() == (57, START)


def test_a_date_before_a_start_is_refused_unless_the_start_changes_too(producer, episode):
    for change in [change_details, grid]:
        assert "must start before" in words(change(producer, episode, show_date="2027-07-01"))
    with pytest.raises(BadValue, match="Una: The diet must start before"):
        Episode(pk=episode.pk, title="Pilot", show_date=START).save()
    assert Episode.objects.get().show_date == MISTYPED
    grid(producer, episode, show_date="2027-07-01", **{"guests-0-diet_start": "2027-06-21"})
    assert una() == (10, date(2027, 6, 21))


@pytest.mark.parametrize("how", ["editor", "save", "file"])
def test_days_that_are_given_replace_a_start(producer, episode, how):
    guest = episode.guests.get()
    if how == "editor":
        url = episode.url("edit", episode.pk, guest.pk)
        producer.post(url, fields(producer.get(url)) | {"days": 40})
    elif how == "save":
        guest.days = 40
        guest.save()
    else:
        update(producer, episode, TABLE.format(MISTYPED, 40, ""))
    assert una() == (40, None)


def test_other_changes_keep_a_start_though_the_show_moved_meanwhile(producer, episode):
    guest = episode.guests.get()
    url = episode.url("edit", episode.pk, guest.pk)
    opened = fields(producer.get(url))
    episode.reschedule(RIGHT)
    guest.starting_weight = 290
    guest.save()
    assert producer.post(url, opened | {"note": "Shy"}).status_code == 302
    assert una() == (57, START)


def test_a_typed_start_is_kept_by_an_update(producer, episode):
    grid(producer, episode, **{"guests-0-diet_start": "2027-07-14"})
    update(producer, episode, TABLE.format(RIGHT, "", START))
    assert una() == (47, date(2027, 7, 14))


def test_a_year_of_two_digits_is_named(producer, episode):
    told = grid(producer, episode, **{"guests-0-diet_start": "0027-07-04"})
    assert "in the year 27. Give all four digits." in words(told)


@pytest.mark.parametrize("change", [change_details, grid])
def test_a_new_date_is_named(producer, episode, change):
    change(producer, episode, show_date=RIGHT)
    summary = Change.objects.latest("pk").summary
    assert summary == "Changed the show date from 3 August 2027 to 30 August 2027"


@pytest.mark.parametrize("start", ["4 January", "Jan 4th", "4-Jan", "4/1"])
def test_a_start_needs_a_year(start):
    assert "needs a year" in refusal("talkshow", TABLE.format(RIGHT, "", start))


@pytest.mark.parametrize("heading", ["Start date", "Or started on"])
def test_an_ordinary_heading_gets_no_remark(heading):
    text = TABLE.replace("Diet start", heading).format(RIGHT, "", START)
    assert not said(read("talkshow", text))
