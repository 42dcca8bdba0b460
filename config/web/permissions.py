"""What each action takes. One answer decides whether a control shows and its request passes."""

from typing import NamedTuple

from django.contrib.auth.models import AnonymousUser, User

from config.web.jobs import JobConfig, all_jobs, get_job
from config.web.models import Editable, Result

OWNER = {"is_active": True, "is_staff": True, "is_superuser": True}


class _Needs(NamedTuple):
    """The verbs of Django's permissions on a result, and on the parts and rows that it holds."""

    result: list[str]
    contents: list[str]


_ACTIONS = {
    "view": _Needs(["view"], []),
    "add": _Needs(["add"], []),
    "change": _Needs(["change"], []),
    "delete": _Needs(["delete"], []),
    "add_row": _Needs(["view"], ["add"]),
    "change_row": _Needs(["view"], ["change"]),
    "delete_row": _Needs(["view"], ["delete"]),
    "change_all": _Needs(["change"], ["change"]),
    "add_to": _Needs(["add", "change"], ["add"]),
    "replace": _Needs(["add", "change"], ["add", "change", "delete"]),
}


def is_owner(user: User | AnonymousUser) -> bool:
    return all(getattr(user, flag) for flag in OWNER)


def allowed_actions(user: User | AnonymousUser, model: type[Result]) -> dict[str, bool]:
    if user.is_superuser:
        return dict.fromkeys([*_ACTIONS, "undo"], True) | {"delete_for_good": is_owner(user)}
    job = get_job(model._meta.app_label)
    contents: list[type[Editable]] = [job.row_model]
    if model is not job.result_model:  # A parent holds results as well as their rows.
        contents.append(job.result_model)
    held = user.get_all_permissions()
    may = {}
    for action, needs in _ACTIONS.items():
        wanted = {model.permission(verb) for verb in needs.result}
        for verb in needs.contents:
            wanted.update(each.permission(verb) for each in contents)
        may[action] = wanted <= held
    # Each change then has needs of its own: see `Change.allows_undo`.
    may["undo"] = may["view"] and any(may[action] for action in may if action != "view")
    may["delete_for_good"] = False  # No permission gives it, since nobody could take it back.
    return may


def visible_jobs(user: User | AnonymousUser) -> list[JobConfig]:
    """Return the jobs that this user may view. Nothing that they see may name any other."""
    return [job for job in all_jobs() if user.has_perm(job.result_model.permission("view"))]


def trash_open_to(user: User | AnonymousUser) -> list[type[Result]]:
    """Return the models whose results this user may restore."""
    models = []
    for job in all_jobs():
        for model in job.result_models:
            if allowed_actions(user, model)["delete"]:
                models.append(model)
    return models
