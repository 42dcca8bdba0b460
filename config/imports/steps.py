"""An import from start to end: read, plan, confirm, write. Pages, scripts and commands share it."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Any, Self, TypeVar

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.text import capfirst

from config.formats.choices import ReadOptions
from config.formats.problems import Problem, Refused
from config.formats.reading import Reading, Upload
from config.formats.text import BadValue, digest, quote
from config.formats.writers import Export
from config.imports.jobs import ImportingJob
from config.imports.plans import Mode, Plan
from config.web.bulk import scratch_database
from config.web.history.models import Change, Entry, Receipt
from config.web.history.recording import Gone, changing
from config.web.models import Result
from config.web.permissions import visible_jobs

_T = TypeVar("_T")

PASTED = "Pasted text"
"""The name of what is pasted, in place of a file's."""


@dataclass
class Outcome:
    """What an import did or, while it has no `result`, what it would do."""

    reading: Reading
    plan: Plan | None = None
    """This is None for a new result."""
    revision: str = ""
    """This changes whenever the plan may, so that a yes counts only for what was shown."""
    result: Result | None = None
    change: Change | None = None
    """This is None if the result already held what the file says."""
    repeated: bool = False
    """Whether an earlier request with the same receipt did it."""

    @property
    def remarks(self) -> list[Problem]:
        return (self.plan or self.reading).caveats + self.reading.warnings


