"""Putting back exactly what a change found, or saying why that can't be done."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import cast

from django.db import IntegrityError, transaction
from django.utils import timezone

from config.formats.text import BadValue, quote
from config.web.bulk import delete_rows, in_batches, insert_rows
from config.web.history.conflicts import Footprint
from config.web.history.diffs import Diff, RowChange, Steps, Values, snapshot_by_pk, tracked_fields
from config.web.history.models import KEPT_FOR, Change, Entry
from config.web.history.recording import CannotChange, Draft, changing
from config.web.history.tracked import Tracked, key_of, model_of, results_by_key
from config.web.history.trash import move_to_trash
from config.web.models import Result


class RevivesLink(CannotChange):
    """The undo would let those who had a revoked link to `result` read it again."""

    def __init__(self, result: Result) -> None:
        super().__init__(f"The revoked link to {quote(result.title)} would work again.")
        self.result = result


def undo(change: Change, *, revive: bool = False) -> None:
    """Undo the change, or raise CannotChange. A revoked link comes back only with `revive`."""
    with changing() as draft:
        results = _lock_results(change, draft)
        steps = _steps_to_undo(change)
        _check_trash(steps, results)
        suspect = _check_later_changes(change, steps, results)
        if not revive:
            _check_links(steps)
        try:
            with transaction.atomic():
                _put_back(steps, results, draft)
        except (IntegrityError, BadValue) as error:
            raise _blocked_by(suspect) from error
        draft.undoes = change
        draft.summary = _summary(change)
        if steps.made and not steps.diffs:
            draft.summary += ", now in the trash"


def results_of(change: Change) -> list[Result]:
    """Return the results in whose history the change stands, in the trash or not."""
    keys = change.entries.values_list("result", flat=True)
    results: list[Tracked] = []
    for rows in results_by_key(keys):
        results += rows
    return cast(list[Result], results)


def _lock_results(change: Change, draft: Draft) -> list[Result]:
    for key in change.entries.values_list("result", flat=True)[:1]:
        draft.lock_app(model_of(key))
    results = results_of(change)
    draft.lock(*results, trashed=True)
    return results


def _steps_to_undo(change: Change) -> Steps:
    stored = Change.objects.filter(pk=change.pk).first()
    if stored and stored.when <= timezone.now() - KEPT_FOR:
        raise CannotChange(f"This can no longer be undone: it is over {KEPT_FOR.days} days old.")
    if not (stored and stored.steps and stored.needs):
        raise CannotChange("This can no longer be undone: part of it has been deleted for good.")
    if undoing := Change.objects.filter(undoes=change).first():
        raise CannotChange(f"That is already undone, {undoing.by_and_when}.")
    return Steps.unpack(stored.steps)


def _check_trash(steps: Steps, results: Sequence[Result]) -> None:
    """Refuse to change a result in the trash, unless the undo takes it out."""
    coming_out = set()
    for diff in steps.diffs:
        if diff.model.result_field:
            continue
        for row in diff.rows:
            if "deleted_at" in diff.altered(row):
                coming_out.add(key_of(diff.model, row.pk))
    for result in results:
        if result.deleted_at and result.key not in coming_out:
            raise CannotChange(f"{quote(result.label)} is in the trash. Restore it first.")


def _check_links(steps: Steps) -> None:
    """Raise if a share link would come back, whether a revocation or an undo had ended it."""
    for diff in steps.diffs:
        if not issubclass(diff.model, Result):
            continue
        for row in diff.rows:
            if "share_token" in diff.altered(row) and diff.named(row.before or ())["share_token"]:
                raise RevivesLink(diff.model._base_manager.get(pk=row.pk))


def _check_later_changes(change: Change, steps: Steps, results: Sequence[Result]) -> Change | None:
    """Raise if one stands in the way. Return the one to blame, should a rule then be broken."""
    later = _later_changes(change)
    if not later:
        return None
    mine = Footprint.of(diff.reversed() for diff in steps.diffs)
    to_be_trashed = {result.key for result in results}.intersection(steps.brought_in())
    on_same_rows = crowding = None
    for pk in reversed(later):
        other = Change.objects.get(pk=pk)
        if not other.steps:  # What it did has been erased, so it may have relied on anything.
            raise _blocked_by(other)
        their_steps = Steps.unpack(other.steps)
        theirs = Footprint.of(their_steps.diffs)
        is_hidden = not to_be_trashed.isdisjoint(other.entries.values_list("result", flat=True))
        if is_hidden or mine.clashes_with(theirs) or _came_back(results, their_steps):
            raise _blocked_by(other)
        if not on_same_rows and mine.written.keys() & theirs.written.keys():
            on_same_rows = other
        if not crowding and theirs.taken:
            crowding = other
    return on_same_rows or crowding


def _came_back(results: Sequence[Result], later: Steps) -> bool:
    """Return whether a later change brought in again a part that would leave the trash."""
    for result in results:
        if not (result.deleted_at and result.parent_key):
            continue
        keys = [key for key in later.brought_in() if model_of(key) is type(result)]
        if any(result.is_among(others) for others in results_by_key(keys)):
            return True
    return False


def _later_changes(change: Change) -> list[int]:
    """Return the ids of the later changes to the same results that still stand."""
    entries = Entry.objects.filter(result__in=change.entries.values("result"))
    history = Change.objects.filter(pk__in=entries.values("change"))
    standing = history.standing()
    if change.pk not in standing:  # An undo: what was undone since never had to reckon with it.
        return history.filter(pk__gt=change.pk).standing()
    return [pk for pk in standing if pk > change.pk]


def _blocked_by(later: Change | None) -> CannotChange:
    if not later:
        return CannotChange("Nothing was undone: these records have changed since.")
    advice = " Undo that one first." if later.needs else ""
    return CannotChange(
        f"Nothing was undone, because of a later change {later.by_and_when}: {later}.{advice}"
    )


def _summary(change: Change) -> str:
    redoing = False
    while change.undoes:
        change = change.undoes
        redoing = not redoing
    return f"{'Redid' if redoing else 'Undid'}: {change}"


def _put_back(steps: Steps, results: Sequence[Result], draft: Draft) -> None:
    now = timezone.now()  # One time for all, by which parts come back with their parent.
    with_other_rows = set()
    for diff in steps.diffs:
        current = snapshot_by_pk(diff.model, [row.pk for row in diff.rows])
        earlier = {row.pk: _earlier_values(row, current.get(row.pk)) for row in diff.rows}
        draft.note_before(diff.model, {pk: current.get(pk) for pk in earlier})
        if diff.model.result_field:
            # Out and in again under their ids, which order ties: two may be swapping a name.
            delete_rows(diff.model, current)
            rows = ((pk, *values) for pk, values in earlier.items() if values)
            insert_rows(diff.model, ["id", *tracked_fields(diff.model)], rows)
            with_other_rows |= diff.result_keys()
        else:
            _update_results(diff, now)
    for result in results:
        if result.key in steps.made:
            move_to_trash(result)
            continue
        result.recompute()
        if result.key in with_other_rows:
            result.check_contents()


def _earlier_values(row: RowChange, current: Values | None) -> Values | None:
    """Return the row without this change. Refuse if a write that bypassed the history clashes."""
    if current == row.after:
        return row.before
    if current is None or row.before is None or row.after is None:
        raise _blocked_by(None)
    values = []
    for old, new, now in zip(row.before, row.after, current, strict=True):
        if old == new:
            values.append(now)
        elif new == now:
            values.append(old)
        else:
            raise _blocked_by(None)
    return values


def _update_results(diff: Diff, now: datetime) -> None:
    """Put back results' own fields. Those that take the same values share a query."""
    updates: dict[str, dict[str, object]] = {}
    pks: defaultdict[str, list[int]] = defaultdict(list)
    for row in diff.rows:
        old = diff.named(row.before or ())
        values = {name: old[name] for name in diff.altered(row)}
        if "deleted_at" in values:  # The history holds only whether it was in the trash.
            values["deleted_at"] = now if values["deleted_at"] else None
        updates[repr(values)] = values
        pks[repr(values)].append(row.pk)
    for kind, values in updates.items():
        for results in in_batches(diff.model._base_manager.all(), "pk", pks[kind]):
            results.update(**values)
