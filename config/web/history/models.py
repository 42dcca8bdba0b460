"""The stored history. It names results by `Tracked.key`, so that it serves every job."""

import json
from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import Any, Self

from django.contrib.auth.models import AnonymousUser, User
from django.contrib.contenttypes.fields import GenericForeignKey
from django.contrib.contenttypes.models import ContentType
from django.db import models
from django.urls import reverse
from django.utils import dateformat, timezone

from config.web.bulk import in_batches, insert_rows
from config.web.history.diffs import Diff, Steps
from config.web.history.tracked import Tracked
from config.web.history.wording import detail_lines, summarize

KEPT_FOR = timedelta(days=30)
"""The life of the trash, of undo data and of receipts."""
SEVERAL = "several"
_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False, default=str)
_ERASED = "Made a change that involved something now deleted for good"


def in_trash() -> models.Q:
    """Results that have been there for longer count as erased, and soon are."""
    return models.Q(deleted_at__gt=timezone.now() - KEPT_FOR)


class ChangeQuerySet(models.QuerySet["Change"]):
    def to(self, *keys: str) -> Self:
        return self.filter(pk__in=Entry.objects.filter(result__in=keys).values("change"))

    def standing(self) -> list[int]:
        """Return their ids, oldest first, less each pair of a change and its undoing."""
        found: dict[int, None] = {}
        for pk, undoes in self.order_by("pk").values_list("pk", "undoes"):
            if undoes in found:
                del found[undoes]
            else:
                found[pk] = None
        return list(found)

    def forget(self, keys: Iterable[str]) -> None:
        """Erase what the history holds of these results."""
        gone = set(keys)
        pks: set[int] = set()
        for entries in in_batches(Entry.objects.all(), "result", gone):
            pks.update(entries.values_list("change", flat=True))
        shared: set[int] = set()
        for entries in in_batches(Entry.objects.filter(via=""), "change", pks):
            for pk, key in entries.values_list("change", "result"):
                if key not in gone:
                    shared.add(pk)
        for pk in shared:
            while change := self.filter(pk=pk).first():  # Again if another server cut it too.
                if change._leave_out(gone):
                    break
        for entries in in_batches(Entry.objects.exclude(via__in=["", SEVERAL]), "change", shared):
            entries.update(via=SEVERAL)
        for changes in in_batches(self.only("pk"), "pk", pks - shared):
            changes.delete()
        for model in [LastReading, Entry]:
            for rows in in_batches(model._default_manager.all(), "result", gone):
                rows.delete()


class Change(models.Model):
    """One press of a button, or one run of a command."""

    # A name and not a key, so that it outlives the account. Empty for a command or a script.
    who = models.CharField(max_length=150, blank=True)
    when = models.DateTimeField(default=timezone.now)
    summary = models.TextField()
    details = models.JSONField(default=list)
    undoes = models.OneToOneField("self", models.SET_NULL, null=True, related_name="undone_by")
    steps = models.BinaryField(null=True)
    """What it did, as packed `Steps`."""
    needs = models.JSONField(default=list)
    """The permissions to undo it. Empty once it can no longer be undone."""

    objects = ChangeQuerySet.as_manager()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.summary

    @property
    def author(self) -> str:
        return self.who or "a command or script"

    @property
    def by_and_when(self) -> str:
        when = dateformat.format(timezone.localtime(self.when), r"j F \a\t H:i")
        return f"by {self.author} on {when}"

    @property
    def undo_url(self) -> str:
        label, _, pk = self.entries.filter(via="").earliest("pk").result.partition(":")
        return reverse(f"{label.replace('.', ':')}-undo", args=[pk])

    def allows_undo(self, user: User | AnonymousUser) -> bool:
        return bool(self.needs) and user.has_perms(self.needs)

    def _leave_out(self, gone: set[str]) -> bool:
        """Keep only what concerns results that stay. Return False if it changed meanwhile."""
        unchanged = Change.objects.filter(pk=self.pk, steps=self.steps)
        whole = Steps.unpack(self.steps) if self.steps else Steps([], [])
        diffs = []
        is_torn = False
        for diff in whole.diffs:
            rows = []
            for row in diff.rows:
                keys = diff.keys_touched(row)
                if gone.isdisjoint(keys):
                    rows.append(row)
                elif not keys <= gone:  # It moved between one that goes and one that stays.
                    is_torn = True
            diffs.append(Diff(diff.model, rows))
        made = [key for key in whole.made if key not in gone]
        rest = Steps(made, [diff for diff in diffs if diff.rows])

        steps = None
        needs = []
        if (rest.made or rest.diffs) and not is_torn:
            steps = rest.pack()
            # An undo that can't give back all that it should may not take anything away.
            is_one_sided = diffs != whole.diffs and any(rest.brought_in())
            if self.needs and not is_one_sided:
                needs = rest.permissions_to_undo()
        if self.details or is_torn:
            self.details = detail_lines(rest.diffs)
            self.summary = summarize(rest.diffs, self.details) or _ERASED
        return bool(
            unchanged.update(steps=steps, needs=needs, summary=self.summary, details=self.details)
        )


