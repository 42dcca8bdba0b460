"""Week after week of updates, checked against a simulated truth."""

import pytest

from config.web.history.models import Change
from config.web.history.undo import undo
from tests.imports.weeks import Box, Season

KINDS = {
    "season": Season,
    "box with weights": lambda seed: Box(seed, has_weights=True),
    "box without": lambda seed: Box(seed, has_weights=False),
}


def live(world, weeks):
    """Check every week's update and its undo, and return how many questions each needed."""
    world.start()
    questions = []
    for _ in range(weeks):
        world.edit_by_hand()
        world.change_file()
        before = world.stored()
        world.update()
        undo(Change.objects.latest("pk"))
        assert world.stored() == before
        questions.append(world.update())
        world.note_update()
        assert world.stored() == world.expected()
        world.update()
        assert world.stored() == world.expected()
    return questions


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", KINDS)
def test_no_work_is_lost_or_lands_on_another_row(db, kind, seed):
    live(KINDS[kind](seed), weeks=4)


def test_a_box_with_weights_is_asked_only_about_a_partial_export(db):
    box = Box(1, has_weights=True)
    box.start()
    for _ in range(6):
        box.edit_by_hand()
        box.change_file()
        assert box.update() == (box.exported is not box.owned)
        box.note_update()
