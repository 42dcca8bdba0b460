"""Which stored episode each of a file's episodes is: by rules that are sure, or else by asking."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import Any

from config.imports.asking import pair_by_rank
from config.imports.matching import holding_most, pair_twins
from config.imports.plans import Plan
from talkshow.importing.rows import EpisodeRow, Version
from talkshow.models import Episode

_MADE_UP_TITLE = re.compile(r".*, set \d+")


class EpisodePairing:
    """`last` has the last file's episodes in its order, and earlier files' too, which are `absent`.

    It may have episodes that someone has removed since, which `stored` lacks.
    """

    def __init__(
        self,
        last: Mapping[int, Version],
        absent: Collection[int],
        stored: Mapping[int, Version],
        in_file: Sequence[Version],
    ) -> None:
        self.last = last
        self.in_last_file = {pk: version for pk, version in last.items() if pk not in absent}
        self.stored = stored
        self.in_file = dict(enumerate(in_file))
        self.pairs: dict[int, int] = {}
        """For a stored episode's id, its position in the file."""

    def pair(self, plan: Plan[Any, Any]) -> dict[int, int]:
        self._pair_by_guests()
        for known in [self.last, self.stored]:
            olds, news = self._unpaired(known)
            self.pairs |= pair_twins(_rows(olds), _rows(news), _title_and_date)
        for known in [self.last, self.stored]:
            self._pair_by_title_alone(known)
        self._pair_by_position()
        self._pair_by_asking(plan)
        return self.pairs

    def _unpaired(self, known: Mapping[int, Version]) -> tuple[dict[int, Version], ...]:
        taken = set(self.pairs.values())
        return (
            {pk: version for pk, version in known.items() if pk not in self.pairs},
            {at: version for at, version in self.in_file.items() if at not in taken},
        )

    def _pair_by_guests(self) -> None:
        """Pair those of one title that share most guests, unless another shares as many."""
        found = []
        for pk, at, shared in holding_most(_names(self.in_last_file), _names(self.in_file)):
            old, new = self.last[pk].row, self.in_file[at].row
            # Where a show on another day is mostly new guests, the others may be returning.
            is_another_day = old.show_date and new.show_date and old.show_date != new.show_date
            if is_another_day and 2 * shared < len(self.in_file[at].guests):
                continue
            if _own_title(old) == _own_title(new):
                found.append((pk, at, shared))
        of_stored: defaultdict[int, Counter[int]] = defaultdict(Counter)
        of_file: defaultdict[int, Counter[int]] = defaultdict(Counter)
        for pk, at, shared in found:
            of_stored[pk][shared] += 1
            of_file[at][shared] += 1
        for pk, at, shared in found:
            if _is_sole_highest(shared, of_stored[pk]) and _is_sole_highest(shared, of_file[at]):
                self.pairs[pk] = at

    def _pair_by_title_alone(self, known: Mapping[int, Version]) -> None:
        """Pair those with a title that no other episode has, if one of the two has no date."""
        stored_uses = Counter(version.row.title for version in known.values())
        file_uses = Counter(version.row.title for version in self.in_file.values())
        olds, news = map(_rows, self._unpaired(known))
        for pk, at in pair_twins(olds, news, lambda row: row.title).items():
            title = olds[pk].title
            has_two_dates = olds[pk].show_date and news[at].show_date
            if stored_uses[title] == file_uses[title] == 1 and not has_two_dates:
                self.pairs[pk] = at

    def _pair_by_position(self) -> None:
        """Pair sets with no title in order, if there are as many as before."""
        pks = [pk for pk, each in self.in_last_file.items() if not _own_title(each.row)]
        positions = [at for at, each in self.in_file.items() if not each.row.title]
        if len(pks) != len(positions):
            return
        olds, news = self._unpaired(self.last)
        for pk, at in zip(pks, positions, strict=True):
            if pk not in olds or at not in news:
                continue
            if not (olds[pk].row.show_date and news[at].row.show_date):
                self.pairs[pk] = at

    def _pair_by_asking(self, plan: Plan[Any, Any]) -> None:
        alike: defaultdict[int, dict[int, tuple[int, ...]]] = defaultdict(dict)
        for known in [self.last, self.stored]:
            olds, news = self._unpaired(known)
            for pk, at, shared in holding_most(_names(olds), _names(news)):
                alike[at][pk] = (pk in self.in_last_file, shared)
        in_file = list(self.in_file.values())
        self.pairs |= pair_by_rank(plan, Episode, alike, self.last, self.stored, in_file)


def is_another_episode(known: Sequence[Version], in_file: Version) -> bool:
    """Return whether a file's only episode differs in date or title, and in guests, from one.

    `known` has the stored one as it is now, and as the last file had it.
    """
    title, show_date, _ = in_file.row
    if not (title or show_date) or not known[0].guests:
        return False
    for version in known:
        if show_date and version.row.show_date:  # A weekly show has one title for every date.
            if show_date == version.row.show_date:
                return False
        elif title and title == version.row.title:
            return False
        if version.names and 2 * len(version.names & in_file.names) >= len(version.names):
            return False
    return True


def _is_sole_highest(number: int, numbers: Counter[int]) -> bool:
    return numbers[number] == 1 and number == max(numbers)


def _own_title(row: EpisodeRow) -> str:
    """Return the title that a file gave, which is none where Lineup had to make one up."""
    title = row.title or ""
    return "" if _MADE_UP_TITLE.fullmatch(title) else title


def _title_and_date(row: EpisodeRow) -> Hashable:
    return (_own_title(row), row.show_date) if row.show_date else None


def _names(versions: Mapping[int, Version]) -> dict[int, set[str]]:
    return {number: version.names for number, version in versions.items()}


def _rows(versions: Mapping[int, Version]) -> dict[int, EpisodeRow]:
    return {number: version.row for number, version in versions.items()}
