"""An undo is right, or is refused with the name of the change in its way."""

from datetime import date

import pytest

from campus.models import NoteFile
from config.web.history.models import Change
from inventory.models import Pokemon
from talkshow.models import Episode, Guest
from tests.factories import EpisodeFactory, GuestFactory, PokemonFactory
from tests.helpers import change_details, toast
from tests.imports.test_updating import SEASON, new, put, text

FIRST_OF_MARCH = "Name,Days,Weight,Show date\nAsh,30,250,2027-03-01\nBay,30,245,2027-03-01"
TEN_DAYS_LATER = "Name,Days,Weight,Show date\nAsh,40,250,2027-03-11"


def latest():
    return Change.objects.latest("pk")


def undo(client, url, change=None):
    client.get("/")  # Clears earlier messages.
    return toast(client, client.post(url + "undo/", {"change": change.pk} if change else {}))


def test_a_guest_never_comes_back_with_days_counted_to_another_date(producer):
    url = new(producer, "talkshow", FIRST_OF_MARCH)
    Guest.objects.get(name="Bay").delete()
    removal = latest()
    put(producer, url, TEN_DAYS_LATER)
    assert "Updated from a file" in undo(producer, url, removal)
    assert text(producer, url) == "Ash\n"


def test_a_date_never_goes_back_under_a_guest_who_came_since(producer):
    url = new(producer, "talkshow", FIRST_OF_MARCH)
    put(producer, url, TEN_DAYS_LATER)
    update = latest()
    GuestFactory(episode=Episode.objects.get(), name="Late")
    assert "Added Late" in undo(producer, url, update)
    assert Episode.objects.get().show_date == date(2027, 3, 11)


def test_a_guest_can_go_again_whatever_became_of_the_date(producer):
    episode = GuestFactory().episode
    adding = latest()
    episode.show_date = date(2027, 3, 1)
    episode.save()
    assert undo(producer, episode.url(), adding).startswith("Undid")


def test_a_redo_reckons_with_what_was_undone_meanwhile(producer):
    url = new(producer, "talkshow", FIRST_OF_MARCH)
    Episode.objects.get().reschedule(date(2027, 3, 8))
    GuestFactory(episode=Episode.objects.get(), name="Late")
    undo(producer, url)
    undoing = latest()
    undo(producer, url)
    assert "later change" in undo(producer, url, undoing)


@pytest.mark.parametrize(
    ("job", "data", "model"),
    [
        ("inventory", "Mew 1 2\nAbra 1 2", Pokemon),
        ("campus", {"a.txt": "A: under construction", "b.txt": "B: open"}, NoteFile),
        ("talkshow", SEASON, Episode),
    ],
)
def test_what_an_update_brought_back_does_not_come_back_twice(producer, job, data, model):
    url = new(producer, job, data)
    first = model.objects.earliest("pk")
    producer.post(first.url("delete")) if model is Episode else first.delete()
    removal = latest()
    put(producer, url, data, keep_edits="off")
    assert "Updated from a file" in undo(producer, url, removal)
    assert model.objects.count() == 2


def test_twins_that_were_removed_one_by_one_come_back_in_any_order(producer):
    box = PokemonFactory().inventory
    PokemonFactory(inventory=box)
    removals = [(twin.delete(), latest())[1] for twin in box.pokemon.all()]
    for removal in removals:
        undo(producer, box.url(), removal)
    assert box.pokemon.count() == 2


def test_a_replacement_stands_once_what_it_replaced_is_deleted_for_good(owner, producer):
    url = new(producer, "talkshow", SEASON)
    put(producer, url, "START\nDi 1 9\nEND\nSTART\nEd 1 9\nEND", "replace")
    replacement = latest()
    for episode in Episode.in_trash():
        owner.post(episode.url("delete-for-good"))
    assert "deleted for good" in undo(producer, url, replacement)
    assert text(producer, url) == "Di\n\nEd\n"


def test_undo_walks_back_past_a_change_that_was_undone_out_of_turn(producer):
    url = new(producer, "inventory", "Mew 1 2")
    producer.post(f"{url}pokemon/{Pokemon.objects.get().pk}/faint/")
    fainting = latest()
    producer.post(url + "delete/")
    producer.post(url + "restore/")
    undo(producer, url, fainting)
    walked = [undo(producer, url).split()[:2] for _ in range(3)]
    assert walked == [["Undid:", "Restored"], ["Undid:", "Moved"], ["Undid:", "Imported"]]


def test_a_guest_who_has_taken_the_name_is_named(producer):
    a, b, c = (EpisodeFactory(title=title) for title in "ABC")
    oaks = [GuestFactory(episode=episode, name="Oak") for episode in (a, b)]
    moves = []
    for oak, episode in zip(oaks, (c, a), strict=True):
        oak.episode = episode
        oak.save()
        moves.append(latest())
    assert "Oak: episode “B” → “A”" in undo(producer, a.url(), moves[0])


def test_another_pokemon_of_the_same_name_is_not_in_the_way(producer):
    alolan = PokemonFactory(form="Alola", cp=300)
    alolan.delete()
    removal = latest()
    PokemonFactory(inventory=alolan.inventory, cp=412)
    assert undo(producer, alolan.inventory.url(), removal).startswith("Undid")


def test_an_episode_that_came_back_on_another_date_does_not_come_back_twice(producer):
    url = new(producer, "talkshow", SEASON)
    producer.post(Episode.objects.get(title="A").url("delete"))
    removal = latest()
    put(producer, url, SEASON.replace("03-01", "03-03"), keep_edits="off")
    assert "Updated from a file" in undo(producer, url, removal)


def test_a_batch_whose_deleting_was_redone_is_restored_whole(producer):
    url = new(producer, "talkshow", SEASON)
    producer.post(url + "delete/")
    for _ in range(2):
        undo(producer, url, latest())
    producer.post(url + "restore/")
    assert Episode.objects.count() == 2


def test_a_move_is_still_in_the_way_once_its_other_episode_is_erased(producer):
    guest = GuestFactory(episode__show_date=date(2027, 3, 8))
    source, target = guest.episode, EpisodeFactory(show_date=date(2027, 3, 1))
    target.reschedule(date(2027, 3, 8))
    rescheduling = latest()
    guest.episode = target
    guest.save()
    source.delete()
    assert "now deleted for good" in undo(producer, target.url(), rescheduling)


def test_erasing_a_batch_never_leaves_half_of_a_change_to_its_old_episode(owner, producer):
    url = new(producer, "talkshow", SEASON)
    episode = Episode.objects.get(title="B")
    episode.reschedule(date(2027, 4, 11))
    rescheduling = latest()
    change_details(producer, episode, batch="")
    for action in ["delete/", "delete-for-good/"]:
        owner.post(url + action)
    undo(producer, episode.url(), rescheduling)
    assert Guest.objects.values_list("episode__show_date__day", "days").get() in [(1, 1), (11, 11)]
    assert not Change.objects.filter(summary__contains="upload")
