import pytest
from django.test import Client

from inventory.importing import storing
from inventory.models import Inventory
from tests import samples
from tests.factories import InventoryFactory
from tests.helpers import download, read, words


def names(client, box, query):
    return [row.name for row in client.get(box.url() + query).context["listing"].page]


def test_one_inventory_opens_at_once_and_several_are_listed(producer, box):
    assert producer.get("/inventory/?q=mew").url == box.url() + "?q=mew"
    InventoryFactory(title="Spare")
    assert "Spare 0 Pokémon" in words(producer.get("/inventory/"))


def test_rows_stand_under_headings_with_their_reasons(producer, box):
    page = words(producer.get(box.url()))
    assert "No. Pokémon HP Actions Heal all 3 Needs healing 1 Onix Fainted 0/80" in page
    assert "3 Flareon Same HP, higher max 5/60" in page
    assert "Full HP 4 Ditto 0/0" in page
    assert "All 6 Fainted 1 Hurt 2 Full 3" in page


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("?q=flabebe", ["Flabébé"]),
        ("?q=FLABÉBÉ", ["Flabébé"]),
        ("?q=%25", ["100%_"]),
        ("?q=_", ["100%_"]),
        ("?q=%00mew", ["Mew"]),
        ("?status=fainted", ["Onix"]),
        ("?q=fla&status=hurt", ["Flareon"]),
        ("?q=zzz", []),
    ],
)
def test_search_and_filters_apply_to_page_and_download(producer, box, query, found):
    assert names(producer, box, query) == found
    lines = download(producer, f"{box.url()}export.txt{query}").decode().splitlines()
    assert [line.split()[0] for line in lines] == found


def test_paging_keeps_the_search_and_filter(producer):
    box = storing.store(read("inventory", samples.pokemon_csv(400)))
    page = producer.get(box.url() + "?q=unown&status=full").text
    assert f"{box.url()}?q=unown&amp;status=full&amp;page=2" in page
    assert "export.csv?q=unown&amp;status=full" in page
    shown = [name for n in range(1, 5) for name in names(producer, box, f"?page={n}")]
    assert shown == [pokemon.name for pokemon in box.pokemon.in_display_order()]


@pytest.mark.parametrize("query", ["?page=99", "?page=x", "?page=-1", "?status=nonsense"])
def test_a_bad_address_still_shows_the_list(producer, box, query):
    assert len(names(producer, box, query)) == 6


def test_the_admin_has_the_same_order(producer, box):
    listed = producer.get("/admin/inventory/pokemon/").context["cl"].result_list
    assert [pokemon.name for pokemon in listed] == names(producer, box, "")


def test_printing_takes_more_than_a_page(producer):
    url = producer.post("/inventory/import/", {"text": "Mew 1 2\n" * 150}).url
    assert len(producer.get(url).context["listing"].page) == 100
    assert len(producer.get(url + "?print=1").context["listing"].page) == 150
    producer.post(url + "share/")
    box = Inventory.objects.get()
    assert (
        len(Client().get(box.url("shared", box.share_token) + "?print=1").context["listing"].page)
        == 100
    )


APPRAISED = (
    "Name,Form,CP,HP,IV\nAbra,Normal,400,9,48.9\nEevee,,1500,10,51.1\nMew,,2000,11,80\n"
    "Onix,,2500,12,97.8\nZubat,,30,13,100"
)


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("0*", "Abra"),
        ("1*;2*", "Eevee Mew"),
        ("3*，abra", "Abra Onix"),
        ("4*", "Zubat"),
        ("cp1500–", "Eevee Mew Onix"),
        ("cp1500 - 2000", "Eevee Mew"),
        ("cp1500 - 3*", "Onix"),
    ],
)
def test_search_takes_the_games_stars_and_marks(producer, search, found):
    box = storing.store(read("inventory", APPRAISED))
    assert names(producer, box, f"?q={search}") == found.split()


def test_the_normal_form_is_stored_but_not_listed(producer):
    box = storing.store(read("inventory", APPRAISED))
    assert box.pokemon.get(name="Abra").form == "Normal"
    assert "Normal" not in words(producer.get(box.url()))
