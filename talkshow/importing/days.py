"""Guests' days are counted to a show date, which may differ between the sides of an update.

So they are compared as counted to one fixed day, and then counted to the date that wins. That
makes a reschedule no edit of a guest.
"""

from datetime import date

from talkshow.importing.rows import EpisodeId, GuestRow, Version


class Calendar:
    """For each episode, the day that each side counts its guests' days to, as an ordinal."""

    def __init__(self) -> None:
        self.last: dict[EpisodeId, int] = {}
        self.stored: dict[EpisodeId, int] = {}
        self.in_file: dict[EpisodeId, int] = {}
        self.show: dict[EpisodeId, int] = {}
        """The date that wins, or 0 for none."""

    def add_unmoved(self, episode_id: EpisodeId, show_date: date | None) -> None:
        """Add an episode for which every side counts to the same date."""
        for side in [self.last, self.stored, self.in_file, self.show]:
            side[episode_id] = _ordinal(show_date)

    def add(
        self,
        pk: int,
        last: Version,
        stored: Version,
        in_file: Version,
        show_date: date | None,
        *,
        keep_edits: bool,
    ) -> None:
        """Add a stored episode that the file has too, and that is to be on `show_date`."""
        # Each is a number of days after the stored date.
        last_day = -_days_moved(last, stored)
        if keep_edits and last.row.show_date and in_file.row.show_date != stored.row.show_date:
            file_day = last_day + _days_moved(last, in_file)
        else:
            file_day = _days_moved(stored, in_file)
            if keep_edits and not _days_moved(last, in_file):
                last_day = 0  # The file caught up with the date alone, so moved days are an edit.

        self.show[pk] = self.stored[pk] = _ordinal(show_date)
        if show_date != stored.row.show_date:
            self.stored[pk] -= file_day
        self.last[pk] = self.stored[pk] + last_day
        self.in_file[pk] = self.stored[pk] + file_day

    def to_fixed_day(self, side: dict[EpisodeId, int], guest: GuestRow) -> GuestRow:
        if guest.diet_start and self.show.get(guest.episode_id):
            return guest._replace(days=-guest.diet_start.toordinal())
        return _with_more_days(guest, -side.get(guest.episode_id, 0))

    def as_in_file(self, guest: GuestRow) -> GuestRow:
        return _with_more_days(guest, self.in_file.get(guest.episode_id, 0))

    def days_by_show(self, guest: GuestRow) -> int:
        return guest.days + self.show[guest.episode_id]


def _ordinal(day: date | None) -> int:
    return day.toordinal() if day else 0


def _with_more_days(guest: GuestRow, more: int) -> GuestRow:
    # What is remembered of a guest who was typed by hand may have no days.
    if more and guest.days is not None:
        return guest._replace(days=guest.days + more)
    return guest


def _days_moved(earlier: Version, later: Version) -> int:
    """Return how far the show moved. A new date that left the days alone corrected the old one."""
    if not (earlier.row.show_date and later.row.show_date):
        return 0
    move = (later.row.show_date - earlier.row.show_date).days
    before = {guest.name: guest.days for guest in earlier.guests if not guest.diet_start}
    moves = []
    for guest in later.guests:
        if guest.name in before and not guest.diet_start:
            moves.append(guest.days - before[guest.name])
    return 0 if moves.count(0) > moves.count(move) else move
