"""The list of notebooks: finding a place in all of them, and starting an empty one."""

from campus.models import Notebook
from tests.campus.presses import mark, note, now
from tests.factories import make_notebook
from tests.helpers import fields, words


def test_a_search_finds_places_in_every_notebook_but_the_trash(producer):
    make_notebook("2026-01-05\nCafé: open\nCafé: under construction\nLab: by the café", "January")
    february = make_notebook("2026-02-05\nCafé: under construction, Old Cafe & Co: open", "Feb")
    mark(producer, february, "Café", "finished")
    producer.post(make_notebook("Café: open", "Trashed").url("delete"), follow=True)
    page = producer.get("/campus/", {"q": "cafe"})
    assert (
        "Places Café Finished · Feb Old Cafe & Co Not listed · Feb "
        "Café Under construction · January"
    ) in words(page)
    assert len(page.context["places"]) == 3
    assert f'href="{february.url("place")}?name=Old%20Cafe%20%26%20Co"' in page.text
    assert "Nothing matches" not in words(page)
    assert len(producer.get("/campus/", {"q": "jan"}).context["page"]) == 1
    assert "Nothing matches" in words(producer.get("/campus/", {"q": "%"}))


def test_the_places_found_are_bounded(producer):
    make_notebook("\n".join(f"Room {number}: open" for number in range(60)))
    page = words(producer.get("/campus/", {"q": "room"}))
    assert page.count("Not listed") == 50
    assert "These are the first 50" in page


def test_a_new_notebook_starts_with_no_file_and_takes_notes(producer):
    assert producer.post("/campus/new/", {"title": " "}).context["form"].has_error("title")
    sent = fields(producer.get("/campus/new/")) | {"title": "Spring"}
    for _ in range(2):
        page = producer.post("/campus/new/", sent, follow=True)
    notebook = Notebook.objects.get()
    assert "Add a note" in words(page)
    assert not notebook.files.exists()
    note(producer, notebook, "Gym", "", state="under construction")
    assert now(producer, notebook) == ["Gym"]
