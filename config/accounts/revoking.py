"""What ends for good when an account gets a new password, or loses its status."""

from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session

from config.accounts.models import Invitation, SetAside, account_key
from config.web.permissions import OWNER, is_owner

_KEEPS_TOKENS = "_keeps_tokens"


def keep_tokens(user: User) -> None:
    """Spare the user's access tokens when this instance is saved with a new password."""
    setattr(user, _KEEPS_TOKENS, True)


def revoke_for_new_password(user: User) -> None:
    """Delete the user's reset links and access tokens. Django itself ends their sessions."""
    user.reset_links.all().delete()
    if not getattr(user, _KEEPS_TOKENS, False):
        user.access_tokens.all().delete()


def revoke_for_lost_status(
    instance: User, raw: bool, update_fields: frozenset[str] | None, **kwargs: Any
) -> None:
    """Before a user is saved, delete whatever ticking a box again would bring back to life.

    The stored status counts as well as the new one, since `update()` unticks without a signal.
    """
    if raw or (update_fields and update_fields.isdisjoint(OWNER)):
        return
    stored = User.objects.filter(pk=instance.pk).first()
    if not stored:
        return
    # A decision about the account outranks what it had before a restore.
    SetAside.objects.filter(account=account_key(stored.pk, stored.date_joined)).delete()
    if not (is_owner(stored) and is_owner(instance)):
        Invitation.objects.filter(made_by=stored).delete()
    if not (stored.is_active and instance.is_active):
        stored.access_tokens.all().delete()
        stored.reset_links.all().delete()
        _end_sessions(stored)


def _end_sessions(user: User) -> None:
    for session in Session.objects.all():
        if session.get_decoded().get(SESSION_KEY) == str(user.pk):
            session.delete()
