"""An import from start to end: read, settle doubts, plan, confirm, write."""

import re
from collections.abc import Collection
from contextlib import AbstractContextManager
from dataclasses import replace
from hashlib import sha256
from itertools import count

from django.db import transaction
from django.utils.text import capfirst

from config.formats.choices import ReadOptions
from config.formats.problems import Problem, Refused
from config.formats.reading import Reading
from config.formats.text import BadValue, quote
from config.imports.jobs import ImportingJob
from config.imports.outcomes import PASTED, Done, ImportRequest, NeedsConfirmation, Outcome
from config.imports.plans import Plan
from config.imports.remembering import recall_options, remember_options
from config.web.bulk import scratch_database
from config.web.forms import revision_of
from config.web.history.models import Change, Entry, LastReading, Receipt
from config.web.history.recording import Gone, changing
from config.web.models import Result
from config.web.permissions import visible_jobs


def run_import(request: ImportRequest) -> Outcome:
    # Reading comes before the transaction, which makes other writers wait.
    try:
        reading = read_files(request)
    except Refused as refused:
        return refused
    try:
        return _store_once(request, reading)
    except BadValue as error:
        cause = str(error)
    except Gone:
        cause = "Someone has just deleted what this was to go into."
    return Refused([Problem("", None, cause)], reading.caveats)


def read_files(request: ImportRequest) -> Reading:
    """Return the files' records, or raise Refused."""
    return request.job.read(
        request.uploads,
        encoding=request.encoding,
        skip_bad_lines=request.skip_bad_lines,
        may_name=visible_jobs(request.user) if request.user else None,
        **_read_options(request),
    )


def scratch_tables(job: ImportingJob) -> AbstractContextManager[None]:
    """Return a block in which the job's records go to a throwaway database."""
    return scratch_database([*job.get_models(), Change, Entry, LastReading])


def _read_options(request: ImportRequest) -> ReadOptions:
    options = recall_options(request.into) | request.options
    if request.encoding:
        options["likely_encoding"] = request.encoding
    if request.into:
        stored = request.job.options_from(request.into, request.mode)
        options["job_options"] = {**options.get("job_options", {}), **stored}
    return options


@transaction.atomic
def _store_once(request: ImportRequest, reading: Reading) -> Outcome:
    receipt = Receipt.claim(request.receipt_key) if request.receipt_key else None
    if receipt and receipt.destination and (result := receipt.result or request.into):
        return Done(reading, result, receipt.change, repeated=True)

    outcome = _plan_and_write(request, reading)
    if isinstance(outcome, Done):
        remember_options(outcome.result, reading, _read_options(request))
        if receipt:
            receipt.settle(outcome.result.url(), outcome.change, outcome.result)
    else:
        transaction.set_rollback(True)  # The receipt is for a request that is carried out.
    return outcome


def _plan_and_write(request: ImportRequest, reading: Reading) -> NeedsConfirmation | Done:
    """Under one lock, so that what was confirmed is what is written."""
    who = request.user.get_username() if request.user else ""
    plan = None
    stored = [request.into] if request.into else []
    with changing(*stored, who=who) as change:
        if request.into:
            plan = _plan(request, request.into, reading)
        else:
            reading = with_title(request, reading)

        question = NeedsConfirmation(reading, plan, revision(request, plan))
        if (plan and plan.open_questions) or not request.agrees_to(question):
            return question

        if plan:
            plan.carry_out()
        result = request.into or request.job.store(reading, request.title)
    return Done(reading, result, change.recorded, plan)


def _plan(request: ImportRequest, into: Result, reading: Reading) -> Plan:
    def work_out(take: Collection[str], leave: Collection[str]) -> Plan:
        keep_edits = request.keep_edits and request.mode == "update"
        plan = Plan(into, request.job.row_model, reading, request.mode, keep_edits, take, leave)
        plan.other_answers = request.other_answers
        request.job.fill_plan(plan)
        return plan

    plan = work_out(request.take, request.leave)
    unknown = {*request.take, *request.leave} - plan.ids
    # On the page, an answer outlives a change of target or mode. Elsewhere, one answer can make
    # another needless, which is no mistake.
    if unknown and not request.from_page and (unknown := unknown - work_out((), ()).ids):
        raise BadValue(f"The plan has no question or conflict {quote(min(unknown))}.")
    return plan


def revision(request: ImportRequest, plan: Plan | None = None) -> str:
    """Return a digest of the files, how they are read, where they go, and what is there."""
    files = [sha256(upload.data).hexdigest() for upload in request.uploads]
    read_as = [request.encoding, request.skip_bad_lines, request.options]
    if not plan:
        return revision_of([files, read_as])
    latest = Change.objects.to(plan.result.key).standing()[-1:]
    there = [plan.result.key, latest, plan.mode, plan.keep_edits]
    return revision_of([files, read_as, there])


def with_title(request: ImportRequest, reading: Reading) -> Reading:
    """Pastes have no file name to tell them apart, so they are numbered."""
    if reading.title != PASTED:
        return replace(reading, title=_readable(reading.title))
    taken: set[str] = set()
    for model in request.job.result_models:
        pastes = model._base_manager.filter(title__startswith=PASTED)
        taken.update(pastes.values_list("title", flat=True))
    titles = (f"{PASTED} {number}" if number > 1 else PASTED for number in count(1))
    return replace(reading, title=next(title for title in titles if title not in taken))


def _readable(file_name: str) -> str:
    """`box_export (1)` as `Box export`. A date keeps its hyphens."""
    words = re.sub(r" \(\d+\)$|_|(?<=\D)-|-(?=\D)", " ", file_name).split()
    return capfirst(" ".join(words)) or file_name
