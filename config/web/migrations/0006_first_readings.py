"""Results from before last readings were stored get one, so that an update keeps people's edits.

A reading holds only the rows of which the history shows that an import wrote every value. Any
other row counts as a person's work, as does all of a result that gets no reading.

The first release's warnings also get their kind, which only their words tell.
"""

import json
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from hashlib import sha256
from typing import Any

from django.apps.registry import Apps
from django.db import migrations

_Values = dict[str, Any]
_Edit = tuple[int, _Values | None, _Values | None]
"""A row's id, with its values before and after a change."""

# Only its summary tells an import from an edit.
_NEW_RESULT = re.compile(r"Imported [\d,]+ \w+( and [\d,]+ \w+)?")
_NEWER_FILE = re.compile(
    r"Imported [\d,]+ \w+ in place of [\d,]+|Updated from a file: [\d,]+ new, .*"
)
_ADDED_FILE = re.compile(r"Added [\d,]+ \w+ from a file")
_LEAVES_ROWS_ALONE = re.compile(
    r"Made a share link|Revoked the share link|Shared a link to [\w ,]+|Dismissed [\d,]+ warnings?"
)
_LEFT_OUT = re.compile(r"^Skipped: (?!this )|cut off|Left unread|closes on a later line")
# For each model, the column that names its result, and the fields that a file gives.
_FIELDS = {
    "talkshow.episode": ("id", ["title", "show_date"]),
    "talkshow.guest": ("episode_id", ["name", "days", "starting_weight", "note"]),
    "inventory.pokemon": ("inventory_id", ["name", "current_hp", "max_hp", "form", "cp"]),
    "campus.notefile": ("notebook_id", ["name", "text"]),
}


@lru_cache(8)  # A season's episodes share their changes.
def _edits(change: Any) -> dict[tuple[str, int], list[_Edit]] | None:
    """Returns its edits by model and result id, or None if its steps have expired."""
    if not change.steps:
        return None
    found: defaultdict[tuple[str, int], list[_Edit]] = defaultdict(list)
    for label, names, rows in json.loads(zlib.decompress(change.steps))["diffs"]:
        if label not in _FIELDS:
            continue
        for pk, *sides in rows:
            before, after = (side and dict(zip(names, side, strict=True), id=pk) for side in sides)
            for owner in {side[_FIELDS[label][0]] for side in (before, after) if side}:
                found[label, owner].append((pk, before, after))
    return found


def _made(change: Any, result: Any) -> bool:
    """Returns whether the change made this result from a file. Its steps then list no rows."""
    summary = change.summary.removeprefix("Redid: ")
    if _NEW_RESULT.fullmatch(summary):
        return True
    if _NEWER_FILE.fullmatch(summary) or _ADDED_FILE.fullmatch(summary):
        # A season's new episode is recorded as coming out of the trash.
        for _, before, _ in (_edits(change) or {}).get((result._meta.label_lower, result.pk), []):
            return bool(before and before["deleted_at"])
    return False


def _is_import(change: Any, result: Any) -> bool:
    """Rows added to a list from another file count as an edit, but a notebook's new file doesn't."""
    summary = change.summary.removeprefix("Redid: ")
    if _ADDED_FILE.fullmatch(summary) and result._meta.model_name == "notebook":
        return True
    return bool(_NEWER_FILE.fullmatch(summary)) or _made(change, result)


def _history(apps: Apps, key: str) -> list[Any]:
    """Returns a result's changes, newest first, less each pair of a change and its undoing."""
    changes = apps.get_model("web.Change").objects.filter(entries__result=key)
    standing: dict[int, Any] = {}
    for change in changes.defer("steps", "details").order_by("pk"):
        if not standing.pop(change.undoes_id, None):
            standing[change.pk] = change
    return list(reversed(standing.values()))


def _earlier(value: Any, now: Any) -> Any:
    """Returns a value from before a change. The steps hold a long text as a patch to `now`."""
    if not isinstance(value, list):
        return value
    digest, start, removed, lines = value
    if not isinstance(now, str) or sha256(now.encode()).hexdigest() != digest:
        return value  # It stays a patch, which stands for a text that is not known.
    text = now.split("\n")
    text[start : start + removed] = lines
    return "\n".join(text)


