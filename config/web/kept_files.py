"""Files that wait for a choice, a preview or a second reading."""

from datetime import timedelta
from typing import Self

from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.db import connection, models
from django.utils import timezone

from config.formats.reading import Upload
from config.web.history.models import Change
from config.web.history.tracked import Tracked

PASTED = "Pasted text"
"""The name of what is pasted, in place of a file's."""

# Clearing runs hourly, so none outlasts a day. A file may hold columns never meant for Lineup.
_LIFETIME = timedelta(hours=23)


class _KeptFileQuerySet(models.QuerySet["KeptFile"]):
    def of(self, user: User | AnonymousUser) -> Self:
        return self.filter(user=user.pk, created_at__gt=timezone.now() - _LIFETIME)

    def expired(self) -> Self:
        return self.filter(created_at__lte=timezone.now() - _LIFETIME)


class KeptFile(models.Model):
    """For its uploader alone."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    name = models.TextField()
    # Once imported: what that did, and the form that did it.
    change = models.ForeignKey(Change, models.CASCADE, null=True)
    result = models.CharField(max_length=100, blank=True)
    form = models.JSONField(default=dict)
    data = models.BinaryField()

    objects = _KeptFileQuerySet.as_manager()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name

    @property
    def upload(self) -> Upload:
        return Upload(self.name, bytes(self.data))


def latest_rereadable(user: User, result: Tracked) -> int | None:
    """The id of this user's latest import into the result that can be read again.

    In SQL, because every result's page asks, and building the QuerySet took an eighth of its time.
    """
    cutoff = connection.ops.adapt_datetimefield_value(timezone.now() - _LIFETIME)
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT MAX(change_id) FROM web_keptfile"
            " WHERE user_id = %s AND result = %s AND created_at > %s"
            " AND NOT EXISTS (SELECT 1 FROM web_change WHERE undoes_id = change_id)",
            [user.pk, result.key, cutoff],
        )
        change: int | None = cursor.fetchone()[0]
    return change
