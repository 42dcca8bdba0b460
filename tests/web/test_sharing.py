import io
import re
from unittest.mock import Mock

import openpyxl
import pytest
from django.test import Client

from talkshow.models import Batch
from tests.factories import GuestFactory, InventoryFactory, make_notebook
from tests.helpers import download, own_fields, upload, words


def share(client, url):
    return re.search(r'value="(http[^"]+)"', client.post(url + "share/", follow=True).text)[1]


def test_a_link_shows_one_result_until_it_is_revoked(producer, result):
    link, stranger = share(producer, result.url()), Client()
    page = stranger.get(link)
    assert result.title in words(page)
    assert "noindex" in page["X-Robots-Tag"]
    assert result.url() not in page.text
    assert 'method="post"' not in page.text
    assert download(stranger, link + "export.txt") == download(
        producer, result.url() + "export.txt"
    )
    assert share(producer, result.url()) == link

    producer.post(result.url("revoke"))
    assert share(producer, result.url()) != link
    assert [stranger.get(link + end).status_code for end in ["", "export.csv"]] == [404, 404]


@pytest.mark.parametrize("sets", [1, 2])
@pytest.mark.parametrize(
    "ending", ["", "?weights=1", "export.txt", "export.csv", "export.json", "export.xlsx"]
)
def test_a_shared_running_order_has_no_weights(producer, sets, ending):
    text = "START\nAlder 777 8888\nBad 9999 8888\nEND\n" * sets
    url = producer.post("/talkshow/import/", {"text": text, "skip_bad_lines": "on"}).url
    link = share(producer, url)
    for client in [Client(), producer]:
        body = download(client, link + ending)
        if ending.endswith("xlsx"):
            body = str(list(openpyxl.load_workbook(io.BytesIO(body)).active.values)).encode()
        body = body.replace(link.split("/")[-2].encode(), b"")
        body = re.sub(rb'data-seen="[^"]*"', b"", body)  # A time may hold any digits.
        assert b"Alder" in body
        assert not re.search(rb"777|8,?888|8,?111", body)


def test_an_unchanged_poll_is_one_query(producer, result, django_assert_num_queries):
    link, visitor = share(producer, result.url()), Client()
    seen = {"Lineup-Seen": re.search(r'data-seen="([^"]+)"', visitor.get(link).text)[1]}
    with django_assert_num_queries(1):
        assert visitor.get(link, headers=seen).status_code == 204
    producer.post(result.url("rename"), {"title": "May"})
    assert "May" in visitor.get(link, headers=seen).text
    assert "Undo" not in producer.get(result.url(), headers=seen).text
    assert "Undo" in producer.get(result.url()).text


def test_a_links_search_tells_nothing_of_the_part_of_a_comment_that_it_hides(producer):
    long = "Gym: under construction" + " x" * 300 + " code 4711"
    link = share(producer, make_notebook(long + "\nLab: under construction, code 9").url())
    for query, found in {"code": ["Lab"], "gym": ["Gym"]}.items():
        assert download(Client(), f"{link}export.txt?q={query}").decode().split() == found
        assert (
            re.findall("Gym|Lab", words(Client().get(link, {"q": query})).replace(link, ""))
            == found
        )


def test_visitors_are_slowed_and_the_owner_is_not(producer, monkeypatch):
    clock = Mock(return_value=1000)
    monkeypatch.setattr("config.ops.capacity.time", Mock(monotonic=clock))
    url = InventoryFactory().url()
    link = share(producer, url) + "export.txt"
    # One client for both, since each client has middleware of its own.
    answers = [producer.get(link) for _ in range(32)]
    assert [each.status_code for each in answers] == [200] * 31 + [429]
    assert answers[-1]["Retry-After"] == "5"
    assert producer.get(url + "export.txt").status_code == 200
    clock.return_value += 5
    assert producer.get(link).status_code == 200


@pytest.mark.parametrize(
    ("job", "text", "seen"),
    [
        ("talkshow", "Alder 7 888", "Alder"),
        ("talkshow", "START\nAlder 7 888\nEND\n" * 2, "set 2 1 name"),
        ("inventory", "Eevee 35 120", "Eevee 35/120 HP"),
        ("campus", "2026-03-01 Gym: roof under construction", "Gym roof under construction"),
    ],
)
def test_the_share_page_previews_the_link_and_changes_its_title(producer, job, text, seen):
    url = producer.post(f"/{job}/import/", {"file": upload(text, "secret.txt")}).url + "share/"
    before = producer.get(url)
    assert own_fields(before)["title"] == "Secret"
    assert "required" in words(producer.post(url, own_fields(before) | {"title": ""}))
    assert "Make a link" in words(producer.get(url))

    after = producer.post(url, own_fields(before) | {"title": "Spring"}, follow=True)
    for page in [before, after]:
        assert seen in words(page)
        assert "888" not in words(page)
    link = after.context["link"]
    public = words(Client().get(link)) + download(Client(), link + "export.csv").decode()
    assert ("Spring" in public, "secret" in public) == (True, False)
    producer.post(url, own_fields(after) | {"title": "May"})
    assert "<title>May" in Client().get(link).text


def test_saving_a_title_does_not_share_again_what_a_colleague_revoked(producer, result):
    share(producer, result.url())
    form = own_fields(producer.get(result.url("share")))
    producer.post(result.url("revoke"))
    producer.post(result.url("share"), form | {"title": "May"})
    result.refresh_from_db()
    assert (result.title, result.share_token) == ("May", None)


def test_only_episodes_named_after_a_season_follow_its_title_and_undo_takes_all_back(producer):
    text = "START\nAlder 7 888\nEND\n" * 2
    producer.post("/talkshow/import/", {"text": text, "name": "List"})
    season = Batch.objects.get()
    producer.post(season.episodes.latest("pk").url("rename"), {"title": "Listeners"})
    titles = season.episodes.order_by("pk").values_list("title", flat=True)
    producer.post(season.url("share"), {"title": "May"})
    assert list(titles.all()) == ["May, set 1", "Listeners"]
    producer.post(season.url("undo"))
    assert list(titles.all()) == ["List, set 1", "Listeners"]


def test_share_refuses_a_field_that_it_does_not_know(producer, result):
    answer = producer.post(result.url("share"), {"revoke": "1"})
    result.refresh_from_db()
    assert (answer.status_code, result.share_token) == (400, None)
    assert "takes no field “revoke”" in words(answer)


def test_withdraw_refuses_a_field_that_asks_for_the_opposite(producer):
    guest = GuestFactory()
    answer = producer.post(guest.episode.url("withdraw", guest.episode_id, guest.pk), {"back": "1"})
    guest.refresh_from_db()
    assert (answer.status_code, guest.withdrawn) == (400, False)
