"""The ready-made groups."""

from typing import Any

from django.contrib.auth.models import Group, Permission
from django.db import DEFAULT_DB_ALIAS

from config.web.jobs import all_jobs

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
