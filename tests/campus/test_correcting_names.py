"""A finished place stays finished when the spelling of its name is corrected."""

import pytest

from tests.campus.presses import edit, mark, now, send
from tests.factories import make_notebook
from tests.helpers import words

NOTES = "Gym: under construction\nLibary: under construction\nHall A: under construction\n"
MENDED = NOTES.replace("Libary", "Library")


@pytest.fixture
def notebook(producer):
    """Updated once, so that its notes have stamps of their own."""
    notebook = make_notebook("Gym: under construction\n")
    send(producer, notebook, NOTES)
    for place in ["Libary", "Hall A"]:
        mark(producer, notebook, place, "finished")
    return notebook


def test_in_the_line_editor_and_undone(producer, notebook):
    edit(producer, notebook, 2, line="Library: under construction")
    assert now(producer, notebook) == ["Gym"]
    assert notebook.marks.filter(place="Library").exists()
    producer.post(notebook.url("undo"))
    assert now(producer, notebook) == ["Gym"]
    assert not notebook.marks.filter(place="Library").exists()


def test_in_the_file_editor_below_a_new_line(producer, notebook):
    edit(producer, notebook, text="Zoo: under construction\n" + MENDED)
    assert now(producer, notebook) == ["Zoo", "Gym"]


@pytest.mark.parametrize("mode", ["update", "replace"])
def test_by_a_newer_file(producer, notebook, mode):
    newer = "Zoo: under construction\n" + MENDED
    send(producer, notebook, newer, mode=mode)
    assert now(producer, notebook) == ["Zoo", "Gym"]


@pytest.mark.parametrize(
    ("was", "name", "stays_finished"),
    [
        ("Main Librray", "main library", True),
        ("Cafe Romma", "Café Roma", True),
        ("Theatar", "Theater", True),
        ("East Hall", "West Hall", False),
        ("Male Dorm", "Female Dorm", False),
        ("Hall II", "Hall III", False),
        ("Room 1010", "Room 1011", False),
        ("第一教學大樓", "第二教學大樓", False),
    ],
)
def test_only_a_slip_of_the_keys_is_the_same_place(producer, was, name, stays_finished):
    notebook = make_notebook(f"{was}: under construction\n")
    mark(producer, notebook, was, "finished")
    edit(producer, notebook, 1, line=f"{name}: under construction")
    assert now(producer, notebook) == ([] if stays_finished else name.split())


def test_an_editor_refuses_a_new_date_in_the_future(producer, notebook):
    assert "in the future" in words(edit(producer, notebook, 1, noted="2926-01-01"))
    notebook.files.update(day="2926-01-01")
    assert edit(producer, notebook, name="walk.txt").status_code == 302
