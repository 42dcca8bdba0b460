"""Newer files and edited text change a notebook note by note."""

import pytest
import time_machine
from hypothesis import given
from hypothesis import strategies as st

from campus.importing.positions import fill_gaps, in_order
from campus.rules import FILE_SPAN
from config.web.history.diffs import Steps
from config.web.history.models import Change
from tests.campus.presses import correct, edit, note, send, text
from tests.factories import make_notebook
from tests.helpers import plan_for, read, records, toast, words

HALLS = "".join(f"Hall{n}: under construction\n" for n in range(50))


def said(notebook):
    notes = notebook.mentions.order_by("position", "pk")
    return [f"{each.place}: {each.comment}" for each in notes]


def notes_in_last_change():
    diffs = Steps.unpack(Change.objects.latest("pk").steps).diffs
    return sum(len(diff.rows) for diff in diffs if diff.model.__name__ == "Mention")


def test_a_note_near_the_top_changes_no_other(producer):
    notebook = make_notebook(HALLS)
    send(producer, notebook, HALLS.replace("Hall1:", "Zoo: under construction\nHall1:"))
    assert "1 new, 0 gone, 0 changed, 50 the same" in Change.objects.latest("pk").summary
    assert notes_in_last_change() == 1
    assert text(producer, notebook)[:3] == ["Hall0", "Zoo", "Hall1"]
    assert notebook.mentions.get(place="Hall49").line == 51


def test_a_files_new_notes_come_before_those_typed_since(producer):
    notebook = make_notebook("A: under construction")
    note(producer, notebook, "C", "under construction")
    send(producer, notebook, "A: under construction\nB: under construction")
    send(producer, notebook, "D: under construction", "other.txt")
    assert text(producer, notebook) == list("ABCD")


def test_a_rename_is_remembered_until_it_is_undone(producer):
    notes = "Libary: under construction\nGym: open\n"
    notebook = make_notebook(notes)
    producer.post(notebook.url("rename-place"), {"place": "Libary", "name": "Library"})
    send(producer, notebook, notes + "Libary: noisy")
    assert said(notebook) == ["Library: under construction", "Gym: open", "Library: noisy"]
    for _ in range(2):
        producer.post(notebook.url("undo"))
    send(producer, notebook, notes + "Libary: noisy")
    assert said(notebook) == ["Libary: under construction", "Gym: open", "Libary: noisy"]


def test_a_place_that_takes_anothers_old_name_still_follows_its_file(producer):
    notes = "Library: shut\nAnnex: under construction\nAnnex: noisy\nAnnex: dusty\n"
    notebook = make_notebook(notes)
    notebook.rename_place("Library", "Old library")
    notebook.rename_place("Annex", "Library")
    send(producer, notebook, notes + "Gym: open")
    notebook.mentions.get(comment="noisy").delete()
    send(producer, notebook, notes.replace("Annex: dusty", "Gym: open"))
    assert said(notebook) == ["Old library: shut", "Library: under construction", "Gym: open"]


@pytest.mark.parametrize("mode", ["update", "replace"])
def test_an_undated_note_that_comes_again_keeps_its_day(producer, mode):
    with time_machine.travel("2020-05-05 12:00"):
        notebook = make_notebook("A: x\nB: x")
    before = records()
    send(producer, notebook, "A: x\nB: x\nA: x\nC: x", mode=mode)
    notes = notebook.mentions.order_by("position")
    assert [each.on.year == 2020 for each in notes] == [True, True, False, False]
    producer.post(notebook.url("undo"))
    assert records() == before


def test_a_reworded_note_that_carries_work_is_asked_about(producer):
    notebook = make_notebook("A: shut\nB: open\nC: calm")
    correct(producer, notebook.mentions.get(place="A"), chosen_state="under construction")
    reading = read("campus", "A: closed\nB: open\nC: calm")
    reading.records[0] = reading.records[0]._replace(name="notes.txt")
    (question,) = plan_for(notebook, reading).open_questions
    assert (question.stored, question.in_file) == ("A: shut (under construction)", "A: closed")


