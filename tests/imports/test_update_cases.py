"""Updates from a newer file, with the right results."""

import re
from datetime import date

import pytest

from campus.models import NoteFile
from config.web.history.models import Change, LastReading
from config.web.history.undo import undo
from inventory.models import Inventory, Pokemon
from talkshow.models import Episode, Guest
from tests.helpers import records
from tests.web.test_commands import run


class Case:
    """A result that a command saves from one file, and then updates from another."""

    def __init__(self, folder):
        self.folder = folder

    def save(self, command, text):
        self.command, self.text = command, text
        (file := self.folder / "list.txt").write_text(text)
        self.address = run(command, "--save", file)[2].split()[-1]

    def update(self, text=None, *, out, says="", flags="", name="list.txt", asks="", answer=""):
        """The update must print `out`, with messages that match `says`, and be easy to undo.

        Only a case with an `answer` may ask. Its questions must match `asks`, and each gets it.
        """
        (self.folder / "newer").mkdir()
        (file := self.folder / "newer" / name).write_text(text or self.text)
        command = [self.command, "--into", self.address, "--update", *flags.split(), file]

        def update():
            stored = records()
            status, printed, said = run(*command)
            if ids := re.findall(r"--leave (\S+)", said):
                assert (status, printed, records()) == (1, "", stored)
                assert answer
                assert re.search(asks, said)
                status, printed, said = run(*command, *(f"--{answer}={each}" for each in ids))
            assert (status, printed) == (0, out)
            return said.replace(str(file), "FILE")

        before, last = visible_records(), Change.objects.latest("pk")
        assert re.search(says, update(), re.I | re.S)
        after = records()
        update()
        assert records() == after
        for change in Change.objects.filter(pk__gt=last.pk):
            undo(change)
        assert visible_records() == before
        update()


@pytest.fixture
def case(db, tmp_path):
    return Case(tmp_path)


def visible_records():
    """What an update added stays in the trash when that is undone."""
    found = records()
    trashed = {row["id"] for row in found[Episode] if row["deleted_at"]}
    found[Episode] = [row for row in found[Episode] if row["id"] not in trashed]
    found[Guest] = [row for row in found[Guest] if row["episode_id"] not in trashed]
    return found


def edit(record, **values):
    for name, value in values.items():
        setattr(record, name, value)
    record.save()


# Matching: these hold with or without --keep-edits.


def test_weekly_show_of_one_title(case):
    case.save(
        "running_order",
        (
            "Episode,Show date,Name,Days,Weight\n"
            "Diet Tuesday,2027-03-02,Ash,10,200\n"
            "Diet Tuesday,2027-03-02,Bay,10,260\n"
            "Diet Tuesday,2027-03-09,Elm,10,180\n"
        ),
    )
    case.update(
        (
            "Episode,Show date,Name,Days,Weight\n"
            "Diet Tuesday,2027-03-09,Elm,10,180\n"
            "Diet Tuesday,2027-03-16,Fir,10,300\n"
        ),
        out="Bay\nAsh\n\nElm\n\nFir\n",
    )


def test_postponed_in_the_sheet(case):
    case.save(
        "running_order",
        (
            "Episode,Show date,Name,Days,Weight\n"
            "One,2027-03-02,Ash,10,200\n"
            "Two,2027-03-09,Elm,10,180\n"
        ),
    )
    case.update(
        (
            "Episode,Show date,Name,Days,Weight\n"
            "One,2027-03-04,Ash,12,200\n"
            "Two,2027-03-09,Elm,10,180\n"
        ),
        out="Ash\n\nElm\n",
    )
    assert Episode.objects.get(title="One").show_date.day == 4


def test_season_slips_a_week(case):
    case.save(
        "running_order",
        (
            "Episode,Show date,Name,Days,Weight\n"
            "Diet Talk,2027-10-05,Ash,5,200\n"
            "Diet Talk,2027-10-12,Bay,5,200\n"
            "Diet Talk,2027-10-12,Elm,5,210\n"
            "Diet Talk,2027-10-19,Fir,5,200\n"
        ),
    )
    edit(Guest.objects.get(name="Elm"), withdrawn=True)
    case.update(
        (
            "Episode,Show date,Name,Days,Weight\n"
            "Diet Talk,2027-10-12,Ash,12,200\n"
            "Diet Talk,2027-10-19,Bay,12,200\n"
            "Diet Talk,2027-10-19,Elm,12,210\n"
            "Diet Talk,2027-10-26,Fir,12,200\n"
        ),
        out="Ash\n\nBay\n\nFir\n",
    )
    assert [e.show_date.day for e in Episode.objects.order_by("pk")] == [12, 19, 26]


