"""What a site holds and offers, in a form that two releases can compare.

`record.py` runs this with a release's code, so it imports nothing of Lineup's.
"""

import io
import json

import openpyxl
from django.apps import apps

_RESULT = ["id", "title", "read_as", "caveats", "share_token", "deleted_at"]
# What people put in. Notes have no id here, since reading their file again renumbers them.
_FIELDS = {
    "talkshow.Batch": _RESULT,
    "talkshow.Episode": [*_RESULT, "show_date", "batch"],
    "talkshow.Guest": ["id", "episode", "name", "days", "starting_weight", "withdrawn", "note"],
    "inventory.Inventory": _RESULT,
    "inventory.Pokemon": ["id", "inventory", "name", "current_hp", "max_hp", "cp", "form"],
    "campus.Notebook": [*_RESULT, "shows", "entry_count", "place_count", "site_count"],
    "campus.NoteFile": ["id", "notebook", "name", "day", "text"],
    "campus.Mention": ["file", "line", "place", "comment", "day", "added", "ordinal"],
    "campus.Mark": ["id", "notebook", "place", "kind", "cause", "day"],
}


def as_json(value):
    return json.loads(json.dumps(value, default=str))


def records():
    """Each model's rows, in the trash or not."""
    found = {}
    for label, names in _FIELDS.items():
        rows = as_json(list(apps.get_model(label)._base_manager.values(*names)))
        for row in rows:
            if "deleted_at" in row:
                row["deleted_at"] = bool(row["deleted_at"])
        found[label] = sorted(rows, key=lambda row: json.dumps(row, sort_keys=True))
    return found


def downloads(client, path, endings=("txt", "csv", "json", "xlsx")):
    """A result's downloads by their ending, or the status that each was refused with."""
    found = {}
    for ending in endings:
        response = client.get(f"{path}export.{ending}")
        if response.status_code != 200:
            found[ending] = response.status_code
        elif ending == "xlsx":
            book = openpyxl.load_workbook(io.BytesIO(response.getvalue()))
            found[ending] = str(list(book.active.values))
        else:
            found[ending] = response.getvalue().decode()
    return found


def listed(client, path):
    return downloads(client, path, ["txt"])["txt"].splitlines()


def lists(client, path):
    """A result's list as JSON, and for a notebook what is under construction now."""
    paths = [path, f"{path}now/"] if path.startswith("/campus/") else [path]
    return {each: downloads(client, each, ["json"]) for each in paths}
