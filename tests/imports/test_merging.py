"""Whose value wins, and which answer counts, where several things happen to one row."""

from config.imports.plans import Plan
from config.web.jobs import get_job
from tests.helpers import plan_for, read
from tests.imports.test_questions import store


def test_a_yes_to_one_question_outranks_a_yes_to_the_rest(db):
    box = store("inventory", "Name,CP,HP\nMew,10,50")
    box.pokemon.update(current_hp=1)
    newer = read("inventory", "Name,CP,HP\nMew,20,51\nMew,30,52")
    _, second = plan_for(box, newer).questions
    plan = Plan(box, box.pokemon.model, newer, "update", True, [second.id], other_answers=True)
    get_job("inventory").fill_plan(plan)
    plan.carry_out()
    assert set(box.pokemon.values_list("current_hp", "cp")) == {(51, 20), (1, 30)}
