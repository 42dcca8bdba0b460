"""An import in one POST, from a script with an access token or a signed-in session."""

from dataclasses import replace
from hashlib import sha256

from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from config.formats.problems import Problem, Refused
from config.imports.answers import as_json
from config.imports.forms import FilesForm, ImportForm
from config.imports.models import PendingImport
from config.imports.outcomes import Done, NeedsConfirmation
from config.imports.steps import run_import
from config.imports.views.files import StartView
from config.imports.views.plan import PlanView, has_plan
from config.imports.views.preview import PreviewView
from config.web.forms import is_ticked
from config.web.permissions import allowed_actions


class ImportView(StartView):
    """Shows the first step. A session's POST that can't be stored goes on as a pending import."""

    def has_permission(self) -> bool:
        sent = self.request.POST
        if not sent.get("into"):
            return self.may("add")
        model = self.job.result_models[0] if "/" in sent["into"] else self.job.result_model
        rewrites = is_ticked(sent.get("update")) or is_ticked(sent.get("replace"))
        return allowed_actions(self.user, model)["replace" if rewrites else "add_to"]

    def post(self, request: HttpRequest) -> HttpResponse:
        files = FilesForm(request.POST, request.FILES, many_files=self.job.many_files)
        form = ImportForm(request.POST, job=self.job)
        if form.errors or files.errors:
            return self._refuse_fields(files, form)

        asked = form.import_request(files.uploads, self.user)
        key = self._receipt_key(files, asked.mode)
        outcome = run_import(replace(asked, agrees_to=self._agrees_to, receipt_key=key))
        if getattr(request, "by_token", False):
            return as_json(outcome)
        if isinstance(outcome, Done):
            self._tell_remarks(outcome)
            return self.go_to_result(outcome)

        pending = PendingImport(user=self.user, job=self.job.label)
        pending.query = form.choices().urlencode()
        pending.save_with(files.uploads)
        step = {"model": self.model, "request": request, "pending": pending}
        if isinstance(outcome, Refused) and not (asked.into and has_plan(outcome)):
            return PreviewView(**step).draw_refusal(form, asked, outcome)
        return PlanView(**step).draw_plan(asked, outcome)

    def _agrees_to(self, question: NeedsConfirmation) -> bool:
        plan, sent = question.plan, self.request.POST
        if not plan or plan.mode == "add" or not plan.has_anything_to_decide:
            return True
        # A script that sends no revision takes whatever the plan is.
        is_current = sent.get("revision", question.revision) == question.revision
        return is_current and sent.get("confirm") == plan.result.into_value

    def _receipt_key(self, files: FilesForm, mode: str) -> str:
        """Return a key that is the same for the same token, fields and files.

        Stored receipts hold such keys, so a retry across an upgrade needs this very recipe.
        """
        if not self.request.POST.get("token"):
            return ""
        digests = [sha256(upload.data).hexdigest() for upload in files.uploads]
        fields = dict(self.request.POST.lists()) | {"mode": [mode]}
        for name in ["csrfmiddlewaretoken", "text"]:
            fields.pop(name, None)
        return sha256(repr([self.job, digests, sorted(fields.items())]).encode()).hexdigest()

    def _refuse_fields(self, files: FilesForm, form: ImportForm) -> HttpResponse:
        problems = []
        for name, errors in [*files.errors.items(), *form.errors.items()]:
            for error in errors:
                problems.append(Problem(name.removeprefix("__all__"), None, str(error)))
        if getattr(self.request, "by_token", False):
            return as_json(Refused(problems, []))
        for errors in form.errors.values():
            files.add_error(None, errors.as_data())
        return self.draw_files(files, "")

    def _tell_remarks(self, done: Done) -> None:
        """Nobody has seen a preview or a plan, so their remarks go with the result's page."""
        if done.repeated:
            return
        if done.plan:
            for note in done.plan.notes + done.plan.describe_losses():
                messages.warning(self.request, note)
        for warning in done.reading.warnings:
            where = f"{warning.source}, line {warning.line}: " if warning.line else ""
            messages.warning(self.request, where + warning.cause)
