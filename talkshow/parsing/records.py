"""Episodes and guests as a file gives them."""

from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from config.formats.problems import Row


class ParsedGuest(NamedTuple):
    name: str
    days: int
    starting_weight: float
    note: str | None = None
    diet_start: date | None = None
    withdrawn: bool | None = None
    """None where the file has no status column."""


@dataclass(slots=True)
class ParsedEpisode:
    title: str = ""
    show_date: date | None = None
    rows: list[Row] = field(default_factory=list)
    guests: list[ParsedGuest] = field(default_factory=list)
    unit: str | None = None
    """That of the heading, or else of all its weights, or else of those that name none."""
    unit_chosen: str | None = None
    """The unit that a person gave for the file's weights that name none."""
