"""A newer file, against an episode or a batch that is already there.

Episodes are paired first. Then all their guests are compared at once, so that one can move.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from config.formats.text import BadValue, counted, quote
from config.web.history.recording import Draft
from config.web.history.trash import move_to_trash
from config.web.history.wording import display_value
from config.web.imports.merging import Matcher, Merge, Rules, by_key, merge_rows
from config.web.imports.plans import Plan
from talkshow import rules
from talkshow.importing import add_episodes, add_guests
from talkshow.models import Batch, Episode, Guest
from talkshow.pairing import pair_episodes, plain_name
from talkshow.parsed import ParsedEpisode
from talkshow.show_days import Sides
from talkshow.update_wording import Wording, describe_episode, describe_episode_change
from talkshow.versions import (
    EpisodeRow,
    GuestRow,
    Version,
    as_in_file,
    as_last_read,
    as_stored,
    remember,
    remember_episodes,
)

_MAX_NAMED = 50
_SAME_GUEST: list[Matcher[GuestRow]] = [
    by_key(lambda guest: (guest.episode_id, guest.name)),
    by_key(lambda guest: (guest.episode_id, plain_name(guest.name))),
]
_MOVED_GUEST: list[Matcher[GuestRow]] = [
    by_key(lambda guest: guest.name),
    by_key(lambda guest: plain_name(guest.name)),
]


def fill_plan(plan: Plan[Episode | Batch, ParsedEpisode]) -> None:
    update = _Update(plan)
    update.pair_episodes()
    update.compare_episodes()
    update.compare_guests()
    update.check_guests()
    plan.write = update.write


class _Update:
    """Each side holds episodes by id. One that is new has minus its number in the file.

    `fill_plan` calls the steps in order, and each leaves its findings here for the next.
    """

    paired: list[int]
    words: Wording
    episodes: Merge[EpisodeRow]
    guests: dict[int, GuestRow]
    """As stored."""
    merge: Merge[GuestRow]
    """With days counted to the date that wins."""
    read: dict[int, GuestRow]
    new_as_read: list[GuestRow]
    """These two have the file's own days, for the next update."""

    def __init__(self, plan: Plan[Episode | Batch, ParsedEpisode]) -> None:
        self.plan = plan
        self.result = plan.result
        self.stored = as_stored(self.result)
        self.last = {} if plan.mode == "add" else as_last_read(self.result, self.stored)
        self.in_file: dict[int, Version] = {}
        self.replaces_batch = plan.mode == "replace" and isinstance(self.result, Batch)

    def pair_episodes(self) -> None:
        plan, records = self.plan, self.plan.reading.records
        pairs = self._pairs()
        for position, parsed in enumerate(records):
            pk = pairs.get(position)
            if pk and pk not in self.stored:
                words = f"{describe_episode(self.last[pk].row)}: removed in Lineup"
                if plan.keep_edits:
                    plan.kept.append(words)
                    continue
                plan.lost.append(words)
                del self.last[pk]
                pk = None
            if pk or isinstance(self.result, Batch):
                pk = pk or -(position + 1)
                self.in_file[pk] = as_in_file(parsed, pk)
        self.paired = [pk for pk in self.in_file if pk in self.stored]

        self.last = self.stored | self.last
        self.words = Wording(self.in_file | self.stored, in_season=isinstance(self.result, Batch))
        if isinstance(self.result, Episode):
            self._note_other_episodes(self.in_file[self.result.pk])
        elif plan.mode == "update":
            plan.notes += [
                f"The file doesn't have {quote(self.words.title(pk))}. It stays."
                for pk in self.stored
                if pk not in self.in_file
            ][:_MAX_NAMED]

    def _pairs(self) -> dict[int, int]:
        records = self.plan.reading.records
        if isinstance(self.result, Batch) and self.plan.mode != "update":
            return {}
        if isinstance(self.result, Episode) and len(records) == 1:
            return {0: self.result.pk}
        pairs = pair_episodes(self.last, self.stored, [as_in_file(each) for each in records])
        if isinstance(self.result, Episode) and not pairs:
            raise BadValue(
                f"This holds {len(records):,} episodes, and none has the title, date or guests of "
                f"{quote(self.result.title)}. Put it in a season, or import it as new."
            )
        return pairs

    def _note_other_episodes(self, own: Version) -> None:
        title = quote(self.result.title)
        if others := len(self.plan.reading.records) - 1:
            self.plan.notes.append(
                f"Left out: {counted(others, 'other episode')} in the file. To keep them together, "
                f"put {title} in a season and update that."
            )
        elif own.row.title and own.row.title != self.result.title:
            self.plan.notes.append(f"The file's episode is {quote(own.row.title)}, not {title}.")
        # An episode that was picked by hand keeps the title that it was picked by.
        own.row = own.row._replace(title=None)

    def compare_episodes(self) -> None:
        plan = self.plan
        pks = [] if plan.mode == "add" else self.paired
        last = {pk: self.last[pk].row for pk in pks}
        stored = {pk: self.stored[pk].row for pk in pks}

        def as_paired(known: object, read: Mapping[int, EpisodeRow]) -> Iterator[tuple[int, int]]:
            return ((pks[position], position) for position in read)

        self.episodes = merge_rows(
            last,
            stored,
            [self.in_file[pk].row for pk in pks],
            Rules[EpisodeRow](matchers=[as_paired], complete=EpisodeRow.complete),
            keep_edits=plan.keep_edits,
            take=plan.taken(Episode),
        )
        plan.add_merge(
            Episode, self.episodes, last, stored, describe_episode, describe_episode_change
        )
        for pk in self.paired:
            if (self.stored[pk].row.unit, self.in_file[pk].row.unit) == ("kg", "lb"):
                plan.notes.append(
                    f"{quote(self.words.title(pk))} is in kilograms, but the file has weights in "
                    "pounds. A weight is in pounds unless its heading or its cell says kg."
                )
        plan.same.clear()  # Only guests are counted.

    def compare_guests(self) -> None:
        plan = self.plan
        pks = list(self.stored) if self.replaces_batch else self.paired
        pks = [] if plan.mode == "add" else pks
        last = {guest: row for pk in pks for guest, row in self.last[pk].guests.items()}
        self.guests = {guest: row for pk in pks for guest, row in self.stored[pk].guests.items()}
        read = [row for version in self.in_file.values() for row in version.guests.values()]
        withdrawn = set(self.result.guests.filter(withdrawn=True).values_list("pk", flat=True))

        days = Sides(keep_edits=plan.keep_edits)
        for pk in {*pks, *self.in_file}:
            in_file = self.in_file.get(pk) or self.stored[pk]
            if pk in self.episodes.rows:
                final = self.episodes.rows[pk].show_date
                days.add(pk, self.last[pk], self.stored[pk], in_file, final)
            else:
                days.add(pk, in_file, in_file, in_file, in_file.row.show_date)
                # Guests who are added leave the episode's date alone, whatever the file's is.
                days.final.dates[pk] = self.stored.get(pk, in_file).row.show_date

        updating = plan.mode == "update"
        merge = merge_rows(
            days.last.all_to_fixed_day(last),
            days.stored.all_to_fixed_day(self.guests),
            [days.in_file.to_fixed_day(row) for row in read],
            Rules(
                matchers=_SAME_GUEST if updating else [],
                guesses=_MOVED_GUEST if updating else [],
                complete=GuestRow.complete,
                is_valid=lambda row: not _fault(days.final.from_fixed_day(row)),
            ),
            keep_edits=plan.keep_edits,
            take=plan.taken(Guest),
            skipped=plan.on_skipped_lines(last, self.guests),
            spared=withdrawn if updating else (),
        )
        plan.notes += [
            f"{quote(row.name)} moves to {quote(self.words.title(row.episode_id))}, and is still "
            "withdrawn."
            for pk, row in merge.rows.items()
            if pk in withdrawn and row.episode_id != self.guests[pk].episode_id
        ]
        merge.new = self._without_clashes(merge)
        self.read = days.in_file.all_from_fixed_day(merge.read)
        self.new_as_read = [days.in_file.from_fixed_day(row) for row in merge.new]
        self.merge = replace(
            merge,
            rows=days.final.all_from_fixed_day(merge.rows),
            new=[days.final.from_fixed_day(row) for row in merge.new],
            read=days.final.all_from_fixed_day(merge.read),
        )
        plan.add_merge(
            Guest, self.merge, last, self.guests, self.words.guest, self.words.guest_change
        )
        plan.conflicts = [  # A new episode has no id yet, by which to find its title.
            replace(each, in_file="a new episode")
            if each.id.endswith("-episode_id") and each.in_file == display_value(None)
            else each
            for each in plan.conflicts
        ]

    def _without_clashes(self, merge: Merge[GuestRow]) -> list[GuestRow]:
        """A person may have moved or renamed a guest to where the file now has one too."""
        taken = {(merge.rows[pk].episode_id, merge.rows[pk].name) for pk in merge.rows}
        new = []
        for guest in merge.new:
            if (guest.episode_id, guest.name) in taken:
                title = quote(self.words.title(guest.episode_id))
                self.plan.notes.append(
                    f"{quote(guest.name)} is in {title} already, and stays as in Lineup."
                )
            else:
                new.append(guest)
        return new

    def check_guests(self) -> None:
        guests = [*self.merge.rows.values(), *self.merge.new]
        if self.plan.mode == "add":
            guests = [row for pk in self.paired for row in self.stored[pk].guests.values()] + guests
        names: defaultdict[int, set[str]] = defaultdict(set)
        for guest in guests:
            try:
                rules.check_joining(guest.name, names[guest.episode_id])
                if fault := _fault(guest):
                    raise BadValue(f"On that date, for {guest.name}: {fault}")
            except BadValue as error:
                title = self.words.title(guest.episode_id)
                raise BadValue(f"{quote(title)}: {error}") from error
            names[guest.episode_id].add(guest.name)

    def write(self, change: Draft) -> None:
        if self.replaces_batch and self.stored:
            move_to_trash(*Episode.objects.filter(batch=self.result.pk))
        else:
            change.delete(Guest, self.merge.gone)
        changed = {pk: row for pk, row in self.episodes.rows.items() if row != self.stored[pk].row}
        change.update(Episode, EpisodeRow._fields, changed)

        versions = {pk: Version(row, {}) for pk, row in self.episodes.read.items()}
        ids = {pk: pk for pk in self.paired}
        if isinstance(self.result, Batch):
            first = len(self.stored) if self.plan.mode == "add" else 0
            new = {first - pk: version.row for pk, version in self.in_file.items() if pk < 0}
            added = add_episodes(change, self.result, new)
            change.note_new_parts(Episode, added)
            ids |= dict(zip((pk for pk in self.in_file if pk < 0), added, strict=True))
            versions |= {pk: Version(row, {}) for pk, row in added.items()}

        def placed(guests: Iterable[GuestRow]) -> list[GuestRow]:
            return [row._replace(episode_id=ids[row.episode_id]) for row in guests]

        rows = {pk: row for pk, row in self.merge.rows.items() if row != self.guests[pk]}
        # One guest may be taking the name that another gives up, so all are freed first.
        renamed = [pk for pk, row in rows.items() if row[:2] != self.guests[pk][:2]]
        change.update(Guest, ["name"], {pk: [f"\n{pk}"] for pk in renamed})
        change.update(Guest, GuestRow._fields, dict(zip(rows, placed(rows.values()), strict=True)))
        # Undoing moves a new episode to the trash with its guests in it.
        pks = add_guests(change, placed(self.merge.new), watched=set(self.paired))

        read = self.read | dict(zip(pks, self.new_as_read, strict=True))
        for pk, row in zip(read, placed(read.values()), strict=True):
            if row.episode_id in versions:  # What is added from another file is someone's edit.
                versions[row.episode_id].guests[pk] = row
        remember(change, versions)
        if isinstance(self.result, Batch) and self.plan.mode != "add":
            earlier = self.last if self.plan.mode == "update" else {}
            episodes = {pk: version.row for pk, version in (earlier | versions).items()}
            remember_episodes(change, self.result, episodes)


def _fault(guest: GuestRow) -> str:
    try:
        rules.check_show_day_weight(rules.DAYS.check(guest.days), guest.starting_weight)
    except BadValue as error:
        return str(error)
    return ""
