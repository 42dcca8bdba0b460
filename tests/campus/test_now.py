"""What is under construction now follows from the notes."""

from datetime import date

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from campus.rules import says_finished
from config.formats.problems import Refused
from tests.campus.presses import correct, mark, note, now, send, text, unmark
from tests.factories import make_notebook
from tests.helpers import download, read, said, toast, upload, words

STATES = {"under construction": True, "reopened": False, "quiet": None}


def since(notebook):
    return {site["place"]: site["since"] for site in notebook.mentions.under_construction_now()}


@given(
    st.lists(
        st.tuples(st.integers(1, 3), st.sampled_from("AB"), st.sampled_from(list(STATES))),
        min_size=1,
        max_size=8,
    )
)
def test_the_latest_note_with_a_state_decides(db, notes):
    notebook = make_notebook("".join("2026-03-0{} {}: {}\n".format(*each) for each in notes))
    expected = {}
    for day, place, comment in sorted(notes, key=lambda each: each[0]):
        if STATES[comment]:
            expected.setdefault(place, date(2026, 3, day))
        elif STATES[comment] is False:
            expected.pop(place, None)
    assert since(notebook) == expected


@pytest.mark.parametrize(
    "comment",
    [
        "Finished",
        "reopened, new roof",
        "no longer under construction",
        "已完工，可通行",
        "all done!",
        "finished ✅",
    ],
)
def test_words_that_surely_end_the_work(comment):
    assert says_finished(comment)


@pytest.mark.parametrize(
    "comment",
    [
        "open",
        "nearly finished",
        "finished by May",
        "finished?",
        "not under construction",
        "not under construction yet",
        "complete, 50%",
        "未完工",
        "完工日期未定",
        "reopened, east wing still under construction",
    ],
)
def test_words_that_do_not(comment):
    assert not says_finished(comment)


def test_a_finish_goes_with_its_note(producer):
    notebook = make_notebook("2026-03-01 A: under construction, B: under construction")
    note(producer, notebook, "A", "", state="finished")
    finish = notebook.mentions.get(file=None)
    assert now(producer, notebook) == ["B"]
    correct(producer, finish, place="B")
    assert now(producer, notebook) == ["A"]
    correct(producer, finish, day="2026-02-01")
    assert now(producer, notebook) == ["A", "B"]
    correct(producer, finish, day="2026-03-02")
    producer.post(notebook.url("remove", notebook.pk, finish.pk))
    assert now(producer, notebook) == text(producer, notebook) == ["A", "B"]


def test_a_rename_leaves_later_work_in_now_and_can_be_searched(producer):
    notebook = make_notebook("2020-12-01 Library: under construction\n2020-11-10 Libary: finished")
    producer.post(notebook.url("rename-place"), {"place": "Libary", "name": "Library"})
    assert since(notebook) == {"Library": date(2020, 12, 1)}
    assert notebook.mentions.search("library").search("finished").count() == 1


def test_finished_adds_a_note_and_put_back_removes_it(producer):
    notebook = make_notebook(
        "2020-03-01 Gym: under construction\n2020-04-01 Gym: finished\n"
        "2020-12-01 Gym: under construction"
    )
    for _ in range(2):
        mark(producer, notebook, "Gym", "finished")
    assert (since(notebook), notebook.mentions.count()) == ({}, 4)
    unmark(producer, notebook, "Gym")
    assert (since(notebook), notebook.mentions.count()) == ({"Gym": date(2020, 12, 1)}, 3)


@pytest.mark.parametrize(
    "notes",
    ["Gym: under construction\nGym: reopened, new roof", "Gym: no longer under construction"],
)
def test_put_back_keeps_a_notes_words(producer, notes):
    notebook = make_notebook(notes)
    before = list(notebook.mentions.order_by("pk").values_list("comment"))
    unmark(producer, notebook, "Gym")
    assert now(producer, notebook) == ["Gym"]
    assert list(notebook.mentions.order_by("pk").values_list("comment")) == before


def test_put_back_leaves_a_note_that_someone_said_does_not_count(producer):
    notebook = make_notebook("Gym: under construction\nGym: is the pool under construction?")
    correct(producer, notebook.mentions.latest("pk"), chosen_state="neither")
    before = list(notebook.mentions.order_by("pk").values())
    mark(producer, notebook, "Gym", "finished")
    unmark(producer, notebook, "Gym")
    assert list(notebook.mentions.order_by("pk").values()) == before


def test_a_place_that_was_ruled_out_comes_back_with_its_first_date(producer, notebook):
    mark(producer, notebook, "Gym", "no site")
    assert (now(producer, notebook), text(producer, notebook)) == ([], ["Gym", "Pool"])
    unmark(producer, notebook, "Gym")
    assert since(notebook) == {"Gym": date(2026, 3, 1)}
    producer.post(notebook.url("undo"))
    assert since(notebook) == {}


def test_the_page_the_link_and_their_downloads_give_one_status(producer, client):
    notebook = make_notebook("2020-03-01 Gym: under construction\n2020-04-01 Gym: 已完工")
    producer.post(notebook.url("share"))
    notebook.refresh_from_db()
    link = notebook.url("shared", notebook.share_token)
    assert "Gym Finished 1 Apr 2020 已完工" in words(producer.get(notebook.url()))
    assert "Gym Finished" in words(client.get(link))
    for page in [notebook.url(), link]:
        assert download(producer, f"{page}export.csv").count(b",Finished") == 1