def test_new_title_and_date(case):
    case.save(
        "running_order",
        (
            "Episode,Show date,Name,Days,Weight\n"
            "One,2027-03-02,Ash,10,200\n"
            "Two,2027-03-09,Bay,10,260\n"
            "Two,2027-03-09,Elm,10,180\n"
        ),
    )
    case.update(
        (
            "Episode,Show date,Name,Days,Weight\n"
            "One,2027-03-02,Ash,10,200\n"
            "Special,2027-03-10,Bay,11,260\n"
            "Special,2027-03-10,Elm,11,180\n"
        ),
        asks="Special",
        answer="take",
        out="Ash\n\nBay\nElm\n",
    )
    assert Episode.objects.count() == 2


def test_episode_left_out(case):
    case.save(
        "running_order",
        ("Episode,Name,Days,Weight\nOne,Ash,10,200\nTwo,Bay,10,260\nFinale,Elm,10,180\n"),
    )
    case.update(
        "Episode,Name,Days,Weight\nOne,Ash,10,200\nTwo,Bay,10,260\n",
        out="Ash\n\nBay\n\nElm\n",
        says="Finale",
    )


def test_respelled_guest(case):
    case.save("running_order", "Name,Days,Weight\njose ruiz,10,200\nO'Neil,10,260\n")
    edit(Guest.objects.get(name="jose ruiz"), note="Brings a cake")
    case.update("Name,Days,Weight\nJosé Ruiz,10,200\nO’Neil,10,260\n", out="O’Neil\nJosé Ruiz\n")
    assert Guest.objects.get(name="José Ruiz").note == "Brings a cake"


def test_respelled_and_withdrawn(case):
    case.save("running_order", "Name,Days,Weight\nzoe,10,200\nBay,10,260\n")
    edit(Guest.objects.get(name="zoe"), withdrawn=True)
    case.update("Name,Days,Weight\nZoë,10,200\nBay,10,260\n", out="Bay\n")


def test_guest_changes_episode(case):
    case.save(
        "running_order",
        ("Episode,Name,Days,Weight\nOne,Ash,10,200\nOne,Bay,10,260\nTwo,Elm,10,180\n"),
    )
    edit(Guest.objects.get(name="Bay"), note="Needs a ramp")
    case.update(
        ("Episode,Name,Days,Weight\nOne,Ash,10,200\nTwo,Elm,10,180\nTwo,Bay,17,260\n"),
        out="Ash\n\nBay\nElm\n",
    )
    assert Guest.objects.get(name="Bay").note == "Needs a ramp"


def test_set_that_was_given_a_title(case):
    case.save(
        "running_order",
        ("START\nAsh 10 200\nEND\nSTART\nBay 10 260\nEND\nSTART\nElm 10 180\nEND\n"),
    )
    edit(Episode.objects.order_by("pk").first(), title="Premiere")
    case.update(out="Ash\n\nBay\n\nElm\n")


def test_skipped_line_removes_no_guest(case):
    case.save("running_order", "Name,Days,Weight\nAsh,10,200\nBay,10,260\n")
    case.update(
        "Name,Days,Weight\nAsh,10,200\nBay,10,26O\nElm,10,180\n",
        flags="--skip-bad-lines",
        out="Bay\nAsh\nElm\n",
        says=":3:",
    )


def test_skipped_line_removes_no_pokemon(case):
    case.save("sort_inventory", "Abra 5 40\nOnix 9 90\n")
    case.update("Abra 6 40\nOnix 99 90\n", flags="--skip-bad-lines", out="Abra 6 40\nOnix 9 90\n")


def test_notes_downloaded_again_and_mended(case):
    case.save(
        "construction_sites",
        (
            "Libary: under construction\n"
            "Gym: under construction\n"
            "Lake: calm\n"
            "Pool: closed\n"
            "Dorm: quiet\n"
        ),
    )
    case.update(
        (
            "Library: under construction\n"
            "Gym: under construction\n"
            "Lake: calm\n"
            "Pool: closed\n"
            "Dorm: quiet\n"
        ),
        name="list (1).txt",
        asks=r"list\.txt",
        answer="take",
        out="Library\nGym\n",
    )


def test_longer_notes_under_another_name(case):
    case.save(
        "construction_sites",
        ("Library: under construction\nGym: under construction\nLake: calm\nPool: closed\n"),
    )
    case.update(
        (
            "Library: under construction\n"
            "Gym: under construction\n"
            "Lake: calm\n"
            "Pool: closed\n"
            "Lab: under construction\n"
        ),
        name="list v2.txt",
        asks=r"list\.txt",
        answer="take",
        out="Library\nGym\nLab\n",
    )


# The file wins only when that is asked for.