def _as_imported(apps: Apps, label: str, result: Any, history: list[Any]) -> Iterator[list[Any]]:
    """Yields each row that imports wrote whole, as its id and the values that they last wrote."""
    link, fields = _FIELDS[label]
    names = [link, *fields]
    owner = result.pk
    stored = apps.get_model(label)._base_manager.filter(**{link: owner})
    rows = {row["pk"]: row for row in stored.values("pk", *names)}
    written: defaultdict[int, _Values] = defaultdict(dict)
    replaced_since = False
    for change in history:
        is_import = _is_import(change, result)
        edits = _edits(change)
        if edits is None and not (is_import or _LEAVES_ROWS_ALONE.fullmatch(change.summary)):
            break
        if _made(change, result):
            for pk, row in rows.items():
                written[pk] = row | written[pk]
            break
        for pk, before, after in (edits or {}).get((label, owner), []):
            if not after and (is_import or replaced_since):
                written[pk].setdefault(link, None)
            now = rows.pop(pk, after or {})
            altered = [name for name in names if name in (before or after or {})]
            if before and after:
                altered = [name for name in altered if before[name] != after[name]]
            if is_import and after:
                for name in altered:
                    written[pk].setdefault(name, _earlier(after[name], now[name]))
            if before:
                rows[pk] = now | {name: _earlier(before[name], now.get(name)) for name in altered}
        # A newer file stands for all of a list, but for only a part of a notebook.
        if is_import and (label != "campus.notefile" or " in place of " in change.summary):
            replaced_since = True
    for pk, row in sorted(written.items()):
        values = [row.get(name, []) for name in fields]
        if row.get(link) == owner and not any(isinstance(value, list) for value in values):
            yield [pk, *values]


def _reading(apps: Apps, result: Any, history: list[Any]) -> Any:
    if result._meta.model_name == "notebook":
        return list(_as_imported(apps, "campus.notefile", result, history))
    if result._meta.model_name == "inventory":
        rows = _as_imported(apps, "inventory.pokemon", result, history)
        pks, *columns = list(zip(*rows, strict=True)) or [()]
        return {"pks": pks, "columns": columns}
    _, *episode = next(_as_imported(apps, "talkshow.episode", result, history), [None] * 3)
    guests = list(_as_imported(apps, "talkshow.guest", result, history))
    return {"episode": episode, "guests": guests}


def _store_readings(apps: Apps, schema_editor: object) -> None:
    readings = apps.get_model("web.LastReading").objects
    # The third release wrote null for the text of a file of which it had no record.
    for reading in readings.filter(result__startswith="campus.", data__contains="null").iterator(1):
        files = [[pk, name, text or ""] for pk, name, text in json.loads(reading.data)]
        readings.filter(pk=reading.pk).update(data=json.dumps(files))

    has_one = set(readings.values_list("result", flat=True))

    seasons = defaultdict(list)
    for label in ["talkshow.episode", "inventory.inventory", "campus.notebook"]:
        for result in apps.get_model(label)._base_manager.order_by("pk"):
            key = f"{label}:{result.pk}"
            history = [] if key in has_one else _history(apps, key)
            imports = [change for change in history if _is_import(change, result)]
            if not imports:
                continue
            if result.deleted_at and imports[0] == history[0]:
                continue  # A file replaced this episode, so it was no person's removal.
            data = _reading(apps, result, history)
            readings.create(result=key, change=imports[0], data=json.dumps(data, default=str))
            if label == "talkshow.episode" and result.batch_id:
                seasons[f"talkshow.batch:{result.batch_id}"].append([result.pk, *data["episode"]])
    for key in sorted(seasons.keys() - has_one):
        latest = None
        for change in _history(apps, key):
            if _NEWER_FILE.fullmatch(change.summary.removeprefix("Redid: ")):
                latest = change
                break
        readings.create(result=key, change=latest, data=json.dumps(seasons[key], default=str))
    _edits.cache_clear()


def _add_kinds(caveats: list[_Values]) -> bool:
    """Gives a kind to each warning that has none, and returns whether there were any."""
    lacking = [caveat for caveat in caveats if "kind" not in caveat]
    for caveat in lacking:
        caveat["kind"] = "missing" if _LEFT_OUT.search(caveat["cause"]) else ""
    return bool(lacking)


def _store_kinds(apps: Apps, schema_editor: object) -> None:
    for label in ["talkshow.batch", "talkshow.episode", "inventory.inventory", "campus.notebook"]:
        results = apps.get_model(label)._base_manager
        for pk, caveats in results.values_list("pk", "caveats"):
            if _add_kinds(caveats):
                results.filter(pk=pk).update(caveats=caveats)

    # An undo compares a result's warnings with those in a change's steps, and puts those back.
    changes = apps.get_model("web.Change").objects
    for pk in changes.exclude(steps=None).values_list("pk", flat=True):
        steps = json.loads(zlib.decompress(changes.values_list("steps", flat=True).get(pk=pk)))
        caveats = []
        for _, names, rows in steps["diffs"]:
            if "caveats" in names:
                for _, *sides in rows:
                    for side in filter(None, sides):
                        caveats += side[names.index("caveats")]
        if _add_kinds(caveats):
            changes.filter(pk=pk).update(steps=zlib.compress(json.dumps(steps).encode(), 1))


class Migration(migrations.Migration):
    dependencies = [
        ("campus", "0009_shows_latest"),
        ("inventory", "0006_base_manager"),
        ("talkshow", "0006_signups"),
        ("web", "0005_last_reading"),
    ]

    operations = [
        migrations.RunPython(_store_readings, migrations.RunPython.noop),
        migrations.RunPython(_store_kinds, migrations.RunPython.noop),
    ]
