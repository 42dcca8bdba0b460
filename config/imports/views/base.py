"""What the steps share: finding the pending import, and leaving for the result."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from config.formats.problems import Refused
from config.formats.text import digest
from config.imports.choosing import options_by_file
from config.imports.forms import ImportForm
from config.imports.jobs import ImportingJob, importing_job
from config.imports.models import PendingImport
from config.imports.steps import Import, Outcome
from config.web.history.idempotency import already_done, announce
from config.web.history.models import Receipt
from config.web.models import Result
from config.web.permissions import allowed_actions
from config.web.views.base import JobView


class StepView(JobView):
    action = "add"

    @property
    def job(self) -> ImportingJob:
        return importing_job(self.model._meta.app_label)

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def may_write(self, model: type[Result], mode: str) -> bool:
        return allowed_actions(self.user, model)["add_to" if mode == "add" else "replace"]

    def draw(self, template: str, **context: object) -> HttpResponse:
        return render(self.request, template, self.get_context_data(**context))

    def leave_for(self, address: str) -> HttpResponse:
        """Go to another page, where a plain redirect would have htmx draw it into this one."""
        if getattr(self.request, "htmx", False):
            return HttpResponseClientRedirect(address)
        return redirect(address)

    def go_to_result(self, result: Result, outcome: Outcome) -> HttpResponse:
        if outcome.repeated:
            said = already_done(outcome.change)
        elif outcome.change:
            said = f"{outcome.change}."
        elif outcome.plan and outcome.plan.conflicts:
            said = "Nothing changed: where both changed a value, Lineup's stays."
        else:
            said = "Nothing changed: the file brings nothing new."
        announce(self.request, outcome.change, said)
        return self.leave_for(result.url())


class PendingView(StepView):
    """A step that works on one of the user's pending imports."""

    pending: PendingImport

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not self.has_permission():
            return self.handle_no_permission()
        pk = kwargs["pending"]
        self.receipt_key = digest(f"import {self.user.pk} {pk}")
        pending = PendingImport.of(self.user, self.job.label).filter(pk=pk).first()
        if not (pending and pending.uploads):
            return self._say_it_is_gone()
        self.pending = pending
        return super().dispatch(request)

    def _say_it_is_gone(self) -> HttpResponse:
        receipt = Receipt.objects.filter(key=self.receipt_key).first()
        if not (receipt and receipt.destination):
            messages.info(self.request, "That file is no longer kept. Choose it again.")
        elif self.request.method == "POST":
            announce(self.request, receipt.change, already_done(receipt.change))
            return self.leave_for(receipt.destination)
        else:  # Back from the result must not lead straight to it again.
            messages.info(self.request, "That file has been imported.")
        return self.leave_for(reverse(f"{self.job.label}:import"))

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        is_stale = "stale" in self.request.GET
        return super().get_context_data(pending=self.pending, stale=is_stale, **kwargs)

    def chosen_import(self) -> Import:
        """Return what the choices so far ask for."""
        form = ImportForm(self.pending.choices, job=self.job)
        if form.has_error("into"):  # Choices are checked as they are made, but a result can go.
            messages.error(self.request, str(form.errors["into"][0]))
            self.pending.choose_target("")
            self.pending.save_choices()
            return self.chosen_import()
        chosen = Import.from_choices(self.job, self.pending.uploads, form.cleaned_data, self.user)
        chosen.from_page = True
        if by_file := options_by_file(self.pending.choices):
            chosen.options["by_file"] = by_file
        self._check_access(chosen.into, "add")
        return chosen

    def store(self, agrees_to: Callable[[Outcome], bool]) -> HttpResponse:
        """Import the files, or show this step again if it would not do what was shown."""
        chosen = self.chosen_import()
        self._check_access(chosen.into, chosen.mode)
        with suppress(Refused):  # The step says why when it is drawn again.
            outcome = chosen.run(agrees_to, self.receipt_key)
            if outcome.result:
                self.pending.delete()
                return self.go_to_result(outcome.result, outcome)
        return redirect(f"{self.request.path}?stale")

    def has_seen(self, outcome: Outcome) -> bool:
        return self.request.POST.get("revision") == outcome.revision

    def _check_access(self, result: Result | None, mode: str) -> None:
        if result and not self.may_write(type(result), mode):
            raise PermissionDenied(self.get_permission_denied_message())