def test_file_wins_when_asked(case):
    case.save("running_order", "Name,Days,Weight\nAsh,10,200\nBay,10,260\n")
    edit(Guest.objects.get(name="Ash"), starting_weight=290)
    Guest.objects.create(episode=Episode.objects.get(), name="Late", days=1, starting_weight=150)
    case.update(flags="--no-keep-edits", out="Bay\nAsh\n", says="Late")


# Otherwise only what the file changed since its last reading is brought in.


def test_correction_stays(case):
    case.save("running_order", "Name,Days,Weight\nAsh,10,200\nBay,10,260\n")
    edit(Guest.objects.get(name="Ash"), starting_weight=290)
    case.update(
        "Name,Days,Weight\nAsh,11,200\nBay,10,260\nElm,10,180\n",
        flags="--keep-edits",
        out="Ash\nBay\nElm\n",
    )
    assert Guest.objects.get(name="Ash").show_day_weight == 279


def test_both_changed_one_value(case):
    case.save("running_order", "Name,Days,Weight\nAsh,10,200\nBay,10,260\n")
    edit(Guest.objects.get(name="Ash"), starting_weight=290)
    case.update(
        "Name,Days,Weight\nAsh,10,205\nBay,10,260\n",
        out="Ash\nBay\n",
        says="Ash.*(290.*205|205.*290)",
    )


def test_added_renamed_and_removed_by_hand(case):
    case.save("running_order", "Name,Days,Weight\nAhs,10,200\nBay,10,260\nTest,1,100\nElm,10,180\n")
    edit(Guest.objects.get(name="Ahs"), name="Ash")
    Guest.objects.get(name="Test").delete()
    Guest.objects.create(episode=Episode.objects.get(), name="Late", days=1, starting_weight=150)
    case.update(
        "Name,Days,Weight\nAhs,10,200\nBay,10,260\nTest,1,100\nFir,10,300\n",
        out="Fir\nBay\nAsh\nLate\n",
    )


def test_moved_by_hand(case):
    case.save(
        "running_order",
        ("Episode,Name,Days,Weight\nOne,Ash,10,200\nOne,Bay,10,260\nTwo,Elm,10,180\n"),
    )
    edit(Guest.objects.get(name="Bay"), episode=Episode.objects.get(title="Two"))
    case.update(out="Ash\n\nBay\nElm\n")


def test_rescheduled_by_hand(case):
    case.save("running_order", "Episode,Show date,Name,Days,Weight\nOne,2027-03-02,Ash,10,200\n")
    Episode.objects.get().reschedule(date(2027, 3, 9))
    case.update(
        (
            "Episode,Show date,Name,Days,Weight\n"
            "One,2027-03-02,Ash,10,200\n"
            "One,2027-03-02,Bay,10,197\n"
        ),
        out="Ash\nBay\n",
    )
    assert (Episode.objects.get().show_date.day, [g.days for g in Guest.objects.all()]) == (
        9,
        [17, 17],
    )


def test_caught_and_removed_by_hand(case):
    case.save("sort_inventory", "Abra 5 40\nOnix 9 90\nZubat 30 30\n")
    Pokemon.objects.get(name="Zubat").delete()
    edit(Pokemon.objects.get(name="Onix"), current_hp=90)
    Pokemon.objects.create(inventory=Inventory.objects.get(), name="Mew", current_hp=1, max_hp=100)
    case.update("Abra 7 40\nOnix 9 90\nZubat 30 30\n", out="Mew 1 100\nAbra 7 40\nOnix 90 90\n")


def test_added_by_hand_then_in_the_file(case):
    case.save("sort_inventory", "Name,HP\nAbra,40\n")
    Pokemon.objects.create(inventory=Inventory.objects.get(), name="Mew", current_hp=1, max_hp=100)
    case.update("Name,HP\nAbra,40\nMew,100\n", out="Mew 1 100\nAbra 40 40\n")


def test_mended_notes_stay_mended(case):
    case.save(
        "construction_sites",
        ("Scince Hall: under construction\nLake: calm\nCafe: undr construction\n"),
    )
    file = NoteFile.objects.get()
    edit(file, text=file.text.replace("Scince", "Science").replace("undr ", "under "))
    case.update(
        (
            "Scince Hall: under construction\n"
            "Lake: calm\n"
            "Cafe: undr construction\n"
            "Chapel: under construction\n"
        ),
        out="Science Hall\nCafe\nChapel\n",
    )


def test_powered_up_and_transferred(case):
    case.save(
        "sort_inventory",
        ("Name,CP,HP\nLugia,2614,163\nLugia,2075,146\nLugia,2075,146\nZubat,90,30\n"),
    )
    for pokemon in (
        Pokemon.objects.get(cp=2614),
        Pokemon.objects.filter(cp=2075).latest("pk"),
        Pokemon.objects.get(cp=90),
    ):
        edit(pokemon, current_hp=20)
    case.update(
        "Name,CP,HP\nLugia,2680,165\nLugia,2075,146\n",
        asks="Lugia",
        answer="take",
        out="Lugia 20 146\nLugia 20 165\n",
        says="Zubat",
    )


