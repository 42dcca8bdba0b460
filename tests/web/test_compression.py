"""What a browser that accepts gzip is sent."""

import gzip

import pytest

from tests.factories import InventoryFactory, PokemonFactory

GZIP = {"Accept-Encoding": "gzip"}
SHEET = "/static/web/lineup.css"


@pytest.fixture
def inventory(db):
    box = InventoryFactory()
    PokemonFactory.create_batch(30, inventory=box, name="Eevee")
    return box


def test_a_page_is_compressed(admin_client, inventory):
    page = admin_client.get(inventory.url(), headers=GZIP)
    assert b"Eevee" in gzip.decompress(page.content)
    assert "Accept-Encoding" in page["Vary"]


@pytest.mark.parametrize("address", [SHEET, "{}export.csv"])
def test_a_compressed_file_is_whole_and_gives_its_length(admin_client, inventory, address):
    address = address.format(inventory.url())
    answer = admin_client.get(address, headers=GZIP)
    body = answer.getvalue()
    assert int(answer["Content-Length"]) == len(body)
    assert gzip.decompress(body) == admin_client.get(address).getvalue()


def test_a_static_file_that_the_browser_has_is_not_sent_again(client):
    etag = client.get(SHEET, headers=GZIP)["ETag"]
    again = client.get(SHEET, headers=GZIP | {"If-None-Match": etag})
    assert (again.status_code, again.getvalue()) == (304, b"")


def test_a_part_of_a_file_is_sent_as_it_is(client):
    part = client.get(SHEET, headers=GZIP | {"Range": "bytes=0-9"})
    assert (part.status_code, part.getvalue()) == (206, client.get(SHEET).getvalue()[:10])


def test_an_unchanged_poll_stays_empty(admin_client, inventory):
    seen = admin_client.get(inventory.url()).context["seen"]
    poll = admin_client.get(inventory.url(), headers=GZIP | {"Lineup-Seen": seen})
    assert (poll.status_code, poll.content) == (204, b"")
