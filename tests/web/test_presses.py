"""One press, one action, on what was seen; and no typing lost on the way."""

import pytest
from django.core.exceptions import ValidationError
from django.core.validators import MinLengthValidator

from config.imports.jobs import ImportingJob
from config.web.fields import NameField
from talkshow.models import Episode
from tests.factories import (
    GuestFactory,
    InventoryFactory,
    PokemonFactory,
    UserFactory,
    make_notebook,
)
from tests.helpers import fields, toast, upload, words
from tests.imports.steps import press, top
from tests.site import PASSWORD

BROWSER = {"Accept": "text/html"}


def test_a_retry_adds_once_and_says_so_but_a_new_form_adds_again(producer):
    box, typed = InventoryFactory(), {"name": "Mew", "current_hp": 1, "max_hp": 2}
    sent = fields(producer.get(box.url("add"))) | typed
    producer.post(box.url("add"), sent, follow=True)
    assert (
        toast(producer, producer.post(box.url("add"), sent)) == "Already done: Added Mew (1/2 HP)."
    )
    producer.post(box.url("add"), fields(producer.get(box.url("add"))) | typed)
    assert box.pokemon.count() == 2


def test_heal_all_asks_again_if_another_has_fainted(producer):
    box = InventoryFactory()
    PokemonFactory.create_batch(3, inventory=box)
    asked = producer.get(box.url("heal"))
    PokemonFactory(inventory=box, current_hp=0)
    asked = producer.post(box.url("heal"), fields(asked) | {"all": ""})
    assert "since you were asked. Heal 4 Pokémon?" in words(asked)
    assert box.pokemon.needing_healing().count() == 4
    producer.post(box.url("heal"), fields(asked) | {"all": ""})
    assert not box.pokemon.needing_healing()


def test_acting_on_a_row_that_has_gone_says_so(producer):
    guest, mew = GuestFactory(), PokemonFactory()
    withdraw = guest.episode.url("withdraw", guest.episode_id, guest.pk)
    edit = mew.inventory.url("edit", mew.inventory_id, mew.pk)
    guest.delete()
    mew.delete()
    assert "has deleted that guest" in toast(producer, producer.post(withdraw))
    assert "has been removed" in toast(producer, producer.get(edit))
    assert "has been removed" in toast(producer, producer.post(f"{edit}remove/"))
    heal = producer.post(f"{edit}heal/")
    assert "has been removed" in toast(producer, heal)


def test_an_inventory_deleted_while_a_file_is_read_keeps_the_file(producer, monkeypatch):
    box, read = InventoryFactory(), ImportingJob.read

    def delete_and_read(*args, **kwargs):
        producer.post(box.url("delete"))
        return read(*args, **kwargs)

    monkeypatch.setattr(ImportingJob, "read", delete_and_read)
    sent = {"file": upload("Mew 1 2"), "into": box.pk, "replace": "on", "confirm": box.pk}
    told = producer.post("/inventory/import/", sent)
    assert "has just deleted" in words(told)
    monkeypatch.undo()
    assert top(press(producer, told, as_new="")) == ["Mew 1 2"]


def test_typing_outlives_the_session(db, client):
    client.force_login(user := UserFactory(role="Producers", is_staff=True))
    url = "/admin/talkshow/episode/add/"
    guest = {"guests-0-name": '<"Zoë">', "guests-0-days": 1, "guests-0-starting_weight": 9}
    sent = fields(client.get(url)) | {"title": "Pilot"} | guest
    client.logout()
    page = client.post(url, sent, headers=BROWSER)
    for password in ["mistyped", PASSWORD]:
        signing_in = fields(page) | {"username": user.username, "password": password}
        page = client.post("/accounts/login/", signing_in)
    assert f'action="{url}"' in page.text
    client.post(url, fields(page))
    assert Episode.objects.get().guests.get().name == '<"Zoë">'


def test_a_password_never_waits_in_a_page(db, client):
    assert (
        client.post("/accounts/password/", {"old_password": "x"}, headers=BROWSER).status_code
        == 302
    )


def test_no_page_or_download_is_stored_by_the_browser(producer, result):
    for url in ["/", result.url(), result.url() + "export.csv"]:
        assert "no-store" in producer.get(url)["Cache-Control"]


def test_a_name_field_keeps_djangos_own_options():
    assert NameField("note", blank=True).clean(" ", None) == ""
    with pytest.raises(ValidationError, match="at least 3"):
        NameField("note", validators=[MinLengthValidator(3)]).clean("Al ", None)


def test_the_admins_popup_saves_once(producer):
    url = "/admin/talkshow/episode/add/?_popup=1"
    sent = fields(producer.get(url)) | {"title": "Pilot"}
    for _ in range(2):
        producer.post(url, sent)
    assert Episode.objects.count() == 1


def test_a_press_that_changed_nothing_changes_nothing_when_sent_again(producer):
    mew = PokemonFactory(current_hp=120)
    url = mew.inventory.url("heal-one", mew.inventory_id, mew.pk)
    producer.post(url, {"token": "t"})
    mew.current_hp = 1
    mew.save()
    producer.post(url, {"token": "t"})
    assert mew.inventory.pokemon.get().current_hp == 1


def test_a_note_typed_for_a_notebook_in_the_trash_is_saved_with_its_restoring(producer):
    notebook = make_notebook("Gym: open")
    url = notebook.url("note")
    sent = fields(producer.get(url)) | {"place": "Lab", "comment": "under construction"}
    producer.post(notebook.url("delete"))
    told = producer.post(url, sent)
    assert (told.status_code, "What you typed is kept" in words(told)) == (404, True)
    assert producer.post(url, fields(told) | {"_restore": ""}).url == notebook.url()
    assert notebook.mentions.construction_sites().get().place == "Lab"


def test_going_back_to_an_undo_leads_to_the_history(producer, result):
    assert producer.get(result.url("undo")).url == result.url("history")


def test_the_message_with_undo_names_its_keys(producer, result):
    page = producer.post(result.url("rename"), {"title": "New"}, follow=True)
    assert "“New”. Undo Ctrl+Z" in words(page)
