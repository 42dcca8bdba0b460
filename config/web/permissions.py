"""What each action takes. One answer decides whether a control shows and its request passes."""

from typing import Any

from config.web.jobs import all_jobs, get_job
from config.web.models import Result

# Django's permissions on the result, and on its rows.
_NEEDS = {
    "view": ("view", ""),
    "add": ("add", ""),
    "change": ("change", ""),
    "delete": ("delete", ""),
    "add_row": ("view", "add"),
    "change_row": ("view", "change"),
    "delete_row": ("view", "delete"),
    "change_all": ("change", "change"),
    "add_to": ("add change", "add"),
    "replace": ("add change", "add change delete"),
}


def _allowed(user: Any, model: type[Result]) -> dict[str, bool]:
    row = get_job(model._meta.app_label).row_model
    held = user.get_all_permissions() if not user.is_superuser else None
    may = {
        action: held is None
        or held >= {*map(model.permission, own.split()), *map(row.permission, rows.split())}
        for action, (own, rows) in _NEEDS.items()
    }
    # Each change then has needs of its own: see `Change.allows_undo`.
    return may | {"undo": may["view"] and any(may[action] for action in may if action != "view")}


def _trash_open_to(user: Any) -> list[type[Result]]:
    models = (model for job in all_jobs() for model in job.result_models)
    return [model for model in models if _allowed(user, model)["delete"]]
