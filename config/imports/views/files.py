"""The first step: which files?"""

from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from config.formats.limits import MAX_BYTES, MAX_RECORDS, TOO_LARGE
from config.formats.text import to_number
from config.formats.writers import WRITERS
from config.imports.choosing import choose_target, forget_reading
from config.imports.forms import FilesForm, find_result
from config.imports.models import PendingImport
from config.imports.views.base import PendingView, StepView
from config.web.views.results import attachment_header


class _FilesPage(StepView):
    def draw_files(self, form: FilesForm, into: str, **context: Any) -> HttpResponse:
        return self.draw(
            f"{self.job.label}/import.html",
            form=form,
            target=find_result(self.job, into) if into else None,
            max_bytes=MAX_BYTES,
            max_records=MAX_RECORDS,
            too_large=TOO_LARGE,
            **context,
        )

    def go_on(self, pending: PendingImport) -> HttpResponse:
        """A file for a stored result goes to its plan, which turns back if there is a doubt."""
        response = self.leave_for(pending.url("plan" if pending.choices.get("into") else "preview"))
        response["Lineup-Back"] = pending.url("files")
        return response


class StartView(_FilesPage):
    """Starts a pending import. `?into=` names a stored result, and `&add` adds to it."""

    def get(self, request: HttpRequest) -> HttpResponse:
        into = request.GET.get("into", "")
        own = PendingImport.objects.live().filter(user=self.user, job=self.job.label)
        unfinished = own.order_by("created_at").last()
        if unfinished and unfinished.choices.get("into", "") != into:
            unfinished = None
        form = FilesForm(many_files=self.job.many_files)
        return self.draw_files(form, into, unfinished=unfinished)

    def post(self, request: HttpRequest) -> HttpResponse:
        into = request.GET.get("into", "")
        form = FilesForm(request.POST, request.FILES, many_files=self.job.many_files)
        if not form.is_valid():
            return self.draw_files(form, into)
        pending = PendingImport(user=self.user, job=self.job.label)
        choices = pending.choices
        is_update = self.may("replace") and "add" not in request.GET
        choose_target(choices, into, "update" if is_update else "add")
        pending.query = choices.urlencode()
        pending.save_with(form.uploads)
        return self.go_on(pending)


class FilesView(_FilesPage, PendingView):
    """Changes the files of a pending import."""

    def get(self, request: HttpRequest) -> HttpResponse:
        form = FilesForm(many_files=self.job.many_files, waiting=self.pending.uploads)
        return self.draw_files(form, self.pending.choices.get("into", ""))

    def post(self, request: HttpRequest) -> HttpResponse:
        pending, choices = self.pending, self.pending.choices
        form = FilesForm(
            request.POST, request.FILES, many_files=self.job.many_files, waiting=pending.uploads
        )
        if not form.is_valid():
            return self.draw_files(form, choices.get("into", ""))
        uploads = form.uploads
        if "earlier" in request.POST or "drop" in request.POST:
            at = to_number(request.POST.get("earlier") or request.POST.get("drop", ""))
            if "drop" in request.POST and len(uploads) > 1:
                del uploads[at : at + 1]
            elif 0 < at < len(uploads):
                uploads.insert(at - 1, uploads.pop(at))
            pending.save_with(uploads)
            return HttpResponseRedirect(request.path)
        if {each.name for each in uploads}.isdisjoint(each.name for each in pending.uploads):
            forget_reading(choices, self.job)
            pending.save_choices(choices)
        pending.save_with(uploads)
        return self.go_on(pending)


class TemplateDownloadView(StepView):
    action = "view"

    def get(self, request: HttpRequest) -> HttpResponse:
        response = HttpResponse(
            "\ufeff" + self.job.read_example("template.csv"), WRITERS["csv"].media_type
        )
        response["Content-Disposition"] = attachment_header(f"{self.job.label}-template", "csv")
        return response
