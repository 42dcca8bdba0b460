"""Whose value wins, and which answer counts, where several things happen to one row."""

from config.imports.plans import Plan
from config.web.history.models import Change
from config.web.history.undo import undo
from config.web.jobs import get_job
from talkshow.models import Guest
from tests.helpers import plan_for, read
from tests.imports.test_questions import store, update


def test_a_yes_to_one_question_outranks_a_yes_to_the_rest(db):
    box = store("inventory", "Name,CP,HP\nMew,10,50")
    box.pokemon.update(current_hp=1)
    newer = read("inventory", "Name,CP,HP\nMew,20,51\nMew,30,52")
    _, second = plan_for(box, newer).questions
    plan = Plan(box, box.pokemon.model, newer, "update", True, [second.id], other_answers=True)
    get_job("inventory").fill_plan(plan)
    plan.carry_out()
    assert set(box.pokemon.values_list("current_hp", "cp")) == {(51, 20), (1, 30)}


def test_a_guest_who_is_put_back_gets_what_the_file_changed_meanwhile(db):
    episode = store("talkshow", "Ash 10 250\nBay 10 260")
    Guest.objects.get(name="Bay").delete()
    removal = Change.objects.latest("pk")
    for _ in range(2):
        update(episode, "Ash 10 250\nBay 10 270")
    undo(removal)
    assert not update(episode, "Ash 10 250\nBay 10 270").kept
    assert Guest.objects.get(name="Bay").starting_weight == 270


def test_a_guest_who_was_moved_out_of_a_partial_file_gets_its_changes_later(db):
    first = "Episode,Name,Days,Weight\nA,Ash,10,250\nA,Bay,10,{}\n"
    second = "B,Cy,10,200\n"
    season = store("talkshow", first.format(260) + second)
    Guest.objects.filter(name="Bay").update(episode=season.episodes.get(title="B"))
    update(season, first.format(270))
    update(season, first.format(270) + second)
    bay = Guest.objects.get(name="Bay")
    assert (bay.episode.title, bay.starting_weight) == ("B", 270)


def test_taking_a_value_that_clashes_with_one_edit_keeps_the_others(db):
    file = "Name,Days,Weight,Note\nAsh,{},250,Shy"
    episode = store("talkshow", file.format(10))
    episode.guests.update(starting_weight=90, note="Ask about the dog")
    (conflict,) = update(episode, file.format(100)).conflicts
    update(episode, file.format(100), take=[conflict.id])
    stored = episode.guests.values_list("days", "starting_weight", "note").get()
    assert stored == (100, 250, "Ask about the dog")
