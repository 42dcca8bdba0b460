import re
from datetime import date, timedelta

import pytest
from django.contrib.sessions.models import Session
from django.db import connection
from django.db.models import F
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from config.web.erasing import clear_expired
from config.web.history.diffs import Steps
from config.web.history.models import Change, Entry, Receipt
from config.web.history.trash import move_to_trash
from config.web.jobs import all_jobs
from inventory.models import Inventory, Pokemon
from talkshow.models import Batch, Episode, Guest
from tests.factories import EpisodeFactory, GuestFactory, UserFactory, make_notebook
from tests.helpers import button, download, fields, records, toast, words
from tests.routes import routes

SETS = "START\nAl 777 8888\nEND\nSTART\nBo 1 9\nEND"


@pytest.fixture
def batch(producer):
    producer.post("/talkshow/import/", {"text": SETS, "name": "Season"})
    return Batch.objects.get()


@pytest.mark.parametrize("in_admin", [False, True])
def test_deleting_hides_it_and_restoring_brings_it_back_whole(producer, result, in_admin):
    producer.post(result.url("share"))
    result.refresh_from_db()
    link, before = result.url("shared", result.share_token), records()
    admin = f"/admin/{result._meta.app_label}/{result._meta.model_name}/{result.pk}/delete/"
    producer.post(admin if in_admin else result.url("delete"), {"post": "yes"})
    for url in [result.url(), link]:
        assert [producer.get(url + end).status_code for end in ["", "export.csv"]] == [404, 404]
    assert "Restore it" in words(producer.get(result.url()))
    assert result.title in words(producer.get("/trash/"))
    assert producer.post(result.url("restore")).url == result.url()
    assert (records(), Client().get(link).status_code) == (before, 200)


def test_the_trash_is_in_no_page_list_or_picker(producer, fill):
    addresses = [fill(route) for route in routes() if route != "trash/"]
    name = "Zzzzzzzz"  # Too long to turn up in a page's random tokens.
    for job in all_jobs():
        text = f"{name}: under construction" if job.many_files else f"{name} 1 9"
        url = producer.post(f"/{job.label}/import/", {"text": text, "name": name}).url
        producer.post(url + "delete/")
    producer.get("/")
    picker = "/admin/autocomplete/?app_label=talkshow&model_name=guest&field_name=episode"
    lists = [route for route in routes() if "<" not in route and route != "trash/"]
    searches = [f"/{route}?q=zzz" for route in lists]
    for url in [picker, *addresses, *searches]:
        assert name.encode() not in producer.get(url).getvalue(), url


def test_a_deleted_episode_leaves_its_batch_and_stays_deleted_when_that_returns(producer, batch):
    first = batch.episodes.earliest("pk")
    producer.post(first.url("delete"))
    assert download(producer, batch.url() + "export.txt") == b"Bo\n"
    producer.post(batch.url("delete"))
    producer.get("/")
    assert words(producer.get("/trash/")).count("Restore") == 1
    assert "Restore it first" in toast(producer, producer.post(first.url("undo")))
    producer.post(batch.url("restore"))
    assert download(producer, batch.url() + "export.txt") == b"Bo\n"
    producer.post(first.url("restore"))
    assert download(producer, batch.url() + "export.txt") == b"Al\n\nBo\n"


def test_a_second_press_of_delete_never_deletes_for_good(producer, admin_client, result):
    admin_client.post(result.url("delete-for-good"))
    for _ in range(2):
        producer.post(result.url("delete"))
    assert type(result).in_trash().get() == result


def test_deleting_for_good_erases_the_history_too(producer, admin_client, result):
    producer.post(result.url("delete"))
    assert "can't be undone" in words(admin_client.get(result.url("delete-for-good")))
    admin_client.post(result.url("delete-for-good"))
    assert not any(records().values())
    assert (Change.objects.count(), Entry.objects.count()) == (0, 0)


