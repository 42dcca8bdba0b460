"""The one way to write: wait for other writers, note what changes, and store that as a `Change`."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from django.db import connection, transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.http import Http404
from django.utils import timezone

from config.formats.text import quote
from config.web.bulk import delete_rows, insert_rows, update_rows
from config.web.history.diffs import (
    Diff,
    RowChange,
    Steps,
    Values,
    snapshot,
    snapshot_by_pk,
    tracked_fields,
)
from config.web.history.models import SEVERAL, Change, Entry, LastReading, in_trash
from config.web.history.tracked import NOT_IN_TRASH, Tracked, keys_with_parts, results_by_key
from config.web.history.wording import detail_lines, summarize

rows_changed = Signal()
"""Sent by each model, with its `diff`, as a change or an undo ends: for what follows from rows."""


class Gone(Http404, ObjectDoesNotExist):
    """The result is in the trash, or deleted."""


class CannotChange(Exception):
    """The one way to refuse. The whole change is rolled back, and the user is told the message."""


class Draft:
    """A change that is under way. `save()` and `delete()` tell it of their rows themselves."""

    def __init__(self, who: str) -> None:
        self.who = who
        self.summary = ""
        """What was done, where the values alone wouldn't say it well."""
        self.undoes: Change | None = None
        self.recorded: Change | None = None
        self.made: dict[str, Tracked] = {}
        """New results, by key. Their rows needn't be watched."""
        self.readings: dict[str, object] = {}
        """By a result's key, what to store as its `LastReading`."""
        self.afterwards: list[Callable[[], None]] = []
        """These run in the change's transaction, once `recorded` is known."""
        self._locked: set[str] = set()
        self._before: defaultdict[type[Tracked], dict[int, Values | None]] = defaultdict(dict)

    def lock_app(self, model: type[Tracked]) -> None:
        """Make the app's other writers wait until the transaction ends.

        With one lock to an app, there is no order to get wrong. SQLite has one for all.
        """
        if connection.vendor == "postgresql":
            number = zlib.crc32(f"lineup {model._meta.app_label}".encode())
            with connection.cursor() as cursor:
                # Set for the transaction, since PgBouncer keeps no setting of a connection.
                cursor.execute(
                    "SELECT set_config('lock_timeout', %s, true), pg_advisory_xact_lock(%s)",
                    [settings.LOCK_TIMEOUT, number],
                )

    def lock(self, *results: Tracked, trashed: bool = False) -> None:
        """Lock their app, and raise Gone unless they are all still there."""
        for model in {type(result) for result in results}:
            self.lock_app(model)  # Each time, since rolling back a savepoint lets go of it.
        wanted = {result.key for result in results if not self.has_locked(result)}
        reachable = NOT_IN_TRASH
        if trashed:
            reachable |= in_trash()
        found = 0
        for rows in results_by_key(wanted):
            found += rows.filter(reachable).count()
        if found < len(wanted):
            raise Gone
        self._locked |= wanted

    def has_locked(self, result: Tracked) -> bool:
        return result.key in self._locked or result.key in self.made

    def watch(self, rows: QuerySet[Tracked]) -> None:
        """Note these rows as they are now, before they are updated or deleted in bulk."""
        self.lock_app(rows.model)
        self.note_before(rows.model, snapshot(rows))

    def note_before(self, model: type[Tracked], rows: Mapping[int, Values | None]) -> None:
        """Note rows as they were before this change, with None for those that it inserts."""
        before = self._before[model]
        for pk, values in rows.items():
            before.setdefault(pk, values)

    def insert(
        self,
        model: type[Tracked],
        fields: Sequence[str],
        rows: Iterable[Values],
        *,
        watch: bool = True,
        **shared: object,
    ) -> list[int]:
        """Insert rows and return their ids, in order. Those of a new result need no `watch`."""
        self.lock_app(model)
        stored = model._base_manager.order_by("pk").values_list("pk", flat=True)
        last = stored.last() or 0
        insert_rows(model, fields, rows, **shared)
        pks = list(stored.filter(pk__gt=last))
        if watch:
            self.note_before(model, dict.fromkeys(pks))
        return pks

    def update(
        self, model: type[Tracked], fields: Sequence[str], rows: Mapping[int, Values]
    ) -> None:
        self.note_before(model, snapshot_by_pk(model, rows))
        update_rows(model, fields, rows)

    def delete(self, model: type[Tracked], pks: Collection[int]) -> None:
        self.note_before(model, snapshot_by_pk(model, pks))
        delete_rows(model, pks)

    def note_new_parts(self, model: type[Tracked], pks: Collection[int]) -> None:
        """Note new parts as if they came out of the trash, where undoing puts them."""
        deleted_at = list(tracked_fields(model)).index("deleted_at")
        for pk, values in snapshot_by_pk(model, pks).items():
            trashed = list(values)
            trashed[deleted_at] = True
            self._before[model].setdefault(pk, tuple(trashed))

    def _record(self) -> None:
        diffs = self._diffs()
        made = [result for result in self.made.values() if result.as_queryset().exists()]
        if len(made) < len(self.made):  # A savepoint was rolled back, and the summary may be too.
            self.made = {result.key: result for result in made}
            self.summary = ""
            self.readings = {}
        if not (diffs or made):
            return
        for diff in diffs:
            rows_changed.send(diff.model, diff=diff)
        lines = detail_lines(diffs)
        if made and not self.summary:
            self.summary = f"Made {quote(str(made[0]))}, with {made[0].tally}"
        steps = Steps(list(self.made), diffs)
        self.recorded = Change.objects.create(
            who=self.who,
            summary=self.summary or summarize(diffs, lines) or "Changed",
            details=lines,
            undoes=self.undoes,
            steps=steps.pack(),
            needs=steps.permissions_to_undo(),
        )
        entries = _entries(made, diffs)
        for results in results_by_key(entries.keys() - set(keys_with_parts(made))):
            results.update(changed_at=timezone.now())
        insert_rows(Entry, ["result", "via"], entries.items(), change_id=self.recorded.pk)

    def _diffs(self) -> list[Diff]:
        """Read the watched rows again, and return those that are no longer as they were."""
        diffs = []
        for model, before in self._before.items():
            after = snapshot_by_pk(model, before)
            rows = []
            for pk in sorted(before):
                if before[pk] != after.get(pk):
                    rows.append(RowChange(pk, before[pk], after.get(pk)))
            if rows:
                diffs.append(Diff(model, rows))
        return diffs


