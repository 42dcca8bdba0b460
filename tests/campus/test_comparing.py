"""Two notebooks side by side."""

import re
from html import unescape

from tests.campus.presses import mark, note
from tests.factories import make_notebook
from tests.helpers import fields, words


def test_comparing(producer):
    then = make_notebook("A: under construction, B: under construction, C: under construction")
    now = make_notebook("D: under construction, B: open, A: under construction")
    page = words(producer.get(now.url("compare"), {"earlier": then.pk}))
    assert "Newly listed (1) D Still listed (1) A" in page
    assert "No longer listed (2) B Has other notes C Has no notes" in page


def test_comparing_goes_from_the_earlier_to_the_later_whichever_is_open(producer, notebook):
    later = make_notebook("2026-04-01 Zoo: under construction", "April")
    page = producer.get(notebook.url("compare"), {"earlier": later.pk})
    assert "Newly listed (1) Zoo" in words(page)
    make_notebook("2026-05-01 A: b")
    assert fields(producer.get(later.url("compare")))["earlier"] == str(notebook.pk)


def test_a_new_note_leaves_an_old_notebook_the_earlier_until_they_are_swapped(producer):
    december = make_notebook("2020-12-01 Gym: under construction", "December")
    november = make_notebook("2020-11-01 Lab: under construction", "November")
    note(producer, november, "Lab", "quiet")
    query = f"?earlier={november.pk}"
    for heading, new in [("December", "Gym"), ("November", "Lab"), ("December", "Gym")]:
        page = producer.get(december.url("compare") + query)
        assert f"What changed in “{heading}”" in words(page)
        assert f"Newly listed (1) {new}" in words(page)
        query = unescape(re.search(r'href="([^"]*)">\s*Swap', page.text)[1])


def test_a_finished_place_is_not_still_listed(producer):
    notes = "A: under construction, B: under construction, C: under construction"
    then, now = make_notebook(notes), make_notebook(notes)
    mark(producer, now, "A", "finished")
    mark(producer, then, "B", "finished")
    page = words(producer.get(now.url("compare"), {"earlier": then.pk}))
    assert "Still listed (1) C No longer listed (0)" in page
    assert "Finished, or listed by mistake (1) A" in page
    assert "Finished in the earlier, listed in the later (1) B" in page


def test_comparing_says_when_the_phrases_differ(producer):
    then, now = make_notebook("Gym: 整修中"), make_notebook("Gym: 整修中")
    url = f"{now.url('compare')}?earlier={then.pk}"
    assert "different phrases" not in words(producer.get(url))
    producer.post(then.url("add-phrase"), {"phrase": "整修中"})
    assert "or “整修中”, and the later for “under construction” or “施工中”." in words(
        producer.get(url)
    )
