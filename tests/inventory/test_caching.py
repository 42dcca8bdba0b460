"""The listing is cached. It must follow every way to write, and hold nothing of one visitor's."""

import re

import pytest
from django.core.cache import cache
from django.test import Client

from config.web.history.models import Change
from config.web.history.undo import undo
from inventory.models import Pokemon
from tests.factories import InventoryFactory, PokemonFactory, UserFactory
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


def kept():
    return b"".join(cache._cache.values()).decode(errors="replace")


def test_a_viewer_gets_no_controls_from_an_editors_visit(producer, box):
    viewer = Client()
    viewer.force_login(UserFactory(role="Viewers"))
    assert 'id="faint-' in producer.get(box.url()).text
    assert "Mew" in viewer.get(box.url()).text
    assert '<button id="faint-' not in viewer.get(box.url()).text
    assert 'id="faint-' in producer.get(box.url()).text


def test_no_token_is_kept(producer, box):
    cache.clear()
    producer.post(box.url("share"))
    box.refresh_from_db()
    assert "Mew" in Client().get(box.url("shared", box.share_token)).text
    pages = [producer.get(box.url()).text for _ in range(2)]
    tokens = [re.findall(r'name="\w*token" value="([^"]+)"', page)[-2:] for page in pages]
    assert len({*tokens[0], *tokens[1]}) == 4
    assert "Mew" in kept()
    assert "token" not in kept()
    assert box.share_token not in kept()


@pytest.mark.parametrize("query", ["?print=1", "?other=" + "x" * 100])
def test_a_large_listing_is_not_kept(producer, box, query):
    cache.clear()
    assert "Mew" in producer.get(box.url() + query).text
    assert not kept()
