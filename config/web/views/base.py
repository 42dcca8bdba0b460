"""What every view of a job's records starts from."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any, TypeVar

from django.contrib.auth.mixins import PermissionRequiredMixin
from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import get_object_or_404, render
from django.views.generic import FormView, UpdateView
from django.views.generic.base import ContextMixin, View

from config.web.history.idempotency import idempotent
from config.web.history.recording import Draft, changing
from config.web.history.trash import restore
from config.web.jobs import JobConfig, get_job
from config.web.permissions import allowed_actions

PAGE_SIZE = 100
_PRINTED = 5000
_Row = TypeVar("_Row")


class JobView(PermissionRequiredMixin, ContextMixin, View):
    """Lets in those who may do `action` to a result of `model`: see `permissions.py`."""

    model: Any = None  # Django's generic views each declare a type of their own for it.
    action = "view"

    @property
    def job(self) -> JobConfig:
        return get_job(self.model._meta.app_label)

    @property
    def query(self) -> str:
        return self.request.GET.get("q", "").strip()

    @property
    def query_string(self) -> str:
        """The search, filter and page, for links that keep them."""
        return f"?{self.request.GET.urlencode()}".rstrip("?")

    @cached_property
    def allowed(self) -> dict[str, bool]:
        return allowed_actions(self.request.user, self.model)

    def may(self, action: str) -> bool:
        return self.allowed.get(action, False)

    def has_permission(self) -> bool:
        return self.may(self.action)

    def get_permission_denied_message(self) -> str:
        access = "view" if self.action == "view" else "edit"
        return f"Your account needs {access} access to this app. The site's owner can give it."

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        try:
            return super().dispatch(request, *args, **kwargs)
        except Http404:
            result = self.model.in_trash().filter(pk=kwargs.get("pk")).first()
            if not result:
                raise
        context = {"result": result, "job": self.job, "may": self.allowed}
        has_typing = isinstance(self, UpdateView | FormView) and request.method == "POST"
        if has_typing and isinstance(self, EditView) and self.may("delete"):
            return render(request, "web/restore_and_save.html", context, status=404)
        return render(request, "web/in_trash.html", context, status=404)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        common = {
            "job": self.job,
            "query": self.query,
            "query_string": self.query_string,
            "may": self.allowed,
        }
        return super().get_context_data(**common | kwargs)

    @property
    def printable_size(self) -> int:
        """The page size of a list that offers Print. A share link's visitors can't ask for it."""
        if "print" in self.request.GET and self.request.user.is_authenticated:
            return _PRINTED
        return PAGE_SIZE

    def paginate(
        self,
        rows: QuerySet[Model, _Row] | Sequence[_Row],
        count: int | None = None,
        size: int = PAGE_SIZE,
    ) -> Page[_Row]:
        """Return the page asked for, or the nearest. A known `count` saves a query."""
        paginator = Paginator(rows, size)
        if count is not None:
            paginator.count = count
        number = self.request.GET.get("page", "")
        if number == "last":
            return paginator.get_page(paginator.num_pages)
        return paginator.get_page(number)


class EditView(JobView):
    """Handles a POST as one change by its user, once, however often it is sent.

    To refuse, raise CannotChange with the reason.
    """

    action = "change"

    @cached_property
    def result(self) -> Any:
        return get_object_or_404(self.model, pk=self.kwargs["pk"])

    def back(self) -> HttpResponseRedirect:
        """Return the way to the page that the request came from."""
        return HttpResponseRedirect(self.result.url() + self.query_string)

    def after_refusal(self) -> HttpResponseRedirect:
        return self.back()

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        handle = partial(super().dispatch, request, *args, **kwargs)
        if "_restore" in request.POST and self.may("delete"):
            with changing(who=request.user.get_username()):
                for trashed in self.model.in_trash().filter(pk=kwargs.get("pk")):
                    restore(trashed)
        return idempotent(request, handle, self.after_refusal)


class ButtonView(EditView):
    """A button that acts with its result locked, and then leads back."""

    def post(self, request: HttpRequest, **kwargs: int) -> HttpResponseBase:
        with changing(self.result) as change:
            self.act(change)
        return self.back()

    def act(self, change: Draft) -> None:
        raise NotImplementedError