def test_note_keeps_a_dropped_guest(case):
    case.save("running_order", "Name,Days,Weight\nAsh,10,200\nBay,10,260\n")
    edit(Guest.objects.get(name="Ash"), note="Brings a cake")
    case.update("Name,Days,Weight\nBay,10,260\n", out="Bay\nAsh\n", says="Ash")


def test_the_file_clears_its_own_note(case):
    case.save("running_order", "Name,Days,Weight,Notes\nAsh,10,200,Shy\nBay,10,260,Tall\n")
    case.update("Name,Days,Weight,Notes\nAsh,10,200,\nBay,10,260,Tall\n", out="Bay\nAsh\n")
    assert Guest.objects.get(name="Ash").note == ""


def test_heal_all_does_not_freeze_the_box(case):
    case.save("sort_inventory", "Eevee 35 120\nMew 5 50\nAbra 1 30\n")
    Pokemon.objects.all().heal()
    case.update("Eevee 0 120\nMew 55 55\n", out="Eevee 0 120\nMew 55 55\n")


def test_weight_and_height_tell_which_was_powered_up(case):
    case.save(
        "sort_inventory",
        ("Name,CP,HP,Weight,Height\nLugia,2094,148,201.5kg,4.90m\nLugia,2098,149,230.1kg,5.31m\n"),
    )
    edit(Pokemon.objects.get(cp=2094), current_hp=40)
    case.update(
        ("Name,CP,HP,Weight,Height\nLugia,2199,152,201.5kg,4.90m\nLugia,2610,165,188.0kg,4.72m\n"),
        out="Lugia 40 152\nLugia 165 165\n",
    )


def test_a_new_catch_is_not_the_one_that_left(case):
    case.save(
        "sort_inventory",
        ("Name,CP,HP,Weight,Height\nEevee,403,80,6.1kg,0.29m\nAbra,300,40,19.0kg,0.88m\n"),
    )
    edit(Pokemon.objects.get(cp=403), current_hp=0)
    case.update(
        ("Name,CP,HP,Weight,Height\nEevee,612,95,7.4kg,0.33m\nAbra,300,40,19.0kg,0.88m\n"),
        out="Abra 40 40\nEevee 95 95\n",
    )


# Another episode, or another week's notes, never takes the place of a stored one.


def test_a_guest_returns_next_week(case):
    case.save(
        "running_order",
        (
            "Episode,Show date,Name,Days,Weight\n"
            "Weekly,2027-03-01,Ash,10,200\n"
            "Weekly,2027-03-08,Elm,10,180\n"
            "Weekly,2027-03-08,Fir,10,190\n"
            "Weekly,2027-03-08,Sam,10,300\n"
        ),
    )
    case.update(
        (
            "Episode,Show date,Name,Days,Weight\n"
            "Weekly,2027-03-15,Sam,17,300\n"
            "Weekly,2027-03-15,Oak,10,210\n"
        ),
        out="Ash\n\nSam\nFir\nElm\n\nSam\nOak\n",
    )


def test_two_shows_on_one_day(case):
    case.save(
        "running_order",
        (
            "Episode,Show date,Name,Days,Weight\n"
            "Pilot,2027-03-01,Ash,10,200\n"
            "Morning,2027-03-08,Bay,10,260\n"
        ),
    )
    case.update(
        (
            "Episode,Show date,Name,Days,Weight\n"
            "Pilot,2027-03-01,Ash,10,200\n"
            "Evening,2027-03-08,Elm,10,180\n"
        ),
        out="Ash\n\nBay\n\nElm\n",
    )


def test_the_first_set_is_dropped(case):
    case.save(
        "running_order",
        ("START\nAsh 10 200\nEND\nSTART\nBay 10 260\nEND\nSTART\nElm 10 180\nEND\n"),
    )
    case.update("START\nBay 10 260\nEND\nSTART\nElm 10 180\nEND\n", out="Ash\n\nBay\n\nElm\n")


def test_one_year_on(case):
    case.save(
        "running_order",
        (
            "Episode,Show date,Name,Days,Weight\n"
            "Pilot,2027-01-04,Elm,10,180\n"
            "Spring,2027-03-01,Ash,10,500\n"
            "Spring,2027-03-01,Bay,10,560\n"
        ),
    )
    case.update(
        (
            "Episode,Show date,Name,Days,Weight\n"
            "One year on,2028-03-01,Ash,376,500\n"
            "One year on,2028-03-01,Bay,376,560\n"
        ),
        asks="One year on",
        answer="leave",
        out="Elm\n\nBay\nAsh\n\nBay\nAsh\n",
    )


