"""What the steps share: finding the pending import, and leaving for the result."""

from collections.abc import Callable
from dataclasses import replace
from hashlib import sha256
from typing import Any, cast

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from config.imports.choosing import choose_target
from config.imports.forms import ImportForm
from config.imports.jobs import ImportingJob, importing_job
from config.imports.models import PendingImport
from config.imports.outcomes import Done, ImportRequest, NeedsConfirmation
from config.imports.steps import run_import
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

    def may_write(self, result: Result, mode: str) -> bool:
        return allowed_actions(self.user, type(result))["add_to" if mode == "add" else "replace"]

    def draw(self, template: str, **context: object) -> HttpResponse:
        return render(self.request, template, self.get_context_data(**context))

    def leave_for(self, address: str) -> HttpResponse:
        """Go to another page, where a plain redirect would have htmx draw it into this one."""
        if getattr(self.request, "htmx", False):
            return HttpResponseClientRedirect(address)
        return HttpResponseRedirect(address)

    def go_to_result(self, done: Done) -> HttpResponse:
        if done.repeated:
            said = already_done(done.change)
        elif done.change:
            said = f"{done.change}."
        elif done.plan and done.plan.conflicts:
            said = "Nothing changed: where both changed a value, Lineup's stays."
        else:
            said = "Nothing changed: the file brings nothing new."
        announce(self.request, done.change, said)
        return self.leave_for(done.result.url())


class _Detour(Exception):
    """The step can't be shown, and the person goes to this address instead."""


class PendingView(StepView):
    """A step that works on one of the user's pending imports."""

    pending: PendingImport

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not self.has_permission():
            return self.handle_no_permission()
        own = PendingImport.objects.live().filter(user=self.user, job=self.job.label)
        pending = own.filter(pk=kwargs["pending"]).first()
        if not (pending and pending.uploads):
            return self._when_gone(kwargs["pending"])
        self.pending = pending
        try:
            return super().dispatch(request)
        except _Detour as detour:
            return self.leave_for(str(detour))

    def _when_gone(self, pk: str) -> HttpResponse:
        receipt = Receipt.objects.filter(key=self._receipt_key(pk)).first()
        if not (receipt and receipt.destination):
            messages.info(self.request, "That file is no longer kept. Choose it again.")
        elif self.request.method == "POST":
            announce(self.request, receipt.change, already_done(receipt.change))
            return self.leave_for(receipt.destination)
        else:  # Back from the result must not lead straight to it again.
            messages.info(self.request, "That file has been imported.")
        return self.leave_for(reverse(f"{self.job.label}:import"))

    def _receipt_key(self, pk: str) -> str:
        return sha256(f"import {self.user.pk} {pk}".encode()).hexdigest()

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        is_stale = "stale" in self.request.GET
        return super().get_context_data(pending=self.pending, stale=is_stale, **kwargs)

    def import_request(self) -> ImportRequest:
        """Return what the choices so far ask for. It stores nothing until it is agreed to."""
        choices = self.pending.choices
        form = ImportForm(choices, job=self.job)
        if not form.is_valid():  # Choices are checked as they are made, but a result can go.
            messages.error(self.request, str(form.errors["into"][0]))
            choose_target(choices, "")
            self.pending.save_choices(choices)
            raise _Detour(self.pending.url())
        request = form.import_request(self.pending.uploads, self.user)
        if request.into and not self.may_write(request.into, "add"):
            raise PermissionDenied(self.get_permission_denied_message())
        return replace(request, from_page=True)

    def store(self, agrees_to: Callable[[NeedsConfirmation], bool]) -> HttpResponse:
        """Import the files, or show this step again if it would not do what was shown."""
        request = self.import_request()
        if request.into and not self.may_write(request.into, request.mode):
            raise PermissionDenied(self.get_permission_denied_message())
        key = self._receipt_key(self.pending.pk)
        outcome = run_import(replace(request, agrees_to=agrees_to, receipt_key=key))
        if not isinstance(outcome, Done):
            return HttpResponseRedirect(f"{self.request.path}?stale")
        self.pending.delete()
        return self.go_to_result(outcome)

    def has_seen(self, question: NeedsConfirmation) -> bool:
        return self.request.POST.get("revision") == question.revision