def test_no_other_history_keeps_the_weights_of_what_is_deleted_for_good(
    producer, admin_client, batch
):
    al, other = Guest.objects.get(name="Al"), EpisodeFactory()
    episode = al.episode
    al.starting_weight = 8887
    al.save()
    al.episode, al.days = other, 778
    al.save()
    producer.post(episode.url("delete"))
    admin_client.post(episode.url("delete-for-good"))
    assert "Imported 2 episodes" in words(producer.get(batch.url("history")))
    assert "now deleted for good" in words(producer.get(other.url("history")))
    assert not re.search("888|77", str(list(Change.objects.values_list("summary", "details"))))
    steps = [Steps.unpack(c.steps) for c in Change.objects.exclude(steps=None)]
    assert not re.search(r"\b8887\b", str(steps))


def test_deleting_for_good_spares_the_rest_of_a_shared_change(producer, admin_client, batch):
    sent = {"action": "delete_selected", "select_across": 1, "_selected_action": 1, "post": "yes"}
    producer.post("/admin/talkshow/guest/", sent)
    first, second = batch.episodes.order_by("pk")
    producer.post(first.url("delete"))
    admin_client.post(first.url("delete-for-good"))
    page = words(producer.get(second.url("history")))
    assert ("Removed Bo (1 day from 9 lb)" in page, "8888" in page) == (True, False)
    producer.post(second.url("undo"))
    assert download(producer, batch.url() + "export.txt") == b"Bo\n"


def test_what_has_expired_is_cleared_and_nothing_else(producer, batch):
    month = timedelta(30)
    producer.post("/inventory/import/", {"text": "Mew 1 2", "token": "t"})
    box = Inventory.objects.get()
    producer.post(box.url("delete"))
    Inventory.in_trash().update(deleted_at=F("deleted_at") - month)
    Change.objects.update(when=F("when") - month)
    Receipt.objects.update(created_at=F("created_at") - month)
    Session.objects.create(session_key="old", expire_date=timezone.now())
    producer.post(make_notebook("A: b").url("delete"), {"token": "t"})
    assert producer.post(box.url("restore")).status_code == 404

    clear_expired()
    assert (Pokemon.objects.count(), Receipt.objects.count(), Session.objects.count()) == (0, 1, 1)
    page = producer.get("/trash/")
    assert "Walk" in words(page)
    assert [each.steps is None for each in Change.objects.order_by("pk")] == [True, False, False]
    assert "Undo" not in words(producer.get(batch.url("history")))


def test_deleting_selected_results_is_one_change_and_asks_again_if_they_differ(producer):
    EpisodeFactory.create_batch(2)
    url, action = "/admin/talkshow/episode/", {"action": "delete_selected"}
    asked = producer.post(url, action | {"select_across": 1, "_selected_action": 1, "index": 0})
    EpisodeFactory()
    asked = producer.post(url, fields(asked))
    assert "Delete 3 episodes? Nothing was deleted" in words(asked)
    page = producer.post(url, fields(asked), follow=True)
    assert ("Moved 3 episodes to the trash" in words(page), Episode.objects.count()) == (True, 0)
    producer.post(re.search(r'action="(.*undo/)', page.text)[1], fields(page))
    assert Episode.objects.count() == 3


def test_the_history_of_what_a_script_deleted_in_bulk_is_cleared(batch):
    Batch.objects.all().delete()
    clear_expired()
    assert not Change.objects.exists()


def test_an_episode_whose_old_batch_is_deleted_for_good_stays_in_its_new_one(
    producer, admin_client, batch
):
    episode = batch.episodes.first()
    details = fields(producer.get(episode.url("details")))
    producer.post(episode.url("details"), details | {"new_batch": "New"})
    move = Change.objects.latest("pk")
    for action in ["delete", "delete-for-good"]:
        admin_client.post(batch.url(action))
    said = toast(producer, producer.post(episode.url("undo"), {"change": move.pk}))
    assert "can no longer be undone" in said
    assert Episode.objects.get().batch.title == "New"


