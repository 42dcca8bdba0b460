"""The Remove button of a row's editor."""

import re

import pytest

from tests.factories import GuestFactory, PokemonFactory
from tests.helpers import fields, words


@pytest.fixture(params=["guest", "pokemon"])
def row(request, db):
    return {"guest": GuestFactory, "pokemon": PokemonFactory}[request.param]()


def editor_url(row):
    return row.result.url("edit", row.result.pk, row.pk)


def press_remove(client, editor, **typed):
    button = r'formaction="([^"#]*/remove/[^"#]*)[^>]*name="revision"\s+value="(\w+)"'
    url, revision = re.search(button, editor.text).groups()
    return client.post(url, fields(editor) | typed | {"revision": revision}, follow=True)


def is_stored(row):
    return type(row).objects.filter(pk=row.pk).exists()


def test_a_row_that_is_as_it_was_shown_goes_at_once(producer, row):
    press_remove(producer, producer.get(editor_url(row)))
    assert not is_stored(row)


def test_a_row_that_a_colleague_has_changed_is_shown_again_first(producer, row):
    editor = producer.get(editor_url(row) + "?page=1")
    row.name = "Renamed"
    row.save()
    asked = press_remove(producer, editor)
    press_remove(producer, editor)  # The second half of a double click is no answer.
    assert is_stored(row)
    assert "Someone else changed Renamed after you opened this" in words(asked)
    assert fields(asked)["name"] == "Renamed"
    assert asked.redirect_chain == [(editor_url(row) + "?page=1", 307)]
    press_remove(producer, asked)
    assert not is_stored(row)


def test_a_new_note_for_the_host_counts_as_a_change(producer):
    guest = GuestFactory()
    editor = producer.get(editor_url(guest))
    guest.note = "Keep them"
    guest.save()
    press_remove(producer, editor)
    assert is_stored(guest)


def test_the_users_own_refused_typing_is_no_change(producer, row):
    url = editor_url(row)
    typed = {"name": "Typed", "days": 0, "max_hp": -1}
    refused = producer.post(url, fields(producer.get(url)) | typed)
    press_remove(producer, refused)
    assert not is_stored(row)


def test_a_refused_remove_keeps_the_typing_and_saves_none_of_it(producer, row):
    editor = producer.get(editor_url(row))
    theirs = "days" if hasattr(row, "days") else "current_hp"
    setattr(row, theirs, 7)
    row.save()
    for _ in range(2):  # A double click shows the second answer.
        asked = press_remove(producer, editor, name="Typed")
        assert (fields(asked)["name"], fields(asked)[theirs]) == ("Typed", "7")
    assert "data-unsaved" in asked.text
    assert type(row).objects.get().name == row.name
    producer.post(editor_url(row), fields(asked))
    assert type(row).objects.values_list("name", theirs).get() == ("Typed", 7)
