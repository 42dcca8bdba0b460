"""Whatever is undone, in whatever order, the records stay true.

Every change here keeps two facts: each guest began the diet on a day of their own, and nothing is
there twice. So an undo that breaks one is wrong, however it came about.
"""

import random
from collections import Counter
from contextlib import suppress
from datetime import date, timedelta

import pytest

from campus.models import Notebook, NoteFile
from config.formats.problems import Refused
from config.formats.reading import Upload
from config.imports.steps import Import
from config.web.erasing import delete_for_good
from config.web.history.models import Change
from config.web.history.recording import CannotChange
from config.web.history.trash import move_to_trash, restore
from config.web.history.undo import undo
from config.web.jobs import get_job
from inventory.models import Inventory, Pokemon
from talkshow.models import Batch, Episode, Guest

BEGAN = {name: date(2027, 1, day) for day, name in enumerate(["Al", "Bo", "Cy", "Di"], 1)}
NAMES = list(BEGAN)


class NothingToChange(Exception):
    pass


class Colleague:
    def __init__(self, seed):
        self.rng = random.Random(seed)

    def pick(self, rows):
        if not (rows := list(rows.order_by("pk"))):
            raise NothingToChange
        return self.rng.choice(rows)

    def day(self):
        return date(2027, 3, 1) + timedelta(self.rng.randint(0, 2))

    def some_names(self):
        return self.rng.sample(NAMES, self.rng.randint(1, 3))

    def send(self, job, files, into=None, mode="update"):
        uploads = [Upload(name, text.encode()) for name, text in files.items()]
        keep_edits = self.rng.random() < 0.5
        with suppress(Refused):
            Import(get_job(job), uploads, into=into, mode=mode, keep_edits=keep_edits).run(bool)

    def season(self):
        lines = ["Episode,Show date,Name,Days,Weight"]
        for title in "AB":
            day = self.day()
            lines += [f"{title},{day},{n},{(day - BEGAN[n]).days},250" for n in self.some_names()]
        return {"season.csv": "\n".join(lines)}

    def box(self):
        return {"box.txt": "\n".join(f"{n} {self.rng.randint(0, 2)} 2" for n in self.some_names())}

    def notes(self):
        return {name: f"{self.rng.choice(NAMES)}: under construction" for name in self.some_names()}

    def free_name(self, episode):
        return self.rng.choice(sorted({*NAMES} - {g.name for g in episode.guests.all()}) or [None])

    def update_season(self):
        mode = self.rng.choice(["update", "update", "update", "replace"])
        self.send("talkshow", self.season(), self.pick(Batch.objects), mode)

    def reschedule(self):
        self.pick(Episode.objects).reschedule(self.day())

    def add_guest(self):
        episode = self.pick(Episode.objects)
        if name := self.free_name(episode):
            days = (episode.show_date - BEGAN[name]).days
            episode.guests.create(name=name, days=days, starting_weight=250)

    def remove_guest(self):
        self.pick(self.pick(Episode.objects).guests).delete()

    def move_guest(self):
        guest, episode = self.pick(self.pick(Episode.objects).guests), self.pick(Episode.objects)
        if not episode.guests.filter(name=guest.name):
            guest.episode, guest.days = episode, guest.count_days(episode.show_date)
            guest.save()

    def trash_episode(self):
        move_to_trash(self.pick(Episode.objects))

    def trash_or_restore_batch(self):
        batch = self.pick(Batch.with_trash())
        restore(batch) if batch.deleted_at else move_to_trash(batch)

    def erase_episode(self):
        delete_for_good(self.pick(Episode.in_trash().filter(batch__deleted_at=None)))

    def update_inventory(self):
        self.send("inventory", self.box(), self.pick(Inventory.objects))

    def remove_pokemon(self):
        self.pick(self.pick(Inventory.objects).pokemon).delete()

    def update_notes(self):
        self.send("campus", self.notes(), self.pick(Notebook.objects))

    def remove_file(self):
        self.pick(self.pick(Notebook.objects).files).delete()


DEEDS = {
    "talkshow": (
        Colleague.season,
        [Colleague.update_season, Colleague.add_guest, Colleague.remove_guest] * 2
        + [Colleague.reschedule, Colleague.move_guest, Colleague.trash_episode]
        + [Colleague.trash_or_restore_batch, Colleague.erase_episode],
    ),
    "inventory": (Colleague.box, [Colleague.update_inventory, Colleague.remove_pokemon]),
    "campus": (Colleague.notes, [Colleague.update_notes, Colleague.remove_file]),
}


def check_records():
    for guest in Guest.objects.select_related("episode"):
        assert guest.episode.show_date - timedelta(guest.days) == BEGAN[guest.name]
    for names in [Pokemon.objects.values_list("name"), NoteFile.objects.values_list("name")]:
        assert max(Counter(names).values(), default=1) == 1


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("job", DEEDS)
def test_any_undo_is_right_or_names_the_change_in_its_way(db, job, seed):
    colleague = Colleague(seed)
    first_file, deeds = DEEDS[job]
    colleague.send(job, first_file(colleague))
    imported, undone = Change.objects.get(), 0
    for _ in range(25):
        with suppress(NothingToChange):
            colleague.rng.choice(deeds)(colleague)
        recent = Change.objects.filter(pk__gt=imported.pk).order_by("-pk")[:4]
        if not recent:
            continue
        try:
            undo(colleague.rng.choice(recent))
            undone += 1
        except CannotChange as refusal:
            reason = str(refusal)
        else:
            reason = ""
        assert "have changed since" not in reason
        check_records()
    assert undone
