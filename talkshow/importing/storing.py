"""A file's episodes as new ones, and the stored ones that a file may be a newer copy of."""

from collections import Counter
from itertools import chain, islice
from typing import cast

from config.formats.reading import Reading
from config.imports.plans import Mode
from config.imports.readings import pack_rows
from config.imports.resembling import most_alike
from config.web.history.recording import changing
from config.web.history.tracked import key_of
from config.web.models import as_json
from talkshow.importing.rows import (
    EPISODES,
    EpisodeRow,
    GuestRow,
    episode_row,
    guest_rows,
    with_title,
)
from talkshow.models import Batch, Episode, Guest
from talkshow.parsing.records import ParsedEpisode


def store(reading: Reading[ParsedEpisode], name: str = "") -> Episode | Batch:
    """Store one episode alone, or several as a batch."""
    caveats = as_json(reading.caveats)
    rows = [episode_row(parsed) for parsed in reading.records]
    with changing() as change:
        if len(rows) == 1:
            row = EPISODES.complete(rows[0]._replace(title=rows[0].title or name or reading.title))
            result = Episode.objects.create(
                title=name or row.title, show_date=row.show_date, unit=row.unit, caveats=caveats
            )
            rows = [row]
            pks = [result.pk]
        else:
            result = Batch.objects.create(title=name or reading.title, caveats=caveats)
            rows = [with_title(row, result.title, number) for number, row in enumerate(rows, 1)]
            pks = change.insert(Episode, EpisodeRow._fields, rows, watch=False, batch_id=result.pk)
            change.readings[result.key] = {"episode": pack_rows(pks, rows)}

        lists = list(map(guest_rows, reading.records, pks))
        stored = map(GuestRow.complete, chain.from_iterable(lists))
        guest_pks = iter(change.insert(Guest, GuestRow._fields, stored, watch=False))
        for pk, row, guests in zip(pks, rows, lists, strict=True):
            change.readings[key_of(Episode, pk)] = {
                "episode": pack_rows([pk], [row]),
                "guest": pack_rows(list(islice(guest_pks, len(guests))), guests),
            }
        change.summary = f"Imported {result.tally}"
    return cast(Episode | Batch, result)


def stored_options(result: Episode | Batch, mode: Mode) -> dict[str, object]:
    """Return what the parser needs to know of the result that a file goes into.

    That is the unit of weights that name none, or None if it must be asked. It is also an episode's
    own date, and the date of each title that has only one.
    """
    episodes = result.episodes.all() if isinstance(result, Batch) else result.as_queryset()
    unit = result.read_as.get("job_options", {}).get("unit")
    if not unit and not episodes.filter(unit="kg").exists():
        unit = "lb"
    own = None
    if isinstance(result, Episode):
        own = result.show_date
        if result.batch:
            episodes = result.batch.episodes.all()
    elif mode == "add":  # The file's episodes are all new.
        return {"stored_unit": unit}
    dated = set(episodes.values_list("title", "show_date"))
    uses = Counter(title for title, _ in dated)
    by_title = {title: day for title, day in dated if uses[title] == 1}
    return {"stored_unit": unit, "stored_date": own, "stored_dates": by_title}


def resembled(reading: Reading[ParsedEpisode]) -> Episode | Batch | None:
    guests = []
    for episode in reading.records:
        guests += episode.guests
    model, owner = (Batch, "episode__batch") if len(reading.records) > 1 else (Episode, "episode")
    rows = Guest.objects.filter(episode__deleted_at=None)
    pk = most_alike(guests, rows, owner, "name", "starting_weight")
    found: Episode | Batch | None = model.objects.filter(pk=pk).first()
    return found
