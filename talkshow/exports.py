from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from config.formats.writers import Cell, Export
from talkshow.models import Batch, Episode
from talkshow.ordering import GuestQuerySet
from talkshow.rules.weights import approximate, exact

_PUBLIC = {"Episode": "episode__title", "Show date": "episode__show_date", "Name": "name"}
_WEIGHTS = {"starting_weight": exact, "show_day_weight": approximate}


def _private_columns(guests: GuestQuerySet) -> dict[str, str]:
    """Return the headings and fields that a share link leaves out."""
    units = set(guests.order_by().values_list("episode__unit", flat=True).distinct())
    unit = f" ({min(units, default='lb')})"
    if len(units) > 1:
        unit = ""
    columns = {
        "Days on diet": "days",
        f"Starting weight{unit}": "starting_weight",
        f"Show-day weight{unit}": "show_day_weight",
    }
    if not unit:
        columns["Unit"] = "episode__unit"
    if guests.exclude(note="").exists():
        columns["Host's note"] = "note"
    if guests.exclude(diet_start=None).exists():
        columns["Diet start date"] = "diet_start"
    return columns


def export(result: Episode | Batch, *, weights: bool = True) -> Export:
    guests = result.guests.in_running_order()
    columns = dict(_PUBLIC)
    if weights:
        columns |= _private_columns(guests)
    headings = ["Episode number", "Position", *columns]
    rows = _numbered(guests, list(columns.values()))
    return Export("talkshow", result.title, headings, rows, _lines(guests))


def _numbered(guests: GuestQuerySet, fields: list[str]) -> Iterator[tuple[Cell, ...]]:
    """Yield each guest's episode number, position and fields, with weights in their unit."""
    rows = guests.values_list("episode_id", "episode__unit", *fields).iterator()
    for number, (_, episode) in enumerate(groupby(rows, itemgetter(0)), 1):
        for position, (_, unit, *cells) in enumerate(episode, 1):
            for at, field in enumerate(fields):
                if field in _WEIGHTS:
                    cells[at] = _WEIGHTS[field](cells[at], unit)
            yield number, position, *cells


def _lines(guests: GuestQuerySet) -> Iterator[str]:
    """Yield the names, with a blank line between episodes."""
    for number, position, name in _numbered(guests, ["name"]):
        if position == 1 and number != 1:
            yield ""
        yield str(name)
