"""A file's episodes as new ones, and the stored ones that a file may be a newer copy of."""

from collections import Counter
from typing import cast

from config.formats.reading import Reading
from config.imports.plans import Mode
from config.imports.readings import pack_rows
from config.imports.resembling import most_alike, sample_of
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
            rows = [
                EPISODES.complete(rows[0]._replace(title=rows[0].title or name or reading.title))
            ]
            values = rows[0]._asdict() | {"title": name or rows[0].title}
            result = Episode.objects.create(**values, caveats=caveats)
            pks = [result.pk]
        else:
            result = Batch.objects.create(title=name or reading.title, caveats=caveats)
            rows = [with_title(row, result.title, number) for number, row in enumerate(rows, 1)]
            pks = change.insert(Episode, EpisodeRow._fields, rows, watch=False, batch_id=result.pk)
            change.readings[result.key] = {"episode": pack_rows(pks, rows)}

        lists = list(map(guest_rows, reading.records, pks))
        stored = (guest.complete() for guests in lists for guest in guests)
        guest_pks = iter(change.insert(Guest, GuestRow._fields, stored, watch=False))
        for pk, row, guests in zip(pks, rows, lists, strict=True):
            change.readings[key_of(Episode, pk)] = {
                "episode": pack_rows([pk], [row]),
                "guest": pack_rows([next(guest_pks) for _ in guests], guests),
            }
        change.summary = f"Imported {result.tally}"
    return cast(Episode | Batch, result)


def stored_dates(result: Episode | Batch, mode: Mode) -> dict[str, object]:
    """Return for the parser an episode's own date, and that of each title that has only one."""
    if isinstance(result, Episode):
        own = result.show_date
        episodes = result.batch.episodes.all() if result.batch else result.as_queryset()
    elif mode == "add":  # The file's episodes are all new.
        return {}
    else:
        own, episodes = None, result.episodes.all()
    dated = set(episodes.values_list("title", "show_date"))
    uses = Counter(title for title, _ in dated)
    by_title = {title: day for title, day in dated if uses[title] == 1}
    return {"stored_date": own, "stored_dates": by_title}


def resembled(reading: Reading[ParsedEpisode]) -> Episode | Batch | None:
    guests = sample_of([guest for episode in reading.records for guest in episode.guests])
    keys = {(guest.name, guest.starting_weight) for guest in guests}
    model, owner = (Batch, "episode__batch") if reading.records[1:] else (Episode, "episode")
    named = Guest.objects.filter(name__in=[name for name, _ in keys], episode__deleted_at=None)
    rows = named.values_list(owner, "name", "starting_weight")
    pk = most_alike(keys, ((pk, (name, weight)) for pk, name, weight in rows))
    found: Episode | Batch | None = model.objects.filter(pk=pk).first()
    return found
