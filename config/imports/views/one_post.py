"""An import in one POST, from a script with an access token or a signed-in session."""

from hashlib import sha256

from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from config.formats.problems import Problem, Refused
from config.formats.text import digest
from config.imports.answers import plan_answer, refusal_answer, stored_answer
from config.imports.forms import FilesForm, ImportForm
from config.imports.models import PendingImport
from config.imports.steps import Import, Outcome
from config.imports.views.files import StartView
from config.imports.views.plan import PlanView
from config.imports.views.preview import PreviewView
from config.web.forms import is_ticked


class ImportView(StartView):
    """Shows the first step. A session's POST that can't be stored goes on as a pending import."""

    @property
    def by_token(self) -> bool:
        return getattr(self.request, "by_token", False)

    def has_permission(self) -> bool:
        sent = self.request.POST
        if not sent.get("into"):
            return self.may("add")
        rewrites = is_ticked(sent.get("update")) or is_ticked(sent.get("replace"))
        return self.may_write(self.job.model_for(sent["into"]), "update" if rewrites else "add")

    def post(self, request: HttpRequest) -> HttpResponse:
        files = FilesForm(request.POST, request.FILES, job=self.job)
        form = ImportForm(request.POST, job=self.job)
        if form.errors or files.errors:
            return self._refuse_fields(files, form)

        chosen = Import.from_choices(self.job, files.uploads, form.cleaned_data, self.user)
        try:
            outcome = chosen.run(self._agrees_to, self._receipt_key(chosen))
        except Refused as refused:
            if self.by_token:
                return refusal_answer(refused)
            if chosen.into and not refused.errors[0].source:
                return PlanView(**self._keep(chosen, form)).draw_plan(chosen, refusal=refused)
            return PreviewView(**self._keep(chosen, form)).draw_preview(chosen, refused)

        if outcome.result:
            if self.by_token:
                return stored_answer(outcome.result, outcome)
            self._tell_remarks(outcome)
            return self.go_to_result(outcome.result, outcome)
        if self.by_token and outcome.plan:
            return plan_answer(outcome.plan, outcome.revision)
        return PlanView(**self._keep(chosen, form)).draw_plan(chosen, outcome=outcome)

    def _keep(self, chosen: Import, form: ImportForm) -> dict[str, object]:
        """Store a pending import, and return what a later step's view needs to draw it."""
        pending = PendingImport(user=self.user, job=self.job.label)
        for name in form.fields:
            pending.choices.setlist(name, self.request.POST.getlist(name))
        pending.save_with(chosen.uploads)
        return {"model": self.model, "request": self.request, "pending": pending}

    def _agrees_to(self, outcome: Outcome) -> bool:
        plan, sent = outcome.plan, self.request.POST
        if not plan or plan.mode == "add" or not plan.has_anything_to_decide:
            return True
        # A script that sends no revision takes whatever the plan is.
        is_current = sent.get("revision", outcome.revision) == outcome.revision
        return is_current and sent.get("confirm") == plan.result.into_value

    def _receipt_key(self, chosen: Import) -> str:
        """Return a key that is the same for the same token, fields and files.

        Stored receipts hold such keys, so a retry across an upgrade needs this very recipe.
        """
        if not self.request.POST.get("token"):
            return ""
        digests = [sha256(upload.data).hexdigest() for upload in chosen.uploads]
        fields = dict(self.request.POST.lists()) | {"mode": [chosen.mode]}
        for name in ["csrfmiddlewaretoken", "text"]:
            fields.pop(name, None)
        return digest([self.job, digests, sorted(fields.items())])

    def _refuse_fields(self, files: FilesForm, form: ImportForm) -> HttpResponse:
        if not self.by_token:
            for errors in form.errors.values():
                files.add_error(None, errors.as_data())
            return self.draw_files(files)
        problems = []
        for name, errors in [*files.errors.items(), *form.errors.items()]:
            for error in errors:
                problems.append(Problem(name.removeprefix("__all__"), None, str(error)))
        return refusal_answer(Refused(problems, []))

    def _tell_remarks(self, outcome: Outcome) -> None:
        """Show the remarks on the result's page, since nobody has seen a preview or a plan."""
        if outcome.repeated:
            return
        if outcome.plan:
            for note in outcome.plan.notes_and_losses:
                messages.warning(self.request, note)
        for warning in outcome.reading.warnings:
            where = f"{warning.source}, line {warning.line}: " if warning.line else ""
            messages.warning(self.request, where + warning.cause)
