"""Late guests, guests who move, the host's notes and seasons."""

from datetime import date

import pytest
from django.test import Client

from config.web.history.models import Change
from config.web.history.trash import move_to_trash
from config.web.history.undo import undo
from talkshow.models import Batch, Episode, Guest
from tests.factories import EpisodeFactory, GuestFactory
from tests.helpers import change_details, download, fields, reschedule, words


@pytest.fixture
def guest(db):
    pilot = EpisodeFactory(title="Pilot", show_date=date(2027, 3, 1))
    return GuestFactory(episode=pilot, name="Al", days=30, starting_weight=210, note="Ah-l")


@pytest.fixture
def later(db):
    return EpisodeFactory(title="Later", show_date=date(2027, 4, 2))


def rows():
    return list(Guest.objects.order_by("pk").values_list("episode__title", "show_day_weight"))


def test_a_late_guest_is_added_and_corrected_on_the_episodes_page(producer, guest):
    episode, typed = guest.episode, {"name": "Al", "days": 1, "starting_weight": 300}
    assert "Add an initial" in words(producer.post(episode.url("add"), typed))
    producer.post(episode.url("add"), typed | {"name": "Bo"})
    url = episode.url("edit", episode.pk, guest.pk)
    producer.post(url, fields(producer.get(url)) | {"starting_weight": 400})
    assert download(producer, episode.url() + "export.txt") == b"Al\nBo\n"


@pytest.mark.parametrize(
    ("route", "after"),
    [
        ("move", [("Later", 148)]),
        ("book", [("Pilot", 180), ("Later", 148)]),
    ],
)
def test_moving_and_booking_preview_the_days_on_that_date(producer, guest, later, route, after):
    url = guest.episode.url("move", guest.episode_id, guest.pk)
    assert "Later (2 April 2027)" in words(producer.get(url))
    shown = producer.post(url, {"episode": later.pk})
    assert ("210 − 62 = 148 lb" in words(shown), rows()) == (True, [("Pilot", 180)])
    url = guest.episode.url(route, guest.episode_id, guest.pk)
    assert f'action="{url}"' in shown.text
    producer.post(url, fields(shown) | {"revision": shown.context["form"].revision})
    assert rows() == after


def test_a_withdrawn_guest_stays_withdrawn_when_moved(producer, guest, later):
    Guest.objects.update(withdrawn=True)
    url = guest.episode.url("move", guest.episode_id, guest.pk)
    shown = producer.post(url, {"episode": later.pk})
    assert "stay so if you move them" in words(shown)
    producer.post(url, fields(shown) | {"revision": shown.context["form"].revision})
    assert later.guests.get().withdrawn


def test_a_weekly_episodes_deletion_is_undone_after_another_dates_joins(producer):
    season = Batch.objects.create(title="Season")
    first = EpisodeFactory(title="Weekly", show_date=date(2027, 3, 1), batch=season)
    second = EpisodeFactory(title="Weekly", show_date=date(2027, 3, 8))
    move_to_trash(first)
    deletion = Change.objects.latest("pk")
    assert deletion.summary == "Moved “Weekly, 1 March 2027” to the trash"
    change_details(producer, second, batch=season.pk)
    undo(deletion)
    assert season.episodes.count() == 2


def test_a_move_is_asked_again_or_refused_when_it_no_longer_fits(producer, guest, later):
    url = guest.episode.url("move", guest.episode_id, guest.pk)
    sent = {"episode": later.pk}
    sent["revision"] = producer.post(url, sent).context["form"].revision
    for day, said in [
        ("2027-04-03", "147 lb"),
        ("2028-04-03", "under 1 lb"),
        (None, "type the days"),
    ]:
        Episode.objects.filter(pk=later.pk).update(show_date=day)
        assert said in words(producer.post(url, sent))
    assert rows() == [("Pilot", 180)]


def test_the_admin_never_moves_a_guest_with_their_old_days_in_silence(producer, guest, later):
    url = f"/admin/talkshow/guest/{guest.pk}/change/"
    told = producer.post(url, fields(producer.get(url)) | {"episode": later.pk})
    assert ("their 30 days are 62, and they weigh 148 lb" in words(told), rows()[0][0]) == (
        True,
        "Pilot",
    )
    told = producer.post(url, fields(told) | {"episode": EpisodeFactory().pk})
    assert (fields(told)["days"], "has no date" in words(told)) == ("30", True)
    told = producer.post(url, fields(told) | {"episode": later.pk})
    producer.post(url, fields(told))
    assert rows() == [("Later", 148)]


def test_episodes_join_and_leave_a_season(owner, producer, guest, later):
    GuestFactory(episode=later, name="Bo")
    change_details(producer, guest.episode, new_batch="Season")
    season = Batch.objects.get()
    change_details(producer, later, batch=season.pk)
    producer.post(season.url("share"))
    assert "Shared by its season" in words(producer.get(later.url()))
    assert download(producer, season.url() + "export.txt") == b"Al\n\nBo\n"
    change_details(producer, later, batch="")
    assert download(producer, season.url() + "export.txt") == b"Al\n"
    assert "Moved “Later, 2 April 2027” out of “Season”" in words(
        producer.get(season.url("history"))
    )
    producer.post(season.url("delete"))
    owner.post(season.url("delete-for-good"))
    producer.post(later.url("undo"))
    assert Episode.objects.get().batch is None


def test_the_hosts_note_is_on_the_sheet_and_in_downloads_but_never_shared(producer, guest):
    episode = guest.episode
    assert "Al Ah-l" in words(producer.get(episode.url("sheet")))
    csv = download(producer, episode.url() + "export.csv").decode()
    copy = producer.post("/talkshow/import/", {"text": csv}).url
    assert "Ah-l" in words(producer.get(copy))
    producer.post(episode.url("share"))
    link = episode.url("shared", Episode.objects.get(pk=episode.pk).share_token)
    for ending in ["", "export.csv", "export.json"]:
        assert b"Ah-l" not in download(Client(), link + ending)
    update = {"text": "Al 31 210", "into": episode.pk, "update": "on", "confirm": episode.pk}
    producer.post("/talkshow/import/", update | {"keep_edits": "off"})
    assert episode.guests.values_list("days", "note").get() == (31, "Ah-l")


def test_a_blocked_reschedule_says_who_is_withdrawn_and_that_nothing_moved(producer, guest):
    Guest.objects.update(withdrawn=True)
    assert "Al (withdrawn):" in words(reschedule(producer, guest.episode, "2027-01-01"))
    assert Guest.objects.get().days == 30
