from datetime import timedelta

from django.utils import timezone

from talkshow.models import Episode
from tests.factories import EpisodeFactory, GuestFactory, PokemonFactory, make_notebook
from tests.helpers import words


def test_empty_it_explains_each_job_and_offers_its_example(producer):
    page = words(producer.get("/"))
    assert (page.count("Load an example"), "heaviest on show day first" in page) == (3, True)


def test_it_shows_todays_work(producer):
    for title, ahead in [("Past", -1), ("Next", 2), ("Later", 9)]:
        episode = EpisodeFactory(title=title, show_date=timezone.localdate() + timedelta(ahead))
        for name, weight in [("Light", 100), ("Heavy", 300)]:
            GuestFactory(episode=episode, name=f"{name}{title}", starting_weight=weight)
    for hp in [0, 35, 120]:
        PokemonFactory(current_hp=hp)
    notebook = make_notebook("Gym: under construction, Lab: under construction")
    producer.post(notebook.url("mark"), {"place": "Gym", "kind": "finished"})
    page = words(producer.get("/"))
    for said in ["HeavyNext LightNext", "2 need healing", "1 under construction now Lab"]:
        assert said in page
    assert "Latest changes Walk · Marked “Gym” as finished" in page


def test_the_number_to_heal_counts_every_inventory_outside_the_trash(producer):
    trashed, *_ = PokemonFactory.create_batch(8, current_hp=1)
    producer.post(trashed.inventory.url("delete"))
    page = words(producer.get("/"))
    assert "7 need healing" in page
    assert "Older inventories 2 to heal" in page


def test_seasons_are_found_in_the_talk_shows_list(producer):
    producer.post("/talkshow/import/", {"text": "START\nAl 1 9\nEND\n" * 2, "name": "Season"})
    assert "Seasons Season 2 episodes" in words(producer.get("/talkshow/?q=season"))


def test_a_change_to_a_batch_is_listed_under_it_and_one_to_an_episode_under_that(producer):
    sent = {"text": "Episode,Name,Days,Weight\nA,Al,1,9\nB,Bo,1,9", "name": "Season"}
    url = producer.post("/talkshow/import/", sent).url
    for action in ["delete/", "restore/"]:
        producer.post(url + action)
    GuestFactory(episode=Episode.objects.get(title="B"), name="Cy")
    page = words(producer.get("/"))
    for said in ["Season · Restored", "Season · Moved", "Season · Imported", "B · Added Cy"]:
        assert said in page
