"""Episodes and guests as a file gives them."""

from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from config.formats.problems import Row


class ParsedGuest(NamedTuple):
    name: str
    days: int
    starting_weight: int
    note: str | None = None


@dataclass(slots=True)
class ParsedEpisode:
    title: str = ""
    show_date: date | None = None
    rows: list[Row] = field(default_factory=list)
    guests: list[ParsedGuest] = field(default_factory=list)
    from_dates: bool = False
    """Whether its guests' days were worked out from dates."""
