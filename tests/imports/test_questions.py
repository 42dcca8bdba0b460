"""What an update asks, and how a page and a script answer."""

import pytest

from config.web.history.models import Change
from config.web.history.undo import undo
from config.web.jobs import get_job
from talkshow.models import Guest
from tests.factories import UserFactory
from tests.helpers import fields, plan_for, read, records, toast, upload, words
from tests.imports.steps import BOX, SHOW, main_buttons, press, say_yes, start
from tests.web.test_commands import run
from tests.web.test_scripts import bearing, token_for

NAMES = ["Hana Ito", "Jon Ek", "Sara Li"]
RESPELT = "Hanna Ito 10 200\nJohn Ek 10 201\nSarah Li 10 202\nBay 10 260"


def store(job, text):
    return get_job(job).store(read(job, text))


def update(result, text, **choices):
    plan = plan_for(result, read(result._meta.app_label, text), **choices)
    plan.carry_out()
    return plan


def set_weight(name, weight):
    guest = Guest.objects.get(name=name)
    guest.starting_weight = weight
    guest.save()


def on_air(episode):
    return sorted(episode.guests.in_running_order().values_list("name", flat=True))


@pytest.fixture
def episode(db):
    lines = [f"{name} 10 {weight}" for weight, name in enumerate(NAMES, 200)]
    episode = store("talkshow", "\n".join([*lines, "Bay 10 260"]))
    episode.guests.filter(name__in=NAMES).update(withdrawn=True)
    return episode


@pytest.fixture
def asked(producer, episode):
    return start(producer, SHOW, episode.pk, text=RESPELT)


def test_the_page_asks_first_and_answers_nothing_in_advance(producer, asked):
    assert "In Lineup Hana Ito, 10 days from 200 lb, withdrawn In the file Hanna" in words(asked)
    assert ("<mark>Hanna</mark> Ito" in asked.text, "3 to answer" in words(asked)) == (True, True)
    assert not any(name.startswith("answer-") for name in fields(asked))
    before = records()
    forced = press(producer, asked, confirm="")
    assert ("Answer 3 questions first" in words(forced), records()) == (True, before)


def test_one_is_answered_alone_and_the_rest_together(producer, episode, asked):
    first = asked.context["plan"].questions[0]
    answered = press(producer, asked, answer_rest="take", **{f"answer-{first.id}": "leave"})
    assert on_air(episode) == ["Bay"]
    say_yes(producer, answered)
    assert on_air(episode) == ["Bay", "Hanna Ito"]
    assert episode.guests.filter(withdrawn=True, name__in=["John Ek", "Sarah Li"]).count() == 2


def test_a_script_gets_the_questions_in_its_409(episode):
    script = bearing(token_for(UserFactory(role="Producers")))
    sent = {"text": RESPELT, "into": episode.pk, "update": "on", "confirm": episode.pk}
    asked = script.post(SHOW, sent)
    first, *rest = (each["id"] for each in asked.json()["questions"])
    assert (asked.status_code, "Hanna Ito" in asked.json()["questions"][0]["text"]) == (409, True)
    answers = {"leave": first, "take": rest, "revision": asked.json()["revision"]}
    assert script.post(SHOW, sent | answers | {"leave": "guest-0-x"}).status_code == 422
    assert script.post(SHOW, sent | answers).status_code == 201
    assert on_air(episode) == ["Bay", "Hanna Ito"]


def test_a_yes_settles_the_other_questions_about_both_rows(db):
    box = store("inventory", "Name,CP,HP\nMew,10,50")
    box.pokemon.update(current_hp=1)
    newer = read("inventory", "Name,CP,HP\nMew,20,51\nMew,30,52")
    _, second = plan_for(box, newer).questions
    plan_for(box, newer, take=[second.id]).carry_out()
    assert set(box.pokemon.values_list("current_hp", "cp")) == {(51, 20), (1, 30)}


