"""The lock on owners, the ready-made groups, and the access to each job that they give."""

from collections.abc import Iterable
from typing import Any

from django.contrib.auth.models import Group, Permission, User
from django.db import DEFAULT_DB_ALIAS
from django.db.models import TextChoices

from config.web.jobs import JobConfig, all_jobs
from config.web.permissions import OWNER

PRODUCERS = "Producers"
VIEWERS = "Viewers"


class Access(TextChoices):
    NONE = "none"
    VIEW = "view"
    EDIT = "edit"


def lock_owners() -> list[User]:
    """Return the owners, and hold off changes to them or their links until the transaction ends.

    With one lock for them all, there is no order to get wrong.
    """
    return list(User.objects.select_for_update(no_key=True).filter(**OWNER).order_by("pk"))


def ready_made_groups() -> dict[str, tuple[Access, list[JobConfig]]]:
    """Return each group's name, with the access that it gives and the jobs that it gives it to."""
    groups = {PRODUCERS: (Access.EDIT, all_jobs()), VIEWERS: (Access.VIEW, all_jobs())}
    for job in all_jobs():
        for access in [Access.VIEW, Access.EDIT]:
            groups[_group_name(job, access)] = (access, [job])
    return groups


def create_groups(using: str = DEFAULT_DB_ALIAS, **kwargs: Any) -> None:
    state = kwargs.get("apps")
    if state and not {"auth", "contenttypes"} <= set(state.all_models):
        return  # A partial migration has not made the tables yet.
    for name in ready_made_groups():
        _create_group(name, using)


def group_for(job: JobConfig, access: Access) -> Group:
    """Return a ready-made group, which is made again if an owner has deleted or renamed it."""
    name = _group_name(job, access)
    return Group.objects.filter(name=name).first() or _create_group(name)


def access_by_job(groups: Iterable[Group]) -> dict[JobConfig, Access]:
    """Return the access that the ready-made ones among these groups give together."""
    names = {group.name for group in groups}
    found = dict.fromkeys(all_jobs(), Access.NONE)
    for name, (access, jobs) in ready_made_groups().items():
        for job in jobs:
            if name in names and found[job] != Access.EDIT:
                found[job] = access
    return found


def edits(groups: Iterable[Group]) -> bool:
    """Return whether these groups edit any job, and so get the admin."""
    return Access.EDIT in access_by_job(groups).values()


def _group_name(job: JobConfig, access: Access) -> str:
    return f"{job.verbose_name}: {access}"


def _create_group(name: str, using: str = DEFAULT_DB_ALIAS) -> Group:
    access, jobs = ready_made_groups()[name]
    labels = [job.label for job in jobs]
    permissions = Permission.objects.using(using).filter(content_type__app_label__in=labels)
    if access == Access.VIEW:
        permissions = permissions.filter(codename__startswith="view_")
    group, _ = Group.objects.using(using).get_or_create(name=name)
    group.permissions.add(*permissions)
    return group
