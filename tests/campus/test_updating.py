"""A newer copy of notes keeps people's edits, finds its file, and says what it changes."""

from datetime import date
from random import Random

import pytest

from campus.models import Notebook
from config.formats.reading import Upload
from config.web.history.models import Change, LastReading
from config.web.history.undo import undo
from config.web.jobs import get_job
from tests import helpers
from tests.campus.presses import edit, send, text
from tests.campus.test_merging import altered, some_lines
from tests.factories import make_notebook
from tests.helpers import upload, words

WALK = "Scince: under construction\nLake: calm\nGym: under construction\nPool: shut\n"
MENDED = WALK.replace("Scince", "Science")
MORE = "Inn: under construction\n"


def plan_for(notebook, newer, name="notes.txt", mode="update", skip=False, **choices):
    job = get_job("campus")
    reading = job.read([Upload(name, newer.encode())], skip_bad_lines=skip)
    return helpers.plan_for(Notebook.objects.get(pk=notebook.pk), reading, mode, **choices)


def update(notebook, newer, name="notes.txt", keep_edits=True, **choices):
    plan = plan_for(notebook, newer, name, keep_edits=keep_edits, **choices)
    plan.carry_out()
    return plan


def by_hand(notebook, **values):
    file = notebook.files.first()
    vars(file).update(values)
    file.save()


def files(notebook):
    return dict(notebook.files.values_list("name", "text"))


@pytest.fixture
def mended(db):
    by_hand(notebook := make_notebook(WALK), text=MENDED)
    return notebook


def test_edits_stay_in_every_later_update(mended):
    by_hand(mended, text=(mine := MENDED.replace("Lake: calm\n", "") + "Zoo: mine\n"))
    for more in [MORE, MORE + "Bar: open\n"]:
        plan = update(mended, WALK + more)
        assert (files(mended), len(plan.kept)) == ({"notes.txt": mine + more}, 3)
    assert [site.place for site in mended.mentions.construction_sites()] == [
        "Science",
        "Gym",
        "Inn",
    ]


@pytest.mark.parametrize("mode", ["update", "replace"])
def test_otherwise_the_file_wins_and_the_plan_says_what_that_takes_back(mended, mode):
    (lost,) = update(mended, WALK + MORE, keep_edits=False, mode=mode).lost
    assert "“Science: under construction”: changed in Lineup" in lost
    assert files(mended) == {"notes.txt": WALK + MORE}


def test_a_conflict_names_who_changed_that_line_and_can_be_taken(producer):
    edit(producer, notebook := make_notebook(WALK), 2, line="Lake: icy")
    author = Change.objects.latest("pk").by_and_when
    by_hand(notebook, text=MENDED.replace("calm", "icy"))
    newer = WALK.replace("calm", "rough")
    (both,) = plan_for(notebook, newer, keep_edits=True).conflicts
    assert (both.stored, both.in_file, both.changed) == ("“Lake: icy”", "“Lake: rough”", author)
    send(producer, notebook, newer, keep_edits="on", take=both.id)
    assert files(notebook) == {"notes.txt": MENDED.replace("calm", "rough")}


def test_a_renamed_file_keeps_its_name(mended):
    by_hand(mended, name="Monday")
    for more in [MORE, MORE + "Bar: open\n"]:
        update(mended, WALK + more)
        assert files(mended) == {"Monday": MENDED + more}


def test_a_removed_file_stays_removed_unless_the_file_is_to_win(mended):
    mended.files.get().delete()
    for _ in range(2):
        assert update(mended, WALK + MORE).kept == ["notes.txt: removed in Lineup"]
        assert files(mended) == {}
    assert update(mended, WALK, keep_edits=False).lost == ["notes.txt: removed in Lineup"]
    assert files(mended) == {"notes.txt": WALK}


def test_a_file_that_was_added_later_keeps_its_edits_too(db):
    update(notebook := make_notebook("Zoo: calm"), WALK, "more.txt", mode="add")
    notebook.files.first().delete()
    by_hand(notebook, text=MENDED)
    update(notebook, WALK.replace("Pool: shut\n", ""), "more.txt")
    assert files(notebook) == {"more.txt": MENDED.replace("Pool: shut\n", "")}


def test_a_kept_line_that_a_new_header_reads_differently_is_warned_of(db):
    notebook = make_notebook("Place,Comment\nGym,open")
    by_hand(notebook, text="Place,Comment\nGym,open\nZoo,calm")
    (caveat,) = update(notebook, "Comment,Place\nopen,Gym").caveats
    assert "no longer names “Zoo”" in caveat.cause


