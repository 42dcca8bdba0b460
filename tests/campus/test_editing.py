"""Mending a stored file, whole or by the line."""

from datetime import date, timedelta

from django.utils import timezone

from campus.models import Notebook
from tests.campus.presses import NOTES, edit, line_url, remove_file, text
from tests.factories import make_notebook
from tests.helpers import download, fields, words


def test_a_line_is_mended_even_if_it_has_moved_and_a_bad_one_is_refused(producer, notebook):
    url = line_url(notebook, 2)
    opened = fields(producer.get(url))
    assert "Line 2: This says" in words(producer.post(url, opened | {"line": "under construction"}))
    edit(producer, notebook, text="Zoo: open\r\n" + NOTES)
    producer.post(url, opened | {"line": "Lab: under construction"})
    assert text(producer, notebook) == ["Lab", "Gym", "Pool"]
    assert "Someone else made this" in words(producer.post(url, opened | {"line": "A: b"}))
    assert "line 3: “Gym: roof" in words(producer.get(notebook.url("history")))


def test_the_day_added_is_kept_through_edits_and_can_be_corrected(producer):
    notebook, today = make_notebook("Gym: under constructoin"), timezone.localdate()
    edit(producer, notebook, day="2026-03-01")
    edit(producer, notebook, text="Gym: under construction\nLab: under construction")

    def days():
        return [site["since"] for site in notebook.mentions.under_construction_now()]

    assert days() == [date(2026, 3, 1), today]
    edit(producer, notebook, 2, noted=today - timedelta(1))
    assert days() == [date(2026, 3, 1), today - timedelta(1)]


def test_a_warning_leads_to_its_line_and_goes_when_that_is_mended(producer):
    notebook = make_notebook("Pool: open, Lake under construction")
    assert "line/?source=notes.txt&amp;line=1" in producer.get(notebook.url()).text
    page = producer.get(notebook.url("line") + "?source=notes.txt&line=1", follow=True)
    producer.post(page.redirect_chain[0][0], fields(page) | {"line": "Lake: under construction"})
    assert Notebook.objects.get().caveats == []


def test_a_file_downloads_and_is_removed(producer, notebook):
    file = notebook.files.get()
    assert download(producer, file.get_absolute_url() + "download/").decode() == NOTES
    remove_file(producer, notebook)
    assert "There are no notes yet" in words(producer.get(notebook.url()))
    producer.post(notebook.url("undo"))
    assert text(producer, notebook) == ["Gym", "Pool"]


def test_the_admin_adds_and_edits_notes_through_the_parser(producer, notebook):
    url = f"/admin/campus/notefile/add/?notebook={notebook.pk}"
    form = fields(producer.get(url)) | {"name": "more"}
    assert "of no place" in words(producer.post(url, form | {"text": "under construction"}))
    producer.post(url, form | {"text": "• Zoo: under construction"})
    url = f"/admin/campus/notefile/{notebook.files.first().pk}/change/"
    producer.post(url, fields(producer.get(url)) | {"text": "Lab: under construction"})
    assert text(producer, notebook) == ["Lab", "Zoo"]
