"""A newer file, against an episode or a batch that is already there.

Episodes are paired first. Then all their guests are compared at once, so that one can move.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import partial
from typing import cast

from config.formats.text import BadValue, counted, quote
from config.imports.plans import Plan
from config.imports.readings import LastRows, load_readings
from config.imports.updating import Update, load_rows
from config.web.history.recording import Draft
from config.web.history.tracked import key_of
from config.web.history.trash import move_to_trash
from talkshow import rules
from talkshow.importing.episodes import EpisodePairing, is_another_episode
from talkshow.importing.guests import Guests
from talkshow.importing.rows import (
    EPISODES,
    EpisodeId,
    EpisodeRow,
    GuestRow,
    NewEpisode,
    Version,
    episode_row,
    guest_rows,
    with_title,
)
from talkshow.models import Batch, Episode, Guest
from talkshow.parsing.records import ParsedEpisode

_MAX_NAMED = 50
_NO_FILE = Version(EpisodeRow(None, None, None))


def fill_plan(plan: Plan[Episode | Batch, ParsedEpisode]) -> None:
    update = _ShowUpdate(plan)
    update.compare_episodes()
    update.compare_guests()
    if not plan.open_questions:  # Until then, it may be a different episode that a date is for.
        update.check_guests()
    plan.write = update.write


class _ShowUpdate:
    """`fill_plan` calls the steps in order, and each leaves its findings here for the next."""

    pks: dict[int, int]
    """For each position in the file that has one, the id of its episode."""
    guests: Update[GuestRow]

    def __init__(self, plan: Plan[Episode | Batch, ParsedEpisode]) -> None:
        self.plan = plan
        self.result = result = plan.result
        self.season = result if isinstance(result, Batch) else None
        self.kind = Guests(in_season=bool(self.season))
        episodes = self.season.episodes.all() if self.season else result.as_queryset()
        stored = load_rows(episodes, EpisodeRow)
        self.stored_guests = load_rows(result.guests.all(), GuestRow)
        last, self.last_guests = self._last_file(stored)
        self.episodes = Update(plan, EPISODES, last, stored)

        self.stored = {pk: Version(row) for pk, row in stored.items()}
        for guest in self.stored_guests.values():
            self.stored[cast(int, guest.episode_id)].guests.append(guest)
        self.last = {pk: Version(row) for pk, row in last.rows.items()}
        for pk, guests in self.last_guests.items():
            if pk in self.last:
                self.last[pk].guests = guests.in_last_file()
        self.in_file: dict[EpisodeId, Version] = {}
        """The file's episodes that are taken, under the ids that they have or stand for."""

    def _last_file(
        self, stored: Collection[int]
    ) -> tuple[LastRows[EpisodeRow], dict[int, LastRows[GuestRow]]]:
        """Return the episodes as they last came, and each one's guests."""
        episodes: LastRows[EpisodeRow] = LastRows()
        guests: dict[int, LastRows[GuestRow]] = {}
        if self.plan.mode == "add":
            return episodes, guests
        if self.season:
            # The batch's own reading outlasts its episodes', so that one erased doesn't come back.
            own = load_readings([self.season.key])[self.season.key]
            episodes = LastRows.unpack(EPISODES, own.get("episode"))
            episodes.absent.update(pk for pk in stored if pk not in episodes.rows)
        keys = {key_of(Episode, pk): pk for pk in [*episodes.rows, *stored]}
        readings = load_readings(keys)
        for key, pk in keys.items():
            # An episode may have been updated alone since its season was.
            if reading := readings[key]:
                episodes.unsettled.pop(pk, None)
                episodes.extend(LastRows.unpack(EPISODES, reading["episode"]))
                guests[pk] = LastRows.unpack(self.kind, reading["guest"])
        return episodes, guests

    def compare_episodes(self) -> None:
        plan, episodes = self.plan, self.episodes
        read = []
        for position, parsed in enumerate(plan.reading.records):
            read.append(Version(episode_row(parsed), guest_rows(parsed, NewEpisode(position))))
        pairs = self._pair_in_season(read) if self.season else self._pair_alone(read)
        self.pks = {position: pk for pk, position in pairs.items()}

        number = 0 if plan.mode == "replace" else len(self.stored.keys() | self.last.keys())
        for position, version in enumerate(read):
            pk = self.pks.get(position)
            if pk in self.stored:
                self._merge_episode(pk, version.row)
                guests = guest_rows(plan.reading.records[position], pk)
                self.in_file[pk] = Version(version.row, guests)
            elif self.season and not (pk and episodes.stays_removed(pk, version.row)):
                number = max(number + 1, position + 1)
                episodes.new.append(with_title(version.row, self.season.title, number))
                self.in_file[NewEpisode(position)] = version
        episodes.list_conflicts()

        rows: dict[EpisodeId, EpisodeRow] = {key: each.row for key, each in self.in_file.items()}
        rows.update(episodes.staying())
        self.kind.name_episodes(rows)
        if self.season and plan.mode == "update":
            for pk in self.last.keys() - pairs.keys():
                episodes.carry_over(pk)
            for pk in sorted(self.stored.keys() - pairs.keys())[:_MAX_NAMED]:
                plan.notes.append(f"The file doesn't have {quote(self.kind.titles[pk])}. It stays.")

    def _pair_in_season(self, read: list[Version]) -> Mapping[int, int]:
        if self.plan.mode != "update":
            return {}
        absent = self.episodes.last.absent
        return EpisodePairing(self.last, absent, self.stored, read).pair(self.plan)

    def _pair_alone(self, read: list[Version]) -> Mapping[int, int]:
        """Find the one episode that the file was sent into among the file's."""
        plan, pk, title = self.plan, self.result.pk, quote(self.result.title)
        if len(read) > 1:
            pairs = EpisodePairing(self.last, (), self.stored, read).pair(plan)
            if not (pairs or plan.questions):
                raise BadValue(
                    f"This holds {len(read):,} episodes, and none has the title, date or guests "
                    f"of {title}. Put it in a season, or import it as new."
                )
            plan.notes.append(
                f"Left out: {counted(len(read) - len(pairs), 'other episode')} in the file. To "
                f"keep them together, put {title} in a season and update that."
            )
            return pairs

        (only,) = read
        known = [self.stored[pk], self.last.get(pk, _NO_FILE)]
        if plan.mode == "update" and is_another_episode(known, only):
            question = plan.ask_if_same(Episode, pk, str(known[0]), str(only))
            if question.answer is False:
                plan.notes.append("Left out: the file's episode. To keep it, import it as new.")
                return {}
        if only.row.title and only.row.title != self.result.title:
            plan.notes.append(f"The file's episode is {quote(only.row.title)}, not {title}.")
        return {pk: 0}

    def _merge_episode(self, pk: int, row: EpisodeRow) -> None:
        if self.plan.mode == "add":
            return
        given = [name for name, value in row._asdict().items() if value is not None]
        if "title" in given and not self.season:
            given.remove("title")  # An episode that was picked by hand keeps the title it had.
        self.episodes.merge(pk, row, given)

    def compare_guests(self) -> None:
        plan, calendar = self.plan, self.kind.calendar
        for pk, version in self.stored.items():
            if pk in self.in_file and plan.mode != "add":
                show_date = self.episodes.changed.get(pk, version.row).show_date
                last = self.last.get(pk, _NO_FILE)
                calendar.add(
                    pk, last, version, self.in_file[pk], show_date, keep_edits=plan.keep_edits
                )
            else:
                calendar.add_unmoved(pk, version.row.show_date)
        read = []
        for key, version in self.in_file.items():
            if isinstance(key, NewEpisode):
                calendar.add_unmoved(key, version.row.show_date)
            read += [calendar.to_fixed_day(calendar.in_file, guest) for guest in version.guests]

        compared = {"add": (), "update": self.in_file, "replace": self.stored}[plan.mode]
        stored = {}
        for pk, guest in self.stored_guests.items():
            if guest.episode_id in compared:
                stored[pk] = calendar.to_fixed_day(calendar.stored, guest)
        last_guests: LastRows[GuestRow] = LastRows()
        for pk, guests in self.last_guests.items():
            if pk in compared:
                last_guests.extend(guests.convert(partial(calendar.to_fixed_day, calendar.last)))

        self.guests = Update(plan, self.kind, last_guests, stored)
        self.guests.compare(read, result_size=len(self.stored_guests), admit=self._without_clashes)
        for pk, guest in list(self.guests.staying()):
            if calendar.days_by_show(guest) != self.stored_guests[pk].days:
                self.guests.changed[pk] = guest  # Their days move with the show.
            if guest.withdrawn and guest.episode_id != stored[pk].episode_id:
                title = quote(self.kind.titles[guest.episode_id])
                plan.notes.append(f"{quote(guest.name)} moves to {title}, and is still withdrawn.")

    def _without_clashes(self, new: list[GuestRow]) -> list[GuestRow]:
        """Leave out a new guest if a person has moved or renamed another to where they would be."""
        taken = {(guest.episode_id, guest.name) for _, guest in self.guests.staying()}
        admitted = []
        for guest in new:
            if (guest.episode_id, guest.name) in taken:
                title = quote(self.kind.titles[guest.episode_id])
                self.plan.notes.append(
                    f"{quote(guest.name)} is in {title} already, and stays as in Lineup."
                )
            else:
                admitted.append(guest)
        return admitted

    def check_guests(self) -> None:
        names: defaultdict[EpisodeId, set[str]] = defaultdict(set)
        touched = {*self.guests.changed, *self.guests.gone}
        for pk, guest in self.stored_guests.items():
            if pk not in touched:
                names[guest.episode_id].add(guest.name)
        for guest in [*self.guests.changed.values(), *self.guests.new]:
            try:
                rules.check_joining(guest.name, names[guest.episode_id])
                if fault := self.kind.fault(guest):
                    raise BadValue(f"On that date, for {guest.name}: {fault}")
            except BadValue as error:
                raise BadValue(f"{quote(self.kind.titles[guest.episode_id])}: {error}") from error
            names[guest.episode_id].add(guest.name)

    def write(self, change: Draft) -> None:
        guests = self.guests
        if self.season and self.plan.mode == "replace" and self.stored:
            move_to_trash(*self.season.episodes.all())
            guests.gone = []  # They go with their episodes.
        added = self.episodes.write(change, watch=False, batch_id=self.season and self.season.pk)
        change.note_new_parts(Episode, added)
        new_keys = [key for key in self.in_file if isinstance(key, NewEpisode)]
        for key, pk in zip(new_keys, added, strict=True):
            self.kind.new_ids[key] = self.pks[key.position] = pk

        # One guest may be taking the name that another gives up, so all are freed first.
        renamed = {}
        for pk, guest in guests.changed.items():
            stored = self.stored_guests[pk]
            if (guest.episode_id, guest.name) != (stored.episode_id, stored.name):
                renamed[pk] = [f"\n{pk}"]
        change.update(Guest, ["name"], renamed)
        for pk, guest in zip(guests.write(change, watch=False), guests.new, strict=True):
            # Undoing moves a new episode to the trash with its guests in it.
            if guest.episode_id in self.stored:
                change.note_before(Guest, {pk: None})
        self._remember(change)
        if unit := self.plan.reading.records[0].unit_chosen:
            self.result.read_as |= {"job_options": {"unit": unit}}
            self.result.as_queryset().update(read_as=self.result.read_as)

    def _remember(self, change: Draft) -> None:
        new_ids = self.kind.new_ids

        def as_in_file(guest: GuestRow) -> GuestRow:
            guest = self.kind.calendar.as_in_file(guest)
            if guest.episode_id in new_ids:
                return guest._replace(episode_id=new_ids[guest.episode_id])
            return guest

        episodes = self.episodes.next
        guests = self.guests.next.convert(as_in_file).split(lambda pk, guest: guest.episode_id)
        taken = {new_ids.get(key, key) for key in self.in_file}
        # Guests that are added to a stored episode from another file count as someone's work.
        for pk, episode in episodes.split(lambda pk, row: pk).items():
            if pk in taken:
                reading = {"episode": episode.pack(), "guest": guests[pk].pack()}
                change.readings[key_of(Episode, pk)] = reading
        if self.season and self.plan.mode != "add":
            in_order = [self.pks[position] for position in sorted(self.pks)]
            episodes.rows = {pk: episodes.rows[pk] for pk in in_order} | episodes.rows
            change.readings[self.season.key] = {"episode": episodes.pack()}
