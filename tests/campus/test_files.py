"""A notebook's files keep their dates, warnings and columns through edits and newer copies."""

import re
from datetime import date
from html import unescape

import pytest
from django.utils import timezone

from campus.models import Notebook
from tests.campus.presses import (
    dismiss,
    edit,
    line_url,
    mark,
    note,
    now,
    remove_file,
    send,
    text,
)
from tests.factories import make_notebook
from tests.helpers import fields, toast, upload, words
from tests.samples import workbook
from tests.web.test_commands import run

DOUBTFUL = "Pool: open, Lake under construction\n"
LONG = ", ".join(f"Hall {letter}: east wing under construction" for letter in "ABCDEFG")
WALK = "Gym: roof under construction\nLab: open\nZoo: calm\n"
SHEET = [["Place", "Comment"], ["Gym", "clam"]]


def since(notebook):
    return {site["place"]: site["since"] for site in notebook.mentions.under_construction_now()}


def warned():
    return [(each["source"], each["line"]) for each in Notebook.objects.get().caveats]


@pytest.mark.parametrize("mode", ["update", "replace"])
def test_in_a_newer_file_only_the_new_notes_are_new(producer, mode):
    same = "Lab: under construction\nInn: under construction\n"
    notebook = make_notebook(same + "Gym: under construction\nZoo: open")
    edit(producer, notebook, day="2026-03-01")
    for place in ["Gym", "Lab"]:
        mark(producer, notebook, place, "finished")
    newer = same + "Gym: under construction again\nPool: under construction"
    send(producer, notebook, newer, mode=mode)
    today = timezone.localdate()
    assert since(notebook) == {"Inn": date(2026, 3, 1), "Gym": today, "Pool": today}


def test_a_browsers_second_copy_is_the_same_file_and_another_days_is_not(producer):
    notebook = make_notebook("Gym: under construction")
    mark(producer, notebook, "Gym", "finished")
    send(producer, notebook, "Gym: under construction", "notes (1).txt")
    assert now(producer, notebook) == []
    send(producer, notebook, "Gym: under construction", "friday.txt")
    assert now(producer, notebook) == ["Gym"]


@pytest.mark.parametrize(
    ("name", "newer"),
    [
        ("notes.txt", WALK.replace("roof", "the roof")),
        ("notes (1).txt", WALK + "Inn: open"),
    ],
)
def test_a_finished_site_stays_so_when_its_file_is_mended_or_grows(producer, name, newer):
    mark(producer, notebook := make_notebook(WALK), "Gym", "finished")
    send(producer, notebook, newer, name)
    assert (now(producer, notebook), notebook.files.get().text) == ([], newer)


def test_the_plan_says_how_many_notes_a_newer_file_drops(producer):
    sent = {"file": upload("Zoo: calm", "notes.txt"), "into": make_notebook(WALK).pk, "update": 1}
    asked = words(producer.post("/campus/import/", sent))
    assert "The newer “notes.txt” drops or rewords 2 of its 3 notes." in asked


def test_a_forms_timestamp_dates_its_notes(producer):
    notebook = make_notebook("Timestamp,Location,Notes\n12/20/2026 10:00:00,Gym,under construction")
    assert since(notebook) == {"Gym": date(2026, 12, 20)}


def test_each_file_is_edited_with_the_columns_chosen_for_it(producer):
    notebook = make_notebook("Zoo: open")
    rows = "Where,Early,Late\n{},under construction,under construction\n{},open,under construction"
    for name, places, comment in [("a.csv", "AB", "Early"), ("b.csv", "CD", "Late")]:
        columns = ["place=Where", f"comment={comment}"]
        send(producer, notebook, rows.format(*places), name, "add", column=columns)
    remove_file(producer, notebook)
    edit(producer, notebook, name="first.csv")
    edit(producer, notebook, 2, line="E,under construction,open")
    assert text(producer, notebook) == ["E", "C", "D"]
    remove_file(producer, notebook)
    producer.post(notebook.url("undo"))
    edit(producer, notebook, 2, line="F,under construction,open")
    assert text(producer, notebook) == ["F", "C", "D"]