@dataclass
class Import:
    """Files, how to read them, and where they go. Its methods raise Refused for bad input."""

    job: ImportingJob
    uploads: Sequence[Upload]
    user: User | None = None

    encoding: str | None = None
    skip_bad_lines: bool = False
    options: ReadOptions = field(default_factory=ReadOptions)

    title: str = ""
    into: Result | None = None
    """The stored result that the files go into. Without one they make a new result."""
    mode: Mode = "add"
    keep_edits: bool = True
    take: Collection[str] = ()
    leave: Collection[str] = ()
    other_answers: bool | None = None
    """These three are as in `Plan`."""
    from_page: bool = False
    """On the page, `take` and `leave` may still hold answers to an earlier plan."""

    @classmethod
    def from_choices(
        cls,
        job: ImportingJob,
        uploads: Sequence[Upload],
        chosen: Mapping[str, Any],
        user: User | None = None,
    ) -> Self:
        """Take a form's fields or a command's flags, which have the same names."""
        options = ReadOptions(
            columns=columns_from(chosen["column"] or []),
            job_options={name: chosen[name] for name in job.options_form.base_fields},
        )
        if chosen["sheet"]:
            options["sheet"] = chosen["sheet"]
        if chosen["date_order"]:
            options["date_order"] = chosen["date_order"]
        mode: Mode = "add"
        if chosen["update"]:
            mode = "update"
        elif chosen["replace"]:
            mode = "replace"
        return cls(
            job,
            uploads,
            user,
            encoding=chosen["encoding"] or None,
            skip_bad_lines=chosen["skip_bad_lines"],
            options=options,
            title=chosen.get("name", ""),
            into=chosen["into"],
            mode=mode,
            keep_edits=chosen["keep_edits"] is not False,
            take=set(chosen["take"] or ()),
            leave=set(chosen["leave"] or ()),
        )

    def read(self) -> Reading:
        reading = self.job.read(
            self.uploads,
            encoding=self.encoding,
            skip_bad_lines=self.skip_bad_lines,
            may_name=visible_jobs(self.user) if self.user else None,
            **self._all_options(),
        )
        # `box_export (1)` becomes `Box export`, and a date keeps its hyphens.
        words = re.sub(r" \(\d+\)$|_|(?<=\D)-|-(?=\D)", " ", reading.title).split()
        return replace(reading, title=capfirst(" ".join(words)) or reading.title)

    def try_out(self, reading: Reading, use: Callable[[Export], _T]) -> _T:
        """Call `use` with a reading's list, from the app's own query on a throwaway database."""
        with _refusing(reading), scratch_database([*self.job.get_models(), Change, Entry]):
            with changing() as change:
                result = self.job.store(reading)
                change.readings.clear()  # No update will need them.
            return use(self.job.export(result))

    def run(
        self, agrees_to: Callable[[Outcome], bool] | None = None, receipt_key: str = ""
    ) -> Outcome:
        """Store the files if no question is open and `agrees_to` accepts what that would do."""
        reading = self.read()  # This comes before the transaction, which makes other writers wait.
        with _refusing(reading), transaction.atomic():
            receipt = Receipt.claim(receipt_key) if receipt_key else None
            if receipt and receipt.destination and (result := receipt.result or self.into):
                return Outcome(reading, result=result, change=receipt.change, repeated=True)

            outcome = self._plan_and_write(reading, agrees_to)
            if not outcome.result:
                transaction.set_rollback(True)  # A receipt is for a request that is carried out.
                return outcome
            self._remember_options(outcome.result, reading)
            if receipt:
                receipt.settle(outcome.result.url(), outcome.change, outcome.result)
            return outcome

    def revision(self, plan: Plan | None = None) -> str:
        """Return a digest of the files, how they are read, where they go, and what is there."""
        files = [sha256(upload.data).hexdigest() for upload in self.uploads]
        read_as = [self.encoding, self.skip_bad_lines, self.options]
        there: list[object] = [self.into and self.into.key]
        if plan:
            latest = Change.objects.to(plan.result.key).standing()[-1:]
            there += [latest, plan.mode, plan.keep_edits]
        return digest([files, read_as, there])

    def number_paste(self, reading: Reading) -> Reading:
        """Give a paste a title of its own, since it has no file name to tell it from others."""
        if reading.title != PASTED:
            return reading
        taken: set[str] = set()
        for model in self.job.result_models:
            pastes = model._base_manager.filter(title__startswith=PASTED)
            taken.update(pastes.values_list("title", flat=True))
        title, number = PASTED, 1
        while title in taken:
            number += 1
            title = f"{PASTED} {number}"
        return replace(reading, title=title)

    def _plan_and_write(
        self, reading: Reading, agrees_to: Callable[[Outcome], bool] | None
    ) -> Outcome:
        """Do both under one lock, so that what was confirmed is what is written."""
        who = self.user.get_username() if self.user else ""
        stored = [self.into] if self.into else []
        with changing(*stored, who=who) as change:
            plan = self._plan(self.into, reading) if self.into else None
            outcome = Outcome(reading, plan, self.revision(plan))
            if (plan and plan.open_questions) or not (agrees_to and agrees_to(outcome)):
                return outcome
            if plan:
                plan.carry_out()
            outcome.result = self.into or self.job.store(self.number_paste(reading), self.title)
        outcome.change = change.recorded
        return outcome

    def _plan(self, into: Result, reading: Reading) -> Plan:
        keep_edits = self.keep_edits and self.mode == "update"
        about = (into, self.job.row_model, reading, self.mode, keep_edits)
        plan = Plan(*about, self.take, self.leave, self.other_answers)
        self.job.fill_plan(plan)
        unknown = {*self.take, *self.leave} - plan.ids
        if unknown and not self.from_page:
            # One answer can make another needless, which is no mistake.
            unanswered = Plan(*about)
            self.job.fill_plan(unanswered)
            if unknown := unknown - unanswered.ids:
                raise BadValue(f"The plan has no question or conflict {quote(min(unknown))}.")
        return plan

    def _all_options(self) -> ReadOptions:
        """Return this import's choices, over those for the result's earlier files."""
        options = self.options.copy()
        if self.into:
            stored = self.job.options_from(self.into, self.mode)
            options["job_options"] = {**options.get("job_options", {}), **stored}
            options = self.into.read_as | options
            if self.into.parent:
                options = self.into.parent.read_as | options
        if self.encoding:
            options["likely_encoding"] = self.encoding
        return options

    def _remember_options(self, result: Result, reading: Reading) -> None:
        """Keep the choices for the next file. A column goes by its heading, wherever that moves."""
        options = self._all_options()
        tables = reading.tables
        for source, own in options.get("by_file", {}).items():
            options |= own
            if "columns" in own:
                tables = [table for table in reading.tables if table.source == source]
        kept: dict[str, object] = {}
        for name in ["date_order", "likely_encoding"]:
            if value := options.get(name):
                kept[name] = value
        if sheet := options.get("sheet") or options.get("likely_sheet"):
            kept["likely_sheet"] = sheet
        keys = options.get("likely_columns", {}) | options.get("columns", {})
        if keys and tables:
            table = tables[0]
            columns = dict.fromkeys(keys, "")
            for key in keys.keys() & table.positions.keys():
                columns[key] = table.names[table.positions[key]]
            kept |= {"headings": table.headings, "likely_columns": columns}
        if kept:
            result.as_queryset().update(read_as=result.read_as | kept)


def columns_from(values: Sequence[str]) -> dict[str, str]:
    """Return the heading for each key, from values written as KEY=HEADING."""
    columns = {}
    for value in filter(None, values):
        key, _, heading = value.partition("=")
        columns[key.strip()] = heading.strip()
    return columns


@contextmanager
def _refusing(reading: Reading) -> Iterator[None]:
    """Turn a fault that is in no one file into a refusal, whose problem has no source."""
    try:
        yield
    except BadValue as error:
        raise Refused([Problem("", None, str(error))], reading.caveats) from error
    except Gone as error:
        cause = "Someone has just deleted what this was to go into."
        raise Refused([Problem("", None, cause)], reading.caveats) from error
