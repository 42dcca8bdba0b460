"""Results in a list to choose from, told apart by size and date."""

from typing import Any, TypeVar

from django.db.models import Count, Q, QuerySet
from django.forms import ModelChoiceField

from config.web.history.wording import _count_of
from config.web.jobs import get_job

_Results = TypeVar("_Results", bound=QuerySet[Any])


def _part_model(model: Any) -> Any:
    job = get_job(model._meta.app_label)
    return job.row_model if model is job.result_model else job.result_model


def _sized(results: _Results) -> _Results:
    """With `size`: a result's rows, or a whole's parts."""
    part = _part_model(results.model)
    name = part._meta.get_field(part.result_field or part.whole_field).remote_field.name
    there = None if part.result_field else Q(**{f"{name}__deleted_at": None})
    sized: _Results = results.defer("caveats").annotate(size=Count(name, filter=there))
    return sized.order_by(*results.model._meta.ordering)


def _told_apart(result: Any) -> str:
    return f"{result} ({_count_of(_part_model(type(result)), result.size)}, {result.when})"


class _ResultChoice(ModelChoiceField[Any]):
    def __init__(self, queryset: QuerySet[Any], **kwargs: Any) -> None:
        super().__init__(_sized(queryset), **kwargs)

    def label_from_instance(self, obj: Any) -> str:
        return _told_apart(obj)
