"""Records what a release stores and offers: `python -m tests.released.record CHECKOUT FOLDER`.

CHECKOUT holds the release's code. Run it once without DATABASE_URL, and once with an empty
PostgreSQL database. `activity.py` sends the requests of the latest release that was recorded.
"""

import io
import json
import os
import re
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from html import unescape
from pathlib import Path
from tempfile import TemporaryDirectory

import django
import time_machine
from django.apps import apps
from django.core.management import call_command
from django.db import transaction
from django.test import Client
from django.utils import timezone

from tests.released import activity
from tests.released.state import as_json, downloads, lists, records
from tests.site import PASSWORD, POSTGRES

START = datetime(2026, 12, 1, 9, tzinfo=UTC)
RESULTS = ["talkshow.Batch", "talkshow.Episode", "inventory.Inventory", "campus.Notebook"]


def changes():
    return apps.get_model("web.Change").objects.order_by("pk")


def signed_in(name):
    client = Client(SERVER_NAME="localhost")
    client.force_login(apps.get_model("auth.User").objects.get(username=name))
    return client


class Poster:
    """Sends forms a few hours apart. Each must make one change."""

    def __init__(self, name, clock):
        self.client = signed_in(name)
        self.clock = clock

    def __call__(self, path, **fields):
        self.clock.shift(timedelta(hours=5))
        count = changes().count()
        assert self.client.post(path, fields).status_code == 302, path
        assert changes().count() == count + 1, path

    def preview(self, path, name, **fields):
        """The value of a field on the page that answers these fields."""
        return unescape(re.search(rf'name="{name}"\s+value="([^"]+)"', self.page(path, fields))[1])

    def link(self, path, start, **fields):
        """The address with this start on the page that answers these fields."""
        return re.search(rf"{start}[\w-]+/", self.page(path, fields))[0]

    def page(self, path, fields):
        if fields:
            return self.client.post(path, fields, follow=True).text
        return self.client.get(path).text


def make_accounts():
    """Returns an access token of the producer's."""
    users = apps.get_model("auth.User").objects
    groups = apps.get_model("auth.Group").objects
    users.create_superuser("owner", password=PASSWORD)
    for name, group in [("producer", "Producers"), ("viewer", "Viewers")]:
        user = users.create_user(name, password=PASSWORD, is_staff=group == "Producers")
        user.groups.add(groups.get(name=group))
    printed = io.StringIO()
    call_command("create_token", "producer", stdout=printed)
    return printed.getvalue().strip()


def every_download(client):
    paths = []
    for label in RESULTS:
        for result in apps.get_model(label)._base_manager.order_by("pk"):
            paths.append(result.url())
            if label == "campus.Notebook":
                paths.append(f"{result.url()}now/")
            if result.share_token:
                paths.append(result.url("shared", result.share_token))
    return {path: downloads(client, path) for path in paths}


@transaction.atomic
def undo_in_turn(client, pks):
    """What undoing each of these changes leaves. The database is then put back."""
    steps = []
    for pk in pks:
        change = changes().get(pk=pk)
        path = change.undo_url.removesuffix("undo/")
        before = records()
        client.post(change.undo_url, {"change": pk})
        assert changes().filter(undoes=pk).exists(), change
        changed = {label: rows for label, rows in records().items() if rows != before[label]}
        step = {"change": pk, "summary": change.summary, "path": path, "records": changed}
        steps.append(step | {"lists": lists(client, path)})
    transaction.set_rollback(True)
    return steps


def undoings(client):
    """Runs of undoing that each start from the recorded state, by their names."""
    standing = changes().standing()
    runs = {"everything, newest first": standing[::-1]}
    for undoing in changes().exclude(undoes=None):
        runs[f"the undoing that is change {undoing.pk}"] = [undoing.pk]
    for name, pk in [("withdrew", 5), ("revoked", 17), ("marked", 43)]:
        runs[f"{name}, out of turn"] = [pk]
    return {name: undo_in_turn(client, pks) for name, pks in runs.items()}


def save_database(folder):
    if POSTGRES:
        dump = ["pg_dump", "--inserts", "--no-owner", "--no-privileges", POSTGRES]
        sql = subprocess.check_output(dump, text=True)
        # Comments and psql's own commands go. Blank lines stay, since notes may hold them.
        (folder / "postgresql.sql").write_text(re.sub(r"(?m)^(--|\\).*\n", "", sql))
    else:
        call_command("backup", folder / "backup.sqlite3")


def record(folder, clock):
    call_command("migrate", verbosity=0)
    token = make_accounts()
    activity.talkshow(Poster("producer", clock))
    activity.inventory(Poster("owner", clock))
    activity.campus(Poster("producer", clock))
    activity.edits_since_the_last_file(Poster("producer", clock))
    activity.chat(Poster("producer", clock))
    links = activity.links(Poster("owner", clock))
    save_database(folder)
    owner = signed_in("owner")
    answers = {
        "recorded_at": timezone.now(),
        "token": token,
        "links": links,
        "records": records(),
        "downloads": every_download(owner),
        "history": list(changes().values("id", "who", "when", "summary", "undoes")),
        "undoings": undoings(owner),
    }
    name = "postgresql.json" if POSTGRES else "sqlite.json"
    (folder / name).write_text(json.dumps(as_json(answers), ensure_ascii=False) + "\n")


def main(checkout, folder):
    sys.path.insert(0, str(checkout))
    with TemporaryDirectory() as data, time_machine.travel(START) as clock:
        os.environ.update(DJANGO_SETTINGS_MODULE="config.settings", LINEUP_DATA_DIR=data)
        django.setup()
        assert Path(apps.get_app_config("web").path).is_relative_to(checkout)
        record(folder, clock)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
