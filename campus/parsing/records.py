"""A note as a file gives it."""

from datetime import date
from typing import NamedTuple


class ParsedEntry(NamedTuple):
    line: int
    place: str
    comment: str
    day: date | None = None
    """The date written in the notes, if any dates this one."""
    state: str | None = None
    """The `State` that a status column gives it, where the comment alone would give another."""
