"""Days are counted to the show's date, so they must follow it or be asked about."""

from datetime import date

import pytest

from talkshow.models import Episode, Guest
from tests.factories import EpisodeFactory, GuestFactory
from tests.helpers import button, fields, words

A_WEEK_LATER = date(2027, 3, 8)
QUESTION = "Someone else moved the show to 8 March 2027"
NEW_GUEST = {"name": "Bo", "days": 20, "starting_weight": 240}


@pytest.fixture
def episode(db):
    episode = EpisodeFactory(show_date=date(2027, 3, 1))
    GuestFactory(episode=episode, name="Al", days=30)
    return episode


def days():
    return dict(Guest.objects.values_list("name", "days"))


def test_rescheduling_counts_from_the_stored_date(episode):
    for loaded in [Episode.objects.get(), Episode.objects.get()]:
        loaded.reschedule(A_WEEK_LATER)
    assert days() == {"Al": 37}


def adding(where, episode):
    """The address of a form for a new guest, and what to type in it."""
    if where == "page":
        return episode.url("add"), NEW_GUEST
    if where == "admin":
        return "/admin/talkshow/guest/add/", NEW_GUEST | {"episode": episode.pk}
    typed = {f"guests-1-{name}": value for name, value in NEW_GUEST.items()}
    return f"/admin/talkshow/episode/{episode.pk}/change/", typed


def editing(where, episode):
    """The address of Al's form, and the prefix of its fields."""
    pk = episode.guests.get().pk
    if where == "page":
        return episode.url("edit", episode.pk, pk), ""
    if where == "admin":
        return f"/admin/talkshow/guest/{pk}/change/", ""
    return f"/admin/talkshow/episode/{episode.pk}/change/", "guests-0-"


@pytest.fixture(params=["page", "admin", "inline"])
def where(request):
    return request.param


def test_a_guest_typed_during_a_reschedule_is_asked_about_once(producer, episode, where):
    url, typed = adding(where, episode)
    opened = fields(producer.get(url))
    episode.reschedule(A_WEEK_LATER)
    asked = producer.post(url, opened | typed)
    assert words(asked).count(QUESTION) == 1
    assert days() == {"Al": 37}
    producer.post(url, fields(asked))
    assert days() == {"Al": 37, "Bo": 20}
    assert Episode.objects.get().show_date == A_WEEK_LATER


@pytest.mark.parametrize("typed", [31, 37])
def test_days_typed_during_a_reschedule_are_asked_about_once(producer, episode, where, typed):
    url, prefix = editing(where, episode)
    opened = fields(producer.get(url))
    episode.reschedule(A_WEEK_LATER)
    asked = producer.post(url, opened | {f"{prefix}days": typed})
    assert QUESTION in words(asked)
    assert days() == {"Al": 37}
    assert producer.post(url, fields(asked)).status_code == 302
    assert days() == {"Al": typed}


def test_other_typing_takes_the_rescheduled_days_unasked(producer, episode, where):
    url, prefix = editing(where, episode)
    opened = fields(producer.get(url))
    episode.reschedule(A_WEEK_LATER)
    producer.post(url, opened | {f"{prefix}name": "Alf"})
    assert days() == {"Alf": 37}


def test_a_first_date_for_the_show_raises_no_question(producer, where):
    episode = EpisodeFactory()
    GuestFactory(episode=episode, name="Al")
    url, typed = adding(where, episode)
    opened = fields(producer.get(url))
    Episode.objects.update(show_date=A_WEEK_LATER)
    producer.post(url, opened | typed)
    assert days()["Bo"] == 20


@pytest.mark.parametrize(("answer", "als"), [("move", 37), ("correct", 30)])
def test_the_grid_asks_whether_stored_days_move_with_a_new_date(producer, episode, answer, als):
    url, typed = adding("inline", episode)
    mistyped = producer.post(url, fields(producer.get(url)) | typed | {"show_date": "20277-03-08"})
    assert "Someone else" not in words(mistyped)
    asked = producer.post(url, fields(mistyped) | {"show_date": "2027-03-08"})
    assert "Has the show moved to Monday 8 March 2027?" in words(asked)
    assert days() == {"Al": 30}
    producer.post(url, fields(asked) | button(asked, answer))
    assert days() == {"Al": als, "Bo": 20}
    assert Episode.objects.get().show_date == A_WEEK_LATER


@pytest.mark.parametrize("where", ["page", "admin"])
def test_a_script_means_the_date_as_it_is(producer, episode, where):
    episode.reschedule(A_WEEK_LATER)
    producer.post(*adding(where, episode))
    assert days() == {"Al": 37, "Bo": 20}