def test_respelled_by_a_letter(case):
    case.save("running_order", "Name,Days,Weight\nHana Ito,10,200\nBay,10,260\n")
    edit(Guest.objects.get(name="Hana Ito"), withdrawn=True)
    case.update(
        "Name,Days,Weight\nHanna Ito,10,200\nBay,10,260\n",
        asks="Hanna Ito",
        answer="take",
        out="Bay\n",
    )


def test_another_person_of_a_near_name(case):
    case.save("running_order", "Name,Days,Weight\nHana Ito,10,200\nBay,10,260\n")
    edit(Guest.objects.get(name="Hana Ito"), withdrawn=True)
    case.update(
        "Name,Days,Weight\nHanna Ito,10,200\nBay,10,260\n",
        asks="Hanna Ito",
        answer="leave",
        out="Bay\nHanna Ito\n",
    )


def test_a_partial_export(case):
    case.save("sort_inventory", "Abra 1 9\nEevee 2 9\nMew 3 9\nOnix 4 9\nSeel 5 9\nZubat 6 9\n")
    case.update(
        "Abra 1 9\nDitto 7 9\n",
        asks="5",
        answer="leave",
        out="Abra 1 9\nEevee 2 9\nMew 3 9\nOnix 4 9\nSeel 5 9\nZubat 6 9\nDitto 7 9\n",
    )


def test_a_clear_out(case):
    case.save("sort_inventory", "Abra 1 9\nEevee 2 9\nMew 3 9\nOnix 4 9\nSeel 5 9\nZubat 6 9\n")
    case.update("Abra 1 9\nDitto 7 9\n", asks="5", answer="take", out="Abra 1 9\nDitto 7 9\n")


# More kinds of edit, beside more kinds of file.


def test_a_regular_guest_does_not_make_two_episodes_one(case):
    case.save(
        "running_order",
        (
            "Episode,Show date,Name,Days,Weight\n"
            "Talk,2027-03-02,Doc,1,300\n"
            "Talk,2027-03-02,Ash,1,200\n"
            "Talk,2027-03-09,Doc,8,300\n"
            "Talk,2027-03-09,Elm,1,200\n"
        ),
    )
    case.update(
        (
            "Episode,Show date,Name,Days,Weight\n"
            "Talk,2027-03-09,Doc,8,300\n"
            "Talk,2027-03-09,Elm,1,200\n"
            "Talk,2027-03-16,Doc,15,300\n"
            "Talk,2027-03-16,Fir,1,200\n"
        ),
        out="Doc\nAsh\n\nDoc\nElm\n\nDoc\nFir\n",
    )


def test_moved_to_a_new_episode(case):
    case.save(
        "running_order",
        ("Episode,Name,Days,Weight\nOne,Ash,10,200\nOne,Bay,10,260\nTwo,Elm,10,180\n"),
    )
    edit(Guest.objects.get(name="Bay"), note="Needs a ramp")
    case.update(
        ("Episode,Name,Days,Weight\nOne,Ash,10,200\nTwo,Elm,10,180\nThree,bay,24,260\n"),
        out="Ash\n\nElm\n\nbay\n",
    )
    assert Guest.objects.get(name="bay").note == "Needs a ramp"


def test_a_skipped_line_with_no_name_removes_nobody(case):
    case.save("sort_inventory", "Abra 5 40\nOnix 9 90\nMew 1 2\n")
    case.update(
        "Abra 6 40\n9 90\n",
        flags="--skip-bad-lines",
        out="Mew 1 2\nAbra 6 40\nOnix 9 90\n",
        says="Nothing is removed",
    )


def test_a_skipped_line_spares_only_its_own(case):
    case.save("sort_inventory", "Abra 5 40\nMr Mime 9 90\nMew 1 2\n")
    case.update("Abra 6 40\nMr Mime 9\n", flags="--skip-bad-lines", out="Abra 6 40\nMr Mime 9 90\n")


def test_episode_deleted_by_hand(case):
    case.save("running_order", "Episode,Name,Days,Weight\nOne,Ash,10,200\nTwo,Bay,10,260\n")
    Episode.objects.get(title="Two").delete()
    case.update(out="Ash\n", says="Two: removed in Lineup")


def test_postponed_in_the_sheet_with_a_guest_added_by_hand(case):
    case.save("running_order", "Show date,Name,Days,Weight\n2027-03-02,Ash,10,200\n")
    Episode.objects.get().guests.create(name="Late", days=10, starting_weight=197)
    case.update("Show date,Name,Days,Weight\n2027-03-09,Ash,17,200\n", out="Ash\nLate\n")
    assert Guest.objects.get(name="Late").days == 17