def test_the_main_button_names_what_goes(producer):
    box = store("inventory", "Mew 1 9\nAbra 2 9\nOnix 3 9")
    assert main_buttons(start(producer, BOX, box.pk, text="Mew 1 9")) == ["Update, and remove 2"]


def test_answers_that_the_plan_has_not_shown_store_nothing(producer, asked):
    before = records()
    answers = {f"answer-{each.id}": "take" for each in asked.context["plan"].questions}
    again = press(producer, asked, confirm="", **answers)
    assert ("Nothing was written" in words(again), records()) == (True, before)
    assert say_yes(producer, again).status_code == 302


def test_a_conflict_is_offered_until_it_is_settled(db):
    episode = store("talkshow", "Ash 10 250")
    set_weight("Ash", 260)
    edit = Change.objects.latest("pk")
    for _ in range(2):
        (conflict,) = update(episode, "Ash 10 270").conflicts
        assert (conflict.stored, conflict.in_file) == ("260", "270")
    undo(edit)
    assert not update(episode, "Ash 10 270").conflicts
    assert Guest.objects.get().starting_weight == 270


def test_an_update_whose_only_news_is_a_conflict_says_so(producer):
    episode = store("talkshow", "Ash 10 250")
    set_weight("Ash", 260)
    sent = {"text": "Ash 10 270", "into": episode.pk, "update": "on", "confirm": episode.pk}
    assert "where both changed a value" in toast(producer, producer.post(SHOW, sent))


def test_a_removed_guest_stays_out_after_a_file_that_omits_them(db):
    episode = store("talkshow", "Ash 10 250\nBay 10 260")
    Guest.objects.get(name="Bay").delete()
    update(episode, "Ash 10 250")
    assert update(episode, "Ash 10 250\nBay 10 260").kept == [
        "Bay, 10 days from 260 lb: removed in Lineup"
    ]
    assert on_air(episode) == ["Ash"]


def test_a_chosen_encoding_is_used_again_where_it_would_be_a_guess(db, tmp_path):
    file = tmp_path / "box.txt"
    file.write_bytes("Łucja 1 9\n".encode("cp1250"))
    address = run("sort_inventory", "--save", "--encoding", "cp1250", file)[2].split()[-1]
    for encoding in ["cp1250", "utf-8"]:
        file.write_bytes("Łucja 2 9\n".encode(encoding))
        assert run("sort_inventory", "--into", address, "--update", file)[1] == "Łucja 2 9\n"


def test_a_column_chosen_by_letter_is_asked_again_when_the_headings_change(producer):
    first = upload("Name,Days,Weight,Weight\nAsh,10,200,250")
    url = producer.post(SHOW, {"file": first, "column": "starting_weight=D"}).url
    for text, is_asked in [
        ("Name,Days,Weight,Weight\nAsh,10,200,251", False),
        ("Name,Town,Days,Weight,Weight\nAsh,Ely,10,200,251", True),
    ]:
        page = start(producer, SHOW, url.split("/")[2], text=text)
        assert ('name="answer"' in page.text) == is_asked


def test_two_yeses_for_one_row_are_asked_again(db):
    box = store("inventory", "Name,CP,HP\nMew,10,50")
    box.pokemon.update(current_hp=1)
    newer = read("inventory", "Name,CP,HP\nMew,20,51\nMew,30,52")
    ids = [question.id for question in plan_for(box, newer).questions]
    assert [question.id for question in plan_for(box, newer, take=ids).open_questions] == ids


def test_a_removed_guest_who_turns_up_later_in_another_episode_is_asked_about(db):
    sheet = "Episode,Name,Days,Weight\nOne,Ash,10,200\nTwo,Elm,10,180\n"
    season = store("talkshow", sheet + "One,Bay,10,260")
    Guest.objects.get(name="Bay").delete()
    update(season, sheet)
    (question,) = plan_for(season, read("talkshow", sheet + "Two,Bay,17,260")).questions
    assert question.stored == "One: Bay, 10 days from 260 lb, removed"
