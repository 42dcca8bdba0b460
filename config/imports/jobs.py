"""What an app tells the shared code about reading and storing its files."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Generic, Protocol, Unpack, cast

from django.forms import Form
from django.utils.timezone import get_default_timezone
from typing_extensions import TypeVar

from config.formats.choices import ReadOptions
from config.formats.layouts import Layout
from config.formats.reading import Reading, Upload, read
from config.formats.text import counted
from config.web.jobs import JobConfig, all_jobs, get_job

if TYPE_CHECKING:  # Django loads this module before any model.
    from config.imports.plans import Mode, Plan
    from config.web.models import Result

_Result = TypeVar("_Result", bound="Result", default="Result")
_Record = TypeVar("_Record", default=object)
_Read = TypeVar("_Read", contravariant=True)


class _Store(Protocol[_Read]):
    def __call__(self, reading: Reading[_Read], name: str = "") -> "Result": ...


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

    # These need the models, so a job sets them in `ready()`.
    store: _Store[_Record]
    """Makes a new result."""
    fill_plan: "Callable[[Plan[_Result, _Record]], None]"
    find_resembled: "Callable[[Reading[_Record]], _Result | None]"
    """Finds the stored result that a reading seems a newer copy of."""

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
        """For a job whose options bear on how a file's columns are found."""
        return self.layout

    def options_from(self, result: _Result, mode: "Mode") -> dict[str, object]:
        """More `job_options`: what the parser must know of the result that a file goes into."""
        return {}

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


def importing_job(label: str) -> ImportingJob:
    return cast(ImportingJob, get_job(label))
