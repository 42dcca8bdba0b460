"""What every view of a job's records starts from."""

from collections.abc import Sequence
from typing import Any

from django.contrib.auth.mixins import PermissionRequiredMixin
from django.core.paginator import Page, Paginator
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.views.generic.base import ContextMixin, View

from config.web.jobs import JobConfig, get_job

PAGE_SIZE = 100


class JobView(PermissionRequiredMixin, ContextMixin, View):
    """Needs Django's permission for `action` on `model`."""

    model: Any = None
    action = "view"

    @property
    def job(self) -> JobConfig:
        return get_job(self.model._meta.app_label)

    @property
    def query(self) -> str:
        return self.request.GET.get("q", "").strip()

    def may(self, action: str) -> bool:
        return self.request.user.has_perm(self.model.permission(action))

    def has_permission(self) -> bool:
        return self.may(self.action)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(job=self.job, query=self.query, **kwargs)

    def paginate(
        self,
        rows: QuerySet[Any, Any] | Sequence[Any],
        count: int | None = None,
        size: int = PAGE_SIZE,
    ) -> Page[Any]:
        """The page asked for, or the nearest. A known `count` saves a query."""
        paginator = Paginator(rows, size)
        if count is not None:
            paginator.count = count
        number = self.request.GET.get("page", "")
        return paginator.get_page(paginator.num_pages if number == "last" else number)


class EditView(JobView):
    """Handles a POST in one transaction, so that what it checked still holds when it writes."""

    action = "change"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        handle = super().dispatch
        if request.method == "POST":
            handle = transaction.atomic(handle)
        return handle(request, *args, **kwargs)
