"""The first step, which takes the files."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from config.formats import limits
from config.formats.text import to_number
from config.formats.writers import WRITERS
from config.imports.choosing import forget_reading
from config.imports.forms import FilesForm
from config.imports.models import PendingImport
from config.imports.views.base import PendingView, StepView
from config.web.views.results import attachment_header


class _FilesPage(StepView):
    def draw_files(self, form: FilesForm, into: str = "", **context: object) -> HttpResponse:
        target = self.job.find_result(into)
        if target and self.may_write(type(target), "add"):
            context["target"] = target
        return self.draw(f"{self.job.label}/import.html", form=form, limits=limits, **context)

    def go_on(self, pending: PendingImport) -> HttpResponse:
        """Send a file for a stored result to its plan, which turns back if there is a doubt."""
        response = self.leave_for(pending.url("plan" if pending.into else "preview"))
        response["Lineup-Back"] = pending.url("files")
        return response


class StartView(_FilesPage):
    """Starts a pending import. `?into=` names a stored result, and `&add` adds to it."""

    def get(self, request: HttpRequest) -> HttpResponse:
        into = request.GET.get("into", "")
        unfinished = PendingImport.of(self.user, self.job.label).first()
        if unfinished and unfinished.into != into:
            unfinished = None
        return self.draw_files(FilesForm(job=self.job), into, unfinished=unfinished)

    def post(self, request: HttpRequest) -> HttpResponse:
        into = request.GET.get("into", "")
        form = FilesForm(request.POST, request.FILES, job=self.job)
        if not form.is_valid():
            return self.draw_files(form, into)
        pending = PendingImport(user=self.user, job=self.job.label)
        is_update = self.may("replace") and "add" not in request.GET
        pending.choose_target(into, "update" if is_update else "add")
        pending.save_with(form.uploads)
        return self.go_on(pending)


class FilesView(_FilesPage, PendingView):
    """Changes the files of a pending import."""

    def get(self, request: HttpRequest) -> HttpResponse:
        form = FilesForm(job=self.job, waiting=self.pending.uploads)
        self.pending.drop_suggestion()  # This isn't saved until the form is sent.
        return self.draw_files(form, self.pending.into)

    def post(self, request: HttpRequest) -> HttpResponse:
        pending, sent = self.pending, request.POST
        form = FilesForm(sent, request.FILES, job=self.job, waiting=pending.uploads)
        if not form.is_valid():
            return self.draw_files(form, pending.into)
        uploads = form.uploads
        if dict(uploads).keys().isdisjoint(dict(pending.uploads)):
            forget_reading(pending.choices, self.job)
        at = to_number(sent.get("earlier") or sent.get("drop", ""))
        if "drop" in sent and len(uploads) > 1:
            del uploads[at : at + 1]
        elif 0 < at < len(uploads):
            uploads.insert(at - 1, uploads.pop(at))
        pending.forget_answers()
        pending.drop_suggestion()
        pending.save_with(uploads)
        if "earlier" in sent or "drop" in sent:
            return redirect(request.path)
        return self.go_on(pending)


class TemplateDownloadView(StepView):
    action = "view"

    def get(self, request: HttpRequest) -> HttpResponse:
        response = HttpResponse(
            "\ufeff" + self.job.read_example("template.csv"), WRITERS["csv"].media_type
        )
        response["Content-Disposition"] = attachment_header(f"{self.job.label}-template", "csv")
        return response
