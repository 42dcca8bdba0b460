import re
from datetime import date, timedelta
from urllib.parse import urljoin

import pytest
from django.utils import timezone

from talkshow.models import Episode
from tests import samples
from tests.factories import EpisodeFactory, GuestFactory
from tests.helpers import button, change_details, download, fields, reschedule, upload, words


@pytest.fixture
def episode(db):
    episode = EpisodeFactory(title="Pilot", show_date=date(2027, 3, 1))
    for name, days, weight in [("Al", 30, 250), ("Bo", 5, 240), ("Cy", 10, 230)]:
        GuestFactory(episode=episode, name=name, days=days, starting_weight=weight)
    return episode


def days(episode):
    return list(episode.guests.order_by("pk").values_list("days", flat=True))


def test_the_page_shows_the_arithmetic_and_marks_ties(producer, episode):
    page = words(producer.get(episode.url()))
    assert "1 Bo 240 lb 5 days 235 lb" in page
    assert "2 Al Tie: entry order decides" in page
    assert "3 Cy Tie" in page


def test_the_host_sheet_has_weights_only_when_asked(producer, episode):
    plain = words(producer.get(episode.url("sheet")))
    assert "Monday 1 March 2027 Bo Al Cy Last changed" in plain
    link = re.search(r'href="([^"]*)"[^>]*>\s*Show\s', producer.get(episode.url("sheet")).text)
    assert "235 lb" in words(producer.get(urljoin(episode.url("sheet"), link[1])))


def test_withdrawing_and_bringing_back(producer, episode):
    al = episode.guests.get(name="Al")
    url = episode.url("withdraw", episode.pk, al.pk)
    before = Episode.objects.get().changed_at
    producer.post(url)
    assert download(producer, episode.url() + "export.txt") == b"Bo\nCy\n"
    assert "Bo Cy Last" in words(producer.get(episode.url("sheet")))
    assert Episode.objects.get().changed_at > before
    assert episode.url("bring-back", episode.pk, al.pk) in producer.get(episode.url()).text
    producer.post(episode.url("bring-back", episode.pk, al.pk))
    assert download(producer, episode.url() + "export.txt") == b"Bo\nAl\nCy\n"


def test_rescheduling_previews_then_moves_everyone(producer, episode):
    episode.guests.filter(name="Cy").update(withdrawn=True)
    shown = change_details(producer, episode, show_date="2027-03-08")
    assert "Al 30 → 37 220 → 213" in words(shown)
    assert days(episode) == [30, 5, 10]
    for _ in range(2):
        producer.post(episode.url("details"), fields(shown) | button(shown, "move"))
    assert (Episode.objects.get().show_date, days(episode)) == (date(2027, 3, 8), [37, 12, 17])


@pytest.mark.parametrize(
    ("day", "why"),
    [
        ("2027-02-24", "Bo: The number of days must be from 1 to 999, not 0"),
        ("2027-10-07", "under 1 lb"),
    ],
)
def test_rescheduling_out_of_range_is_refused(producer, episode, day, why):
    assert why in words(reschedule(producer, episode, day))
    assert days(episode) == [30, 5, 10]


def test_a_stale_preview_is_not_applied(producer, episode):
    shown = change_details(producer, episode, show_date="2027-03-08")
    episode.guests.filter(name="Al").update(days=31)
    told = producer.post(episode.url("details"), fields(shown) | button(shown, "move"))
    assert "Al 31 → 38" in words(told)
    assert days(episode) == [31, 5, 10]


@pytest.mark.parametrize("url", ["/talkshow/", "/admin/talkshow/episode/"])
def test_upcoming_shows_come_first(producer, url):
    for title, ahead in [("Old", -9), ("Later", 9), ("Undated", None), ("Next", 1), ("Last", -2)]:
        day = timezone.localdate() + timedelta(ahead) if ahead else None
        EpisodeFactory(title=f"[{title}]", show_date=day)
    titles = [word for word in words(producer.get(url)).split() if word.startswith("[")]
    assert titles == ["[Next]", "[Later]", "[Undated]", "[Last]", "[Old]"]


def test_searching_by_title_or_guest(producer, episode):
    GuestFactory(name="José", episode__title="Finale")
    for query, title in [("PILOT", "Pilot"), ("jose", "Finale")]:
        page = producer.get("/talkshow/", {"q": query}).context["page"]
        assert [each.title for each in page] == [title]
    assert "3 guests" in words(producer.get("/talkshow/", {"q": "bo"}))


def test_a_hundred_sets_are_shown_and_downloaded_together(producer):
    url = producer.post("/talkshow/import/", {"file": upload(samples.guests_text(1000))}).url
    assert words(producer.get(url)).count("Upload, set") == 100
    each = [download(producer, e.url() + "export.txt") for e in Episode.objects.order_by("pk")]
    assert download(producer, url + "export.txt") == b"\n".join(each)
