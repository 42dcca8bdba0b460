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

PASTED = "Pasted text"
"""The name of what is pasted, in place of a file's."""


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

    from_page: bool = False
    """Then `take` and `leave` may hold answers to an earlier plan."""
    agrees_to: Callable[["NeedsConfirmation"], bool] = lambda question: False
    receipt_key: str = ""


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


Outcome = Refused | NeedsConfirmation | Done
