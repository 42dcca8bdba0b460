import secrets
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Self

from django.contrib.auth.models import Group, User
from django.db import models
from django.utils.timezone import now

from config.web.fields import NameField
from config.web.permissions import OWNER

TOKEN_PREFIX = "lineup_"
_LINK_LASTS = timedelta(weeks=1)


class AccessToken(models.Model):
    """Lets a script act as its owner. It is random, so a quick hash is as safe as a slow one."""

    user = models.ForeignKey(User, models.CASCADE, related_name="access_tokens")
    name = NameField()
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ()
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    def issue(self) -> str:
        """Save it, and return its text, which can't be had again."""
        text = TOKEN_PREFIX + secrets.token_urlsafe(32)
        self.digest = token_digest(text)
        self.save()
        return text


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def usable(self) -> Self:
        return self.filter(
            models.Q(user=None) | models.Q(user__is_active=True),
            expires_at__gt=now(),
            made_by__in=User.objects.filter(**OWNER),
        )


class Invitation(models.Model):
    """A one-time link that makes an account in `groups`, or else resets the password of `user`."""

    name = NameField()
    groups = models.ManyToManyField(Group, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="reset_links")
    revoke_tokens = models.BooleanField(default=True)
    made_by = models.ForeignKey(User, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    expires_at = models.DateTimeField()

    objects = InvitationQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        ordering = ["pk"]

    def __str__(self) -> str:
        return str(self.user or self.name)

    def issue(self) -> str:
        """Save it, and return the secret part of its link, which can't be had again."""
        text = secrets.token_urlsafe(32)
        self.digest = token_digest(text)
        self.expires_at = now() + _LINK_LASTS
        self.save()
        return text


class SetAside(models.Model):
    """A link, token, account or access that a restore took away, and that nobody revoked.

    It lets nobody in. It only spares that grant when a backup that holds it is restored.
    """

    what = models.TextField()
    account = models.TextField(blank=True)
    key = models.TextField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.what


def account_key(pk: int, date_joined: datetime | str) -> str:
    """Name an account across backups. A restore can free its id for someone else."""
    return f"{pk} {str(date_joined)[:19]}"  # Forms and dumps round the fraction of a second.


def token_digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()
