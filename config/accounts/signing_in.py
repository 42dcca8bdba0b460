"""The first account's link, and the pause after failed sign-ins."""

from ipaddress import IPv6Address, IPv6Network, ip_address

from axes.models import AccessAttempt
from axes.utils import reset
from django.conf import settings
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.utils import timezone

from config.accounts.revoking import revoke_for_new_password
from config.web.models import WelcomeLink


def welcome_link() -> str | None:
    """Return the path that makes the first account, while there is none."""
    if User.objects.exists():
        WelcomeLink.objects.all().delete()
        return None
    link, _ = WelcomeLink.objects.get_or_create(pk=1)
    return link.get_absolute_url()


def client_address(request: HttpRequest) -> str | None:
    """Return where a request came from.

    Behind the proxy, that is the address that it appended. Earlier ones are the client's claims.
    """
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.BEHIND_PROXY else ""
    for text in [forwarded.rpartition(",")[2].strip(), request.META.get("REMOTE_ADDR", "")]:
        try:
            address = ip_address(text)
        except ValueError:
            continue
        if isinstance(address, IPv6Address):
            # One subscriber has a whole /64, and can send from any address in it.
            network = IPv6Network((int(address), 64), strict=False)
            address = address.ipv4_mapped or network.network_address
        return str(address)
    return None


def clear_old_attempts(**kwargs: object) -> None:
    """Delete the failed sign-ins that no longer count, since a name may be a mistyped password."""
    cutoff = timezone.now() - settings.AXES_COOLOFF_TIME
    AccessAttempt.objects.filter(attempt_time__lt=cutoff).delete()


class LiftLockout:
    """A new password ends the pause, any link to reset the old one, and the access tokens.

    Validators are how Django tells of a new password, however it was set. They aren't told when
    signing in only upgrades the hash.
    """

    def validate(self, password: str, user: User | None = None) -> None:
        """Any password will do here."""

    def password_changed(self, password: str, user: User) -> None:
        reset(username=user.get_username())
        revoke_for_new_password(user)

    def get_help_text(self) -> str:
        return "Your password works at once, even after failed sign-ins."
