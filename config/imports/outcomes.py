"""What `run_import` is asked, and what it can answer."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from django.contrib.auth.models import User

from config.formats.choices import ReadOptions
from config.formats.problems import Problem, Refused
from config.formats.reading import Reading, Upload
from config.imports.jobs import ImportingJob
from config.imports.plans import Mode, Plan
from config.web.history.models import Change
from config.web.models import Result


@dataclass(frozen=True, kw_only=True)
class ImportRequest:
    job: ImportingJob
    uploads: Sequence[Upload]
    user: User | None = None

    encoding: str | None = None
    skip_bad_lines: bool = False
    options: ReadOptions = field(default_factory=ReadOptions)

    title: str = ""
    into: Result | None = None
    """The stored result that the file goes into. Without one it makes a new result."""
    mode: Mode = "add"
    keep_edits: bool = True
    take: Collection[str] = ()
    leave: Collection[str] = ()
    other_answers: bool | None = None
    """These three are as in `Plan`."""
    again: int | None = None
    """The id of the change that imported the same files, which are now read another way."""

    from_page: bool = False
    """Then doubts are put to the person. Commands and scripts get warnings instead."""
    show_columns: bool = False
    """Ask about them even if nothing is in doubt."""
    as_new: bool = False
    """Don't ask whether it is a newer copy of a stored result."""
    agrees_to: Callable[["NeedsConfirmation"], bool]
    receipt_key: str = ""


@dataclass(frozen=True)
class NeedsChoice:
    """Nothing is stored until someone has checked the columns, or given an answer."""

    reading: Reading
    resembled: Result | None = None
    """The stored result that the file may be a newer copy of."""


@dataclass(frozen=True)
class NeedsConfirmation:
    reading: Reading
    plan: Plan | None
    """None for a new result."""
    revision: str
    """Changes whenever the plan may, so that a yes counts only for what was shown."""


@dataclass(frozen=True)
class Done:
    reading: Reading
    result: Result
    change: Change | None
    """None if the result held what the file says already."""
    plan: Plan | None = None
    repeated: bool = False
    """An earlier request with the same receipt did it."""

    @property
    def caveats(self) -> list[Problem]:
        return self.plan.caveats if self.plan else self.reading.caveats


Outcome = Refused | NeedsChoice | NeedsConfirmation | Done