@pytest.mark.parametrize("keep_edits", [True, False])
def test_a_skipped_line_removes_nothing_until_it_is_mended(producer, keep_edits):
    notebook = make_notebook(WALK)
    for _ in range(2):
        update(notebook, WALK.replace("Gym:", "Gym") + MORE, skip=True, keep_edits=keep_edits)
        assert text(producer, notebook) == ["Scince", "Gym", "Inn"]
        assert [each.line for each in Notebook.objects.get().problems] == [4]
    update(notebook, MORE, keep_edits=keep_edits)
    assert files(notebook) == {"notes.txt": MORE}


def test_a_numbered_copy_is_the_same_file_only_if_most_lines_are(db):
    update(notebook := make_notebook(WALK), MENDED, "notes (1).txt")
    update(notebook, "Lake: calm\n" + MORE, "notes (2).txt")
    assert files(notebook) == {"notes.txt": MENDED, "notes (2).txt": "Lake: calm\n" + MORE}


def test_under_another_name_the_page_asks(producer, mended):
    sent = {"file": upload(WALK + MORE, "v2.txt"), "into": mended.pk, "mode": "update"}
    page = producer.post("/campus/import/", sent)
    assert "In Lineup notes.txt In the file v2.txt" in words(page)
    (offer,) = page.context["plan"].questions
    send(producer, mended, WALK + MORE, "v2.txt", take=offer.id, keep_edits="on")
    assert files(mended) == {"notes.txt": MENDED + MORE}
    assert not plan_for(mended, WALK + MORE, "v2.txt", keep_edits=True).changes_anything


def test_a_note_that_is_only_corrected_keeps_its_day(db):
    notebook = make_notebook("Libary: under construction\nCafe: undr construction\nGym: open")
    by_hand(notebook, day=date(2020, 3, 1))
    update(notebook, "Library: under construction\nCafe: under construction\nGym: shut for good")
    kept = notebook.mentions.dated().filter(on=date(2020, 3, 1))
    assert sorted(kept.values_list("place", flat=True)) == ["Cafe", "Library"]


def test_plan_and_history_show_the_lines_and_the_places(db):
    plan = update(notebook := make_notebook(WALK), MENDED.replace("Lake: calm\n", "") + MORE)
    changed = "line 1: “Scince: under construction” → “Science: under construction”"
    removed = "removed “Lake: calm” at line 2"
    added = "added “Inn: under construction” at line 4"
    assert plan.lines == {
        "gone": ["Scince leaves the list", f"notes.txt: {removed}"],
        "new": ["Science joins the list", "Inn joins the list", f"notes.txt: {added}"],
        "changed": [f"notes.txt: {changed}"],
    }
    assert (plan.counts["new"], plan.counts["gone"], plan.counts["changed"]) == (0, 0, 1)
    (detail,) = Change.objects.to(notebook.key).latest("pk").details
    for part in [changed, removed, added, "no longer lists “Scince”", "lists “Science”, “Inn”"]:
        assert part in detail


def test_a_new_notebook_is_described_by_its_files_and_notes():
    job = get_job("campus")
    reading = job.read([Upload("notes.txt", WALK.encode())])
    assert job.describe_new(reading) == "notebook with 1 file and 4 notes"


@pytest.mark.parametrize("seed", range(6))
def test_an_update_settles_and_one_undo_takes_it_all_back(db, seed):
    def state(notebook):
        notes = notebook.mentions.order_by("pk").values_list("line", "place", "comment", "added")
        return files(notebook), list(notes)

    random = Random(seed)
    lines = some_lines(random, 15)
    newer = "\n".join([*altered(random, lines, "file"), MORE])
    untouched, plain, edited = (make_notebook("\n".join(lines)) for _ in range(3))
    update(untouched, newer)
    update(plain, newer, keep_edits=False)
    assert state(untouched) == state(plain)

    by_hand(edited, text="\n".join(altered(random, lines, "me")))
    before, last = state(edited), LastReading.of([edited.key])[edited.key].unpack()
    update(edited, newer)
    assert not update(edited, newer).changes_anything
    undo(Change.objects.to(edited.key).latest("pk"))
    assert (state(edited), LastReading.of([edited.key])[edited.key].unpack()) == (before, last)
