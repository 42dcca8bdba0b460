"""Deleting for good, and clearing all that has expired, without keeping writers waiting."""

import time
from collections.abc import Iterator
from datetime import datetime

from django.apps import apps
from django.contrib.sessions.models import Session
from django.db.models import Exists, Model, OuterRef, QuerySet
from django.dispatch import Signal
from django.utils import timezone

from config.web.history.models import KEPT_FOR, Change, Entry, LastReading, Receipt
from config.web.history.recording import changing
from config.web.history.tracked import Tracked, key_of, keys_with_parts, results_by_key
from config.web.models import Result

_RECORDS_AT_ONCE = 900
_CHANGES_AT_ONCE = 20
_WORK_SECONDS = 0.3
_PAUSE_SECONDS = 0.15

clearing_expired = Signal()
"""Sent by `clear_expired`, for an app that has expiring data of its own."""


def delete_for_good(result: Result) -> bool:
    """Erase the result, or return False if it has left the trash. Call it outside transactions."""
    with changing(result, trashed=True):
        if not result.deleted_at:
            return False
        # Once it has expired nobody can reach it, so it needn't go all at once.
        for rows in [*result.parts, result.as_queryset()]:
            rows.update(deleted_at=timezone.now() - KEPT_FOR)
    _in_turns(_erase_results(result.as_queryset()))
    return True


def clear_expired() -> None:
    _in_turns(_clear(timezone.now()))
    clearing_expired.send(None)


def _clear(now: datetime) -> Iterator[None]:
    cutoff = now - KEPT_FOR
    # First, so that erasing results needn't rewrite the undo data of old changes.
    old_changes = Change.objects.filter(when__lte=cutoff).exclude(steps=None)
    for pks in _in_chunks(old_changes, _CHANGES_AT_ONCE):
        Change.objects.filter(pk__in=pks).update(steps=None, needs=[])
        yield
    for model in apps.get_models():
        if issubclass(model, Result):
            yield from _erase_results(model._base_manager.filter(deleted_at__lte=cutoff))
    # What a script deletes in bulk leaves its history behind.
    orphans = set(Entry.objects.values_list("result", flat=True).distinct())
    for rows in results_by_key(orphans):
        orphans -= {key_of(rows.model, pk) for pk in rows.values_list("pk", flat=True)}
    Change.objects.forget(orphans)
    # A reading is needed for as long as undoing could come back to it.
    newer = LastReading.objects.filter(result=OuterRef("result"), pk__gt=OuterRef("pk"))
    for_good = newer.filter(change__when__lte=cutoff, change__undone_by=None)
    LastReading.objects.filter(Exists(for_good)).delete()
    Receipt.objects.filter(created_at__lte=cutoff).delete()
    Session.objects.filter(expire_date__lte=now).delete()


def _erase_results(results: QuerySet[Result]) -> Iterator[None]:
    # Outside any transaction, since cutting them out of a large change takes a while.
    Change.objects.forget(keys_with_parts(results.only("pk")))
    yield from _erase(results)


def _erase(records: QuerySet[Tracked]) -> Iterator[None]:
    """Delete these with all that depends on them, yielding after each short transaction."""
    model = records.model
    for pks in _in_chunks(records, _RECORDS_AT_ONCE):
        for dependents in model.dependents(pks):
            yield from _erase(dependents)
        with changing() as change:
            change.lock_app(model)
            model._base_manager.filter(pk__in=pks).only("pk").delete()
        yield


def _in_chunks(rows: QuerySet[Model], size: int) -> Iterator[list[int]]:
    """Yield the first ids of the rows, for as long as any are left."""
    while pks := list(rows.order_by().values_list("pk", flat=True)[:size]):
        yield pks


def _in_turns(work: Iterator[None]) -> None:
    """Pause now and then: SQLite has no queue, and a waiting writer looks ten times a second."""
    resumed = time.monotonic()
    for _ in work:
        if time.monotonic() - resumed > _WORK_SECONDS:
            time.sleep(_PAUSE_SECONDS)
            resumed = time.monotonic()
