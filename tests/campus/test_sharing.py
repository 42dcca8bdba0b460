"""What a notebook's share link shows, and what it keeps back."""

from unittest.mock import patch

import pytest
import segno
from django.test import Client

from campus.models import Notebook
from tests.campus.presses import mark
from tests.factories import make_notebook
from tests.helpers import download, own_fields, toast, words

# The newest day comes first, so the latest note is not the last.
WALKS = """2026-03-15
Gym: gate code 4711
2026-03-08
Gym: east door under construction
2026-03-04
Gym: stairs under construction
2026-03-01
Gym: roof under construction
"""


def share(client, notebook, **chosen):
    page = notebook.url("share")
    assert client.post(page, own_fields(client.get(page)) | chosen).status_code == 302
    notebook.refresh_from_db()
    return notebook.url("shared", notebook.share_token)


def test_a_link_says_which_list_it_shows_and_downloads_nothing_more(producer, notebook):
    mark(producer, notebook, "Pool", "no site")
    for shows, said, row in [
        ("list", "Every place that", "Gym,roof under construction,Under construction"),
        ("now", "Under construction now", "Gym,2026-03-01,2026-03-08,Under construction"),
    ]:
        producer.post(notebook.url("share"), {"shows": shows})
        link = notebook.url("shared", Notebook.objects.get().share_token)
        page, csv = words(Client().get(link)), download(Client(), link + "export.csv").decode()
        assert (said in page, csv.splitlines()[1]) == (True, row)
        assert "notes.txt" not in page + csv
    assert "Pool" not in page + csv


def test_a_link_to_now_searches_no_comment(producer):
    notebook = make_notebook("Gym: under construction, gate code 4711")
    producer.post(notebook.url("share"), {"shows": "now"})
    link = notebook.url("shared", Notebook.objects.get().share_token) + "export.txt?q="
    assert [download(Client(), link + q) for q in ["code+47", "GY"]] == [b"", b"Gym\n"]
    assert download(producer, notebook.url("now") + "export.txt?q=code+47") == b"Gym\n"


@pytest.mark.parametrize(
    ("shows", "csv", "found"),
    [
        (
            "now",
            "Gym,2026-03-01,2026-03-08,Under construction,east door under construction",
            ["east"],
        ),
        (
            "list",
            "Gym,hall under construction,Under construction,east door under construction",
            ["hall", "east"],
        ),
    ],
)
def test_the_latest_note_is_shown_downloaded_and_searched(producer, client, shows, csv, found):
    notebook = make_notebook("2026-03-02 Gym: hall under construction\n" + WALKS)
    link = share(producer, notebook, shows=shows, shows_latest="on")
    assert "east door <mark>under construction</mark>" in client.get(link).text
    heading, row = download(client, link + "export.csv").decode().splitlines()
    assert (heading.split(",")[-1], row) == ("Latest note", csv)
    said = ["hall", "gate code", "east", "stairs", "roof"]
    assert [word for word in said if word in words(client.get(link))] == found
    assert [word for word in said if download(client, f"{link}export.txt?q={word}")] == found


def test_the_latest_note_follows_the_phrases_and_is_cut_short(producer, client):
    notebook = make_notebook(f"Gym: under construction\nGym: 整修中 {'x ' * 200} gate code")
    producer.post(notebook.url("add-phrase"), {"phrase": "整修中"})
    link = share(producer, notebook, shows="now", shows_latest="on")
    page, csv = client.get(link).text, download(client, link + "export.csv").decode()
    assert ("<mark>整修中</mark>" in page, "整修中" in csv) == (True, True)
    assert "gate code" not in page + csv
    assert download(client, link + "export.txt?q=gate+code") == b""


def test_showing_latest_notes_can_be_undone_and_leaving_out_the_tick_stops_it(producer, client):
    notebook = make_notebook(WALKS)
    link = share(producer, notebook, shows="now")
    assert "east door" not in client.get(link).text
    for action, sent in [("undo", {}), ("share", {"shows": "now"})]:
        share(producer, notebook, shows_latest="on")
        assert "with the latest notes" in words(producer.get(notebook.url("history")))
        producer.post(notebook.url(action), sent)
        assert "Gym Since 1 Mar 2026" in (page := words(client.get(link)))
        assert "east door" not in page


def test_an_open_link_loses_the_latest_notes_when_they_are_unticked(producer, client):
    notebook = make_notebook(WALKS)
    link = share(producer, notebook, shows="now", shows_latest="on")
    seen = {"Lineup-Seen": str(notebook.changed_at.timestamp())}
    assert client.get(link, headers=seen).status_code == 204
    page = producer.get(notebook.url("share"))
    assert "Save changes" in words(page)
    sent = own_fields(page)
    del sent["shows_latest"]
    assert "without the latest notes" in toast(producer, producer.post(notebook.url("share"), sent))
    redrawn = words(client.get(link, headers=seen))
    assert ("Gym" in redrawn, "east door" in redrawn) == (True, False)


def test_the_shared_list_says_which_places_are_finished(producer, client, notebook):
    mark(producer, notebook, "Gym", "finished")
    mark(producer, notebook, "Pool", "no site")
    page = words(client.get(share(producer, notebook)))
    assert "Gym Finished roof" in page
    assert "Pool Finished no longer" in page


def test_the_sharer_sees_and_changes_the_title(producer, client):
    notebook = make_notebook(WALKS, name="")
    page = notebook.url("share")
    shown = own_fields(producer.get(page))
    assert shown["title"] == "notes"
    refused = producer.post(page, shown | {"title": " ", "shows": "now"})
    assert ("required" in words(refused), own_fields(refused)["shows"]) == (True, "now")
    assert Notebook.objects.values_list("share_token", "shows").get() == (None, "list")

    link = share(producer, notebook, title="North campus")
    producer.post(
        page, own_fields(refused) | {"title": "notes"}
    )  # Drawn before, and left as it was.
    assert "<title>North campus" in client.get(link).text


def test_only_owners_are_told_how_to_give_the_site_an_address(producer, admin_client, notebook):
    share(producer, notebook)
    for_producer = words(producer.get(notebook.url("share")))
    for_owner = words(admin_client.get(notebook.url("share")))
    for name in ["LINEUP_URL", "docs/deploy.md"]:
        assert name in for_owner
        assert name not in for_producer


def test_the_notice_has_the_public_address(producer, client, notebook, settings):
    assert "only on this computer" not in words(producer.get(notebook.url("share")))
    link = share(producer, notebook)
    assert "only on this computer" in words(producer.get(notebook.url("share")))
    settings.PUBLIC_URL = "https://lineup.example.org"
    assert "only on this computer" not in words(producer.get(notebook.url("share")))
    assert f"https://lineup.example.org{link} " in words(client.get(link))


def test_a_finished_place_has_no_latest_note_on_its_work(producer, client):
    notebook = make_notebook("2026-03-02 Gym: hall under construction\n" + WALKS)
    mark(producer, notebook, "Gym", "finished")
    link = share(producer, notebook, shows_latest="on")
    assert "east door" not in client.get(link).text
    assert download(client, link + "export.csv").endswith(b",Finished,\r\n")
    assert download(client, link + "export.txt?q=east") == b""


def test_a_links_qr_code_is_drawn_once(producer, notebook):
    link = share(producer, notebook)
    with patch("segno.make_qr", wraps=segno.make_qr) as draw:
        pages = [Client().get(link).text for _ in range(2)]
    assert draw.call_count == 1
    assert all("QR code of the link" in page for page in pages)