def test_nothing_is_written_into_a_comment(producer, notebook):
    note(producer, notebook, "宿舍", "屋頂漏水", state="under construction")
    assert notebook.mentions.get(place="宿舍").comment == "屋頂漏水"
    assert now(producer, notebook) == ["Gym", "宿舍"]


def test_home_shows_a_notebook_where_work_goes_on(producer, notebook):
    make_notebook("Lake: calm")
    assert "1 under construction now" in words(producer.get("/"))


def test_a_stamp_with_a_zone_is_dated_in_the_sites_own(settings):
    settings.TIME_ZONE = "Asia/Taipei"
    table = "Timestamp,Place,Comment\n2020/12/01 7:15:00 AM GMT+8,Gym,open"
    assert read("campus", table).records[0].entries[0].day == date(2020, 12, 1)


@pytest.mark.parametrize(
    ("notes", "remark"),
    [
        ("Gym: never under construction", "seems to say the opposite"),
        ("Gym: under-construction", "nearly says"),
        ("Gym: under construction\nGym: reopened on Monday", "nearly says “finished”"),
        ("Gym: under construction, GYM: under construction", "so is “Gym”"),
    ],
)
def test_doubtful_wording_is_a_remark_of_the_import(notes, remark):
    assert remark in said(read("campus", notes))


def test_a_note_cannot_be_empty_or_in_the_future(producer, notebook):
    assert "Write a comment" in words(note(producer, notebook, "Gym", ""))
    next_year = f"{timezone.localdate().year + 1}-06-01"
    assert "in the future" in words(note(producer, notebook, "Gym", "open", day=next_year))


@pytest.mark.parametrize(
    ("place", "state", "day", "warning"),
    [
        ("gym", "finished", "", "“gym” is not in the table"),
        ("Gym", "finished", "2026-03-02", "still under construction, by a later note of 8 March"),
        ("Pool", "under construction", "2026-03-02", "still finished, by a later note of 8 March"),
    ],
)
def test_a_note_that_changes_no_status_says_why(producer, notebook, place, state, day, warning):
    assert warning in toast(producer, note(producer, notebook, place, "", state=state, day=day))
    typed = notebook.mentions.get(file=None)
    assert warning in toast(producer, correct(producer, typed, comment="seen"))
    answer = correct(producer, typed, place=place.title(), day="2026-03-09")
    assert f"“{place.title()}” is " not in toast(producer, answer)


def test_a_place_with_a_note_in_the_future_is_not_finished_today(producer):
    notebook = make_notebook(f"{timezone.localdate().year + 1}-06-01 Gym: under construction")
    answer = producer.post(notebook.url("mark"), {"place": "Gym"})
    assert "can't be finished today" in toast(producer, answer)
    assert notebook.mentions.count() == 1


def test_of_one_days_notes_the_one_that_arrived_later_wins(producer):
    notes = "Gym: under construction\n"
    notebook = make_notebook(notes)
    mark(producer, notebook, "Gym", "finished")
    notes += "Gym: roof under construction again\n"
    send(producer, notebook, notes)
    assert now(producer, notebook) == ["Gym"]
    note(producer, notebook, "Gym", "", state="under construction")
    send(producer, notebook, notes + "Gym: reopened")
    assert now(producer, notebook) == []


@pytest.mark.parametrize("path", ["", "now/"])
@pytest.mark.parametrize("ending", ["csv", "json", "xlsx"])
def test_a_download_imports_with_its_places_statuses_and_dates(producer, notebook, path, ending):
    def table(page):
        rows = producer.get(page).context["page"]
        return [(row["place"], row["since"], row["since"] or row["finished_on"]) for row in rows]

    for place in ["Inn", "Zoo", "宿舍"]:
        note(producer, notebook, place, "屋頂漏水", state="under construction", day="2026-04-01")
    note(producer, notebook, "Inn", "", state="finished", day="2026-05-01")
    note(producer, notebook, "Hut", "under construction?", day="2026-04-02")
    mark(producer, notebook, "Hut", "no site")
    data = download(producer, f"{notebook.url()}{path}export.{ending}")
    page = producer.post("/campus/import/", {"file": upload(data, f"again.{ending}")}).url
    assert table(page) == table(notebook.url() + path)


def test_a_file_with_no_note_is_refused(producer, notebook):
    with pytest.raises(Refused):
        read("campus", download(producer, f"{notebook.url()}export.txt").decode())


def test_a_phrase_within_the_words_of_a_finish_leaves_it_a_finish(producer):
    notes = "A: 施工完成\nB: 已完工，但屋頂仍在施工\n"
    notebook = make_notebook(notes)
    producer.post(notebook.url("add-phrase"), {"phrase": "施工"})
    send(producer, notebook, notes + "C: 施工完成，可通行")
    note(producer, notebook, "D", "施工完成")
    notebook.mentions.get(place="A").delete()
    producer.post(notebook.url("undo"))
    assert (text(producer, notebook), now(producer, notebook)) == (list("ABCD"), ["B"])
