"""A job is an installed app that declares itself, once, with a JobConfig."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Generic, Protocol, Unpack, cast

from django.apps import AppConfig, apps
from django.forms import Form
from django.utils.timezone import get_default_timezone
from typing_extensions import TypeVar

from config.formats.layouts import Layout
from config.formats.reading import Reading, ReadOptions, Upload, read
from config.formats.text import counted
from config.formats.writers import Export

if TYPE_CHECKING:  # Django loads this module before any model.
    from collections.abc import Callable

    from config.web.imports.plans import Mode, Plan
    from config.web.models import Member, Result

_Result = TypeVar("_Result", bound="Result", default="Result")
_Record = TypeVar("_Record", default=object)
_Read = TypeVar("_Read", contravariant=True)


class _Store(Protocol[_Read]):
    def __call__(self, reading: Reading[_Read], name: str = "") -> "Result": ...


class JobConfig(AppConfig, Generic[_Result, _Record]):
    purpose: ClassVar[str]
    shares: ClassVar[str]
    """What a read-only link shows."""
    layout: Layout[_Record]
    result_name: ClassVar[str]
    row_name: ClassVar[str]
    """The model whose permissions guard a result's contents."""
    many_files: ClassVar[bool] = False
    options_form: ClassVar[type[Form]] = Form
    """Each field is also a field of the import form and a flag of the command. The parser finds
    their values in `Document.job_options`. A field whose widget takes a list can be repeated."""
    options_offered: ClassVar[Collection[str]] = ()
    """Those that the page shows beside the file. It asks for the others when a file needs them."""

    # These need the models, so a job sets them in `ready()`.
    store: _Store[_Record]
    """Makes a new result."""
    export: "Callable[[_Result], Export]"
    fill_plan: "Callable[[Plan[_Result, _Record]], None]"
    find_resembled: "Callable[[Reading[_Record]], _Result | None]"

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

    def read(
        self,
        uploads: Sequence[Upload],
        *,
        encoding: str | None = None,
        skip_bad_lines: bool = False,
        may_name: "Collection[JobConfig] | None" = None,
        **options: Unpack[ReadOptions],
    ) -> Reading[_Record]:
        """Another job's file is refused. `may_name` limits which jobs the refusal can point to."""
        others = [
            job.layout if may_name is None or job in may_name else replace(job.layout, belongs="")
            for job in all_jobs()
            if job.label != self.label
        ]
        return read(
            uploads,
            self.layout_for(options.get("job_options", {})),
            others=others,
            encoding=encoding,
            skip_bad_lines=skip_bad_lines,
            zone=get_default_timezone(),
            **options,
        )

    def layout_for(self, job_options: Mapping[str, object]) -> Layout[_Record]:
        """For a job whose options bear on how a file's columns are found."""
        return self.layout

    def options_from(self, result: _Result, mode: "Mode") -> dict[str, object]:
        """More `job_options`: what the parser must know of the result that a file goes into."""
        return {}

    def plan(
        self,
        result: _Result,
        reading: Reading[_Record],
        mode: "Mode",
        *,
        keep_edits: bool = True,
        take: Collection[str] = (),
    ) -> "Plan[_Result, _Record]":
        """What the reading would change in a stored result."""
        from config.web.imports.plans import Plan

        plan = Plan(result, self.row_model, reading, mode, keep_edits and mode == "update", take)
        self.fill_plan(plan)
        return plan

    def resembled(self, reading: Reading[_Record]) -> _Result | None:
        """The stored result that the reading seems a newer copy of."""
        return self.find_resembled(reading)

    def describe_new(self, reading: Reading[_Record]) -> str:
        """What `store` would make, such as “inventory with 3 Pokémon”."""
        rows = self.row_model._meta
        count = counted(len(reading.records), str(rows.verbose_name), str(rows.verbose_name_plural))
        return f"{self.result_model._meta.verbose_name} with {count}"

    def title_for(self, reading: Reading[_Record]) -> str:
        """What `store` would call it."""
        return reading.title

    @cached_property
    def example(self) -> str:
        return self.read_example("example.txt")

    def read_example(self, name: str) -> str:
        return Path(self.path, "examples", name).read_text("utf-8")


def all_jobs() -> list[JobConfig]:
    return [app for app in apps.get_app_configs() if isinstance(app, JobConfig)]


def get_job(label: str) -> JobConfig:
    return cast(JobConfig, apps.get_app_config(label))