@pytest.mark.parametrize("deleted_before", [False, True])
def test_restoring_an_episode_brings_its_batch_back_too(producer, batch, deleted_before):
    first = batch.episodes.earliest("pk")
    for result in [first, batch] if deleted_before else [batch]:
        producer.post(result.url("delete"))
    assert "part of “Season”, which comes back with it" in words(producer.get(first.url()))
    assert producer.post(first.url("restore")).url == first.url()
    assert download(producer, batch.url() + "export.txt") == b"Al\n\nBo\n"


def test_clearing_many_episodes_costs_no_query_for_each(producer, django_assert_max_num_queries):
    sets = "START\nAl 1 9\nEND\n" * 300
    into = producer.post("/talkshow/import/", {"text": sets}).url.removeprefix("/talkshow/")[:-1]
    producer.post("/talkshow/import/", {"text": SETS, "into": into, "confirm": into, "replace": 1})
    Episode.in_trash().update(deleted_at=F("deleted_at") - timedelta(30))
    with django_assert_max_num_queries(60):
        clear_expired()
    assert (Episode._base_manager.count(), Guest.objects.count()) == (2, 2)


@pytest.mark.parametrize("mode", ["update", "replace"])
def test_an_episode_that_a_file_has_brought_back_is_restored_outside_its_season(producer, mode):
    sent = {"text": "Episode,Name,Days,Weight\nOne,Al,1,9\nTwo,Bo,1,9"}
    producer.post("/talkshow/import/", sent | {"name": "Spring"})
    batch, first = Batch.objects.get(), Episode.objects.get(title="One")
    if mode == "update":
        producer.post(first.url("delete"))
    into = f"batch/{batch.pk}"
    sent |= {"into": into, mode: "on", "confirm": into, "keep_edits": "off"}
    producer.post("/talkshow/import/", sent)
    assert batch.episodes.get(title="One") != first
    before = records()
    said = toast(producer, producer.post(first.url("restore")))
    assert (batch.episodes.count(), Episode.objects.get(batch=None)) == (2, first)
    assert "Restored “One” outside “Spring”, which has another copy of it now" in said
    producer.post(first.url("undo"))
    assert records() == before


@pytest.mark.parametrize(("day", "guest"), [("2027-03-09", "Al"), ("2027-03-02", "Cy")])
def test_a_weekly_shows_episode_returns_beside_a_newer_one_of_its_title(producer, day, guest):
    sheet = "Episode,Date,Name,Days,Weight\nWeekly,{},{},1,9\nFinale,2027-06-01,Bo,1,9"
    producer.post("/talkshow/import/", {"text": sheet.format("2027-03-02", "Al")})
    batch, first = Batch.objects.get(), Episode.objects.get(title="Weekly")
    producer.post(first.url("delete"))
    into = f"batch/{batch.pk}"
    sent = {"text": sheet.format(day, guest), "into": into, "update": "on", "confirm": into}
    producer.post("/talkshow/import/", sent | {"keep_edits": "off"})
    producer.post(first.url("restore"))
    assert batch.episodes.filter(title="Weekly").count() == 2


def test_a_weekly_shows_episodes_are_told_apart_by_their_dates(producer, admin_client):
    sheet = "Episode,Air date,Name,Days,Weight\nWeekly,2027-03-02,Al,1,9\nWeekly,2027-03-09,Bo,1,9"
    producer.post("/talkshow/import/", {"text": sheet})
    first = Episode.objects.earliest("show_date")
    producer.post(first.url("delete"))
    for url in ["/trash/", first.url("delete-for-good")]:
        assert "Weekly, 2 March 2027" in words(admin_client.get(url))
    sheet += "\nWeekly,2027-03-16,Cy,1,9"
    sent = {"text": sheet, "into": f"batch/{first.batch_id}", "update": "on", "keep_edits": "on"}
    plan = words(producer.post("/talkshow/import/", sent))
    assert "Weekly, 2 March 2027: removed in Lineup" in plan


