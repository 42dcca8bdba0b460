"""The one way to write: lock the result, note what changes, and mark the result changed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from django.core.exceptions import ObjectDoesNotExist
from django.db import transaction
from django.db.models import Max, QuerySet
from django.http import Http404
from django.utils import timezone

from config.web.bulk import _in_batches, insert_rows
from config.web.history.records import Change, Entry, _key
from config.web.history.steps import Values, _Diff, _read, _Steps
from config.web.history.wording import _lines, _summary

if TYPE_CHECKING:
    from config.web.models import Result


class _Gone(Http404, ObjectDoesNotExist):
    """The result is in the trash, or deleted."""


class _Draft:
    """A change that is under way. `save()` and `delete()` tell it of their rows themselves."""

    def __init__(self, who: str) -> None:
        self.who = who
        self.summary = ""
        """What was done, where the values alone wouldn't say it well."""
        self.remark = "Nothing needed changing."
        """What to tell the user if nothing is recorded."""
        self.sweeping = False
        """Whether it applies to all the result's rows, and so to any that come or go."""
        self.undoes: Change | None = None
        self.recorded: Change | None = None
        self._held: set[str] = set()
        self._made: dict[str, Result] = {}
        self._before: defaultdict[Any, dict[int, Values | None]] = defaultdict(dict)

    def hold(self, *results: "Result", trashed: bool = False) -> None:
        """Make other writers wait until the transaction ends.

        Wholes are locked before their parts, and in key order, so that writers never deadlock.
        """
        try:
            wholes = [whole for result in results if (whole := result.whole)]
        except ObjectDoesNotExist as error:
            raise _Gone from error
        for group in (wholes, results):
            for key, result in sorted({result.key: result for result in group}.items()):
                if key not in self._held:
                    model = type(result)
                    rows = model._base_manager if trashed else model._default_manager
                    if not rows.select_for_update().filter(pk=result.pk).values("pk"):
                        raise _Gone
                    self._held.add(key)

    def make(self, result: "Result") -> None:
        self._held.add(result.key)
        self._made[result.key] = result

    @property
    def first_made(self) -> "Result | None":
        return next(iter(self._made.values()), None)

    def has_made(self, result: "Result") -> bool:
        return result.key in self._made

    def watch(self, rows: QuerySet[Any]) -> None:
        """Call it before updating or deleting these rows in bulk."""
        self.found(rows.model, _read(rows))

    def found(self, model: Any, rows: Mapping[int, Values | None]) -> None:
        """Note rows as they were before this change, with None for those that it inserts."""
        before = self._before[model]
        for pk, values in rows.items():
            before.setdefault(pk, values)

    def insert(
        self, result: "Result", model: Any, fields: Sequence[str], rows: Iterable[Values]
    ) -> None:
        """Add many rows to a result."""
        last = model.objects.aggregate(last=Max("pk", default=0))["last"]
        insert_rows(model, fields, rows, **{f"{model.result_field}_id": result.pk})
        if not self.has_made(result):
            new = model.objects.filter(pk__gt=last, **{model.result_field: result})
            self.found(model, dict.fromkeys(new.values_list("pk", flat=True)))

    def _record(self) -> None:
        diffs = [diff for model in self._before if (diff := self._diff(model)).rows]
        made = list(self._made.values())
        if not (diffs or made):
            return
        steps = _Steps(sorted(self._held), list(self._made), self.sweeping, diffs)
        lines = _lines(diffs)
        summary = self.summary or _summary(made, diffs, lines)
        self.recorded = Change.objects.create(
            who=self.who,
            summary=summary or "Changed",
            details=lines,
            undoes=self.undoes,
            steps=steps.pack(),
            needs=sorted(set(steps.needs())),
        )
        entries = _mark_changed(made, diffs)
        insert_rows(Entry, ["result", "via"], entries.items(), change_id=self.recorded.pk)

    def _diff(self, model: Any) -> _Diff:
        before, after = self._before[model], dict[int, Values]()
        for rows in _in_batches(model._base_manager.all(), "pk", before):
            after |= _read(rows)
        rows_now = ((pk, before[pk], after.get(pk)) for pk in sorted(before))
        return _Diff(model, [row for row in rows_now if row[1] != row[2]])


def _mark_changed(made: Sequence["Result"], diffs: Sequence[_Diff]) -> dict[str, str]:
    """Returns the results in whose history the change belongs, each with its `Entry.via`."""
    entries = {result.key: "" for result in made}
    for parts in (parts for result in made for parts in result.parts):
        entries |= {_key(parts.model, pk): "" for pk in parts.values_list("pk", flat=True)}
    changed = list(made)
    for diff in diffs:
        model = diff.model.result_model
        for results in _in_batches(model._base_manager.defer("caveats"), "pk", diff.owners()):
            results.update(changed_at=timezone.now())
            changed += results.prefetch_related(model.whole_field or None)
    entries |= {result.key: "" for result in changed}
    for result in {result.key: result for result in changed}.values():
        if (whole := result.whole) and entries.get(whole.key) != "":
            if whole.key not in entries:
                whole.touch()
            entries[whole.key] = "Several" if whole.key in entries else result.title
    return entries


_open: ContextVar[_Draft] = ContextVar("change")


@contextmanager
def changing(*results: "Result", who: str = "", trashed: bool = False) -> Iterator[_Draft]:
    """Lock and reload these results, and record what the block does as one change.

    Inside another such block it joins that change. A result that is gone, or in the trash without
    `trashed`, raises an error that is both ObjectDoesNotExist and Http404.
    """
    outer = _open.get(None)
    draft = outer or _Draft(who)
    token = _open.set(draft)
    try:
        with transaction.atomic():
            stale = [result for result in results if result.key not in draft._held]
            draft.hold(*results, trashed=trashed)
            for result in stale:
                result.refresh_from_db()
            yield draft
            if not outer:
                draft._record()
    finally:
        _open.reset(token)
