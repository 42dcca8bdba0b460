"""Extra phrases that come with a file."""

import pytest

from campus.models import Notebook
from config.formats.problems import Refused
from config.formats.reading import Upload
from config.web.history.models import Change
from config.web.history.undo import undo
from config.web.jobs import get_job
from tests.campus.presses import edit, send, text
from tests.factories import make_notebook
from tests.helpers import said, upload, words
from tests.imports.steps import press, say_yes, start, top

URL = "/campus/import/"
NOTES = "Gym: Renovation\nLab: under construction\nInn: 整修中\n"


def read(written):
    uploads = [Upload("f", written.encode())]
    return get_job("campus").read(uploads, job_options={"phrase": ["整修中"]})


def test_a_script_repeats_the_field(producer):
    producer.post(URL, {"file": upload(NOTES), "phrase": ["renovation", "整修中"]})
    assert text(producer, Notebook.objects.get()) == ["Gym", "Lab", "Inn"]


@pytest.mark.parametrize(
    ("phrases", "error"),
    [(["a", " "], "be blank"), ([""], "be blank"), (["x" * 101], "longer than 100")],
)
def test_bad_phrases_store_nothing(producer, phrases, error):
    assert error in words(producer.post(URL, {"file": upload(NOTES), "phrase": phrases}))
    assert not Notebook.objects.exists()


@pytest.mark.parametrize(
    ("typed", "phrases"), [("", []), ("renovation\r\n\r\n整修中\r\n", ["renovation", "整修中"])]
)
def test_the_page_carries_them_through_its_steps(producer, typed, phrases):
    preview = press(producer, start(producer, URL, text=NOTES), phrase=typed)
    assert any(row.startswith("Gym Under construction") for row in top(preview)) == bool(phrases)
    say_yes(producer, preview)
    assert Notebook.objects.get().phrases == phrases


def test_they_join_a_notebooks_own_though_the_file_is_the_same(producer):
    notebook = make_notebook(NOTES)
    send(producer, notebook, NOTES, phrase="整修中")
    sent = {"into": notebook.pk, "update": "on", "phrase": ["renovation", "整修中"]}
    plan = words(producer.post(URL, sent | {"file": upload(NOTES, "notes.txt")}))
    assert "added the phrase “renovation”" in plan

    send(producer, notebook, NOTES + "Pool: renovation", phrase="renovation")
    assert text(producer, notebook) == ["Gym", "Lab", "Inn", "Pool"]
    change = Change.objects.latest("pk")
    assert str(change).endswith("added the phrase “renovation”")
    undo(change)
    assert text(producer, notebook) == ["Lab", "Inn"]


def test_the_limit_counts_the_notebooks_own(producer):
    notebook = make_notebook(NOTES)
    send(producer, notebook, NOTES, phrase=[f"word {n}" for n in range(20)])
    sent = {"file": upload(NOTES), "into": notebook.pk, "phrase": "one more"}
    assert "up to 20 extra phrases, not 21" in words(producer.post(URL, sent))
    assert notebook.files.count() == 1


def test_the_readers_checks_know_them():
    with pytest.raises(Refused, match="says “整修中” in a column"):
        read("Place,Comment,Extra\nA,busy,整修中")
    assert "“整修中” follows a comma" in said(read("Pool: open, Lake 整修中"))
    with pytest.raises(Refused, match="stands above the header"):
        read("Gym: 整修中\nStatus,Building\nopen,A")


def test_later_files_and_edits_are_checked_for_the_stored_ones(producer):
    notebook = make_notebook(NOTES)
    send(producer, notebook, NOTES, phrase="整修中")
    lost = NOTES + "湖邊整修中"
    error = "This says “整修中” of no place"
    assert error in words(producer.post(URL, {"file": upload(lost), "into": notebook.pk}))
    assert error in words(edit(producer, notebook, text=lost))
