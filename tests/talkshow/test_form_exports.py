"""A form's export, on the import page and week after week."""

from datetime import date

import pytest
from django.core.management import CommandError, call_command

from talkshow.models import Batch, Episode, Guest
from tests.helpers import fields, reschedule, upload, words
from tests.imports.steps import SHOW, press, say_yes, start

STARTS = "Name,Diet start date,Weight\nAl,2027-03-04,200\nBo,2027-02-22,250\n"
FORM = "Timestamp,Name,Days,Weight\n2027/03/04 9:15:02 AM,Al,5,200\n2027/03/12 9:00 AM,Cy,5,195\n"


def days():
    return dict(Guest.objects.values_list("name", "days"))


def update(client, into, text, **sent):
    return client.post(SHOW, {"text": text, "into": into, "confirm": into, "update": "on"} | sent)


def test_the_page_asks_about_the_timestamp_then_the_date_and_remembers(producer):
    page = start(producer, SHOW, file=upload(FORM))
    assert "Are the days as of when each guest answered?" in words(page)
    page = press(producer, page, answer="column:as_of=Timestamp")
    assert "When is the show?" in words(page)
    plan = press(producer, page, show_date="2027-03-14")
    assert fields(plan)["show_date"] == "2027-03-14"
    say_yes(producer, plan)
    episode = Episode.objects.get()
    assert (days(), episode.show_date, episode.caveats) == (
        {"Al": 15, "Cy": 7},
        date(2027, 3, 14),
        [],
    )

    later = upload(FORM + "2027/03/13 9:15:02 AM,Bo,5,200")
    say_yes(producer, start(producer, SHOW, episode.pk, file=later))
    assert days() == {"Al": 15, "Cy": 7, "Bo": 6}


def test_choosing_other_columns_does_not_answer_the_question(producer):
    page = start(producer, SHOW, file=upload(FORM.replace("Weight", "Poids")))
    page = press(producer, page, menu=["", "name=Name", "days=Days", "starting_weight=Poids"])
    assert "Are the days as of" in words(page)
    say_yes(producer, press(producer, page, answer="column:as_of="))
    assert (days(), Episode.objects.get().caveats) == ({"Al": 5, "Cy": 5}, [])


def test_a_mistyped_show_date_can_be_corrected_beside_its_errors(producer):
    page = start(producer, SHOW, file=upload(STARTS))
    page = press(producer, page, show_date="2026-03-14")
    assert "must start before the show" in words(page)
    assert 'type="date" name="show_date" value="2026-03-14"' in page.text
    say_yes(producer, press(producer, page, show_date="2027-03-14"))
    assert days() == {"Al": 10, "Bo": 20}


def test_a_show_date_that_could_be_read_two_ways_is_refused(producer):
    assert "year-month-day" in words(producer.post(SHOW, {"text": STARTS, "show_date": "5/6/2027"}))
    with pytest.raises(CommandError, match="--show-date: Write"):
        call_command("running_order", "--show-date", "5/6/2027", __file__)


@pytest.mark.parametrize("sent", [{}, {"keep_edits": "on"}, {"show_date": "2027-03-14"}])
def test_weekly_updates_follow_a_reschedule(producer, sent):
    producer.post(SHOW, {"text": STARTS, "show_date": "2027-03-14"})
    episode = Episode.objects.get()
    reschedule(producer, episode, "2027-03-21")
    assert days() == {"Al": 17, "Bo": 27}
    for _ in range(2):
        update(producer, episode.pk, STARTS.replace("02-22", "02-23") + "Cy,2027-03-18,190", **sent)
        assert days() == {"Al": 17, "Bo": 26, "Cy": 3}
    assert Episode.objects.get().show_date == date(2027, 3, 21)


def test_a_seasons_episodes_give_their_own_dates(producer):
    dated = "Episode,Air date,Name,Days,Weight\nA,2027-03-07,Al,1,200\nB,2027-03-14,Bo,1,200"
    producer.post(SHOW, {"text": dated})
    text = "Episode,Name,Started,Weight\nA,Al,2027-03-01,200\nB,Bo,2027-03-01,200\n"
    into = f"batch/{Batch.objects.get().pk}"
    update(producer, into, text + "C,Cy,2027-03-01,200", show_date="2027-03-21")
    assert days() == {"Al": 6, "Bo": 13, "Cy": 20}


def test_added_guests_are_counted_to_the_episodes_date(producer):
    producer.post(SHOW, {"text": "Al 1 200", "show_date": "2027-03-21"})
    text = "Air date,Name,Started,Weight\n2027-03-14,Bo,2027-03-04,200"
    producer.post(SHOW, {"text": text, "into": Episode.objects.get().pk})
    assert days() == {"Al": 1, "Bo": 17}


@pytest.mark.parametrize("heading", ["Timestamp", "Submitted at"])
def test_any_forms_questions_are_read_by_their_key_words(producer, heading):
    text = f"{heading},Name,Days,Tell us your starting weight\n2027-03-04 09:15,Al,5,200"
    producer.post(SHOW, {"text": text, "column": "as_of="})
    assert Guest.objects.get().starting_weight == 200


def test_a_status_column_withdraws_and_books_guests_week_after_week(producer):
    text = "Name,Days,Weight,Status\nAl,1,200,{}\nBo,1,300,{}"
    producer.post(SHOW, {"text": text.format("Confirmed", "Cancelled")})
    assert Guest.objects.get(withdrawn=True).name == "Bo"
    update(producer, Episode.objects.get().pk, text.format("Declined", "Confirmed"))
    assert Guest.objects.get(withdrawn=True).name == "Al"
