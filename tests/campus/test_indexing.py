"""Mentions, flags and counts follow a notebook's files, at the cost of what changed."""

import json
import random
from datetime import date
from difflib import ndiff

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campus.models import Notebook
from campus.notes import Note, pack, unpack
from config.formats.reading import Upload
from config.web.history.models import Change
from config.web.history.recording import changing
from config.web.jobs import get_job
from tests import samples
from tests.campus.presses import edit, note, text
from tests.factories import make_notebook

HALLS = [f"Hall {n}x: under construction" for n in range(50)]
PLACES = ["Gym", "gym", "Lab", "Zoo"]
COMMENTS = ["under construction", "not under construction", "finished", "under-construction"]


def derived(notebook):
    notebook = Notebook.objects.get(pk=notebook.pk)
    at = ["file__name", "line", "place"]
    return (
        list(notebook.mentions.order_by("pk").values_list(*at, "comment", "day", "ordinal")),
        sorted(notebook.flags.values_list(*at, "listed", "cause")),
        notebook.summary(),
        notebook.span,
    )


def imported_anew(notebook):
    job = get_job("campus")
    return job.store(job.read([Upload(f.name, f.text.encode()) for f in notebook.files.all()]))


@pytest.mark.parametrize("seed", range(4))
def test_edits_and_undoing_give_what_importing_the_same_files_would(producer, seed):
    rng = random.Random(seed)

    def some_lines():
        notes = [f"{rng.choice(PLACES)}: {rng.choice(COMMENTS)}" for _ in range(4)]
        lines = [notes[0], notes[1], ", ".join(notes[2:]), "", f"2026-03-0{rng.randint(1, 9)}"]
        return rng.sample(lines, rng.randint(0, 2))

    job = get_job("campus")
    notebook = job.store(job.read([Upload(name, b"Inn: open\nGym: open") for name in "abc"]))
    for step in range(25):
        with changing(notebook):
            for file in rng.sample(list(notebook.files.all()), rng.randint(1, 2)):
                lines = file.text.split("\n")
                start = rng.randint(1, len(lines))
                lines[start : start + rng.randint(0, 2)] = some_lines()
                file.set_text("\n".join(lines))
                file.save()
        if step % 5 == 4:
            producer.post(notebook.url("undo"))
        assert derived(notebook) == derived(imported_anew(notebook))


def test_deleting_a_file_recounts_and_reviews_the_places_that_it_named(db):
    job = get_job("campus")
    texts = {"a": b"Gym: under construction\nLab: open", "b": b"Gym: finished\nLab: open"}
    notebook = job.store(job.read([Upload(*each) for each in texts.items()]))
    notebook.files.get(name="a").delete()
    assert derived(notebook) == derived(imported_anew(notebook))


@pytest.mark.parametrize(
    ("lines", "stored_lines_that_differ"),
    [
        ([*HALLS[:9], "Zoo: open", *HALLS[10:]], 2),
        ([*HALLS[:9], "Zoo: open", *HALLS[9:]], 1),
        ([*HALLS[:9], *HALLS[10:]], 1),
        (["", *HALLS], 2),
    ],
    ids=["edited", "inserted", "deleted", "blank"],
)
def test_an_edit_alters_only_its_own_stored_notes(producer, lines, stored_lines_that_differ):
    notebook = make_notebook("\n".join(HALLS))
    before = notebook.files.get().entries.splitlines()
    edit(producer, notebook, text="\n".join(lines))
    after = notebook.files.get().entries.splitlines()
    assert sum(line[0] in "+-" for line in ndiff(before, after)) == stored_lines_that_differ


@pytest.mark.parametrize("line", ["Zoo: not under construction", ""])
def test_editing_a_line_leaves_the_other_mentions_and_flags_in_place(producer, line):
    notebook = make_notebook("\n".join(HALLS).replace(": ", ": not "))

    def others():
        return [
            list(rows.exclude(line__in=[10, 11]).values())
            for rows in (notebook.mentions, notebook.flags)
        ]

    before = others()
    assert edit(producer, notebook, 10, line=line).status_code == 302
    assert others() == before


def test_adding_a_note_leaves_the_other_mentions_unread(producer):
    notebook = make_notebook(samples.notes_text(5000).decode())
    with CaptureQueriesContext(connection) as captured:
        note(producer, notebook, "Hall 1x", "under construction")
    sent = [query["sql"] for query in captured if '"campus_mention"."comment"' in query["sql"]]
    assert sent
    assert all('"place" IN' in sql or '"file_id" =' in sql for sql in sent)


def test_any_note_is_unpacked_as_it_was_packed():
    notes = [Note(3, "[A]", 'a, "b"\nc\u2028', date(2026, 3, 1)), Note(3, "B", "", stamp=7)]
    assert unpack(pack(notes)) == notes


def test_notes_that_were_stored_as_json_are_edited_and_undone(producer):
    notebook = make_notebook("Gym: under construction\nLab: open")
    notes = [
        [1, "Gym", "under construction", None, "2026-03-01", 5],
        [2, "Lab", "open", None, None, 0],
    ]
    notebook.files.update(entries=json.dumps(notes))
    notebook.mentions.filter(line=1).update(added="2026-03-01", stamp=5)
    edit(producer, notebook, 2)
    assert notebook.files.get().entries == json.dumps(notes)
    edit(producer, notebook, 2, line="Lab: under construction")
    assert text(producer, notebook) == ["Gym", "Lab"]
    assert notebook.files.get().notes[0].added == date(2026, 3, 1)
    producer.post(notebook.url("undo"))
    assert text(producer, notebook) == ["Gym"]


def test_a_change_to_one_note_stores_little_for_undoing(producer):
    notebook = make_notebook(samples.notes_text(5000).decode())
    edit(producer, notebook, 500, line="Zoo: under construction")
    assert len(Change.objects.last().steps) < 1000
    producer.post(notebook.url("undo"))
    assert "Zoo" not in text(producer, notebook)
