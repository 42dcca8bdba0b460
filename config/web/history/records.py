"""The stored history. Results are named by `Result.key`, so that it serves every job."""

from collections.abc import Iterable
from datetime import timedelta
from typing import TYPE_CHECKING, Any, Self

from django.apps import apps
from django.db import models
from django.utils import timezone

from config.web.bulk import _in_batches

if TYPE_CHECKING:
    from config.web.models import Result

KEPT_FOR = timedelta(days=30)
"""The life of the trash, of undo data and of receipts."""


class _ChangeQuerySet(models.QuerySet["Change"]):
    def to(self, *keys: str) -> Self:
        return self.filter(pk__in=Entry.objects.filter(result__in=keys).values("change"))

    def standing(self) -> list[int]:
        """Their ids, oldest first, less each pair of a change and its undoing."""
        found: dict[int, None] = {}
        for pk, undoes in self.order_by("pk").values_list("pk", "undoes"):
            if undoes in found:
                del found[undoes]
            else:
                found[pk] = None
        return list(found)

    def make_final(self) -> None:
        self.exclude(steps=None).update(steps=None, needs=[])

    def forget(self, keys: Iterable[str]) -> None:
        """Erase what the history holds of these results."""
        changes: set[int] = set()
        for entries in _in_batches(Entry.objects.all(), "result", keys):
            changes.update(entries.values_list("change", flat=True))
            entries.delete()
        for linked in _in_batches(self.defer("steps"), "pk", changes):
            linked.exclude(entries__via="").delete()
            # The rest also changed a result that stays.
            linked.make_final()
            linked.exclude(details=[]).update(
                details=[], summary="Made a change that involved something now deleted for good"
            )
            Entry.objects.filter(change__in=linked).exclude(via="").update(via="Several")


class Change(models.Model):
    """One press of a button, or one run of a command."""

    # A name and not a key, so that it outlives the account. Empty for a command or a script.
    who = models.CharField(max_length=150, blank=True)
    when = models.DateTimeField(default=timezone.now)
    summary = models.TextField()
    details = models.JSONField(default=list)
    undoes = models.OneToOneField("self", models.SET_NULL, null=True, related_name="undone_by")
    steps = models.BinaryField(null=True)
    """What undoing it takes: see `steps.py`."""
    needs = models.JSONField(default=list)
    """The permissions to undo it. Empty once it is final."""

    objects = _ChangeQuerySet.as_manager()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.summary

    @property
    def author(self) -> str:
        return self.who or "a command or script"

    @property
    def undo_url(self) -> str:
        return self.entries.filter(via="").earliest("pk").subject.url("undo")

    def allows_undo(self, user: Any) -> bool:
        return bool(self.needs) and user.has_perms(self.needs)


class Entry(models.Model):
    """A change's place in one result's history."""

    change = models.ForeignKey(Change, models.CASCADE, related_name="entries")
    result = models.CharField(max_length=100)
    via = models.TextField(blank=True)
    """The part that changed, where it wasn't this result itself: an episode of a batch."""

    class Meta:
        default_permissions = ()
        indexes = [models.Index(name="entry_by_result", fields=["result", "change"])]

    def __str__(self) -> str:
        return self.result

    @property
    def subject(self) -> "Result":
        return _named(self.result)


def _key(model: type[models.Model], pk: int) -> str:
    return f"{model._meta.label_lower}:{pk}"


def _named(key: str) -> "Result":
    """The result with this key, not yet loaded."""
    label, _, pk = key.partition(":")
    result: Result = apps.get_model(label)(pk=int(pk))
    return result
