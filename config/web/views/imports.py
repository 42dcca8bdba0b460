"""The import page, the same for every job."""

from functools import partial
from typing import Any, NamedTuple

from django.contrib import messages
from django.core.exceptions import ObjectDoesNotExist
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.http import content_disposition_header
from django.views.generic import FormView
from django_htmx.http import HttpResponseClientRedirect

from config.formats.limits import MAX_BYTES, MAX_RECORDS, TOO_LARGE
from config.formats.problems import Refused
from config.formats.reading import Reading
from config.formats.writers import WRITERS
from config.web.import_form import ImportForm
from config.web.models import Result
from config.web.presses import _once
from config.web.views.base import JobView


class Question(NamedTuple):
    """What the user must confirm before an import replaces records."""

    text: str
    answer: str
    """Names what was asked about, in case the form has been changed since."""


class ImportView(JobView, FormView[Any]):
    action = "add"
    form_class = ImportForm
    extra_context = {"max_bytes": MAX_BYTES, "max_records": MAX_RECORDS, "too_large": TOO_LARGE}

    def store(self, reading: Reading[Any], form: Any) -> Result:
        return self.job.store(reading, form.cleaned_data["name"])

    def question(self, reading: Reading[Any], form: Any) -> Question | None:
        return None

    def get_template_names(self) -> list[str]:
        return [f"{self.job.label}/import.html"]

    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "many_files": self.job.many_files}

    def form_valid(self, form: ImportForm) -> HttpResponse:
        # Reading comes before the transaction, which makes other writers wait.
        try:
            reading = self.job.read(
                form.uploads,
                encoding=form.cleaned_data["encoding"],
                skip_bad_lines=form.cleaned_data["skip_bad_lines"],
            )
        except Refused as refusal:
            return self.render_to_response(self.get_context_data(form=form, refusal=refusal))
        question = self.question(reading, form)
        if question and self.request.POST.get("confirm") != question.answer:
            return self.render_to_response(
                self.get_context_data(form=form, question=question, reading=reading)
            )
        try:
            done = _once(self.request, partial(self._save, reading, form), form.receipt_key())
        except ObjectDoesNotExist:
            form.add_error(None, "Someone has just deleted what this was to go into. Choose again.")
            return self.form_invalid(form)
        return (
            HttpResponseClientRedirect(done.url) if getattr(self.request, "htmx", False) else done
        )

    def _save(self, reading: Reading[Any], form: ImportForm) -> HttpResponseRedirect:
        result = self.store(reading, form)
        for warning in reading.warnings:
            where = f"{warning.source}, line {warning.line}: " if warning.line else ""
            messages.warning(self.request, where + warning.cause)
        return HttpResponseRedirect(result.url())


class TemplateDownloadView(JobView):
    def get(self, request: HttpRequest) -> HttpResponse:
        response = HttpResponse(
            "\ufeff" + self.job.read_example("template.csv"), WRITERS["csv"].media_type
        )
        name = f"{self.job.label}-template.csv"
        response["Content-Disposition"] = str(content_disposition_header(True, name))
        return response