def test_edited_text_keeps_what_was_done_to_its_other_notes(producer):
    with time_machine.travel("2020-05-05 12:00"):
        notebook = make_notebook("A: x\nBe: x\nC: x\nD: x")
    correct(producer, notebook.mentions.get(place="A"), comment="mine")
    notebook.mentions.get(place="C").delete()
    edit(producer, notebook, text="A: x\nBee: x\nC: x\nD: x\nE: y")
    assert said(notebook) == ["A: mine", "Bee: x", "D: x", "E: y"]
    assert notebook.mentions.get(place="Bee").on.year == 2020
    edit(producer, notebook, text="E: y\nA: later\nBee: x")
    assert said(notebook) == ["E: y", "A: later", "Bee: x"]


def test_an_order_given_by_hand_outlasts_the_same_file(producer):
    notebook = make_notebook("A: x\nB: x\nC: x")
    edit(producer, notebook, text="C: x\nA: x\nB: x")
    send(producer, notebook, "A: x\nB: x\nC: x")
    assert said(notebook) == ["C: x", "A: x", "B: x"]


def test_a_bad_line_is_refused_by_the_form_and_skipped_by_save(producer, notebook):
    bad = "Gym: open\nLake under construction"
    assert "Line 2: This says" in words(edit(producer, notebook, text=bad))
    file = notebook.files.get()
    file.text = bad
    file.save()
    notebook.refresh_from_db()
    assert (said(notebook), notebook.lacks_records) == (["Gym: open"], True)


def test_removing_a_file_can_be_undone_and_keeps_it_out_of_updates(producer, notebook):
    before, file = records(), notebook.files.get()
    producer.post(file.get_absolute_url() + "remove/")
    send(producer, notebook, file.text)
    assert said(notebook) == []
    producer.post(notebook.url("undo"))
    assert records() == before


def test_a_note_cannot_come_back_without_its_file(producer, notebook):
    notebook.mentions.get(place="Lab").delete()
    removal = Change.objects.latest("pk")
    notebook.files.get().delete()
    answer = producer.post(notebook.url("undo"), {"change": removal.pk})
    assert "Nothing was undone" in toast(producer, answer)


@pytest.mark.parametrize("base", [FILE_SPAN, FILE_SPAN + 5000, 2 * FILE_SPAN - 2**24 - 9])
@given(st.lists(st.none() | st.integers(1, 8), max_size=12))
def test_positions_rise_within_the_files_range_however_crowded(base, offsets):
    positions = [offset and base + offset for offset in offsets]
    staying = in_order(positions)
    filled = list(fill_gaps(1, [p if at in staying else None for at, p in enumerate(positions)]))
    assert filled == sorted(set(filled))
    assert [position // FILE_SPAN for position in filled] == [1] * len(offsets)


def test_a_removed_note_stays_out_until_its_own_words_are_edited(producer):
    notes = "2020-12-01\nGym: shut\nLab: shut\n2020-12-08\nLab: shut"
    notebook = make_notebook(notes)
    notebook.mentions.filter(place="Lab").earliest("pk").delete()
    notes = notes.replace("12-01", "12-02")
    edit(producer, notebook, text=notes)
    assert said(notebook) == ["Gym: shut", "Lab: shut"]
    edit(producer, notebook, text=notes.replace("Lab: shut", "Lab: open", 1))
    assert said(notebook) == ["Gym: shut", "Lab: open", "Lab: shut"]


def test_the_history_words_a_new_text_and_a_rename_briefly(producer):
    notebook = make_notebook("A: x\nA: y")
    send(producer, notebook, "A: x\n\nA: y")
    change = Change.objects.latest("pk")
    assert change.summary == "Updated from a file, with no change to the notes"
    assert change.details == ["notes.txt: text changed"]
    notebook.rename_place("A", "B")
    assert Change.objects.latest("pk").details == ["A: place “A” → “B” (2 notes)"]
