"""Moving results to the trash, and back. `config.web.erasing` empties it."""

from datetime import datetime

from django.db.models import Q
from django.utils import timezone

from config.formats.text import quote
from config.web.history.recording import changing
from config.web.history.tracked import count_of
from config.web.models import Result


def move_to_trash(*results: Result) -> None:
    with changing(*results) as change:
        for result in results:
            _set_deleted_at(result, timezone.now())
        what = quote(results[0].label)
        if len(results) > 1:
            what = count_of(type(results[0]), len(results))
        change.summary = f"Moved {what} to the trash"


def restore(result: Result) -> None:
    """Take a result and its parent out of the trash. It leaves a parent that has a copy of it."""
    with changing(result, trashed=True) as change:
        title = quote(result.label)
        parent = result.parent
        if parent and parent.deleted_at:
            _set_deleted_at(parent, None)
            result.refresh_from_db()
            title = f"{quote(parent.title)}, with {title}"
            change.summary = f"Restored {title}"
        if result.deleted_at:
            if result.has_duplicate():
                change.watch(result.as_queryset())
                result.as_queryset().update(**{result.parent_field: None})
                title += f" outside {quote(str(parent))}, which has another copy of it now"
            _set_deleted_at(result, None)
            change.summary = f"Restored {title}"


def _set_deleted_at(result: Result, when: datetime | None) -> None:
    """Parts go and come back with their parent, unless they were deleted on their own before."""
    with changing() as change:
        for rows in [*result.parts, result.as_queryset()]:
            moving = rows.filter(Q(deleted_at=result.deleted_at))
            change.watch(moving)
            moving.update(deleted_at=when)
