"""A notebook's extra phrases list places as “under construction” does."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.factories import make_notebook
from tests.helpers import fields, read, refusal, said, words

NOTES = """\
圖書館: 整修中
Gym: Closed for RENOVATION & repair
Lab: under construction
Pool: 100% fine
圖書館: under construction
"""


@pytest.fixture
def notebook(db):
    return make_notebook(NOTES)


def listed(notebook):
    return list(notebook.mentions.construction_sites().values_list("place", flat=True))


def set_phrases(client, notebook, text):
    url = notebook.url("phrases")
    return client.post(url, fields(client.get(url)) | {"extra_phrases": text})


def test_everything_follows_the_phrases_and_their_undo(producer, client, notebook):
    producer.post(notebook.url("share"))
    set_phrases(producer, notebook, "整修中\r\n\r\n renovation \r\namp")
    notebook.refresh_from_db()
    assert notebook.figures.listed == 3
    shared = notebook.url("shared", notebook.share_token)
    for page in [notebook.url(), notebook.url("now"), shared]:
        assert producer.get(f"{page}export.txt").getvalue().decode() == "圖書館\nGym\nLab\n"
    assert "<mark>RENOVATION</mark> &amp; repair" in client.get(shared).text

    assert "Set the extra phrases to “整修中”" in words(producer.get(notebook.url("history")))
    producer.post(notebook.url("undo"))
    notebook.refresh_from_db()
    assert (listed(notebook), notebook.figures.listed) == (["Lab", "圖書館"], 2)


def test_a_later_note_is_matched_too(producer, notebook):
    set_phrases(producer, notebook, "整修中")
    producer.post(notebook.url("note"), {"place": "宿舍", "comment": "屋頂整修中"})
    assert listed(notebook) == ["圖書館", "Lab", "宿舍"]


TEXT = st.text("aAiIİıéÉ%_\\'工", min_size=1, max_size=4)


@pytest.mark.django_db
@given(st.lists(TEXT, min_size=1, max_size=6), st.lists(TEXT, max_size=3))
def test_phrases_are_plain_text_in_which_only_a_to_z_have_a_case(comments, phrases):
    notebook = make_notebook("".join(f"P{at}: x{each}\n" for at, each in enumerate(comments)))
    notebook.extra_phrases = "\n".join(phrases)
    notebook.save()
    lower = str.maketrans("AI", "ai")
    assert listed(notebook) == [
        f"P{at}"
        for at, comment in enumerate(comments)
        if any(phrase.translate(lower) in comment.translate(lower) for phrase in phrases)
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [("x" * 101, "longer than 100"), ("\n".join(map(str, range(21))), "up to 20 extra phrases")],
)
def test_the_limits_are_named(producer, notebook, text, message):
    assert message in words(set_phrases(producer, notebook, text))
    assert listed(notebook) == ["Lab", "圖書館"]


@pytest.mark.parametrize("wording", ["整修中", "renovation", "under-construction"])
@pytest.mark.parametrize(("answer", "places"), [("add", ["A", "B"]), ("decline", [])])
def test_a_wording_is_offered_until_it_is_answered(producer, wording, answer, places):
    notebook = make_notebook(f"A: {wording.upper()}\nB: roof {wording}\nC: fine")
    question = f"“{wording}” would list A and 1 more"
    assert question in words(producer.get(notebook.url("phrases")))
    assert listed(notebook) == []
    producer.post(notebook.url(f"{answer}-phrase"), {"phrase": wording})
    assert question not in words(producer.get(notebook.url("phrases")))
    assert listed(notebook) == places


def test_a_wording_that_may_become_a_phrase_is_not_misread_in_silence():
    assert "holds a colon" in refusal("campus", "活大：開放 宿舍：整修中")
    chat = "14:00\tA\tGym: under construction\n14:01\tB\t社科院整修中"
    assert "f:2: Skipped as talk. If “整修中”" in said(read("campus", chat))
