import pytest

from config.web.history import recording
from config.web.history.models import Change
from config.web.history.recording import CannotChange
from config.web.history.undo import undo
from inventory.models import Inventory
from tests.helpers import fields, words
from tests.imports.steps import say_yes

PLACE = "?q=e&status=hurt&page=2"


def hp(box, name):
    return box.pokemon.values_list("current_hp", "max_hp").get(name=name)


@pytest.fixture
def mew(box):
    return box.url("edit", box.pk, box.pokemon.get(name="Mew").pk)


def test_adding_changing_and_removing_keep_the_place(producer, box, mew):
    abra = {"name": "Abra", "current_hp": 1, "max_hp": 2}
    for url, data in [(box.url("add"), abra), (mew, abra | {"name": "Mew"})]:
        assert producer.post(url + PLACE, data).url == box.url() + PLACE
    assert (hp(box, "Abra"), hp(box, "Mew")) == ((1, 2), (1, 2))
    assert producer.post(f"{mew}remove/{PLACE}").url == box.url() + PLACE
    assert not box.pokemon.filter(name="Mew")


def test_a_bad_value_comes_back_in_the_form(producer, box, mew):
    response = producer.post(mew, {"name": "Mew", "current_hp": 7, "max_hp": 6})
    assert "above the max HP" in words(response)
    assert (fields(response)["current_hp"], hp(box, "Mew")) == ("7", (5, 6))


@pytest.mark.parametrize(("action", "after"), [("heal", (6, 6)), ("faint", (0, 6))])
def test_a_rows_buttons_act_on_it_alone_and_keep_the_place(producer, box, mew, action, after):
    assert f'formaction="{mew}{action}/' in producer.get(box.url()).text
    assert producer.post(f"{mew}{action}/{PLACE}").url == box.url() + PLACE
    assert (hp(box, "Mew"), hp(box, "Flareon")) == (after, (5, 60))


def test_healing_all_asks_and_keeps_to_the_filter(producer, box):
    url = box.url("heal") + "?status=hurt"
    assert "Heal 2 Pokémon?" in words(producer.get(url))
    assert hp(box, "Mew") == (5, 6)
    producer.post(url, {"all": ""})
    assert [hp(box, name) for name in ["Mew", "Flareon", "Onix"]] == [(6, 6), (60, 60), (0, 80)]


@pytest.mark.parametrize("in_admin", [False, True])
def test_the_second_to_save_is_told_and_keeps_their_typing(producer, box, mew, in_admin):
    pk = box.pokemon.get(name="Mew").pk
    url = f"/admin/inventory/pokemon/{pk}/change/" if in_admin else mew
    opened = fields(producer.get(url))
    producer.post(f"{mew}heal/")
    told = producer.post(url, opened | {"current_hp": 2})
    assert "Someone else made this 6, and you made it 2" in words(told)
    assert hp(box, "Mew") == (6, 6)
    producer.post(url, fields(told))
    assert hp(box, "Mew") == (2, 6)


def test_typing_survives_a_removal_meanwhile(producer, box, mew):
    opened = fields(producer.get(mew))
    producer.post(f"{mew}remove/")
    told = producer.post(mew, opened | {"current_hp": 2})
    assert "Someone else deleted" in words(told)
    producer.post(box.url("add"), fields(told))
    assert hp(box, "Mew") == (2, 6)


def test_importing_into_an_inventory_adds(producer, box):
    producer.post("/inventory/import/", {"text": "Abra 1 2", "into": box.pk})
    assert (Inventory.objects.count(), box.pokemon.count()) == (1, 7)


def test_replacing_asks_first(producer, box):
    asked = producer.post(
        "/inventory/import/", {"text": "Abra 1 2", "into": box.pk, "replace": "on"}
    )
    assert "Replace, and remove 6" in words(asked)
    assert box.pokemon.count() == 6
    say_yes(producer, asked)
    assert [pokemon.name for pokemon in box.pokemon.all()] == ["Abra"]


def test_replacing_is_all_or_nothing(producer, box, monkeypatch):
    def fail(*args, **kwargs):
        raise OSError("No space left on device")

    monkeypatch.setattr(recording, "insert_rows", fail)
    data = {"text": "Abra 1 2", "into": box.pk, "replace": "on", "confirm": box.pk}
    assert producer.post("/inventory/import/", data).status_code == 503
    assert box.pokemon.count() == 6


def test_a_faint_is_not_undone_to_a_max_that_has_risen_since(producer):
    url = producer.post("/inventory/import/", {"text": "Name,IV,HP\nMew,10,150"}).url
    box = Inventory.objects.get()
    producer.post(f"{url}pokemon/{box.pokemon.get().pk}/faint/")
    faint = Change.objects.last()
    sent = {"text": "Name,IV,HP\nMew,10,155", "into": box.pk, "update": "on", "confirm": box.pk}
    producer.post("/inventory/import/", sent)
    with pytest.raises(CannotChange, match="Undo that one first"):
        undo(faint)
    assert hp(box, "Mew") == (0, 155)
    undo(Change.objects.last())
    undo(faint)
    assert hp(box, "Mew") == (150, 150)
