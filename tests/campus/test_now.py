"""What is under construction now, and what people decide about sites and flags."""

import pytest
from django.utils import timezone

from config.web.history.models import Change
from tests.campus.presses import (
    NOTES,
    dismiss,
    edit,
    mark,
    note,
    now,
    send,
    text,
    unmark,
)
from tests.factories import make_notebook
from tests.helpers import words


def test_now_has_the_first_and_latest_dates_and_what_is_finished(producer, notebook):
    mark(producer, notebook, "Pool", "finished")
    response = producer.get(notebook.url("now"))
    assert "Gym since 1 Mar 2026, last noted 8 Mar 2026" in words(response)
    assert "No longer under construction Pool Finished" in words(response)
    assert response.context["page"].paginator.count == 1
    assert "Pool Finished" not in words(producer.get(notebook.url("now"), {"q": "gym"}))


@pytest.mark.parametrize("kind", ["finished", "no site"])
def test_a_marked_site_leaves_now_until_a_later_note_says_the_phrase(producer, notebook, kind):
    note(producer, notebook, "Gym", "under construction today")
    mark(producer, notebook, "Gym", kind)
    note(producer, notebook, "Gym", "lovely")
    edit(producer, notebook, text="Gym: closed\n" + NOTES.replace("roof", "wall"))
    assert (now(producer, notebook), text(producer, notebook)) == (["Pool"], ["Gym", "Pool"])
    note(producer, notebook, "Gym", "was under construction", day="2026-02-01")
    assert now(producer, notebook) == ["Pool"]
    note(producer, notebook, "Gym", "under construction again")
    assert sorted(now(producer, notebook)) == ["Gym", "Pool"]
    site = notebook.mentions.under_construction_now().get(place="Gym")
    assert site["since"] == timezone.localdate()


def test_a_dismissed_flag_stays_dismissed_through_an_update(producer, notebook):
    flag = notebook.flags.get(place="Pool")
    dismiss(producer, notebook, "Pool", flag.cause)
    send(producer, notebook, "Zoo: open\n" + NOTES)
    page = words(producer.get(notebook.url()))
    assert ("5 notes" in page, "the opposite" in page, "Notes on Lab" in page) == (
        True,
        False,
        True,
    )


def test_mending_notes_and_dates_neither_reopens_a_site_nor_keeps_it_shut(producer):
    notebook = make_notebook("Gym: under constructon\nGym: rof under construction")
    mark(producer, notebook, "Gym", "finished")
    edit(producer, notebook, text="A: b\nGym: under construction\nGym: roof under construction")
    edit(producer, notebook, day="2062-12-25")
    assert now(producer, notebook) == []
    note(producer, notebook, "Gym", "under construction again")
    assert now(producer, notebook) == ["Gym"]


def test_a_flag_in_now_goes_when_the_work_begins_again(producer):
    notebook = make_notebook("Gym: under construction\nGym: finished")
    page = words(producer.get(notebook.url("now")))
    assert "A later note calls it finished. Is it under construction? Yes No" in page
    note(producer, notebook, "Gym", "under construction again")
    assert "calls it finished" not in words(producer.get(notebook.url("now")))


def test_undo_never_leaves_a_site_marked_twice(producer, notebook):
    mark(producer, notebook, "Gym", "finished")
    unmark(producer, notebook, "Gym")
    put_back = Change.objects.last()
    mark(producer, notebook, "Gym", "no site")
    producer.post(notebook.url("undo"), {"change": put_back.pk})
    unmark(producer, notebook, "Gym")
    assert now(producer, notebook) == ["Gym", "Pool"]
