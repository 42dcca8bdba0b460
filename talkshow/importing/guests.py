"""What an update knows of guests: when two are the same, when to ask, and how to name them."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from difflib import SequenceMatcher

from config.formats.text import BadValue, quote
from config.imports.kinds import Key, RowKind
from config.imports.merging import differing
from config.web.history.wording import field_label
from talkshow import rules
from talkshow.importing.days import Calendar
from talkshow.importing.rows import EPISODES, EpisodeId, EpisodeRow, GuestRow
from talkshow.models import Guest
from talkshow.rules import name_letters, plain_name

_NEAR = 0.65
"""The share of their letters that two names have in common, if one may be the other respelt."""


class Guests(RowKind[GuestRow]):
    """Its rows have their days counted to a fixed day: see `days.py`."""

    model = Guest
    row_type = GuestRow
    keys = [
        Key(lambda guest: (guest.episode_id, guest.name)),
        Key(lambda guest: (guest.episode_id, name_letters(guest.name))),
        Key(lambda guest: (name_letters(guest.name), guest.starting_weight), for_leavers=True),
    ]
    passing = frozenset({"diet_start"})  # It is the days that count as an edit.
    outlasts_absence = True

    def __init__(self, *, in_season: bool) -> None:
        self.in_season = in_season
        self.calendar = Calendar()
        self.titles: dict[EpisodeId, str] = {}
        self.new_ids: dict[EpisodeId, int] = {}
        """The ids that new episodes are given as they are stored."""

    def name_episodes(self, episodes: Mapping[EpisodeId, EpisodeRow]) -> None:
        """Call each episode by its title, and by its date too if others have that title."""
        uses = Counter(row.title for row in episodes.values())
        for episode_id, row in episodes.items():
            if uses[row.title] == 1:
                row = row._replace(show_date=None)
            self.titles[episode_id] = EPISODES.describe(row)

    def complete(self, row: GuestRow) -> GuestRow:
        return row.complete()

    def settle(self, merged: GuestRow, stored: GuestRow, in_file: GuestRow) -> GuestRow:
        """Return the guest with a start only if it gives the days that they now have."""
        for side in [in_file, stored]:
            if side.diet_start and side.days == merged.days:
                return merged._replace(diet_start=side.diet_start)
        return merged._replace(diet_start=None)

    def fault(self, row: GuestRow) -> str:
        try:
            days = rules.DAYS.check(self.calendar.days_by_show(row))
            rules.check_show_day_weight(days, row.starting_weight)
        except BadValue as error:
            return str(error)
        return ""

    def as_stored(self, row: GuestRow) -> GuestRow:
        episode_id = self.new_ids.get(row.episode_id, row.episode_id)
        return GuestRow(episode_id, row.name, self.calendar.days_by_show(row), *row[3:])

    def circles(self, row: GuestRow) -> Iterable[Hashable]:
        return [("in", row.episode_id), plain_name(row.name), row.starting_weight]

    def could_be(self, stored: GuestRow, in_file: GuestRow) -> bool:
        old, new = plain_name(stored.name), plain_name(in_file.name)
        same_weight = stored.starting_weight == in_file.starting_weight
        if stored.episode_id == in_file.episode_id:
            return same_weight or _is_near(old, new)
        return old == new or (same_weight and _is_near(old, new))

    def describe(self, row: GuestRow) -> str:
        words = f"{row.name}, {self._figures(row)}"
        if row.withdrawn:
            words += ", withdrawn"
        return f"{self.titles[row.episode_id]}: {words}" if self.in_season else words

    def describe_change(self, old: GuestRow, new: GuestRow) -> str:
        changed = differing(old, new)
        after = self._figures(new)
        if {"episode_id", "name", "withdrawn"}.intersection(changed):
            after = self.describe(new)
        for name in ["note", "diet_start"]:
            if name in changed:
                after += f", with the {field_label(Guest, name)} {self.describe_value(new, name)}"
        return f"{self.describe(old)} → {after}"

    def describe_value(self, row: GuestRow, field: str) -> str:
        if field == "episode_id":
            return quote(self.titles[row.episode_id])
        return super().describe_value(self.as_stored(row), field)

    def _figures(self, row: GuestRow) -> str:
        return rules.days_and_weight(self.calendar.days_by_show(row), row.starting_weight)


def _is_near(one: str, other: str) -> bool:
    """Return whether two names share a word, or most of their letters."""
    if set(one.split()) & set(other.split()):
        return True
    matcher = SequenceMatcher(None, one, other)
    return matcher.quick_ratio() >= _NEAR and matcher.ratio() >= _NEAR
