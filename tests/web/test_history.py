from contextlib import suppress
from datetime import date, timedelta

import pytest
from django.core.management import call_command
from django.db import transaction
from django.db.models import F
from django.test import Client

from config.web.history.models import Change
from config.web.history.recording import changing
from config.web.jobs import get_job
from inventory.models import Inventory, Pokemon
from talkshow.models import Batch, Episode, Guest
from tests.factories import EpisodeFactory, GuestFactory, UserFactory
from tests.helpers import download, fields, read, toast, words


@pytest.fixture
def episode(producer):
    text = "Name,Days,Weight,Date\nMaple,30,280,2027-03-01\nBirch,10,260,2027-03-01"
    producer.post("/talkshow/import/", {"text": text, "name": "Pilot"})
    return Episode.objects.get()


@pytest.fixture
def box(producer):
    producer.post("/inventory/import/", {"text": "Abra 5 6\nMew 5 6\nOnix 5 6\nDitto 9 9"})
    return Inventory.objects.get()


def edit(client, record, **typed):
    url = f"/admin/{record._meta.app_label}/{record._meta.model_name}/{record.pk}/change/"
    assert client.post(url, fields(client.get(url)) | typed).status_code == 302
    return Change.objects.latest("pk")


def undo(client, result, change=None):
    client.get("/")  # Clears earlier messages.
    return toast(client, client.post(result.url("undo"), {"change": change.pk} if change else {}))


def text(client, result):
    return download(client, result.url() + "export.txt").decode()


def test_the_history_says_who_changed_which_value(producer, episode):
    colleague = Client()
    colleague.force_login(UserFactory(username="Sam", role="Producers", is_staff=True))
    edit(colleague, episode.guests.get(name="Maple"), starting_weight=208)
    typed = {"guests-0-days": 1, "guests-1-DELETE": "on"}
    edit(colleague, episode, title="May", show_date="2027-03-02", **typed)
    page = words(producer.get(episode.url("history"))).partition("Newest first")[2]
    assert "Maple: starting weight 280 → 208 By Sam ·" in page
    assert "Title “Pilot” → “May”, show date 1 March 2027 → 2 March 2027" in page
    assert "Removed Birch (10 days from 260 lb)" in page
    assert page.index("Removed Birch") < page.index("280 → 208") < page.index("Imported 2 guests")


def test_heal_all_and_a_replacement_are_one_entry_each_with_counts(producer, box):
    producer.post(box.url("heal"), {"all": ""})
    sent = {"text": "Zubat 1 2", "into": box.pk, "replace": "on", "confirm": box.pk}
    producer.post("/inventory/import/", sent)
    assert [str(each) for each in Change.objects.order_by("pk")] == [
        "Imported 4 Pokémon",
        "Healed 3 Pokémon",
        "Imported 1 Pokémon in place of 4",
    ]


def test_a_command_and_a_script_are_recorded(producer, tmp_path):
    (tmp_path / "box").write_text("Mew 5 6")
    call_command("sort_inventory", "--save", str(tmp_path / "box"))
    mew = Inventory.objects.get().pokemon.get()
    mew.current_hp = 1
    mew.save()
    page = words(producer.get(mew.inventory.url("history")))
    assert "Mew: current HP 5 → 1 By a command or script" in page
    assert "Imported 1 Pokémon By a command or script" in page


def test_the_admins_history_button_leads_to_it(producer, episode):
    for name, pk in [("episode", episode.pk), ("guest", episode.guests.first().pk)]:
        assert producer.get(f"/admin/talkshow/{name}/{pk}/history/").url == episode.url("history")


def test_a_share_link_never_shows_it_and_it_never_shows_the_link(producer, episode):
    producer.post(episode.url("share"))
    episode.refresh_from_db()
    link = episode.url("shared", episode.share_token)
    assert "history/" not in producer.get(link).text
    assert Client().get(link + "history/").status_code == 404
    assert episode.share_token not in producer.get(episode.url("history")).text


