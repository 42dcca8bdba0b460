"""An episode's title, date and season, changed in one place."""

from datetime import date

import pytest

from talkshow.models import Batch, Episode, Guest
from tests.factories import EpisodeFactory, GuestFactory
from tests.helpers import change_details, fields, words

QUESTION = "Has the show moved to Monday 8 March 2027?"


@pytest.fixture
def episode(db):
    episode = EpisodeFactory(title="Pilot", show_date=date(2027, 3, 1))
    GuestFactory(episode=episode, name="Al", days=30, starting_weight=250)
    return episode


def answer(client, asked, button):
    return client.post(asked.request["PATH_INFO"], fields(asked) | {button: ""})


def stored():
    episode = Episode.objects.get()
    return episode.title, episode.show_date.day, str(episode.batch), Guest.objects.get().days


@pytest.mark.parametrize(("button", "days"), [("move", 37), ("correct", 30)])
def test_a_new_date_asks_about_the_days_and_all_is_one_change(producer, episode, button, days):
    asked = change_details(
        producer, episode, title="Opener", show_date="2027-03-08", new_batch="Spring"
    )
    assert QUESTION in words(asked)
    assert "30 → 37" in words(asked)
    assert stored() == ("Pilot", 1, "None", 30)
    answer(producer, asked, button)
    assert stored() == ("Opener", 8, "Spring", days)
    producer.post(episode.url("undo"))
    assert stored() == ("Pilot", 1, "None", 30)


def test_back_keeps_the_typing(producer, episode):
    back = answer(producer, change_details(producer, episode, show_date="2027-03-08"), "back")
    assert QUESTION not in words(back)
    assert fields(back)["show_date"] == "2027-03-08"
    assert stored() == ("Pilot", 1, "None", 30)


def test_it_asks_again_if_a_guest_changed_after_the_question(producer, episode):
    asked = change_details(producer, episode, show_date="2027-03-08")
    Guest.objects.update(days=40)
    assert "40 → 47" in words(answer(producer, asked, "move"))
    assert stored() == ("Pilot", 1, "None", 40)


def test_days_that_would_not_fit_are_named_and_never_moved(producer, episode):
    asked = change_details(producer, episode, show_date="2027-01-01")
    assert "Al: " in words(asked)
    assert "Move the date and the days" not in words(asked)
    assert answer(producer, asked, "move").status_code == 200
    assert Episode.objects.get().show_date == date(2027, 3, 1)


def test_a_first_date_raises_no_question(producer, episode):
    Episode.objects.update(show_date=None)
    change_details(producer, episode, show_date="2027-03-08")
    assert stored() == ("Pilot", 8, "None", 30)


def test_a_new_title_leaves_a_colleagues_date_and_season(producer, episode):
    opened = fields(producer.get(episode.url("details")))
    episode.reschedule(date(2027, 3, 8))
    Episode.objects.update(batch=Batch.objects.create(title="Spring"))
    producer.post(episode.url("details"), opened | {"title": "Opener"})
    assert stored() == ("Opener", 8, "Spring", 37)
