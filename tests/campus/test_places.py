"""Renaming a place, and who may finish one."""

from django.contrib.auth.models import Permission

from tests.campus.presses import NOTES, note, send, text
from tests.factories import UserFactory
from tests.helpers import fields, words


def test_the_form_asks_before_two_places_become_one(producer, notebook):
    url = notebook.url("rename-place")
    asked = producer.post(url, fields(producer.get(url, {"place": "Pool"})) | {"name": "Gym"})
    assert "The two will become one" in words(asked)
    assert text(producer, notebook) == ["Gym", "Pool"]
    producer.post(url, fields(asked))
    assert text(producer, notebook) == ["Gym"]


def test_a_place_that_has_gone_is_not_renamed(producer, notebook):
    answer = producer.post(notebook.url("rename-place"), {"place": "Zoo", "name": "Park"})
    assert "No note names “Zoo”" in words(answer)


def test_a_name_that_is_no_longer_renamed_is_a_place_again(producer, notebook):
    producer.post(notebook.url("rename-place"), {"place": "Pool", "name": "Baths"})
    producer.post(notebook.url("forget-name"), {"name": "Pool"})
    send(producer, notebook, NOTES, "more.txt", "add")
    assert text(producer, notebook) == ["Gym", "Baths", "Pool"]


def test_finishing_takes_the_permission_that_marking_takes(client, notebook):
    user = UserFactory(role="Viewers")
    user.user_permissions.add(Permission.objects.get(codename="add_mention"))
    client.force_login(user)
    assert note(client, notebook, "Gym", "", state="finished").status_code == 403
    assert note(client, notebook, "Gym", "", state="under construction").status_code == 302
