"""What the history tells of people's edits since a result's last import."""

from collections.abc import Collection, Iterator

from config.web.history.diffs import Steps
from config.web.history.models import Change, LastReading
from config.web.history.tracked import Tracked
from config.web.models import Result


def who_changed(
    result: Result, model: type[Tracked], values: Collection[tuple[int, str]]
) -> dict[tuple[int, str], Change]:
    """For each id and field, the latest edit to it that the history still has the steps of."""
    wanted = set(values)
    found: dict[tuple[int, str], Change] = {}
    if not wanted:
        return found
    for change in _newest_first(result):
        if len(found) == len(wanted) or not change.steps:
            break
        if _is_import(change):
            continue
        for diff in Steps.unpack(change.steps).diffs:
            for row in diff.rows if diff.model is model else []:
                for value in wanted.intersection((row.pk, name) for name in diff.altered(row)):
                    found.setdefault(value, change)
    return found


def _newest_first(result: Result) -> Iterator[Change]:
    for pk in reversed(Change.objects.to(result.key).standing()):
        yield Change.objects.get(pk=pk)


def _is_import(change: Change) -> bool:
    while change.undoes:  # What stands in the history and undoes something is a redo.
        change = change.undoes
    return LastReading.objects.filter(change=change).exists()
