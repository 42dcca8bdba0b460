"""An episode as it is stored, as a file gives it, and as it was last read."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from config.web.history.models import LastReading
from config.web.history.recording import Draft
from config.web.history.tracked import key_of
from talkshow.models import Batch, Episode
from talkshow.parsed import ParsedEpisode


class GuestRow(NamedTuple):
    """What a file can say of a guest. The fields are the model's, with None for one not given.

    Readings are stored in this order, so a new field goes last, with a default.
    """

    episode_id: int
    name: str
    days: int
    starting_weight: float
    note: str | None = None
    diet_start: date | None = None

    def complete(self) -> "GuestRow":
        return self if self.note is not None else self._replace(note="")


class EpisodeRow(NamedTuple):
    title: str | None
    show_date: date | None
    unit: str | None = None

    def complete(self) -> "EpisodeRow":
        return self._replace(unit=self.unit or "lb")


@dataclass
class Version:
    row: EpisodeRow
    guests: dict[int, GuestRow]
    """By id or, in a file, by position."""

    @property
    def names(self) -> set[str]:
        return {guest.name for guest in self.guests.values()}


def as_in_file(parsed: ParsedEpisode, pk: int = 0) -> Version:
    guests = [GuestRow(pk, *guest) for guest in parsed.guests]
    row = EpisodeRow(parsed.title or None, parsed.show_date, parsed.unit)
    return Version(row, dict(enumerate(guests)))


def as_stored(result: Episode | Batch) -> dict[int, Version]:
    """The episode, or the batch's episodes, by id."""
    guests: defaultdict[int, dict[int, GuestRow]] = defaultdict(dict)
    for pk, *values in result.guests.order_by("pk").values_list("pk", *GuestRow._fields):
        guest = GuestRow._make(values)
        guests[guest.episode_id][pk] = guest
    episodes = result.episodes.order_by("pk") if isinstance(result, Batch) else result.as_queryset()
    rows = episodes.values_list("pk", *EpisodeRow._fields)
    return {pk: Version(EpisodeRow(*row), guests[pk]) for pk, *row in rows}


def as_last_read(result: Episode | Batch, stored: Mapping[int, Version]) -> dict[int, Version]:
    """Return what the last file said of these episodes, and of those removed since."""
    pks = set(stored)
    last = {}
    if isinstance(result, Batch):
        # The batch's own reading outlasts its episodes', so that one erased doesn't come back.
        if own := LastReading.of([result.key]).get(result.key):
            last = {
                pk: Version(_episode_row(row), {}) for pk, *row in own.unpack() if pk not in pks
            }
            pks |= last.keys()
        else:
            pks.update(Episode.in_trash().filter(batch=result).values_list("pk", flat=True))
    readings = LastReading.of(key_of(Episode, pk) for pk in pks)
    for pk in sorted(pks):
        if reading := readings.get(key_of(Episode, pk)):
            data = reading.unpack()
            guests = {guest: _guest_row(pk, values) for guest, *values in data["guests"]}
            last[pk] = Version(_episode_row(data["episode"]), guests)
        elif pk in stored:  # It was typed by hand, so all of it is someone's work.
            last[pk] = Version(EpisodeRow(None, None), {})
    return last


def _guest_row(episode_id: int, values: Sequence[Any]) -> GuestRow:
    row = GuestRow(episode_id, *values)
    return row._replace(diet_start=_day(row.diet_start))


def _episode_row(values: Sequence[Any]) -> EpisodeRow:
    row = EpisodeRow(*values)
    return row._replace(title=row.title or None, show_date=_day(row.show_date))


def _day(stored: object) -> date | None:
    return date.fromisoformat(str(stored)) if stored else None


def remember(change: Draft, versions: Mapping[int, Version]) -> None:
    for pk, version in versions.items():
        guests = [(guest, *row[1:]) for guest, row in version.guests.items()]
        change.readings[key_of(Episode, pk)] = {"episode": version.row, "guests": guests}


def remember_episodes(change: Draft, batch: Batch, episodes: Mapping[int, EpisodeRow]) -> None:
    change.readings[batch.key] = [(pk, *row) for pk, row in episodes.items()]
