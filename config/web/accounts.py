"""Who gets in: the ready-made groups, the first account, and where a sign-in comes from."""

from ipaddress import ip_address
from typing import Any

from django.conf import settings
from django.contrib.auth.models import Group, Permission, User
from django.db import DEFAULT_DB_ALIAS
from django.http import HttpRequest

from config.web.jobs import all_jobs
from config.web.models import WelcomeLink

PRODUCERS = "Producers"
VIEWERS = "Viewers"


def create_groups(using: str = DEFAULT_DB_ALIAS, **kwargs: Any) -> None:
    if (state := kwargs.get("apps")) and not {"auth", "contenttypes"} <= set(state.all_models):
        return  # A partial migration has not made the tables yet.
    labels = [job.label for job in all_jobs()]
    everything = Permission.objects.using(using).filter(content_type__app_label__in=labels)
    roles = {PRODUCERS: everything, VIEWERS: everything.filter(codename__startswith="view_")}
    for name, permissions in roles.items():
        group, _ = Group.objects.using(using).get_or_create(name=name)
        group.permissions.add(*permissions)


def welcome_link() -> str | None:
    """The path that makes the first account, while there is none."""
    if User.objects.exists():
        WelcomeLink.objects.all().delete()
        return None
    link, _ = WelcomeLink.objects.get_or_create(pk=1)
    return link.get_absolute_url()


def client_address(request: HttpRequest) -> str | None:
    """Behind the proxy, the address that it appended. Earlier ones are the client's own claims."""
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.BEHIND_PROXY else ""
    try:
        return str(ip_address(forwarded.rpartition(",")[2].strip()))
    except ValueError:
        return request.META.get("REMOTE_ADDR")