def test_the_message_offers_undo_which_restores_the_order_of_ties(producer, box):
    before = text(producer, box)
    producer.get("/")
    abra = box.url("edit", box.pk, box.pokemon.get(name="Abra").pk)
    page = producer.post(f"{abra}remove/", follow=True)
    assert "Removed Abra (5/6 HP). Undo" in words(page)
    said = toast(producer, producer.post(box.url("undo"), fields(page)))
    assert (said, text(producer, box)) == ("Undid: Removed Abra (5/6 HP).", before)
    assert undo(producer, box, Change.objects.latest("pk")) == "Redid: Removed Abra (5/6 HP)."
    assert "Abra" not in text(producer, box)


def test_undo_leaves_a_later_change_to_another_value(producer, episode):
    maple = episode.guests.get(name="Maple")
    first = edit(producer, maple, starting_weight=208)
    edit(producer, maple, days=31)
    undo(producer, episode, first)
    assert episode.guests.values_list("days", "starting_weight").get(name="Maple") == (31, 280)


def test_a_later_change_to_the_same_value_is_named_even_if_it_was_typed_back(producer, episode):
    maple = episode.guests.get(name="Maple")
    first, *_ = (edit(producer, maple, starting_weight=weight) for weight in [208, 209, 208])
    said = undo(producer, episode, first)
    assert "Nothing was undone" in said
    assert "Maple: starting weight 209 → 208" in said
    assert episode.guests.get(name="Maple").starting_weight == 208


def test_undo_never_breaks_a_rule(producer, box, episode):
    mew = box.pokemon.get(name="Mew")
    hurt = edit(producer, mew, current_hp=1)
    edit(producer, mew, max_hp=2)
    assert "Mew: max HP 6 → 2" in undo(producer, box, hurt)

    removed = edit(producer, episode, **{"guests-0-DELETE": "on"})
    edit(producer, episode.guests.get(), name="Maple")
    assert "name “Birch” → “Maple”" in undo(producer, episode, removed)
    undo(producer, episode)
    Guest.objects.bulk_create(GuestFactory.build_batch(199, episode=episode))
    assert "Nothing was undone" in undo(producer, episode, removed)
    assert episode.guests.count() == 200


def test_undo_never_leaves_a_guests_days_counted_for_another_date(producer, episode):
    removed = edit(producer, episode, **{"guests-0-DELETE": "on"})
    episode.reschedule(date(2027, 3, 8))
    moved = Change.objects.latest("pk")
    assert "Rescheduled from 1 March 2027 to 8 March 2027" in undo(producer, episode, removed)
    GuestFactory(episode=episode, name="Late")
    assert "Added Late" in undo(producer, episode, moved)


def test_undoing_an_import_trashes_it_unless_someone_has_worked_on_it(producer, episode):
    imported = Change.objects.get()
    edit(producer, episode, title="May")
    assert "“Pilot” → “May”" in undo(producer, episode, imported)
    undo(producer, episode)
    undo(producer, episode)
    assert Episode.in_trash().get().guests.count() == 2
    assert undo(producer, episode) == "Nothing is left to undo."


def test_a_write_that_bypassed_the_history_is_not_overwritten(producer, box):
    edit(producer, box.pokemon.get(name="Mew"), current_hp=1)
    box.pokemon.update(current_hp=2)
    assert "have changed since" in undo(producer, box)


def test_a_change_is_undone_once_and_only_for_30_days(producer, box, episode):
    change = edit(producer, box, title="Mine")
    assert "no such change" in undo(producer, episode, change)
    undo(producer, box, change)
    assert "already undone" in undo(producer, box, change)
    Change.objects.update(when=F("when") - timedelta(31))
    assert "can no longer be undone" in undo(producer, box, Change.objects.latest("pk"))


def test_a_move_is_in_both_episodes_and_their_batch(producer):
    producer.post("/talkshow/import/", {"text": "START\nAl 1 9\nEND\nSTART\nBo 1 9\nEND"})
    batch, other = Batch.objects.get(), EpisodeFactory(title="Other")
    first = batch.episodes.earliest("pk")
    edit(producer, first.guests.get(), episode=other.pk)
    for result in [first, other, batch]:
        assert "→ “Other”" in words(producer.get(result.url("history")))
    assert Batch.objects.get().changed_at > batch.changed_at
    undo(producer, other)
    assert text(producer, batch) == "Al\n\nBo\n"


