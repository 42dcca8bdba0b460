"""A result's history, and undoing one of its changes."""

from typing import Any

from django import forms
from django.contrib.auth.views import RedirectURLMixin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.generic import DetailView

from config.formats.text import to_number
from config.web.forms import TickField
from config.web.history.models import Change, Entry
from config.web.history.recording import changing
from config.web.history.undo import CannotUndo, RevivesLink, results_of, undo
from config.web.models import Result
from config.web.views.base import EditView, JobView


class HistoryView(JobView, DetailView[Result]):
    template_name = "web/history.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        entries = (
            Entry.objects.filter(result=self.object.key)
            .select_related("change__undone_by")
            .defer("change__steps", "change__undone_by__steps", "change__undone_by__details")
            .order_by("-change")
        )
        page = self.paginate(entries, size=50)
        user = self.request.user
        rows = [(each, self.may("undo") and each.change.allows_undo(user)) for each in page]
        return super().get_context_data(page=page, rows=rows, here=self.request.path, **kwargs)


class _UndoForm(forms.Form):
    revive = TickField()


class UndoView(EditView, RedirectURLMixin):
    action = "undo"

    def get(self, request: HttpRequest, pk: int) -> HttpResponse:
        """As on Back from its question."""
        return redirect(get_object_or_404(self.model, pk=pk).url("history"))

    def post(self, request: HttpRequest, pk: int) -> HttpResponse:
        result: Result = get_object_or_404(self.model.with_trash(), pk=pk)
        with changing() as draft:
            draft.lock(result, trashed=True)
            try:
                change = self._chosen(result)
                undo(change, revive=_UndoForm(request.POST)["revive"].data)
            except RevivesLink as error:
                return self._ask_to_revive(change, error.result)
            except CannotUndo as error:
                draft.unchanged_message = str(error)
        result.refresh_from_db()
        if not result.deleted_at:
            return redirect(self.get_redirect_url() or result)
        others = [result.parent, *(results_of(draft.undoes) if draft.undoes else [])]
        remaining = [each for each in others if each and not each.deleted_at]
        return redirect(remaining[0] if remaining else f"{self.job.label}:list")

    def _ask_to_revive(self, change: Change, shared: Result) -> HttpResponse:
        # A script must see a refusal, but htmx draws only a success.
        status = 200 if "HX-Request" in self.request.headers else 409
        context = self.get_context_data(object=shared, change=change)
        return render(self.request, "web/revive_link.html", context, status=status)

    def _chosen(self, result: Result) -> Change:
        changes = Change.objects.to(result.key)
        named = self.request.POST.get("change")
        pks = [to_number(named)] if named else changes.standing()[-1:]
        if not (change := changes.filter(pk__in=pks).first()):
            raise CannotUndo(
                "There is no such change to undo." if named else "Nothing is left to undo."
            )
        if change.needs and not change.allows_undo(self.request.user):
            raise PermissionDenied
        return change
