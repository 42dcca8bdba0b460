"""What a site holds and offers, in a form that two releases can compare.

`record.py` runs this with a release's code, so it imports nothing of Lineup's.
"""

import io
import json
import re

import openpyxl
from django.apps import apps

_RESULT = ["id", "title", "read_as", "caveats", "share_token", "deleted_at"]
# What people put in. Releases store notes differently, so `notes` and `lists` stand for those.
_FIELDS = {
    "talkshow.Batch": _RESULT,
    "talkshow.Episode": [*_RESULT, "show_date", "batch"],
    "talkshow.Guest": ["id", "episode", "name", "days", "starting_weight", "withdrawn", "note"],
    "inventory.Inventory": _RESULT,
    "inventory.Pokemon": ["id", "inventory", "name", "current_hp", "max_hp", "cp", "form"],
    "campus.Notebook": [*_RESULT, "shows"],
    "campus.NoteFile": ["id", "notebook", "name", "day", "text"],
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


def notes():
    """What the files' notes say, and on which line. Hand-typed ones have no file."""
    rows = apps.get_model("campus.Mention").objects.exclude(file=None).select_related("file")
    return sorted([note.file_id, note.line, note.place, note.comment] for note in rows)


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


def without_status(files):
    """Downloads as they were before a notebook's had the column Status, and Since after it."""
    status = "(?:Status|Under construction|Finished|Not under construction)"
    in_json = rf', "status": "{status}"(?:, "since": (?:null|"[\d-]+"))?'
    in_sheet = rf", '{status}'(?:, (?:'Since'|None|datetime\.\w+\([\d, ]+\)))?"
    in_csv = rf",{status}(?:,(?:Since|[\d-]*)(?=\r))?(?=[,\r])"
    column = re.compile(f"{in_json}|{in_sheet}|{in_csv}")
    return {
        ending: column.sub("", text) if isinstance(text, str) else text
        for ending, text in files.items()
    }


def listed(client, path):
    return downloads(client, path, ["txt"])["txt"].splitlines()


def lists(client, path):
    """A result's list as JSON, and for a notebook what is under construction now."""
    paths = [path, f"{path}now/"] if path.startswith("/campus/") else [path]
    return {each: downloads(client, each, ["json"]) for each in paths}
