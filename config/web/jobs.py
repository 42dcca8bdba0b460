"""A job is an installed app that describes itself with a JobConfig."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, cast

from django.apps import AppConfig, apps

from config.formats.layouts import Layout
from config.formats.reading import Reading, Upload, read

if TYPE_CHECKING:
    from config.web.models import Result


class JobConfig(AppConfig):
    purpose: ClassVar[str]
    shares: ClassVar[str]
    """What a read-only link shows."""
    layout: ClassVar[Layout[Any]]
    result_name: ClassVar[str]
    many_files: ClassVar[bool] = False

    @property
    def result_model(self) -> "type[Result]":
        return cast("type[Result]", self.get_model(self.result_name))

    @cached_property
    def example(self) -> str:
        return self.read_example("example.txt")

    def read_example(self, name: str) -> str:
        return Path(self.path, "examples", name).read_text("utf-8")

    def read(
        self, uploads: Sequence[Upload], *, encoding: str | None, skip_bad_lines: bool
    ) -> Reading[Any]:
        others = [job.layout for job in all_jobs() if job is not self]
        return read(
            uploads, self.layout, others=others, encoding=encoding, skip_bad_lines=skip_bad_lines
        )


def all_jobs() -> list[JobConfig]:
    return [app for app in apps.get_app_configs() if isinstance(app, JobConfig)]


def get_job(label: str) -> JobConfig:
    return cast(JobConfig, apps.get_app_config(label))
