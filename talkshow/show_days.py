"""Guests' days are counted to a show date, which may differ between the sides of an update.

So they are compared as counted to one fixed day, and then counted to the date that wins. A start
is compared in place of the days that it gives.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import cast

from talkshow.versions import GuestRow, Version


@dataclass(frozen=True)
class _Start:
    day: date
    days: int = field(compare=False)
    """For an episode that has no date."""


class ShowDays(dict[int, int]):
    """For each episode's id, the day that one side counts its guests' days to, as a number."""

    def __init__(self) -> None:
        self.dates: dict[int, date | None] = {}
        """The show dates, to which a start is counted."""

    def from_fixed_day(self, guest: GuestRow) -> GuestRow:
        start: object = guest.days
        if isinstance(start, _Start):
            day = self.dates[guest.episode_id]
            days = (day - start.day).days if day else start.days
            return guest._replace(days=days, diet_start=start.day)
        return _with_more_days(guest, self[guest.episode_id])

    def to_fixed_day(self, guest: GuestRow) -> GuestRow:
        if guest.diet_start:
            start = _Start(guest.diet_start, guest.days)
            return guest._replace(days=cast(int, start), diet_start=None)
        return _with_more_days(guest, -self[guest.episode_id])

    def all_from_fixed_day(self, guests: Mapping[int, GuestRow]) -> dict[int, GuestRow]:
        return {pk: self.from_fixed_day(guest) for pk, guest in guests.items()}

    def all_to_fixed_day(self, guests: Mapping[int, GuestRow]) -> dict[int, GuestRow]:
        return {pk: self.to_fixed_day(guest) for pk, guest in guests.items()}


def _with_more_days(guest: GuestRow, more: int) -> GuestRow:
    return guest._replace(days=guest.days + more) if more else guest


class Sides:
    def __init__(self, *, keep_edits: bool) -> None:
        self._keep_edits = keep_edits
        self.last = ShowDays()
        self.stored = ShowDays()
        self.in_file = ShowDays()
        self.final = ShowDays()

    def add(
        self, pk: int, last: Version, stored: Version, in_file: Version, final: date | None
    ) -> None:
        self.in_file.dates[pk] = in_file.row.show_date
        self.final.dates[pk] = final
        day = stored.row.show_date or in_file.row.show_date
        self.stored[pk] = day.toordinal() if day else 0
        self.last[pk] = self.stored[pk] - _days_moved(last, stored)
        file_date = in_file.row.show_date
        if self._keep_edits and last.row.show_date and file_date != stored.row.show_date:
            self.in_file[pk] = self.last[pk] + _days_moved(last, in_file)
        else:
            self.in_file[pk] = self.stored[pk] + _days_moved(stored, in_file)
            if self._keep_edits and not _days_moved(last, in_file):
                # The file caught up with the date alone, so the moved days are someone's edit.
                self.last[pk] = self.stored[pk]
        self.final[pk] = self.stored[pk] if final == stored.row.show_date else self.in_file[pk]


def _days_moved(earlier: Version, later: Version) -> int:
    """How far the show moved. A new date that left the guests' days alone corrected the old."""
    if not (earlier.row.show_date and later.row.show_date):
        return 0
    days = {guest.name: guest.days for guest in earlier.guests.values() if not guest.diet_start}
    moves = [g.days - days[g.name] for g in later.guests.values() if g.name in days]
    move = (later.row.show_date - earlier.row.show_date).days
    return 0 if moves.count(0) > moves.count(move) else move
