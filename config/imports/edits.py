"""What the history tells of people's edits since a result's last import."""

from collections.abc import Collection

from config.web.history.diffs import Steps
from config.web.history.models import Change, LastReading
from config.web.history.tracked import Tracked
from config.web.models import Result


def who_changed(
    result: Result, model: type[Tracked], values: Collection[tuple[int, str]]
) -> dict[tuple[int, str], Change]:
    """Return the latest edit to each id and field, where the history still has its steps."""
    wanted = set(values)
    found: dict[tuple[int, str], Change] = {}
    if not wanted:
        return found
    for pk in reversed(Change.objects.to(result.key).standing()):
        change = Change.objects.get(pk=pk)
        if len(found) == len(wanted) or not change.steps:
            break
        if _is_import(change):
            continue
        for diff in Steps.unpack(change.steps).diffs:
            if diff.model is not model:
                continue
            for row in diff.rows:
                for name in diff.altered(row):
                    if (row.pk, name) in wanted:
                        found.setdefault((row.pk, name), change)
    return found


def _is_import(change: Change) -> bool:
    while change.undoes:  # What stands in the history and undoes something is a redo.
        change = change.undoes
    return LastReading.objects.filter(change=change).exists()