def test_a_corrected_date_moves_no_days(case):
    case.save("running_order", "Show date,Name,Days,Weight\n2026-03-02,Ash,10,200\n")
    edit(Episode.objects.get(), show_date=date(2027, 3, 2))
    case.update(
        ("Show date,Name,Days,Weight\n2026-03-02,Ash,10,200\n2026-03-02,Bay,10,260\n"),
        out="Bay\nAsh\n",
    )
    assert (Episode.objects.get().show_date.year, {g.days for g in Guest.objects.all()}) == (
        2027,
        {10},
    )


def test_both_moved_the_date(case):
    case.save("running_order", "Show date,Name,Days,Weight\n2027-03-02,Ash,10,200\n")
    Episode.objects.get().reschedule(date(2027, 3, 9))
    case.update(
        ("Show date,Name,Days,Weight\n2027-03-04,Ash,12,200\n2027-03-04,Bay,2,260\n"),
        out="Bay\nAsh\n",
        says="9 March 2027.*4 March 2027",
    )
    assert [g.days for g in Guest.objects.order_by("pk")] == [17, 7]


def test_values_that_do_not_go_together(case):
    case.save("running_order", "Name,Days,Weight\nAsh,10,200\n")
    edit(Guest.objects.get(), starting_weight=20)
    case.update("Name,Days,Weight\nAsh,30,200\n", out="Ash\n", says="Both changed")
    assert Guest.objects.get().days == 10


def test_dropped_by_the_file_after_a_correction(case):
    case.save("running_order", "Name,Days,Weight\nAsh,10,200\nBay,10,260\n")
    edit(Guest.objects.get(name="Ash"), starting_weight=290)
    case.update("Name,Days,Weight\nBay,10,260\n", out="Ash\nBay\n", says="Ash.*dropped")


def test_a_note_typed_into_a_blank_cell_keeps_a_dropped_guest(case):
    case.save("running_order", "Name,Days,Weight,Notes\nAsh,10,200,\nBay,10,260,Sings\n")
    edit(Guest.objects.get(name="Ash"), note="Needs a ramp")
    case.update("Name,Days,Weight,Notes\nBay,10,260,Sings\n", out="Bay\nAsh\n")


def test_a_kept_note_is_named(case):
    case.save("running_order", "Name,Days,Weight,Notes\nBay,10,260,Sings\n")
    edit(Guest.objects.get(), note="Dances")
    case.update(out="Bay\n", says="the file has note for the host “Sings”")


def test_its_own_download_after_a_set_was_deleted(case):
    case.save(
        "running_order",
        ("START\nAsh 10 200\nEND\nSTART\nBay 10 260\nEND\nSTART\nElm 10 180\nEND\n"),
    )
    Episode.objects.earliest("pk").delete()
    case.update(
        ('Episode,Name,Days,Weight\n"List, set 2",Bay,10,260\n"List, set 3",Elm,10,180\n'),
        out="Bay\n\nElm\n",
        says="0 new, 0 gone, 0 changed",
    )


def test_a_corrected_date_and_a_corrected_guest(case):
    case.save(
        "running_order",
        ("Show date,Name,Days,Weight\n2027-03-02,Ash,10,200\n2027-03-02,Bay,10,260\n"),
    )
    edit(Episode.objects.get(), show_date=date(2027, 3, 9))
    edit(Guest.objects.get(name="Ash"), days=11)
    case.update(
        (
            "Show date,Name,Days,Weight\n"
            "2027-03-02,Ash,10,200\n"
            "2027-03-02,Bay,10,260\n"
            "2027-03-02,Elm,10,100\n"
        ),
        out="Bay\nAsh\nElm\n",
    )
    assert Guest.objects.get(name="Elm").days == 10


def test_moved_by_hand_to_where_the_file_has_them_too(case):
    case.save(
        "running_order",
        ("Episode,Name,Days,Weight\nOne,Ash,10,200\nOne,Bay,10,260\nTwo,Elm,10,180\n"),
    )
    edit(Guest.objects.get(name="Ash"), episode=Episode.objects.get(title="Two"))
    case.update(
        (
            "Episode,Name,Days,Weight\n"
            "One,Ash,10,200\n"
            "One,Bay,10,260\n"
            "Two,Elm,10,180\n"
            "Two,Ash,10,200\n"
        ),
        out="Bay\n\nAsh\nElm\n",
    )


