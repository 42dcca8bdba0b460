"""The import page. It asks one thing at a time: the file, any doubt about it, then the plan."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.views.generic import FormView
from django_htmx.http import HttpResponseClientRedirect

from config.formats.limits import MAX_BYTES, MAX_RECORDS, TOO_LARGE
from config.formats.problems import ASSUMED, Problem, Question, Refused
from config.formats.writers import WRITERS
from config.imports.answers import as_json
from config.imports.columns import column_chooser
from config.imports.forms import ImportForm, confirm_value, requested_action
from config.imports.jobs import ImportingJob, importing_job
from config.imports.outcomes import Done, NeedsChoice, NeedsConfirmation
from config.imports.plans import ROWS_SHOWN, Plan
from config.imports.steps import run_import
from config.web.history.idempotency import already_done, announce
from config.web.permissions import allowed_actions
from config.web.views.base import JobView
from config.web.views.results import attachment_header

_ROWS_UNFOLDED = 20


class _ImportingView(JobView):
    @property
    def job(self) -> ImportingJob:
        return importing_job(self.model._meta.app_label)


class ImportView(_ImportingView, FormView[ImportForm]):
    action = "add"
    form_class = ImportForm

    def has_permission(self) -> bool:
        model, action = requested_action(self.request.POST, self.job)
        return allowed_actions(self.request.user, model)[action]

    def get_template_names(self) -> list[str]:
        return [f"{self.job.label}/import.html"]

    def get_initial(self) -> dict[str, Any]:
        asked = self.request.GET
        mode = "update" if self.may("replace") and "add" not in asked else "add"
        return {"into": asked.get("into"), "mode": mode}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        limits = {"max_bytes": MAX_BYTES, "max_records": MAX_RECORDS, "too_large": TOO_LARGE}
        return super().get_context_data(**limits | {"step": "file"} | kwargs)

    def get_form_kwargs(self) -> dict[str, Any]:
        own = {"many_files": self.job.many_files, "job": self.job, "user": self.request.user}
        return super().get_form_kwargs() | own

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if "again" not in request.GET:
            return super().get(request, *args, **kwargs)
        form = self.form_class.for_rereading(request.GET["again"], **self.get_form_kwargs())
        if not form:
            messages.info(request, "That file is no longer kept. Choose it again.")
            return redirect(request.path)
        return self.form_valid(form) if form.is_valid() else self.form_invalid(form)

    def form_valid(self, form: ImportForm) -> HttpResponse:
        if form.only_arranging:
            return self.form_invalid(form)
        outcome = run_import(form.import_request())
        if isinstance(outcome, Done):
            form.keep_for_rereading(outcome)
        if getattr(self.request, "by_token", False):
            return as_json(outcome)
        if isinstance(outcome, Done):
            return self._go_to_result(form, outcome)
        return self._ask(form, outcome)

    def form_invalid(self, form: ImportForm) -> HttpResponse:
        if not getattr(self.request, "by_token", False):
            return super().form_invalid(form)
        problems = [
            Problem(field.removeprefix("__all__"), None, str(error))
            for field, errors in form.errors.items()
            for error in errors
        ]
        return as_json(Refused(problems, []))

    def _ask(
        self, form: ImportForm, outcome: Refused | NeedsChoice | NeedsConfirmation
    ) -> HttpResponse:
        read = outcome if isinstance(outcome, Refused) else outcome.reading
        chooser = column_chooser(read.tables, self.job.layout, form.has_chosen_columns())
        if chooser and form.column_error:
            chooser = chooser.keeping(form.sent.getlist("column"))
        context: dict[str, object] = {
            "form": form,
            "read": read,
            "chooser": chooser,
            "caveats": [each for each in read.caveats if each.kind != ASSUMED],
        }
        match outcome:
            case Refused(errors=[Problem(source=""), *_]):  # It was read, but can't go there.
                context |= {"step": "plan", "refusal": outcome}
            case Refused(questions=[question, *_]) if (
                question.option != "column" or question.answers
            ) and not (form.column_error or form.sent.get("show") == "columns"):
                context |= _question_context(form, question)
            case Refused():
                in_doubt = outcome.questions or any(table.dates_in_doubt for table in read.tables)
                choosing = in_doubt or "columns" in (form.sent.get("step"), form.sent.get("show"))
                context |= {"step": "columns" if choosing else "file", "refusal": outcome}
            case NeedsChoice(resembled=None):
                context["step"] = "columns"
            case NeedsChoice():
                context |= {"step": "copy", "resembled": outcome.resembled}
            case NeedsConfirmation():
                context |= self._plan_context(form, outcome)
        return self.render_to_response(self.get_context_data(**context))

    def _plan_context(self, form: ImportForm, question: NeedsConfirmation) -> dict[str, object]:
        plan, reading = question.plan, question.reading
        context: dict[str, object] = {
            "step": "plan",
            "plan": plan,
            "revision": question.revision,
            "confirm": confirm_value(plan),
            "stale": "confirm" in form.sent and not form.has_seen(question),
            "caveats": [each for each in (plan or reading).caveats if each.kind != ASSUMED],
        }
        if not plan:
            new = {"new": self.job.describe_new(reading), "title": self.job.title_for(reading)}
            return context | new
        action = "add_to" if plan.mode == "add" else "replace"
        may_write = allowed_actions(self.request.user, type(plan.result))[action]
        return context | {"diff": _diff(plan), "forbidden": not may_write}

    def _go_to_result(self, form: ImportForm, done: Done) -> HttpResponse:
        if done.repeated:
            announce(self.request, done.change, already_done(done.change))
        else:
            plan = done.plan
            if plan and "revision" not in form.sent:  # Nobody has seen it.
                for note in plan.notes + plan.describe_losses():
                    messages.warning(self.request, note)
            for warning in done.reading.warnings:
                where = f"{warning.source}, line {warning.line}: " if warning.line else ""
                messages.warning(self.request, where + warning.cause)
            said = done.change or "Nothing changed: the file brings nothing new"
            if plan and plan.conflicts and not done.change:
                said = "Nothing changed: where both changed a value, Lineup's stays"
            announce(self.request, done.change, f"{said}.")
        if getattr(self.request, "htmx", False):
            return HttpResponseClientRedirect(done.result.url())
        return HttpResponseRedirect(done.result.url())


def _question_context(form: ImportForm, question: Question) -> dict[str, object]:
    field = form[question.option] if question.option != "column" else None
    if field is not None:
        field.field.required = True  # For the browser: the form has been checked already.
    return {"step": "question", "question": question, "asked": field}


def _diff(plan: Plan) -> list[dict[str, object]]:
    """The plan's rows in groups, with removals first. Those are never folded."""
    groups = [
        ("gone", "−", "to remove", plan.gone),
        ("new", "+", "to add", plan.new),
        ("changed", "~", "to change", plan.changed),
        ("kept", "✎", "kept as someone left it in Lineup", plan.kept),
        ("held", "…", "held back", plan.held),
        ("same", "=", "the same", plan.same),
    ]
    return [
        {
            "kind": kind,
            "sign": sign,
            "label": label,
            "count": len(rows),
            "rows": rows[:ROWS_SHOWN],
            "open": kind != "same" and len(rows) <= _ROWS_UNFOLDED,
        }
        for kind, sign, label, rows in groups
        if rows
    ]


class TemplateDownloadView(_ImportingView):
    def get(self, request: HttpRequest) -> HttpResponse:
        response = HttpResponse(
            "\ufeff" + self.job.read_example("template.csv"), WRITERS["csv"].media_type
        )
        response["Content-Disposition"] = attachment_header(f"{self.job.label}-template", "csv")
        return response