@pytest.mark.parametrize(
    ("who", "passes"),
    [
        ({"role": "Producers", "is_staff": True}, False),
        ({"is_superuser": True}, False),
        ({"is_superuser": True, "is_staff": True}, True),
    ],
)
def test_only_an_owner_is_offered_deleting_for_good_and_can_do_it(producer, result, who, passes):
    producer.post(result.url("delete"))
    (client := Client()).force_login(UserFactory(**who))
    url = result.url("delete-for-good")
    assert (url in client.get("/trash/").text) == passes
    assert ("Only an owner can delete for good" in words(client.get(url))) != passes
    assert client.post(url).status_code == (302 if passes else 403)
    assert (type(result).in_trash().exists(), Change.objects.exists()) == (not passes, not passes)


def test_the_admin_erases_nothing_that_is_in_the_trash(producer, result):
    producer.post(result.url("delete"))
    before = records(), Change.objects.count()
    url = f"/admin/{result._meta.app_label}/{result._meta.model_name}/"
    producer.post(f"{url}{result.pk}/delete/", {"post": "yes"})
    producer.post(url, {"action": "delete_selected", "_selected_action": result.pk, "post": "yes"})
    assert (records(), Change.objects.count()) == before


def share(client, result):
    client.post(result.url("share"))
    result.refresh_from_db()
    return result.url("shared", result.share_token)


@pytest.mark.parametrize("ended_by", ["revoke", "undo"])
def test_an_undo_brings_an_ended_link_back_only_with_revive(producer, result, ended_by):
    link = share(producer, result)
    producer.post(result.url(ended_by))
    sent = {"change": Change.objects.latest("pk").pk}
    for more in [{}, {"revive": ""}, {"revive": "off"}]:
        asked = producer.post(result.url("undo"), sent | more)
        assert (asked.status_code, Client().get(link).status_code) == (409, 404)
    assert producer.post(result.url("undo"), sent, HTTP_HX_REQUEST="true").status_code == 200
    producer.post(result.url("undo"), fields(asked) | button(asked, "revive"))
    assert Client().get(link).status_code == 200


def test_neither_a_bare_undo_nor_the_trash_brings_a_revoked_link_back(producer, result):
    link = share(producer, result)
    for action in ["revoke", "delete", "restore", "undo", "undo"]:
        assert producer.post(result.url(action)).status_code == 302
    assert producer.post(result.url("undo")).status_code == 409
    assert Client().get(link).status_code == 404


def test_a_seasons_undo_names_the_episode_whose_link_would_come_back(producer, batch):
    episode = batch.episodes.earliest("pk")
    share(producer, episode)
    producer.post(episode.url("revoke"))
    assert f"The old link to “{episode}”" in words(producer.post(batch.url("undo")))


def test_the_trash_says_that_a_link_comes_back_with_its_result(producer, result):
    share(producer, result)
    assert "To end the link, revoke it first" in words(producer.get(result.url("delete")))
    producer.post(result.url("delete"))
    for url in ["/trash/", result.url()]:
        assert "share link works again if you restore it" in words(producer.get(url))


def test_the_trash_counts_what_each_result_holds_in_one_query(producer, batch):
    def visit():
        with CaptureQueriesContext(connection) as queries:
            return words(producer.get("/trash/")), len(queries)

    move_to_trash(batch)
    visit()  # This one shows the import's message too.
    _, with_one = visit()
    for size in range(3):
        episode = EpisodeFactory(title=f"Size {size}", show_date=date(2027, 3, 1))
        GuestFactory.create_batch(size, episode=episode)
        move_to_trash(episode)
    said, with_four = visit()
    assert with_four == with_one
    assert "with 2 episodes and 2 guests" in said
    for size in range(3):
        assert re.search(rf"Size {size}, 1 March 2027 Episode with {size} guest", said)
