"""Any series of changes, undone in reverse, restores every download byte for byte."""

import io
import random
import zipfile
from datetime import date, timedelta

import pytest

from campus.models import Mention, Notebook, NoteFile
from config.web.history.models import Change
from config.web.jobs import all_jobs
from inventory.models import Inventory, Pokemon
from talkshow.models import Batch, Episode, Guest
from tests.helpers import change_details, fields, reschedule, upload

NAMES = ["Al", "Bo", "Cy", "Di", "Zoë"]
COMMENTS = ["under construction", "not under construction", "open"]
SEASON = "Episode,Date,Name,Days,Weight\n" + "\n".join(
    f"{title},2027-03-01,{name},30,250" for title in "AB" for name in NAMES[:3]
)


class Colleague:
    """Each `do_` method tries one change. Few names and values make for ties and clashes."""

    def __init__(self, client, seed):
        self.client, self.rng = client, random.Random(seed)

    def pick(self, *models):
        return self.rng.choice([each for m in models for each in m._base_manager.order_by("pk")])

    def send(self, url, **typed):
        self.client.post(url, fields(self.client.get(url)) | typed)

    def pokemon(self):
        hp = self.rng.randint(0, 2)
        return {"name": self.rng.choice(NAMES), "current_hp": hp, "max_hp": self.rng.randint(2, 3)}

    def do_rename(self):
        self.send(self.result().url("rename"), title=self.rng.choice(NAMES))

    def result(self):
        return self.pick(Batch, Episode, Inventory, Notebook)

    def do_delete_or_restore(self):
        result = self.result()
        self.client.post(result.url("restore" if result.deleted_at else "delete"))

    def do_undo_any(self):
        change = self.rng.choice(Change.objects.filter(pk__gt=self.start) or [None])
        if change:
            self.client.post(change.undo_url, {"change": change.pk})

    def do_add_pokemon(self):
        self.send(self.pick(Inventory).url("add"), **self.pokemon())

    def do_edit_or_move_pokemon(self):
        url = f"/admin/inventory/pokemon/{self.pick(Pokemon).pk}/change/"
        self.send(url, inventory=self.pick(Inventory).pk, **self.pokemon())

    def do_heal(self):
        self.client.post(self.pick(Inventory).url("heal"), {"all": ""})

    def do_import_into(self):
        pk, text = self.pick(Inventory).pk, "Al 1 2\nBo 1 2\nbad"
        more = self.rng.choice([{}, {"replace": "on", "confirm": pk}])
        sent = {"text": text, "into": pk, "skip_bad_lines": "on"}
        self.client.post("/inventory/import/", sent | more)

    def do_withdraw(self):
        guest = self.pick(Guest)
        action = "bring-back" if guest.withdrawn else "withdraw"
        self.client.post(guest.episode.url(action, guest.episode_id, guest.pk))

    def do_reschedule(self):
        day = date(2027, 3, 1) + timedelta(self.rng.randint(1, 9))
        reschedule(self.client, self.pick(Episode), day)

    def do_move_guest(self):
        url = f"/admin/talkshow/guest/{self.pick(Guest).pk}/change/"
        self.send(url, episode=self.pick(Episode).pk, name=self.rng.choice(NAMES))

    def do_edit_guests(self):
        typed = {f"guests-{n}-name": name for n, name in enumerate(self.rng.sample(NAMES, 4))}
        typed |= {
            f"guests-{n}-{key}": 30 + len(key)
            for n in range(4)
            for key in ["days", "starting_weight"]
        }
        typed[f"guests-{self.rng.randint(0, 3)}-DELETE"] = "on"
        self.send(f"/admin/talkshow/episode/{self.pick(Episode).pk}/change/", **typed)

    def put(self, result, text, name="f.txt"):
        job, into = result.url().strip("/").split("/", 1)
        mode = self.rng.choice(["update", "update", "replace"])
        sent = {"file": upload(text, name), "into": into, "confirm": into, mode: "on"}
        sent["keep_edits"] = self.rng.choice(["on", "off"])
        self.client.post(f"/{job}/import/", sent)

    def some(self, line, *choices):
        """Three lines, with different names."""
        return "\n".join(
            line.format(name, *map(self.rng.choice, choices)) for name in self.rng.sample(NAMES, 3)
        )

    def do_update_inventory(self):
        self.put(self.pick(Inventory), "Name,HP,CP\n" + self.some("{},2,{}", ["", 7, 8]))

    def do_update_guests(self):
        rows = self.some("{},{},{},250", "ABC", [30, 31])
        self.put(self.pick(Batch, Episode), "Name,Episode,Days,Weight\n" + rows)

    def do_change_batch(self):
        batch = self.rng.choice(
            [{"new_batch": "New"}, {"batch": self.pick(Batch).pk}, {"batch": ""}]
        )
        change_details(self.client, self.pick(Episode), **batch)

    def do_update_notes(self):
        self.put(self.pick(Notebook), self.some("{}: {}", COMMENTS), self.rng.choice("ab"))

    def do_add_note(self):
        note = {"place": self.rng.choice(NAMES), "comment": self.rng.choice(COMMENTS)}
        self.client.post(self.pick(Notebook).url("note"), note)

    def do_edit_or_remove_file(self):
        file = self.pick(NoteFile)
        url = file.get_absolute_url()
        if self.rng.random() < 0.3 and NoteFile.objects.count() > 1:
            self.client.post(url + "remove/")
        else:
            text = self.some("{}: {}", COMMENTS)
            self.send(url + "edit/", text=text, day=date(2026, 3, self.rng.randint(1, 9)))

    def do_mark(self):
        mention = self.pick(Mention)
        sent = {"place": mention.place, "kind": self.rng.choice(["finished", "no site"])}
        self.client.post(mention.notebook.url(self.rng.choice(["mark", "mark", "unmark"])), sent)


