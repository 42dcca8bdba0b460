"""What every job's records have in common, and the site's own bookkeeping."""

import secrets
from collections.abc import Callable, Iterable
from dataclasses import asdict
from typing import Any, Self

from django.contrib.contenttypes.fields import GenericForeignKey
from django.contrib.contenttypes.models import ContentType
from django.db import models, transaction
from django.urls import reverse
from django.utils import timezone

from config.formats.problems import Problem
from config.formats.text import fold, tidy
from config.web.fields import NameField, SearchField


def new_token() -> str:
    return secrets.token_urlsafe(24)


def as_json(problems: Iterable[Problem]) -> list[dict[str, Any]]:
    return [asdict(problem) for problem in problems]


class SearchQuerySet(models.QuerySet[Any]):
    """For a model with a SearchField named `search_text`."""

    @staticmethod
    def holding(text: str) -> models.Q:
        wanted = fold(tidy(text[:200].replace("\0", " ")))
        return models.Q(search_text__contains=wanted) if wanted else models.Q()

    def search(self, text: str) -> Self:
        return self.filter(self.holding(text))


class Editable(models.Model):
    """A record that two people may have open at once."""

    class Meta:
        abstract = True

    @classmethod
    def permission(cls, action: str) -> str:
        return f"{cls._meta.app_label}.{action}_{cls._meta.model_name}"

    @property
    def result(self) -> "Result":
        """The result that this record is, or is part of."""
        raise NotImplementedError

    def describe(self) -> str:
        """Every value that a form can overwrite, in words."""
        return str(self)

    def lock(self) -> None:
        """Hold off the result's other writers until the transaction ends, and reload."""
        type(self.result)._default_manager.select_for_update().get(pk=self.result.pk)
        self.refresh_from_db()


class Result(Editable):
    """Something with an ordered page of its own: an episode, an inventory, a notebook."""

    title = NameField()
    search_text = SearchField("title")
    changed_at = models.DateTimeField("last changed", auto_now=True)
    caveats = models.JSONField(default=list, editable=False)
    # NULL while unshared, because empty strings would break uniqueness.
    share_token = models.CharField(max_length=32, null=True, unique=True, editable=False)  # noqa: DJ001

    class Meta:
        abstract = True
        ordering = ["-changed_at", "-pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return self.url()

    @property
    def result(self) -> "Result":
        return self

    def url(self, action: str = "", *args: object) -> str:
        name = f"{self._meta.app_label}:{self._meta.model_name}"
        return reverse(f"{name}-{action}" if action else name, args=args or [self.pk])

    def contents(self) -> list[models.QuerySet[Any]]:
        """The records that are deleted along with this one."""
        raise NotImplementedError

    def touch(self) -> None:
        """Note a change to the contents. Call it first, since it also takes the result's lock."""
        type(self)._default_manager.filter(pk=self.pk).update(changed_at=timezone.now())


class Member(Editable):
    """A row of a result, which counts as changed whenever the row is."""

    class Meta:
        abstract = True

    @transaction.atomic
    def save(self, **kwargs: Any) -> None:
        self.result.touch()
        super().save(**kwargs)

    def get_absolute_url(self) -> str:
        return self.result.get_absolute_url()

    @transaction.atomic
    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        self.result.touch()
        return super().delete(*args, **kwargs)


class Receipt(models.Model):
    """Remembers what a form imported, so that sending it again leads to the same result."""

    key = models.CharField(max_length=64, primary_key=True)
    content_type = models.ForeignKey(ContentType, models.CASCADE, null=True)
    object_id = models.BigIntegerField(null=True)
    result = GenericForeignKey()

    def __str__(self) -> str:
        return self.key

    @classmethod
    @transaction.atomic
    def once(cls, key: str, store: Callable[[], Result]) -> Result:
        # A twin request waits here until the first has committed.
        receipt, _ = cls.objects.select_for_update().get_or_create(key=key)
        if isinstance(receipt.result, Result):
            return receipt.result
        result = receipt.result = store()
        receipt.save()
        return result


class WelcomeLink(models.Model):
    """The link that makes the first account. Using it deletes it."""

    token = models.CharField(max_length=32, default=new_token)

    def __str__(self) -> str:
        return "Link for the first account"

    def get_absolute_url(self) -> str:
        return reverse("welcome", args=[self.token])
