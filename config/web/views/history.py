"""A result's history, and undoing one of its changes."""

from typing import Any

from django.contrib.auth.views import RedirectURLMixin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.views.generic import DetailView

from config.formats.text import to_number
from config.web.forms import is_ticked
from config.web.history.models import Change, Entry
from config.web.history.recording import CannotChange, changing
from config.web.history.undo import RevivesLink, results_of, undo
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


class UndoView(EditView, RedirectURLMixin):
    action = "undo"

    def get(self, request: HttpRequest, pk: int) -> HttpResponse:
        """Show the history to a browser that goes Back from the question about a link."""
        return redirect(self.result.url("history"))

    def post(self, request: HttpRequest, pk: int) -> HttpResponse:
        self.result = get_object_or_404(self.model.with_trash(), pk=pk)
        with changing(self.result, trashed=True):
            change = self._chosen()
            try:
                undo(change, revive=is_ticked(request.POST.get("revive")))
            except RevivesLink as error:
                return self._ask_to_revive(change, error.result)
        return self.back(*results_of(change))

    def back(self, *others: Result) -> HttpResponseRedirect:
        """Lead to the result or, if that is in the trash, to the nearest one that isn't."""
        self.result.refresh_from_db()
        if not self.result.deleted_at:
            return redirect(self.get_redirect_url() or self.result)
        for other in [self.result.parent, *others]:
            if other and not other.deleted_at:
                return redirect(other)
        return redirect(f"{self.job.label}:list")

    def _ask_to_revive(self, change: Change, shared: Result) -> HttpResponse:
        # A script must see a refusal, but htmx draws only a success.
        status = 200 if "HX-Request" in self.request.headers else 409
        context = self.get_context_data(object=shared, change=change)
        return render(self.request, "web/revive_link.html", context, status=status)

    def _chosen(self) -> Change:
        """Return the change that the request names, or else the latest that is in effect."""
        changes = Change.objects.to(self.result.key)
        if named := self.request.POST.get("change"):
            change = changes.filter(pk=to_number(named)).first()
            if not change:
                raise CannotChange("There is no such change to undo.")
        elif standing := changes.standing():
            change = changes.get(pk=standing[-1])
        else:
            raise CannotChange("Nothing is left to undo.")
        if change.needs and not change.allows_undo(self.request.user):
            raise PermissionDenied
        return change