def test_a_skipped_name_spares_no_namesake(case):
    case.save("running_order", "Name,Days,Weight\nDr Ash,10,200\nDr Bay,10,260\nElm,10,100\n")
    case.update(
        "Name,Days,Weight\nDr Ash,x,200\nElm,10,100\n",
        flags="--skip-bad-lines",
        out="Dr Ash\nElm\n",
    )


def test_a_guest_is_invited_back(case):
    case.save(
        "running_order",
        (
            "Episode,Show date,Name,Days,Weight\n"
            "Diet Talk,2027-03-02,Ash,10,200\n"
            "Diet Talk,2027-03-02,Bay,10,260\n"
            "Diet Talk,2027-03-09,Elm,10,180\n"
        ),
    )
    case.update(
        (
            "Episode,Show date,Name,Days,Weight\n"
            "Diet Talk,2027-03-09,Elm,10,180\n"
            "Diet Talk,2027-03-16,Ash,24,200\n"
            "Diet Talk,2027-03-16,Fir,10,300\n"
        ),
        out="Bay\nAsh\n\nElm\n\nFir\nAsh\n",
        says="doesn't have “Diet Talk, [^”]*2027",
    )


def test_the_sheet_catches_up_with_the_date_alone(case):
    case.save("running_order", "Show date,Name,Days,Weight\n2027-03-02,Ash,10,200\n")
    edit(Episode.objects.get(), show_date=date(2027, 3, 9))
    edit(Guest.objects.get(), days=17)
    case.update(
        ("Show date,Name,Days,Weight\n2027-03-09,Ash,10,200\n2027-03-09,Elm,3,100\n"),
        out="Ash\nElm\n",
    )
    assert [g.days for g in Guest.objects.order_by("name")] == [17, 3]


def test_a_changed_guest_whom_the_file_dropped_stays_a_changed_one(case):
    case.save("running_order", "Name,Days,Weight\nAsh,10,200\nBay,10,260\n")
    edit(Guest.objects.get(name="Ash"), days=11)
    case.update(
        "Name,Days,Weight\nBay,10,260\n",
        out="Bay\nAsh\n",
        says="changed in Lineup; the file has dropped it",
    )
    assert any("Ash" in str(each.unpack()) for each in LastReading.objects.all())


def test_withdrawn_guest_changes_episode(case):
    case.save(
        "running_order",
        ("Episode,Name,Days,Weight\nOne,Ash,10,200\nOne,Bay,10,260\nTwo,Elm,10,180\n"),
    )
    edit(Guest.objects.get(name="Bay"), note="Needs a ramp", withdrawn=True)
    case.update(
        ("Episode,Name,Days,Weight\nOne,Ash,10,200\nTwo,Elm,10,180\nTwo,Bay,17,260\n"),
        out="Ash\n\nElm\n",
        says="“Bay” moves to “Two”, and is still withdrawn",
    )
    assert Guest.objects.values_list("episode__title", "note").get(name="Bay") == (
        "Two",
        "Needs a ramp",
    )


def test_added_by_hand_in_small_letters(case):
    case.save("sort_inventory", "Name,HP\nAbra,9\n")
    Inventory.objects.get().pokemon.create(name="mew", current_hp=2, max_hp=6)
    case.update("Name,HP\nAbra,9\nMew,6\n", out="mew 2 6\nAbra 9 9\n", says="Both changed the name")


def test_guest_takes_the_name_that_another_gives_up(case):
    case.save(
        "running_order",
        ("Episode,Name,Days,Weight\nOne,Ash,10,200\nOne,Elm,10,180\nTwo,Zoe,10,260\n"),
    )
    edit(Guest.objects.get(name="Ash"), name="Zoe")
    case.update(
        ("Episode,Name,Days,Weight\nOne,Elm,10,180\nTwo,Ash,10,200\nTwo,Zoë,10,260\n"),
        out="Elm\n\nZoë\nZoe\n",
    )


def test_a_removed_guest_stays_out_when_the_file_moves_them(case):
    case.save(
        "running_order",
        ("Episode,Name,Days,Weight\nOne,Ash,10,200\nOne,Bay,10,260\nTwo,Elm,10,180\n"),
    )
    Guest.objects.get(name="Bay").delete()
    case.update(
        ("Episode,Name,Days,Weight\nOne,Ash,10,200\nTwo,Elm,10,180\nTwo,Bay,17,260\n"),
        out="Ash\n\nElm\n",
        says="Bay.*removed in Lineup",
    )


def test_a_regular_cast_never_overwrites_last_week(case):
    case.save(
        "running_order",
        (
            "Episode,Show date,Name,Days,Weight\n"
            "Weekly,2027-03-01,Ash,10,200\n"
            "Weekly,2027-03-08,Ash,17,200\n"
        ),
    )
    case.update(
        (
            "Episode,Show date,Name,Days,Weight\n"
            "Weekly,2027-03-08,Ash,17,200\n"
            "Weekly,2027-03-15,Ash,24,200\n"
        ),
        asks="15 March",
        answer="leave",
        out="Ash\n\nAsh\n\nAsh\n",
    )


