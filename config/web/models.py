"""What every job's records have in common, and the site's own bookkeeping."""

import secrets
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any, Self, cast

from django.db import models
from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from typing_extensions import TypeVar

from config.formats.problems import ASSUMED, MISSING, Problem
from config.formats.text import fold, tidy
from config.web.fields import NameField, SearchField
from config.web.history.diffs import Diff
from config.web.history.models import Change, in_trash
from config.web.history.recording import changing, rows_changed
from config.web.history.tracked import Tracked, keys_with_parts

_Model = TypeVar("_Model", bound=models.Model, default=Any)


def new_token() -> str:
    return secrets.token_urlsafe(24)


def as_json(problems: Iterable[Problem]) -> list[dict[str, object]]:
    return [asdict(problem) for problem in problems]


class SearchQuerySet(models.QuerySet[_Model]):
    """For a model with a SearchField named `search_text`."""

    @staticmethod
    def holding(text: str, field: str = "search_text") -> models.Q:
        wanted = fold(tidy(text[:200].replace("\0", " ")))
        return models.Q((f"{field}__contains", wanted)) if wanted else models.Q()

    def search(self, text: str) -> Self:
        return self.filter(self.holding(text))


class ResultManager(models.Manager[Any]):
    """Hides the trash, so that pages, pickers and related managers do so unasked."""

    def get_queryset(self) -> models.QuerySet["Result"]:
        return super().get_queryset().filter(deleted_at=None)


class Editable(Tracked):
    """A record that two people may have open at once."""

    class Meta:
        abstract = True

    def save(self, **kwargs: Any) -> None:
        if saved := kwargs.get("update_fields"):
            saved = set(saved)
            for field in self._meta.concrete_fields:
                if isinstance(field, SearchField) and not saved.isdisjoint(field.sources):
                    saved.add(field.name)
            kwargs["update_fields"] = saved
        super().save(**kwargs)

    @property
    def result(self) -> "Result":
        """The result that this record is, or is a row of."""
        if self.result_field:
            return cast(Result, getattr(self, self.result_field))
        return cast(Result, self)

    def lock(self) -> None:
        """Hold off other writers until the transaction ends, and reload."""
        with changing() as change:
            change.lock(self.result)
            self.refresh_from_db()


class Result(Editable):
    """Something with an ordered page of its own."""

    title = NameField()
    search_text = SearchField("title")
    changed_at = models.DateTimeField("last changed", auto_now=True)
    caveats = models.JSONField(default=list, editable=False)
    # NULL while unshared, because empty strings would break uniqueness.
    share_token = models.CharField(max_length=32, null=True, unique=True, editable=False)  # noqa: DJ001
    read_as = models.JSONField(default=dict, editable=False)
    """The columns, sheet and date order that were chosen for its files."""
    deleted_at = models.DateTimeField(null=True, editable=False)
    size: int  # Only on results from `pickers.with_size`.

    class Meta:
        abstract = True
        ordering = ["-changed_at", "-pk"]

    def __str__(self) -> str:
        return self.title

    def save(self, **kwargs: Any) -> None:
        with changing() as change:
            adding = self._state.adding or self.pk is None
            if not adding and self.key not in change.made:
                change.lock(self)
                change.watch(self.as_queryset())
            super().save(**kwargs)
            if adding:
                change.made[self.key] = self

    def get_absolute_url(self) -> str:
        return self.url()

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        """Delete it for good, with its history."""
        with changing() as change:
            change.lock_app(type(self))
            Change.objects.forget(keys_with_parts([self]))
            return super().delete(*args, **kwargs)

    @classmethod
    def in_trash(cls) -> models.QuerySet[Self]:
        return cls._base_manager.filter(in_trash())

    @classmethod
    def with_trash(cls) -> models.QuerySet[Self]:
        return cls.in_trash() | cls._default_manager.all()

    def url(self, action: str = "", *args: object) -> str:
        """Return the address of its page, or of the route named `action`."""
        name = f"{self._meta.app_label}:{self._meta.model_name}"
        if action:
            name += f"-{action}"
        return reverse(name, args=args or [self.pk])

    @property
    def into_value(self) -> str:
        """How an import's field `into` names it: its address within the app, such as `12`."""
        return self.url().strip("/").partition("/")[2]

    @property
    def parent(self) -> "Result | None":
        return getattr(self, self.parent_field) if self.parent_field else None

    @property
    def when(self) -> str:
        return f"changed {date_format(timezone.localtime(self.changed_at), 'j M Y, H:i')}"

    @property
    def lacks_records(self) -> bool:
        """Whether an import left some out."""
        return any(each.kind == MISSING for each in self.problems)

    @property
    def problems(self) -> list[Problem]:
        return [Problem(**caveat) for caveat in self.caveats]

    @property
    def warnings(self) -> list[Problem]:
        """The problems that its page goes on showing. What was assumed is said at the import."""
        return [each for each in self.problems if each.kind != ASSUMED]

    @classmethod
    def today(cls) -> dict[str, object]:
        """Return what the job's `today.html` shows on the home page, if there is any result."""
        return {}

    def check_contents(self) -> None:
        """Raise BadValue if the rows together break a rule that the database doesn't hold."""

    def has_duplicate(self) -> bool:
        """Return whether its parent holds another copy of it."""
        return False

    def touch(self) -> None:
        self.as_queryset().update(changed_at=timezone.now())


@receiver(rows_changed)
def _touch_parts(diff: Diff, **kwargs: object) -> None:
    """A part's page names its parent, and says if that is shared, so it changes with it."""
    if issubclass(diff.model, Result):
        shown = {"title", "share_token"}
        pks = [row.pk for row in diff.rows if shown.intersection(diff.altered(row))]
        for result in diff.model._base_manager.filter(pk__in=pks):
            for parts in result.parts:
                parts.update(changed_at=timezone.now())


class Member(Editable):
    """A row of a result. Saving or deleting it is a change to that result."""

    class Meta:
        abstract = True

    def save(self, **kwargs: Any) -> None:
        with changing() as change:
            change.lock(self.result)
            watched = self.result.key not in change.made
            if watched and self.pk:
                change.watch(self.as_queryset())
            super().save(**kwargs)
            if watched:
                change.note_before(type(self), {self.pk: None})

    def get_absolute_url(self) -> str:
        return self.result.get_absolute_url()

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        with changing() as change:
            change.lock(self.result)
            change.watch(self.as_queryset())
            return super().delete(*args, **kwargs)


class WelcomeLink(models.Model):
    """The link that makes the first account. Using it deletes it."""

    token = models.CharField(max_length=32, default=new_token)

    def __str__(self) -> str:
        return "Link for the first account"

    def get_absolute_url(self) -> str:
        return reverse("welcome", args=[self.token])