class Entry(models.Model):
    """A change's place in one result's history."""

    change = models.ForeignKey(Change, models.CASCADE, related_name="entries")
    result = models.CharField(max_length=100)
    via = models.TextField(blank=True)
    """Where it wasn't this result itself that changed, the title of the part that did."""

    class Meta:
        default_permissions = ()
        indexes = [models.Index(name="entry_by_result", fields=["result", "change"])]

    def __str__(self) -> str:
        return self.result


class Receipt(models.Model):
    """Remembers what a form did, so that sending it again does nothing more."""

    key = models.CharField(max_length=64, primary_key=True)
    created_at = models.DateTimeField(default=timezone.now)
    address = models.TextField(default="")
    change = models.ForeignKey(Change, models.CASCADE, null=True)
    content_type = models.ForeignKey(ContentType, models.CASCADE, null=True)
    object_id = models.BigIntegerField(null=True)
    result = GenericForeignKey()
    """The result that it made, if any."""

    def __str__(self) -> str:
        return self.key

    @classmethod
    def claim(cls, key: str) -> Self:
        """Return the key's receipt. A second request waits here until the first has committed."""
        return cls.objects.select_for_update().get_or_create(key=key)[0]

    @property
    def destination(self) -> str:
        """Where the form led. Nowhere, if it is unsent or what it made has been deleted."""
        if self.object_id is None:
            return self.address
        made = self.result
        if not made or made.deleted_at:
            return ""
        return self.address or made.url()

    def settle(self, address: str, change: Change | None, made: Tracked | None) -> None:
        self.address = address
        self.change = change
        self.result = made
        self.save()


class LastReading(models.Model):
    """What a file said of a result, for telling the next file's changes from people's."""

    result = models.CharField(max_length=100, db_index=True)
    change = models.ForeignKey(Change, models.SET_NULL, null=True)
    """The import. While that is undone, the result's reading before this one is its last."""
    data = models.TextField()
    """JSON, in a form that is the job's own."""

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.result

    @classmethod
    def of(cls, keys: Iterable[str]) -> dict[str, Self]:
        undone_by = dict(Change.objects.exclude(undoes=None).values_list("undoes", "pk"))
        latest = {}
        for readings in in_batches(cls.objects.order_by("pk"), "result", keys):
            for pk, key, change in readings.values_list("pk", "result", "change"):
                stands = True
                while change := undone_by.get(change):
                    stands = not stands
                if stands:
                    latest[key] = pk
        return {each.result: each for each in cls.objects.in_bulk(latest.values()).values()}

    @classmethod
    def store(cls, readings: Mapping[str, object], change: Change | None) -> None:
        """Store readings by key. One that changed no record joins the import before it."""
        earlier = cls.of(readings)
        rows = []
        for key, reading in readings.items():
            data = _ENCODER.encode(reading)
            if key in earlier and earlier[key].data == data:
                continue
            if key in earlier and not change:
                cls.objects.filter(pk=earlier[key].pk).update(data=data)
            else:
                rows.append((key, change and change.pk, data))
        insert_rows(cls, ["result", "change_id", "data"], rows)

    def unpack(self) -> Any:
        return json.loads(self.data)