def test_another_show_is_sent_into_an_episode(case):
    case.save("running_order", "Episode,Show date,Name,Days,Weight\nOne,2027-03-01,Ash,10,200\n")
    case.update(
        "Episode,Show date,Name,Days,Weight\nTwo,2027-03-08,Bay,10,260\n",
        asks="same episode",
        answer="leave",
        out="Ash\n",
    )


def test_one_is_skipped_while_its_namesake_is_powered_up(case):
    case.save("sort_inventory", "Name,CP,HP\nLugia,2094,148\nLugia,2500,160\n")
    case.update(
        "Name,CP,HP\nLugia,2199,152\nLugia,2500,16O\n",
        flags="--skip-bad-lines",
        asks="2199",
        answer="take",
        out="Lugia 152 152\nLugia 160 160\n",
        says="0 the same, 1 held back",
    )


def test_a_name_that_is_only_an_accent_beside_a_skipped_line(case):
    case.save("sort_inventory", "´ 1 9\nMew 2 9\n")
    case.update("Mew x 9\nAbra 3 9\n", flags="--skip-bad-lines", out="Mew 2 9\nAbra 3 9\n")


def test_the_only_guest_returns_among_others(case):
    case.save(
        "running_order",
        ("Episode,Show date,Name,Days,Weight\nW,2027-03-01,Ash,10,200\nW,2027-03-08,Sam,10,300\n"),
    )
    case.update(
        (
            "Episode,Show date,Name,Days,Weight\n"
            "W,2027-03-15,Sam,17,300\n"
            "W,2027-03-15,Oak,10,210\n"
            "W,2027-03-15,Fir,10,200\n"
        ),
        asks="15 March",
        answer="leave",
        out="Ash\n\nSam\n\nSam\nOak\nFir\n",
    )


def test_next_week_is_sent_into_this_week(case):
    case.save("running_order", "Episode,Show date,Name,Days,Weight\nW,2027-03-01,Ash,10,200\n")
    case.update(
        "Episode,Show date,Name,Days,Weight\nW,2027-03-08,Bay,10,260\n",
        asks="same episode",
        answer="leave",
        out="Ash\n",
    )


def test_hyphens_and_apostrophes_come_and_go(case):
    case.save("running_order", "Name,Days,Weight\nMary-Jane,10,200\nO'Neil,10,210\nBay,10,260\n")
    Guest.objects.exclude(name="Bay").update(withdrawn=True)
    case.update("Name,Days,Weight\nMary Jane,10,200\nONeil,10,210\nBay,10,260\n", out="Bay\n")


def test_a_new_set_takes_a_free_number(case):
    case.save("running_order", "START\nAsh 10 200\nEND\nSTART\nBay 10 260\nEND\n")
    case.update("START\nBay 10 260\nEND\nSTART\nElm 10 180\nEND\n", out="Ash\n\nBay\n\nElm\n")
    assert Episode.objects.latest("pk").title == "List, set 3"


def test_a_typed_hp_outlasts_a_power_up_that_leaves_the_files_alone(case):
    case.save("sort_inventory", "Name,CP,Current HP,Max HP\nMew,100,20,50\n")
    Pokemon.objects.update(current_hp=5)
    case.update(
        "Name,CP,Current HP,Max HP\nMew,120,20,55\n", asks="Mew", answer="take", out="Mew 5 55\n"
    )


# Notes are merged as notes, and another week's file never takes a stored one's place.


def test_another_week_under_the_same_name(case):
    case.save(
        "construction_sites", "Lab: under construction\nPool: under construction\nGym: closed\n"
    )
    case.update(
        "Cafe: under construction\nLake: calm\n",
        asks=r"list\.txt",
        answer="leave",
        out="Lab\nPool\nCafe\n",
    )


def test_a_mended_line_grows(case):
    case.save("construction_sites", "Gym: open, Libary: under construction\n")
    file = NoteFile.objects.get()
    edit(file, text=file.text.replace("Libary", "Library"))
    case.update(
        "Gym: open, Libary: under construction, Pool: under construction\n", out="Library\nPool\n"
    )


def test_a_table_swaps_its_columns(case):
    case.save("construction_sites", "Place,Comment\nLab,under construction\nGym,open\nLake,calm\n")
    file = NoteFile.objects.get()
    edit(file, text=file.text.replace("Gym,open", "Gym,under construction"))
    case.update("Comment;Place\nunder construction;Lab\nopen;Gym\ncalm;Lake\n", out="Lab\nGym\n")
