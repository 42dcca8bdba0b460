"""Episodes and guests as rows: as they are stored, as a file gives them, and as they last came."""

from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from config.formats.limits import MAX_NAME_LENGTH
from config.formats.text import shorten
from config.imports.kinds import RowKind
from config.web.history.wording import display_value
from talkshow.models import Episode
from talkshow.parsing.records import ParsedEpisode
from talkshow.rules import name_letters


@dataclass(frozen=True)
class NewEpisode:
    """What stands for an episode's id until it is stored."""

    position: int


EpisodeId = int | NewEpisode


class EpisodeRow(NamedTuple):
    """The fields are the model's, with None for each that a file doesn't give."""

    title: str | None
    show_date: date | None
    unit: str | None


class GuestRow(NamedTuple):
    """The fields are the model's, with None for each that a file doesn't give."""

    episode_id: EpisodeId
    name: str
    days: int
    starting_weight: float
    note: str | None = None
    diet_start: date | None = None
    withdrawn: bool | None = None

    def complete(self) -> "GuestRow":
        """Return it as it is stored."""
        episode_id, name, days, weight, note, start, withdrawn = self
        return GuestRow(episode_id, name, days, weight, note or "", start, bool(withdrawn))


@dataclass
class Version:
    """An episode and its guests, as one side of an update has them."""

    row: EpisodeRow
    guests: list[GuestRow] = field(default_factory=list)

    def __str__(self) -> str:
        names = ", ".join(guest.name for guest in self.guests)
        return f"{EPISODES.describe(self.row)}, with {shorten(names, 120) or 'no guests'}"

    @property
    def names(self) -> set[str]:
        """The names of those who are to appear."""
        return {name_letters(guest.name) for guest in self.guests if not guest.withdrawn}


class Episodes(RowKind[EpisodeRow]):
    model = Episode
    row_type = EpisodeRow

    def complete(self, row: EpisodeRow) -> EpisodeRow:
        return EpisodeRow(row.title, row.show_date, row.unit or "lb")

    def describe(self, row: EpisodeRow) -> str:
        title = row.title or "New episode"
        return f"{title}, {display_value(row.show_date)}" if row.show_date else title

    def describe_change(self, old: EpisodeRow, new: EpisodeRow) -> str:
        moves = []
        for was, now in zip(old, new, strict=True):
            if was != now:
                moves.append(f"{display_value(was)} → {display_value(now)}")
        return f"{old.title}: {', '.join(moves)}"


EPISODES = Episodes()


def episode_row(parsed: ParsedEpisode) -> EpisodeRow:
    return EpisodeRow(parsed.title or None, parsed.show_date, parsed.unit)


def guest_rows(parsed: ParsedEpisode, episode_id: EpisodeId) -> list[GuestRow]:
    return [GuestRow(episode_id, *guest) for guest in parsed.guests]


def with_title(row: EpisodeRow, season: str, number: int) -> EpisodeRow:
    """Return a season's new episode as it is stored. One with no title is called by its number."""
    ending = f", set {number}"
    title = row.title or shorten(season, MAX_NAME_LENGTH - len(ending)) + ending
    return EPISODES.complete(row._replace(title=title))
