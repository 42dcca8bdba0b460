"""An import that has been started on the page, and is not yet stored."""

import secrets
from collections.abc import Sequence
from datetime import timedelta
from functools import cached_property
from typing import Self

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models, transaction
from django.http import QueryDict
from django.urls import reverse
from django.utils import timezone

from config.formats.reading import Upload

# Clearing runs hourly, so none outlasts a day. A file may hold columns never meant for Lineup.
_LIFETIME = timedelta(hours=23)
_MOST_KEPT = 10
"""A person's older imports in an app make way, so that abandoned ones can't fill the disk."""


class PendingImport(models.Model):
    """Files, and the choices made about them so far. Only their uploader can reach them."""

    id = models.CharField(primary_key=True, max_length=43, default=secrets.token_urlsafe)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    job = models.CharField(max_length=100)
    created_at = models.DateTimeField(default=timezone.now)
    query = models.TextField(blank=True)
    """The choices, URL-encoded, in the fields that a script would send."""

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return ", ".join(self.files.values_list("name", flat=True))

    def url(self, step: str = "preview") -> str:
        return reverse(f"{self.job}:import-{step}", args=[self.pk])

    @classmethod
    def of(cls, user: User, job: str) -> models.QuerySet[Self]:
        """Return those that a person can still go on with in one app, the newest first."""
        live = cls.objects.filter(created_at__gt=timezone.now() - _LIFETIME)
        return live.filter(user=user, job=job).order_by("-created_at")

    @cached_property
    def choices(self) -> QueryDict:
        """The choices, which can be changed in place and then saved."""
        return QueryDict(self.query, mutable=True)

    @property
    def into(self) -> str:
        return self.choices.get("into", "")

    def choose_target(self, into: str, mode: str = "add") -> None:
        """Send the files into a stored result, or with an empty `into` make a new one."""
        self.choices["into"] = into
        for name in ["update", "replace"]:
            self.choices[name] = "on" if into and name == mode else "off"
        if not into:
            self.choices.pop("suggested", None)
        self.forget_answers()

    def drop_suggestion(self) -> None:
        """Forget the target if the person didn't come from it, and it only resembled the files."""
        if "suggested" in self.choices:
            self.choose_target("")

    def forget_answers(self) -> None:
        """Drop the answers to a plan, since a yes to removing rows must not pass to another."""
        self.choices.setlist("take", [])
        self.choices.setlist("leave", [])

    def save_choices(self) -> None:
        # `save()` would bring back one that a second press has just imported.
        PendingImport.objects.filter(pk=self.pk).update(query=self.choices.urlencode())

    @cached_property
    def uploads(self) -> list[Upload]:
        return [Upload(file.name, bytes(file.data)) for file in self.files.all()]

    @transaction.atomic
    def save_with(self, uploads: Sequence[Upload]) -> None:
        """Save it with these files, in place of any that it had."""
        self.query = self.choices.urlencode()
        self.save()
        self.files.all().delete()
        for upload in uploads:
            self.files.create(name=upload.name, data=upload.data)
        self.uploads = list(uploads)
        for older in self.of(self.user, self.job)[_MOST_KEPT:]:
            older.delete()


class PendingFile(models.Model):
    pending = models.ForeignKey(PendingImport, models.CASCADE, related_name="files")
    name = models.TextField()
    data = models.BinaryField()

    class Meta:
        default_permissions = ()
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


def clear_old_imports(**kwargs: object) -> None:
    PendingImport.objects.filter(created_at__lte=timezone.now() - _LIFETIME).delete()