def test_two_guests_swapped_names_come_back(producer, episode):
    before = download(producer, episode.url() + "export.csv")
    edit(producer, episode, **{"guests-0-name": "Birch", "guests-1-name": "Maple"})
    undo(producer, episode)
    assert download(producer, episode.url() + "export.csv") == before


def test_undo_depends_on_the_results_that_changed_and_no_others(owner, producer, episode):
    maple, other = episode.guests.get(name="Maple"), EpisodeFactory()
    url = f"/admin/talkshow/guest/{maple.pk}/change/"
    opened = fields(producer.get(url))
    maple.episode = other
    maple.save()
    moved = Change.objects.latest("pk")
    producer.post(episode.url("delete"))
    assert "“Pilot, 1 March 2027” is in the trash" in undo(producer, other, moved)
    assert producer.post(url, opened | {"starting_weight": 208}).status_code == 302
    owner.post(episode.url("delete-for-good"))
    assert undo(producer, other) == "Undid: Maple: starting weight 280 → 208."
    assert "deleted for good" in undo(producer, other)


def test_a_save_with_nothing_typed_changes_nothing(producer, episode):
    edit(producer, episode)
    assert (Change.objects.count(), Episode.objects.get().changed_at) == (1, episode.changed_at)


def test_a_result_that_was_rolled_back_is_not_in_the_history(box):
    with changing(box):
        with suppress(ValueError), transaction.atomic():
            get_job("inventory").store(read("inventory", "Zubat 1 2"))
            raise ValueError
        box.pokemon.get(name="Mew").delete()
    change = Change.objects.latest("pk")
    assert (str(change), change.entries.get().result) == ("Removed Mew (5/6 HP)", box.key)


def test_saving_only_the_name_renews_the_search(box):
    mew = box.pokemon.get(name="Mew")
    mew.name = "Zubat"
    mew.save(update_fields=["name"])
    assert [box.pokemon.search(name).count() for name in ["mew", "zubat"]] == [0, 1]


def test_an_episodes_open_page_follows_the_renaming_of_its_batch(producer):
    producer.post("/talkshow/import/", {"text": "START\nAl 1 9\nEND\nSTART\nBo 1 9\nEND"})
    episode = Episode.objects.first()
    seen = {"Lineup-Seen": str(episode.changed_at.timestamp())}
    assert producer.get(episode.url(), headers=seen).status_code == 204
    producer.post(episode.batch.url("rename"), {"title": "Spring"})
    assert "Spring" in words(producer.get(episode.url(), headers=seen))


def test_the_rows_that_an_entry_does_not_show_are_all_counted(box):
    with changing(box) as change:
        box.title = "Mine"
        box.save()
        rows = [(f"Zubat {number}", 1, 2) for number in range(300)]
        change.insert(Pokemon, ["name", "current_hp", "max_hp"], rows, inventory_id=box.pk)
    details = Change.objects.latest("pk").details
    assert (len(details), details[-1]) == (251, "And 51 more")


def test_undo_asks_before_a_revoked_link_works_again(producer, episode):
    producer.post(episode.url("share"))
    link = episode.url("shared", Episode.objects.get().share_token)
    producer.post(episode.url("revoke"))
    sent = {"change": Change.objects.latest("pk").pk, "next": episode.url()}
    asked = producer.post(episode.url("undo"), sent)
    assert "The old link to “Pilot” will work again" in words(asked)
    assert Client().get(link).status_code == 404
    assert producer.post(episode.url("undo"), fields(asked) | {"revive": "on"}).url == episode.url()
    assert Client().get(link).status_code == 200


def test_undoing_a_batchs_replacement_leads_to_the_batch(producer):
    sets = {"text": "START\nAl 1 9\nEND\nSTART\nBo 1 9\nEND"}
    url = producer.post("/talkshow/import/", sets).url
    into = f"batch/{Batch.objects.get().pk}"
    producer.post("/talkshow/import/", sets | {"into": into, "confirm": into, "replace": "on"})
    change = Change.objects.latest("pk")
    assert producer.post(change.undo_url, {"change": change.pk, "next": url}).url == url
