from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import cast

from config.formats.limits import MAX_NAME_LENGTH
from config.formats.reading import Reading
from config.formats.text import shorten
from config.web.history.recording import Draft, changing
from config.web.imports.plans import Mode
from config.web.models import as_json
from talkshow.models import Batch, Episode, Guest
from talkshow.parsed import ParsedEpisode
from talkshow.versions import EpisodeRow, GuestRow, Version, as_in_file, remember, remember_episodes


def store(reading: Reading[ParsedEpisode], name: str = "") -> Episode | Batch:
    """One episode stands alone. Several make a batch."""
    caveats = as_json(reading.caveats)
    with changing() as change:
        if len(reading.records) == 1:
            (only,) = reading.records
            row = EpisodeRow(only.title or name or reading.title, only.show_date, only.unit)
            result = Episode.objects.create(
                title=name or row.title,
                show_date=row.show_date,
                unit=row.complete().unit,
                caveats=caveats,
            )
            episodes = {result.pk: row}
        else:
            result = Batch.objects.create(title=name or reading.title, caveats=caveats)
            rows = (EpisodeRow(each.title, each.show_date, each.unit) for each in reading.records)
            episodes = add_episodes(change, result, dict(enumerate(rows, 1)))
            remember_episodes(change, result, episodes)
        guests = [
            guest
            for pk, parsed in zip(episodes, reading.records, strict=True)
            for guest in as_in_file(parsed, pk).guests.values()
        ]
        versions = {pk: Version(row, {}) for pk, row in episodes.items()}
        for pk, guest in zip(add_guests(change, guests), guests, strict=True):
            versions[guest.episode_id].guests[pk] = guest
        remember(change, versions)
        change.summary = f"Imported {result.tally}"
    return cast(Episode | Batch, result)


def stored_dates(result: Episode | Batch, mode: Mode) -> dict[str, object]:
    """For the parser: an episode's own date, and that of each title that has only one."""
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


def add_episodes(
    change: Draft, batch: Batch, numbered: Mapping[int, EpisodeRow]
) -> dict[int, EpisodeRow]:
    """One with no title is called by its number. Returns them by id."""
    stem = shorten(batch.title, MAX_NAME_LENGTH - len(f", set {max(numbered, default=1)}"))
    rows = [
        row._replace(title=row.title or f"{stem}, set {number}") for number, row in numbered.items()
    ]
    values = map(EpisodeRow.complete, rows)
    pks = change.insert(Episode, EpisodeRow._fields, values, watch=False, batch_id=batch.pk)
    return dict(zip(pks, rows, strict=True))


def add_guests(
    change: Draft, guests: Sequence[GuestRow], watched: Collection[int] = ()
) -> list[int]:
    """Returns their ids. Only those who join the `watched` episodes are recorded one by one."""
    pks = change.insert(Guest, GuestRow._fields, map(GuestRow.complete, guests), watch=False)
    joining = (pk for pk, guest in zip(pks, guests, strict=True) if guest.episode_id in watched)
    change.note_before(Guest, dict.fromkeys(joining))
    return pks
