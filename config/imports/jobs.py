"""What an app tells the shared code about reading and storing its files."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Protocol, Unpack, cast

from django.forms import Form
from django.utils.module_loading import import_string
from django.utils.timezone import get_default_timezone
from typing_extensions import TypeVar

from config.formats.choices import ReadOptions
from config.formats.layouts import Layout
from config.formats.reading import Reading, Upload, read
from config.formats.text import counted, to_number
from config.web.jobs import JobConfig, all_jobs, get_job

if TYPE_CHECKING:  # Django loads this module before any model.
    from config.imports.plans import Mode, Plan
    from config.web.models import Result

_Result = TypeVar("_Result", bound="Result", default="Result")
_Record = TypeVar("_Record", default=object)
_Read = TypeVar("_Read", contravariant=True)


class _Store(Protocol[_Read]):
    def __call__(self, reading: Reading[_Read], name: str = "") -> "Result": ...


def _from_app(path: str) -> Any:
    """Return a property that imports one of the job's functions when it is first used.

    They need the models, which Django loads after the jobs, and a command uses few of them.
    """
    return cached_property(lambda job: import_string(f"{job.name}.{path}"))


class ImportingJob(JobConfig[_Result], Generic[_Result, _Record]):
    layout: Layout[_Record]
    many_files: ClassVar[bool] = False
    options_form: ClassVar[type[Form]] = Form
    """Each field is also a field of the import form and a flag of the command. The parser finds
    their values in `Document.job_options`. A field whose widget takes a list can be repeated."""
    options_offered: ClassVar[Collection[str]] = ()
    """Those that the preview always shows. It asks for the others when a file needs them."""
    previewed: ClassVar[Sequence[str]]
    """The headings of the download's columns that the preview shows of the list."""

    store: _Store[_Record] = _from_app("importing.storing.store")
    """Makes a new result."""
    find_resembled: "Callable[[Reading[_Record]], _Result | None]" = _from_app(
        "importing.storing.resembled"
    )
    """Finds the stored result that a reading seems a newer copy of."""
    fill_plan: "Callable[[Plan[_Result, _Record]], None]" = _from_app(
        "importing.updating.fill_plan"
    )
    export = _from_app("exports.export")

    def read(
        self,
        uploads: Sequence[Upload],
        *,
        encoding: str | None = None,
        skip_bad_lines: bool = False,
        may_name: "Collection[JobConfig] | None" = None,
        **options: Unpack[ReadOptions],
    ) -> Reading[_Record]:
        """Read files, or raise Refused. `may_name` limits which jobs a refusal can point to."""
        others = []
        for job in all_jobs():
            layout = importing_job(job.label).layout
            if may_name is not None and job not in may_name:
                layout = replace(layout, belongs="")
            if job is not self:
                others.append(layout)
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
        """Return the layout. A job's options may bear on how a file's columns are found."""
        return self.layout

    def options_from(self, result: _Result, mode: "Mode") -> dict[str, object]:
        """Return the `job_options` that tell the parser of the result that a file goes into."""
        return {}

    def describe_new(self, reading: Reading[_Record]) -> str:
        """Return what `store` would make, such as “inventory with 3 Pokémon”."""
        rows = self.row_model._meta
        count = counted(len(reading.records), str(rows.verbose_name), str(rows.verbose_name_plural))
        return f"{self.result_model._meta.verbose_name} with {count}"

    def title_for(self, reading: Reading[_Record]) -> str:
        """Return what `store` would call it."""
        return reading.title

    def model_for(self, into: str) -> "type[Result]":
        """Return the model that a value of the field `into` names, as `12` or `batch/12` does."""
        return self.result_models[0] if "/" in into else self.result_model

    def address_of(self, result: "Result") -> str:
        """Return what `result.url()` does, which would make a command load every view."""
        if isinstance(result, self.result_model):
            return f"/{self.label}/{result.pk}/"
        return f"/{self.label}/{result._meta.model_name}/{result.pk}/"

    def find_result(self, into: str) -> "Result | None":
        """Return the stored result that a value of the field `into` names."""
        pk = to_number(into.rpartition("/")[2])
        result = self.model_for(into)._default_manager.filter(pk=pk).first()
        if result and self.address_of(result) == f"/{self.label}/{into}/":
            return result
        return None

    @cached_property
    def example(self) -> str:
        return self.read_example("example.txt")

    def read_example(self, name: str) -> str:
        return Path(self.path, "examples", name).read_text("utf-8")


def importing_job(label: str) -> ImportingJob:
    return cast(ImportingJob, get_job(label))
