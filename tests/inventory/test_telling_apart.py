import pytest

from inventory.models import Inventory
from tests.helpers import download, fields, toast, words

HEAD = "Name,Form,CP,HP\n"
BOX = HEAD + "Lugia,,2100,146\nLugia,,2050,146\nMr. Mime,Galar,900,80\nHo-Oh,,,150"


@pytest.fixture
def box(producer):
    producer.post("/inventory/import/", {"text": BOX})
    return Inventory.objects.get()


def test_cp_and_form_are_shown_edited_and_downloaded(producer, box):
    assert "Mr. Mime Galar 900 80/80" in words(producer.get(box.url()))
    url = box.url("edit", box.pk, box.pokemon.get(name="Ho-Oh").pk)
    producer.post(url, fields(producer.get(url)) | {"cp": 7})
    csv = download(producer, box.url() + "export.csv").decode().splitlines()
    assert (csv[0][1:], csv[-1]) == ("Name,Current HP,Max HP,CP,Form", "Ho-Oh,150,150,7,")
    assert download(producer, box.url() + "export.txt?q=ho") == b"Ho-Oh 150 150\n"


@pytest.mark.parametrize(
    ("query", "cps"),
    [
        ("mr mime", [900]),
        ("mrmime galar", [900]),
        ("Galarian Mr. Mime", [900]),
        ("alolan mime", []),
        ("ho oh", [None]),
        ("HO.OH", [None]),
        ("lugia cp 2050", [2050]),
        ("CP 205", []),
        ("cp900", [900]),
        ("CP: 2050", [2050]),
        ("Lugia CP 2,050", [2050]),
        ("cp 999999999", []),
    ],
)
def test_search(box, query, cps):
    assert [each.cp for each in box.pokemon.search(query)] == cps


def test_one_press_faints_the_twin_that_was_pressed_and_keeps_the_place(producer, box):
    url = box.url("faint", box.pk, box.pokemon.get(cp=2050).pk)
    assert producer.post(url + "?q=lugia").url == box.url() + "?q=lugia"
    assert box.pokemon.get(current_hp=0).cp == 2050


def test_an_edit_says_which_twin_it_changed(producer, box):
    url = box.url("edit", box.pk, box.pokemon.get(cp=2050).pk)
    done = producer.post(url, fields(producer.get(url)) | {"current_hp": 7})
    assert "Lugia (CP 2050): current HP 146 → 7" in toast(producer, done)


def test_an_update_tells_twins_apart_by_cp_where_both_sides_have_it(producer, box):
    box.pokemon.filter(cp=2050).update(current_hp=1)
    box.pokemon.filter(name="Ho-Oh").update(current_hp=2)
    text = HEAD + "Lugia,,2050,146\nLugia,,1,146\nHo-Oh,,5,150\nMr. Mime,,,80"
    sent = {"text": text, "into": box.pk, "update": "on", "confirm": box.pk}
    producer.post("/inventory/import/", sent)
    rows = box.pokemon.in_display_order().values_list("current_hp", "cp")
    assert list(rows) == [(1, 2050), (2, 5), (80, None), (146, 1)]
    assert box.pokemon.search("ho 5").count() == 1


def test_a_cp_that_is_no_number_is_left_out_with_a_word(producer):
    page = producer.post("/inventory/import/", {"text": HEAD + "Mew,,21OO,9"}, follow=True)
    assert "line 2: The CP must be from 1 to 9,999. Any that is not was left out." in words(page)
