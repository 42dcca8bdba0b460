from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from config.formats.writers import Cell, Export
from talkshow.models import Batch, Episode

PUBLIC = {"Episode": "episode__title", "Show date": "episode__show_date", "Name": "name"}
PRIVATE = {
    "Days on diet": "days",
    "Starting weight (lb)": "starting_weight",
    "Show-day weight (lb)": "show_day_weight",
}


def export(result: Episode | Batch, *, weights: bool = True) -> Export:
    columns = PUBLIC | PRIVATE if weights else PUBLIC
    guests = result.guests.in_running_order()
    if weights and guests.exclude(note="").exists():
        columns["Host's note"] = "note"

    def numbered(*fields: str) -> Iterator[tuple[Cell, ...]]:
        rows = guests.values_list("episode_id", *fields).iterator()
        for number, (_, episode) in enumerate(groupby(rows, itemgetter(0)), 1):
            for position, row in enumerate(episode, 1):
                yield number, position, *row[1:]

    def lines() -> Iterator[str]:
        for number, position, name in numbered("name"):
            if position == 1 and number != 1:
                yield ""
            yield str(name)

    headings = ["Episode number", "Position", *columns]
    return Export("talkshow", result.title, headings, numbered(*columns.values()), lines())
