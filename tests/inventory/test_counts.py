"""The filters' counts are cached, and must follow every way to write."""

import pytest

from config.web.history.models import Change
from config.web.history.undo import undo
from inventory.models import Pokemon
from tests.factories import InventoryFactory, PokemonFactory
from tests.helpers import plan_for, read, words


def mew(box):
    return box.pokemon.filter(name="Mew")


def fainted(box):
    return {"inventory": box, "name": "Abra", "current_hp": 0, "max_hp": 9}


def healed(box):
    pokemon = mew(box).get()
    pokemon.current_hp = pokemon.max_hp
    return pokemon


def stranger():
    return PokemonFactory(current_hp=0, max_hp=9)


WRITES = {
    "create": (lambda box: Pokemon.objects.create(**fainted(box)), (2, 2, 3)),
    "bulk_create": (lambda box: Pokemon.objects.bulk_create([Pokemon(**fainted(box))]), (2, 2, 3)),
    "import": (
        lambda box: plan_for(box, read("inventory", "Abra 0 9"), "add").carry_out(),
        (2, 2, 3),
    ),
    "move in": (lambda box: box.pokemon.add(stranger()), (2, 2, 3)),
    "move out": (lambda box: mew(box).update(inventory=InventoryFactory()), (1, 1, 3)),
    "save": (lambda box: healed(box).save(), (1, 1, 4)),
    "bulk_update": (lambda box: box.pokemon.bulk_update([healed(box)], ["current_hp"]), (1, 1, 4)),
    "update": (lambda box: box.pokemon.needing_healing().update(current_hp=0), (3, 0, 3)),
    "heal": (lambda box: box.pokemon.heal(), (0, 0, 6)),
    "delete one": (lambda box: mew(box).get().delete(), (1, 1, 3)),
    "delete many": (lambda box: box.pokemon.needing_healing().delete(), (0, 0, 3)),
}


def shows(page, *counts):
    return "All {} Fainted {} Hurt {} Full {}".format(sum(counts), *counts) in words(page)


@pytest.mark.parametrize(("write", "counts"), WRITES.values(), ids=WRITES)
def test_counts_follow_a_write(producer, box, write, counts):
    assert shows(producer.get(box.url()), 1, 2, 3)
    write(box)
    assert shows(producer.get(box.url()), *counts)


def test_counts_follow_an_undo_and_a_search(producer, box):
    box.pokemon.heal()
    assert shows(producer.get(box.url()), 0, 0, 6)
    undo(Change.objects.last())
    assert shows(producer.get(box.url() + "?q=mew"), 0, 1, 0)
    assert shows(producer.get(box.url()), 1, 2, 3)
