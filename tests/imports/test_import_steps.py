"""An update writes only what its plan showed."""

import re

import pytest
from django.contrib.auth.models import Permission
from django.test import Client

from inventory.models import Inventory, Pokemon
from talkshow.models import Episode, Guest
from tests.factories import UserFactory
from tests.helpers import fields, upload, words
from tests.imports.steps import BOX, SHOW, main_buttons, press, say_yes, start
from tests.samples import workbook
from tests.web.test_commands import run
from tests.web.test_scripts import bearing, token_for

GUESTS = "Name,Days,Weight\nAsh,10,200\nBay,10,260\nElm,10,180"
NEXT_WEEK = "Name,Days,Weight\nAsh,10,205\nBay,11,260\nFir,10,300"


def weights():
    return dict(Guest.objects.values_list("name", "starting_weight"))


@pytest.fixture
def edited(producer):
    """An episode whose Ash was corrected on its page, and which gained a guest."""
    producer.post(SHOW, {"text": GUESTS, "name": "Pilot"})
    episode = Episode.objects.get()
    editor = episode.url("edit", episode.pk, Guest.objects.get(name="Ash").pk)
    producer.post(editor, fields(producer.get(editor)) | {"starting_weight": 290})
    episode.guests.create(name="Late", days=1, starting_weight=150)
    return episode


def plan_for(client, episode, **typed):
    return press(client, start(client, SHOW, episode.pk, file=upload(NEXT_WEEK)), **typed)


def test_the_plan_tells_apart_what_comes_what_stays_and_what_both_changed(producer, edited):
    plan = plan_for(producer, edited)
    said = words(plan)
    order = ["1 to remove − Elm", "1 to add + Fir", "1 to change ~ Bay", "✎ Late"]
    assert sorted(order, key=said.index) == order
    assert re.search(r"Lineup has 290 , changed by user\d+ on .*\. The file has 205", said)
    say_yes(producer, plan)
    assert weights() == {"Ash": 290, "Bay": 260, "Fir": 300, "Late": 150}


def test_one_tick_takes_the_files_value(producer, edited):
    plan = plan_for(producer, edited)
    say_yes(producer, plan, take=re.search(r'name="take"\s+value="([^"]+)', plan.text)[1])
    assert weights()["Ash"] == 205


def test_a_tick_outlasts_going_back_a_step(producer, edited):
    plan = plan_for(producer, edited)
    id = re.search(r'name="take"\s+value="([^"]+)', plan.text)[1]
    preview = producer.get(press(producer, plan, take=id).context["pending"].url())
    say_yes(producer, say_yes(producer, preview))
    assert weights()["Ash"] == 205


def test_without_keep_my_edits_the_plan_says_what_is_taken_back(producer, edited):
    plan = plan_for(producer, edited, keep_edits="off")
    assert main_buttons(plan) == ["Update, remove 2, and take back 2 edits"]
    assert "changed in Lineup (starting weight 290)" in words(plan)
    assert "<details" not in plan.text.partition("<main")[2].partition("Elm")[0]
    say_yes(producer, plan)
    assert weights() == {"Ash": 205, "Bay": 260, "Fir": 300}


@pytest.mark.parametrize("choice", [{"mode": "add"}, {"mode": "replace"}, {"keep_edits": "off"}])
def test_a_yes_with_another_choice_shows_that_plan_and_writes_nothing(producer, choice):
    producer.post(BOX, {"text": "Mew 1 2"})
    plan = start(producer, BOX, Inventory.objects.get().pk, text="Mew 2 2\nAbra 1 2")
    again = say_yes(producer, plan, **choice)
    assert "Nothing was written" in words(again)
    assert list(Pokemon.objects.values_list("current_hp")) == [(1,)]
    assert say_yes(producer, again).status_code == 302


def test_a_choice_that_cannot_be_carried_out_can_be_changed(producer, edited):
    refused = plan_for(producer, edited, mode="add")
    assert ("already in this episode" in words(refused), main_buttons(refused)) == (True, [])
    assert main_buttons(press(producer, refused, mode="update")) == ["Update, and remove 1"]


def test_someone_who_may_only_add_cannot_update(producer):
    producer.post(BOX, {"text": "Mew 1 2"})
    user, adder = UserFactory(), Client()
    wanted = ["view_inventory", "add_inventory", "change_inventory", "add_pokemon"]
    user.user_permissions.set(Permission.objects.filter(codename__in=wanted))
    adder.force_login(user)
    plan = start(adder, BOX, Inventory.objects.get().pk, text="Abra 1 2")
    assert main_buttons(plan) == ["Add"]
    assert say_yes(adder, plan, mode="replace").status_code == 403


def test_a_script_gets_the_conflicts_and_can_take_one(edited):
    script = bearing(token_for(UserFactory(role="Producers")))
    sent = {"text": NEXT_WEEK, "into": edited.pk, "update": "on"}
    assert "takes back" in script.post(SHOW, sent | {"keep_edits": "off"}).json()["notes"][-1]
    asked = script.post(SHOW, sent).json()
    (conflict,) = asked["conflicts"]
    assert (conflict["stored"], conflict["in_file"]) == ("290", "205")
    assert asked["kept"] == ["Late, 1 day from 150 lb: added in Lineup"]
    answer = {key: asked[key] for key in ["confirm", "revision"]} | {"take": conflict["id"]}
    assert script.post(SHOW, sent | answer | {"take": "guest-0-days"}).status_code == 422
    done = script.post(SHOW, sent | answer).json()
    assert (done["conflicts"][0]["taken"], weights()["Ash"]) == (True, 205)
    assert (
        done["changed_at"] == script.get("/talkshow/list.json").json()["results"][0]["changed_at"]
    )


def test_a_command_chooses_the_sheet_and_the_order_of_dates(db, tmp_path):
    head = ["Show date", "Name", "Days", "Weight"]
    book = workbook(Old=[head, ["1/5/2027", "Al", 1, 9]], New=[head, ["1/5/2027", "Bo", 1, 9]])
    (path := tmp_path / "book.xlsx").write_bytes(book)
    assert (
        run("running_order", "--save", "--sheet", "New", "--date-order", "day", path)[1] == "Bo\n"
    )
    assert str(Episode.objects.get().show_date) == "2027-05-01"


def test_a_lone_hp_column_is_called_the_max(producer):
    assert "The max HP is missing" in words(producer.post(BOX, {"text": "Name,HP\nMew,"}))


def test_rows_that_continue_an_episode_get_one_remark(db, tmp_path):
    (path := tmp_path / "f").write_text("Episode,Name,Days,Weight\nA,Al,1,9\n,Bo,1,8\n,Cy,1,7")
    assert run("running_order", path)[2].count("joins") == 1
