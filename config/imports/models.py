"""An import that has been started on the page, and is not yet stored."""

from collections.abc import Sequence
from datetime import timedelta
from functools import cached_property
from typing import Self

from django.conf import settings
from django.db import models, transaction
from django.http import QueryDict
from django.urls import reverse
from django.utils import timezone

from config.formats.reading import Upload
from config.web.models import new_token

# Clearing runs hourly, so none outlasts a day. A file may hold columns never meant for Lineup.
_LIFETIME = timedelta(hours=23)


class _PendingImportQuerySet(models.QuerySet["PendingImport"]):
    def live(self) -> Self:
        return self.filter(created_at__gt=timezone.now() - _LIFETIME)


class PendingImport(models.Model):
    """Files, and the choices made about them so far. Only their uploader can reach them."""

    id = models.CharField(primary_key=True, max_length=32, default=new_token)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    job = models.CharField(max_length=100)
    created_at = models.DateTimeField(default=timezone.now)
    query = models.TextField(blank=True)
    """The choices, URL-encoded, in the fields that a script would send."""

    objects = _PendingImportQuerySet.as_manager()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return ", ".join(self.files.values_list("name", flat=True))

    def url(self, step: str = "preview") -> str:
        return reverse(f"{self.job}:import-{step}", args=[self.pk])

    @property
    def choices(self) -> QueryDict:
        return QueryDict(self.query, mutable=True)

    def save_choices(self, choices: QueryDict) -> None:
        self.query = choices.urlencode()
        PendingImport.objects.filter(pk=self.pk).update(query=self.query)

    @cached_property
    def uploads(self) -> list[Upload]:
        return [Upload(file.name, bytes(file.data)) for file in self.files.all()]

    @transaction.atomic
    def save_with(self, uploads: Sequence[Upload]) -> None:
        """Save it with these files, in place of any that it had."""
        self.save()
        self.files.all().delete()
        for upload in uploads:
            self.files.create(name=upload.name, data=upload.data)
        self.uploads = list(uploads)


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
