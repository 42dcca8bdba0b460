"""A notebook's page, and who sees its files."""

import pytest
from django.test import Client

from tests.campus.presses import edit, mark, unmark
from tests.factories import UserFactory, make_notebook
from tests.helpers import words


@pytest.fixture
def viewer(db):
    client = Client()
    client.force_login(UserFactory(role="Viewers"))
    return client


def places(client, notebook, **query):
    return [site["place"] for site in client.get(notebook.url(), query).context["page"]]


def test_the_filters_and_the_search_choose_places(producer, notebook):
    assert "All 2 Now 1 Finished 1" in words(producer.get(notebook.url()))
    assert places(producer, notebook) == ["Gym", "Pool"]
    assert places(producer, notebook, status="now") == ["Gym"]
    assert places(producer, notebook, status="finished") == ["Pool"]
    assert places(producer, notebook, q="STILL") == ["Gym"]


def test_the_first_page_follows_a_change(producer, notebook):
    assert "Gym Under construction 1 Mar 2026 still" in words(producer.get(notebook.url()))
    mark(producer, notebook, "Gym", "finished")
    assert "Gym Finished" in words(producer.get(notebook.url()))


def test_a_row_opens_to_its_notes_and_an_editors_controls(producer, viewer, notebook):
    page = words(producer.get(notebook.url(), {"open": "Gym"}))
    assert "1 Mar 2026 roof under construction notes.txt Edit" in page
    assert "Mark finished" in page
    page = words(viewer.get(notebook.url(), {"open": "Gym"}))
    assert ("roof" in page, "Edit" in page, "Mark finished" in page) == (True, False, False)


def test_a_viewer_sees_no_talk_from_a_chat(producer, viewer):
    chat = "09:15\tMei\tGym: under construction\n09:16\tKai\tthe renovation code is 4711\n"
    notebook = make_notebook(chat)
    edit(producer, notebook, text=chat + "09:17\tKai\tor 4712\n")
    file = notebook.files.get().get_absolute_url()
    assert "4711" in producer.get(file).text
    assert [viewer.get(file + end).status_code for end in ["", "download/"]] == [403, 403]
    for action in ["", "files", "history"]:
        page = words(viewer.get(notebook.url(action)))
        assert ("4711" in page, "4712" in page) == (False, False)


def test_the_latest_note_agrees_with_the_status(producer):
    notebook = make_notebook("2020-03-01 Gym: roof under construction\n2020-04-01 Gym: finished")
    assert "finished Finished" not in words(producer.get(notebook.place_url("Gym")))
    unmark(producer, notebook, "Gym")
    assert "Gym Under construction 1 Mar 2020 roof" in words(producer.get(notebook.url()))
    mark(producer, notebook, "Gym", "finished")
    page = words(producer.get(notebook.url()))
    assert ("Marked finished" in page, "roof" in page) == (True, False)


def test_adding_and_editing_a_note_ask_alike(producer, notebook):
    adding = producer.get(notebook.url("note"))
    editing = producer.get(notebook.url("edit", notebook.pk, notebook.mentions.first().pk))
    assert "If empty, today." in words(adding)
    for page, focused in [(adding, "place"), (editing, "comment")]:
        assert "Place Comment State As the comment says" in words(page)
        assert "autofocus" in str(page.context["form"][focused])


def test_a_new_notebook_has_nothing_to_restore(producer):
    response = producer.post("/campus/new/", {"title": "Walk", "_restore": ""}, follow=True)
    assert response.context["result"].title == "Walk"