def _entries(made: Sequence[Tracked], diffs: Sequence[Diff]) -> dict[str, str]:
    """Return the keys of the results in whose history a change belongs, each with its `via`."""
    keys = set()
    for diff in diffs:
        keys |= diff.result_keys()
    changed: list[Tracked] = []
    for rows in results_by_key(keys - {result.key for result in made}):
        changed += rows.defer("caveats")
    entries = dict.fromkeys(keys_with_parts(made), "")
    for result in changed:
        entries[result.key] = ""
    parents: dict[str, str] = {}
    for result in [*made, *changed]:
        if key := result.parent_key:
            parents[key] = SEVERAL if key in parents else result.label
    for diff in diffs:
        for key in diff.parent_keys():  # One that a part has left.
            parents.setdefault(key, "")
    for key, via in parents.items():
        entries.setdefault(key, via)
    return entries


_open: ContextVar[Draft] = ContextVar("change")


@contextmanager
def changing(*results: Tracked, who: str = "", trashed: bool = False) -> Iterator[Draft]:
    """Lock and reload these results, and record what the block does as one change.

    Inside another such block it joins that change, and reloads only results that
    it hasn't locked yet. It raises Gone for one that is deleted, or in the trash without `trashed`.
    """
    outer = _open.get(None)
    draft = outer or Draft(who)
    token = _open.set(draft)
    try:
        with transaction.atomic():
            stale = [each for each in results if not draft.has_locked(each)]
            draft.lock(*results, trashed=trashed)
            for result in stale:
                result.refresh_from_db()
            yield draft
            if not outer:
                draft._record()
                if draft.readings:
                    LastReading.store(draft.readings, draft.recorded)
                for step in draft.afterwards:
                    step()
    finally:
        _open.reset(token)
