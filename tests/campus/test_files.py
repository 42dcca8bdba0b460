"""A file keeps its notes, warnings and columns right, whether a page or a program saves it."""

from datetime import date

import pytest
from django.utils import timezone

from campus.models import Notebook, NoteFile
from config.web.history.recording import changing
from tests.campus.presses import NOTES, edit, send, text
from tests.factories import make_notebook
from tests.helpers import download, fields, upload, words

DOUBTFUL = "Pool: open, Lake under construction\n"


def sites(notebook):
    return [site.place for site in notebook.mentions.construction_sites()]


def warned():
    return [(each.source, each.line) for each in Notebook.objects.get().problems]


def test_a_created_file_is_read_and_can_be_undone(producer, notebook):
    NoteFile.objects.create(notebook=notebook, name="more", text="Zoo: under construction")
    assert sites(notebook) == ["Gym", "Pool", "Zoo"]
    producer.post(notebook.url("undo"))
    assert sites(notebook) == ["Gym", "Pool"]


def test_files_are_read_in_the_change_that_makes_their_notebook(db):
    with changing():
        notebook = Notebook.objects.create(title="Walk")
        first = notebook.files.create(name="a", text="Zoo: under construction")
        notebook.files.create(name="b", text="Inn: under construction")
        first.text = "Gym: under construction"
        first.save()
    assert sites(notebook) == ["Gym", "Inn"]


@pytest.mark.parametrize(
    ("written", "saved", "expected"),
    [
        ("Zoo: under construction", None, ["Zoo"]),
        ("Zoo: under construction", ["text"], ["Zoo"]),
        ("Zoo: under construction", ["day"], ["Gym", "Pool"]),
        ("", None, []),
    ],
)
def test_the_list_follows_the_text_that_is_saved(notebook, written, saved, expected):
    for file in [notebook.files.get(), notebook.files.get()]:  # The second is stale by then.
        file.text = written
        file.save(update_fields=saved)
        assert sites(notebook) == expected


def test_a_files_date_is_that_of_the_undated_notes_that_it_came_with(producer):
    notebook = make_notebook("Gym: under constructoin")
    edit(producer, notebook, day="2026-03-01")
    edit(producer, notebook, text="Gym: under construction\nLab: under construction")
    days = [site["since"] for site in notebook.mentions.under_construction_now()]
    assert days == [date(2026, 3, 1), timezone.localdate()]


def test_a_file_downloads_as_it_came(producer, notebook):
    url = notebook.files.get().get_absolute_url()
    assert download(producer, url + "download/").decode() == NOTES


def test_the_admin_adds_and_edits_a_files_notes(producer, notebook):
    url = f"/admin/campus/notefile/add/?notebook={notebook.pk}"
    form = fields(producer.get(url)) | {"name": "more"}
    assert "Line 1:" in words(producer.post(url, form | {"text": "under construction"}))
    producer.post(url, form | {"text": "• Zoo: under construction"})
    url = f"/admin/campus/notefile/{notebook.files.first().pk}/change/"
    producer.post(url, fields(producer.get(url)) | {"text": "Lab: under construction"})
    assert text(producer, notebook) == ["Lab", "Zoo"]


def test_a_file_is_edited_with_the_columns_chosen_for_it(producer):
    notebook = make_notebook("Zoo: open")
    rows = "Where,Early,Late\nA,under construction,open\n{},open,under construction"
    columns = ["place=Where", "comment=Late"]
    send(producer, notebook, rows.format("B"), "late.csv", "add", column=columns)
    file = notebook.files.last()
    file.text = rows.format("C")
    file.save()
    assert sites(notebook) == ["C"]


def test_a_warning_leads_to_its_line(producer):
    notebook = make_notebook("A: b\n" + DOUBTFUL)
    assert "line/?source=notes.txt&amp;line=2" in producer.get(notebook.url()).text
    page = producer.get(notebook.url("line"), {"source": "notes.txt", "line": 2}, follow=True)
    assert page.context["sought"] == 2


def test_warnings_follow_their_files_name_and_text(producer):
    notebook = make_notebook(DOUBTFUL)
    send(producer, notebook, "A: b\n" + DOUBTFUL, mode="add")
    assert warned() == [("notes.txt", 1), ("notes (2).txt", 2)]
    assert "has that name" in words(edit(producer, notebook, name="notes (2).txt"))
    edit(producer, notebook, name="monday")
    assert sorted(warned()) == [("monday", 1), ("notes (2).txt", 2)]
    edit(producer, notebook, text="Pool: open")
    assert warned() == [("notes (2).txt", 2)]


def test_a_file_that_replaces_its_namesake_has_its_own_warnings(producer):
    send(producer, make_notebook(DOUBTFUL), "A: b\n" + DOUBTFUL, mode="replace")
    assert warned() == [("notes.txt", 2)]


def test_a_dismissed_warning_stays_so_through_an_update(producer):
    notebook = make_notebook(DOUBTFUL)
    producer.post(notebook.url("dismiss"))
    send(producer, notebook, DOUBTFUL + DOUBTFUL.replace("Pool", "Inn"))
    assert warned() == [("notes.txt", 2)]


def test_a_dismissed_skip_is_told_of_again_by_an_update(producer):
    notebook = make_notebook("A: b")
    send(producer, notebook, "A: b\nLake under construction", skip_bad_lines="on")
    producer.post(notebook.url("dismiss"))
    send(producer, notebook, "A: b\nLake under construction\nC: d", skip_bad_lines="on")
    assert warned() == [("notes.txt", 2)]


def test_a_files_notes_and_warnings_go_with_it_in_the_admin(producer):
    notebook = make_notebook(DOUBTFUL)
    producer.post(f"/admin/campus/notefile/{notebook.files.get().pk}/delete/", {"post": "yes"})
    assert (notebook.mentions.count(), warned()) == (0, [])
    producer.post(notebook.url("undo"))
    assert (notebook.mentions.count(), warned()) == (1, [("notes.txt", 1)])


def test_two_files_of_one_name_in_a_new_notebook_are_numbered(producer):
    producer.post("/campus/import/", {"file": [upload(DOUBTFUL, "notes.txt") for _ in range(2)]})
    assert warned() == [("notes.txt", 1), ("notes (2).txt", 1)]