def test_a_line_keeps_its_empty_first_cell(producer):
    notebook = make_notebook("Date\tPlace\tComment\n\tLab\tunder constructoin")
    url = line_url(notebook, 2)
    opened = fields(producer.get(url))
    producer.post(url, opened | {"line": opened["line"].replace("oin", "ion")})
    assert text(producer, notebook) == ["Lab"]


def test_a_bad_line_is_named_whatever_ends_the_lines(producer, notebook):
    answer = edit(producer, notebook, text="A: b\u2028C: d\x85under construction")
    assert "Line 3: This says" in words(answer)


def test_files_have_different_names_so_that_each_keeps_its_warnings(producer):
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


def test_a_note_is_warned_of_as_an_import_is(producer):
    notebook = make_notebook("A: b")
    for place in ["Pool", "Inn"]:
        note(producer, notebook, place, "open, Lake under construction", day="2026-03-01")
    assert warned() == [("Notes of 1 March 2026", 1), ("Notes of 1 March 2026", 2)]


def test_a_files_warnings_go_with_it_in_the_admin(producer):
    notebook = make_notebook(DOUBTFUL)
    producer.post(f"/admin/campus/notefile/{notebook.files.get().pk}/delete/", {"post": "yes"})
    assert (notebook.files.count(), warned()) == (0, [])
    producer.post(notebook.url("undo"))
    assert warned() == [("notes.txt", 1)]


def test_two_files_of_one_name_in_a_new_notebook_are_numbered(producer):
    producer.post("/campus/import/", {"file": [upload(DOUBTFUL, "notes.txt") for _ in range(2)]})
    assert warned() == [("notes.txt", 1), ("notes (2).txt", 1)]


@pytest.mark.parametrize(
    ("notes", "line"),
    [
        (LONG, LONG + ", : under construction"),
        ("Place,Comment,Who\nGym,under construction,Al\nLab,calm", "Place,Comment"),
    ],
)
def test_an_edit_never_drops_a_line_that_was_read_before(producer, notes, line):
    before = text(producer, notebook := make_notebook(notes))
    assert edit(producer, notebook, 1, line=line).context["form"].errors["line"]
    assert text(producer, notebook) == before != []


def test_a_doubt_at_the_end_of_a_long_line_is_warned_of(producer):
    edit(producer, make_notebook(LONG), 1, line=f"{LONG}, {DOUBTFUL.strip()}")
    assert warned() == [("notes.txt", 1)]


def test_an_edit_tells_of_other_lines_that_now_read_differently(producer):
    notebook = make_notebook("1. Gym: under construction\nZoo: clam")
    notebook.mentions.filter(line=1).update(place="1. Gym")  # As the first release read it.
    notebook.files.update(entries=notebook.files.get().entries.replace("Gym", "1. Gym"))
    for line in ["Zoo: calm", "Zoo: quiet"]:
        edit(producer, notebook, 2, line=line)
        assert "unchanged, but no longer names “1. Gym”" in words(producer.get(notebook.url()))


@pytest.mark.parametrize(
    ("data", "line", "warning"),
    [
        (workbook(One=SHEET, Two=SHEET), "Gym\tcalm", "Left unread: “Two”"),
        ("Café: open\nGym: clam".encode("cp1252"), "Gym: calm", "The encoding is a guess"),
    ],
    ids=["sheet", "encoding"],
)
def test_a_warning_about_the_whole_file_outlives_an_edit(producer, data, line, warning):
    producer.post("/campus/import/", {"file": upload(data)})
    edit(producer, notebook := Notebook.objects.get(), 2, line=line)
    assert notebook.mentions.last().comment == "calm"
    assert warning in words(producer.get(notebook.url()))


def test_a_line_for_a_file_that_has_gone_is_handed_back(producer):
    notebook = make_notebook("Gym: open")
    url = line_url(notebook, 1)
    typed = fields(producer.get(url)) | {"line": "Gym: shut"}
    remove_file(producer, notebook)
    assert "Your line was not saved: Gym: shut" in toast(producer, producer.post(url, typed))


def test_the_history_has_a_notes_date_before_and_after(producer):
    notebook = make_notebook("Gym: open\nLab: open")
    edit(producer, notebook, day="2026-03-01")
    said = toast(producer, edit(producer, notebook, 2, noted="2026-03-08"))
    assert "notes.txt: line 2 dated 1 March 2026 → 8 March 2026." in said


