"""Results in a list to choose from, told apart by size and date."""

from typing import Any, TypeVar

from django.db.models import Count, Q, QuerySet
from django.forms import ModelChoiceField

from config.web.history.tracked import Tracked, count_of
from config.web.jobs import get_job
from config.web.models import Result

_Results = TypeVar("_Results", bound=QuerySet[Result])


def _counted_model(model: type[Result]) -> type[Tracked]:
    job = get_job(model._meta.app_label)
    return job.row_model if model is job.result_model else job.result_model


def with_size(results: _Results) -> _Results:
    """Annotate each result with `size`: the number of its rows, or of a parent's parts."""
    model = results.model
    counted = _counted_model(model)
    name = next(each.name for each in model._meta.related_objects if each.related_model is counted)
    outside_trash = Q((f"{name}__deleted_at", None)) if counted.parent_field else None
    sized = results.defer("caveats").annotate(size=Count(name, filter=outside_trash))
    return sized.order_by(*Result.Meta.ordering)  # Counting drops a model's own ordering.


def choice_label(result: Result) -> str:
    size = count_of(_counted_model(type(result)), result.size)
    return f"{result.label} ({size}, {result.when})"


class ResultChoiceField(ModelChoiceField[Result]):
    def __init__(self, queryset: QuerySet[Result], **kwargs: Any) -> None:
        super().__init__(with_size(queryset), **kwargs)

    def label_from_instance(self, obj: Result) -> str:
        return choice_label(obj)
