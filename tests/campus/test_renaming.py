"""Renaming a place in all its notes."""

import pytest
from django.db import connection

from campus import renaming
from campus.models import NoteFile
from campus.places import Mark
from tests.campus.presses import dismiss, mark, note, now, send, text
from tests.factories import make_notebook
from tests.helpers import fields, records, words


def rename(client, notebook, place, name, **more):
    return client.post(notebook.url("rename-place"), {"place": place, "name": name, **more})


@pytest.mark.parametrize(
    ("before", "place", "name", "after"),
    [
        (
            "Lab: by the Gym, Gym: Gym shut, Old Gym: ok\nPool: see Gym: shut\n1. Gym：ok\n",
            "Gym",
            "體育館",
            "Lab: by the Gym, 體育館: Gym shut, Old Gym: ok\nPool: see Gym: shut\n1. 體育館：ok\n",
        ),
        ("2026-11-03 11: shut\n", "11", "Room 11", "2026-11-03 Room 11: shut\n"),
        ("Cafe\u0301\u00a0Ro\u00adma: shut\n", "Café Roma", r"A\1", "A\\1: shut\n"),
        (
            'comment,place\nGym,Gym\n"shut\nGym","Gym"\nGym,Lab\n',
            "Gym",
            'Gym, "East"',
            'comment,place\nGym,"Gym, ""East"""\n"shut\nGym","Gym, ""East"""\nGym,Lab\n',
        ),
        ('place,comment\n"A ""B""",shut\n', 'A "B"', "C", 'place,comment\n"C",shut\n'),
        ("place\tcomment\nplace\tshut\n", "place", "Lab", "place\tcomment\nLab\tshut\n"),
    ],
)
def test_only_the_place_is_rewritten(producer, before, place, name, after):
    notebook = make_notebook(before)
    assert rename(producer, notebook, place, name).status_code == 302
    assert notebook.files.get().text == after
    assert notebook.mentions.filter(place=name).exists()
    assert not notebook.mentions.filter(place=place).exists()


@pytest.mark.parametrize(
    ("file", "before"),
    [
        ("walk.md", "# Gym\n\n- **{0}**: Gym shut\n- [{0}](https://example.org/Gym): _Gym_ open\n"),
        (
            "chat.txt",
            "2026/03/01\n10:30\tGym\t{0}: shut\n10:31\tGym\tthanks\n10:32\tGym\t{0}: ok\n",
        ),
    ],
)
def test_markup_and_senders_stay(producer, notebook, file, before):
    send(producer, notebook, before.format("Gym"), file, mode="add")
    assert rename(producer, notebook, "Gym", "Arena").status_code == 302
    assert notebook.files.last().text == before.format("Arena")


def test_dates_and_marks_go_along_and_one_undo_takes_it_back(producer, notebook):
    note(producer, notebook, "Gym", "under construction", day="2026-04-01")
    mark(producer, notebook, "Gym", "finished")
    times = notebook.mentions.values_list("day", "added", "stamp").order_by("pk")
    before, dates = records(), list(times)
    answer = rename(producer, notebook, "Gym", "Arena", next=notebook.url("now"))
    assert answer.url == notebook.url("now")
    assert (text(producer, notebook), now(producer, notebook)) == (["Arena", "Pool"], ["Pool"])
    assert list(times.all()) == dates
    producer.post(notebook.url("undo"))
    assert [records()[each] for each in (NoteFile, Mark)] == [before[NoteFile], before[Mark]]


def test_the_form_asks_before_two_places_become_one_and_the_later_mark_counts(producer, notebook):
    mark(producer, notebook, "Pool", "no site")
    note(producer, notebook, "Gym", "under construction")
    mark(producer, notebook, "Gym", "finished")
    assert 'name="joining"' in producer.get(notebook.url("place"), {"name": "Gym"}).text
    question = rename(producer, notebook, "Gym", "Pool", joining="")
    assert "The two will become one" in words(question)
    assert text(producer, notebook) == ["Gym", "Pool"]
    producer.post(notebook.url("rename-place"), fields(question))
    assert (text(producer, notebook), now(producer, notebook)) == (["Pool"], [])
    assert list(notebook.marks.values_list("place", "kind")) == [("Pool", "finished")]


def test_a_dismissed_hint_stays_dismissed(producer, notebook):
    dismiss(producer, notebook, "Pool", notebook.flags.get(place="Pool").cause)
    rename(producer, notebook, "Pool", "Lido")
    assert notebook.flags.filter(place="Lido").exists()
    assert not notebook.flags.standing().filter(place="Lido").exists()


def test_it_survives_an_update_that_keeps_edits(producer):
    notes = "Libary: under construction\nGym: open\n"
    notebook = make_notebook(notes)
    rename(producer, notebook, "Libary", "Library")
    send(producer, notebook, notes + "Zoo: under construction\n", keep_edits="on")
    assert text(producer, notebook) == ["Library", "Zoo"]


@pytest.mark.parametrize("name", ["A: B", "Hall, East", "2026-03-04 Lab", "\u200b"])
def test_a_name_that_would_be_misread_changes_nothing(producer, notebook, name):
    notebook.files.create(name="more.txt", text="Lab: open")
    before = records()
    place = "Gym" if name.startswith("2026") else "Lab"
    assert rename(producer, notebook, place, name).context["form"].has_error("name")
    assert records() == before


def test_the_notes_in_between_stay_in_place(producer):
    notebook = make_notebook("Gym: shut\nLab: under-construction\nGym: open")
    hint = notebook.flags.get()
    rename(producer, notebook, "Gym", "Arena")
    assert notebook.flags.get() == hint


def test_files_are_read_before_the_lock_and_an_edit_meanwhile_is_kept(producer, monkeypatch):
    notebook = make_notebook("Gym: shut")
    depths = [len(connection.atomic_blocks)]

    def read_while_a_colleague_edits(*args):
        depths.append(len(connection.atomic_blocks))
        files = renaming.renamed_files(*args)
        if len(depths) == 2:
            file = notebook.files.get()
            file.text += "\nGym: open"
            file.save()
        return files

    monkeypatch.setattr("campus.forms.places.renamed_files", read_while_a_colleague_edits)
    rename(producer, notebook, "Gym", "Arena")
    assert depths[1] == depths[0]
    assert notebook.files.get().text == "Arena: shut\nArena: open"


def test_a_place_that_has_gone_is_refused(producer, notebook):
    assert "No note names “Zoo” now" in words(rename(producer, notebook, "Zoo", "Park"))
