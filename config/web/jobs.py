"""A job is an installed app that declares itself, once, with a JobConfig."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Generic, cast

from django.apps import AppConfig, apps
from typing_extensions import TypeVar

from config.formats.writers import Export

if TYPE_CHECKING:  # Django loads this module before any model.
    from config.web.models import Member, Result

_Result = TypeVar("_Result", bound="Result", default="Result")


class JobConfig(AppConfig, Generic[_Result]):
    purpose: ClassVar[str]
    result_name: ClassVar[str]
    row_name: ClassVar[str]
    """The model whose permissions guard a result's contents."""
    export: Callable[[_Result], Export]
    """Returns a result as its downloads have it."""

    @property
    def result_model(self) -> "type[Result]":
        return cast("type[Result]", self.get_model(self.result_name))

    @cached_property
    def result_models(self) -> "list[type[Result]]":
        """The result's model, after that of its parent if it can have one."""
        model = self.result_model
        if not model.parent_field:
            return [model]
        return [cast("type[Result]", model.related_model(model.parent_field)), model]

    @cached_property
    def row_model(self) -> "type[Member]":
        return cast("type[Member]", self.get_model(self.row_name))


def all_jobs() -> list[JobConfig]:
    return [app for app in apps.get_app_configs() if isinstance(app, JobConfig)]


def get_job(label: str) -> JobConfig:
    return cast(JobConfig, apps.get_app_config(label))