def downloads(client, endings):
    found = {}
    urls = [r.url() for m in [Batch, Episode, Inventory, Notebook] for r in m.objects.all()]
    for url in [*urls, *(each.url("now") for each in Notebook.objects.all())]:
        for ending in endings:
            data = client.get(f"{url}export.{ending}").getvalue()
            if ending == "xlsx":  # The archive also holds the time of its making.
                data = zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml")
            found[url, ending] = data
    return found


def exports():
    """What the downloads hold, without a request for each."""
    found = {}
    for job in all_jobs():
        for result in (each for model in job.result_models for each in model.objects.all()):
            found[result.key] = result.title, list(job.export(result).rows)
    for notebook in Notebook.objects.all():
        sites = notebook.mentions.under_construction_now()
        found[notebook.key, "now"] = list(sites)
    return found


@pytest.mark.parametrize("seed", range(2))
def test_changes_undone_in_reverse_restore_every_download(producer, seed):
    for job, text in [("talkshow", SEASON), ("campus", "Al: under construction")]:
        producer.post(f"/{job}/import/", {"text": text})
    for _ in range(2):
        producer.post("/inventory/import/", {"text": "Al 1 2\nBo 1 2\nCy 1 2"})
    everything = ["txt", "csv", "json", "xlsx"]
    first, colleague = downloads(producer, everything), Colleague(producer, seed)
    colleague.start = Change.objects.latest("pk").pk
    deeds = [name for name in dir(colleague) if name.startswith("do_")]
    series = []
    while len(series) < 25:
        before, last = exports(), Change.objects.latest("pk")
        getattr(colleague, colleague.rng.choice(deeds))()
        if (change := Change.objects.latest("pk")) == last:
            assert exports() == before
        else:
            series.append((change, before))
    for change, before in reversed(series):
        while again := Change.objects.filter(undoes=change).first():
            change = again  # Undone and redone since: the redoing now stands for it.
        producer.post(change.undo_url, {"change": change.pk})
        assert exports() == before, change
    assert downloads(producer, everything) == first