def test_a_command_keeps_quiet_about_a_dismissed_flag(producer, tmp_path):
    notebook = make_notebook("Gym: under-construction")
    (tmp_path / "more").write_text("Lab: open")
    adding = "construction_sites", tmp_path / "more", "--into", notebook.url()
    assert "Check this: “Gym” is not listed. A note nearly says" in run(*adding)[2]
    dismiss(producer, notebook, "Gym", notebook.flags.get().cause)
    assert "Check this" not in run(*adding)[2]


def test_a_numbered_file_that_grows_never_takes_its_namesakes_place(producer):
    send(producer, notebook := make_notebook("A: open"), "B: open", mode="add")
    send(producer, notebook, "B: open\nC: open")
    assert [file.text for file in notebook.files.all()] == ["A: open", "B: open\nC: open"]


@pytest.mark.parametrize(
    ("first", "second"), [("notes.txt", "notes (1).txt"), ("mon/notes.txt", "tue/notes.txt")]
)
def test_a_file_is_known_by_a_name_of_its_own(db, tmp_path, first, second):
    def saved(name, text):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_text(text)
        return path

    run("construction_sites", saved(first, "A: open"), saved(second, "A: open\nB: shut"), "--save")
    notebook = Notebook.objects.get()
    newer = saved(second, "A: open\nB: open")
    run("construction_sites", newer, "--into", notebook.url(), "--update")
    assert [file.text for file in notebook.files.all()] == ["A: open", "A: open\nB: open"]


def test_a_paste_updates_the_one_most_like_it(producer):
    producer.post("/campus/import/", {"text": "Gym: open\nInn: open"})
    pk = (notebook := Notebook.objects.get()).pk
    for pasted in ["Lab: shut\nZoo: clam", "Lab: open\nZoo: calm\nInn: shut"]:
        producer.post("/campus/import/", {"text": pasted, "into": pk, "update": 1, "confirm": pk})
    assert [file.text for file in notebook.files.all()] == ["Gym: open\nInn: open", pasted]


def test_a_dismissed_guess_at_the_encoding_stays_so(producer):
    producer.post("/campus/import/", {"file": upload("Café: open".encode("cp1252"), "notes.txt")})
    producer.post((notebook := Notebook.objects.get()).url("dismiss"))
    send(producer, notebook, "Café: open\nGym: open".encode("cp1252"))
    assert (notebook.entry_count, warned()) == (2, [])


def test_a_room_number_dates_nothing(producer):
    notebook = make_notebook("2.14.03: under construction")
    assert since(notebook) == {"2.14.03": timezone.localdate()}


@pytest.mark.parametrize(("place", "sites"), [("Lab", ["Gym", "Inn", "Lab"]), ("Inn", ["Inn"])])
def test_a_paste_updates_another_only_if_they_share_a_place(producer, place, sites):
    producer.post("/campus/import/", {"text": "Gym: under construction\nInn: under construction"})
    pk = (notebook := Notebook.objects.get()).pk
    sent = {"text": f"{place}: under construction", "into": pk, "update": "on", "confirm": pk}
    producer.post("/campus/import/", sent)
    assert text(producer, notebook) == sites


def test_a_hint_leads_to_its_line_and_mending_that_leads_back_there(producer):
    page = producer.get(make_notebook("Gym: not under construction").url("now"))
    line = re.search(r'href="([^"]*#line-1)"', page.text)[1]
    editor = unescape(re.search(r'href="([^"]*/lines/[^"]*)', producer.get(line).text)[1])
    typed = fields(producer.get(editor)) | {"line": "Gym: under construction"}
    assert producer.post(editor, typed).url == line


def test_removing_a_file_that_a_colleague_has_changed_asks_first(producer, notebook):
    def remove_button(page):
        url, revision = re.search(r'formaction="(.*?)".*?value="(.*?)"', page.text, re.S).groups()
        return url, {"revision": revision}

    opened = producer.get(notebook.url("edit", notebook.pk, notebook.files.get().pk))
    edit(producer, notebook, 2, line="Zoo: open")
    asked = producer.post(*remove_button(opened), follow=True)
    assert "Someone else changed notes.txt" in words(asked)
    assert "Zoo: open" in asked.text
    producer.post(*remove_button(asked))
    assert not notebook.files.exists()
