"""The talk show's and the inventory's last readings take one form, which names its fields."""

import json
from typing import Any

from django.apps.registry import Apps
from django.db import migrations

_EPISODE = ["title", "show_date"]
_GUEST = ["episode_id", "name", "days", "starting_weight", "note"]
_POKEMON = ["name", "current_hp", "max_hp", "form", "cp"]


def _table(fields: list[str], rows: list[list[Any]]) -> dict[str, Any]:
    """Each row starts with its id, and may lack the last fields."""
    width = min((len(row) - 1 for row in rows), default=0)
    values = [row[1 : width + 1] for row in rows]
    return {"fields": fields[:width], "pks": [row[0] for row in rows], "rows": values}


def _named(label: str, pk: int, data: Any) -> dict[str, Any]:
    if label == "talkshow.batch":
        return {"episode": _table(_EPISODE, data)}
    if label == "talkshow.episode":
        guests = [[guest, pk, *values] for guest, *values in data["guests"]]
        episode = [[pk, *data["episode"]]]
        return {"episode": _table(_EPISODE, episode), "guest": _table(_GUEST, guests)}
    rows = [list(row) for row in zip(data["pks"], *data["columns"], strict=True)]
    return {"pokemon": _table(_POKEMON, rows)}


def _name_fields(apps: Apps, schema_editor: object) -> None:
    readings = apps.get_model("web.LastReading").objects
    for pk in list(readings.exclude(result__startswith="campus.").values_list("pk", flat=True)):
        reading = readings.get(pk=pk)
        label, _, result = reading.result.partition(":")
        data = _named(label, int(result), json.loads(reading.data))
        readings.filter(pk=pk).update(data=json.dumps(data, separators=(",", ":")))


class Migration(migrations.Migration):
    dependencies = [("web", "0006_first_readings")]

    operations = [migrations.RunPython(_name_fields)]
