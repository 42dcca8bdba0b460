"""The trash's page, and the two ways out of it."""

from contextlib import suppress
from datetime import datetime
from operator import attrgetter
from typing import Any, cast

from django.contrib import messages
from django.contrib.auth.mixins import PermissionRequiredMixin
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.generic import TemplateView

from config.formats.text import quote
from config.ops.errors import error_page
from config.web.erasing import delete_for_good
from config.web.history.models import KEPT_FOR
from config.web.history.recording import Gone
from config.web.history.tracked import prefetch_tallies
from config.web.history.trash import restore
from config.web.models import Result
from config.web.permissions import allowed_actions, trash_open_to
from config.web.views.base import PAGE_SIZE, EditView, JobView


class TrashView(PermissionRequiredMixin, TemplateView):
    template_name = "web/trash.html"

    def has_permission(self) -> bool:
        return bool(trash_open_to(self.request.user))

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        results: list[Result] = []
        may = {}
        for model in trash_open_to(self.request.user):
            may[model] = allowed_actions(self.request.user, model)
            found = model.in_trash().defer("caveats")
            if model.parent_field:  # Parts aren't listed beside their parent.
                found = found.filter(**{f"{model.parent_field}__deleted_at": None})
            results += found
        results.sort(key=attrgetter("deleted_at"), reverse=True)
        page = Paginator(results, PAGE_SIZE).get_page(self.request.GET.get("page"))
        prefetch_tallies(page)
        rows = []
        for result in page:
            expires = cast(datetime, result.deleted_at) + KEPT_FOR
            rows.append((result, result._meta.verbose_name, expires, may[type(result)]))
        return super().get_context_data(page=page, rows=rows, here=self.request.path, **kwargs)


class RestoreView(EditView):
    action = "delete"

    def post(self, request: HttpRequest, pk: int) -> HttpResponse:
        result: Result = get_object_or_404(self.model.with_trash(), pk=pk)
        parent = result.parent
        if parent and parent.deleted_at and not request.user.has_perm(parent.permission("delete")):
            raise PermissionDenied
        restore(result)
        return redirect(result)


class DeleteForGoodView(JobView):
    """This is no EditView, whose one transaction would keep other writers waiting."""

    action = "delete_for_good"

    def handle_no_permission(self) -> Any:  # Django's type hints allow only a redirect here.
        kept = f"What is in the trash goes by itself after {KEPT_FOR.days} days."
        return error_page(403, "Only an owner can delete for good", kept)

    def get(self, request: HttpRequest, pk: int) -> HttpResponse:
        result = self.model.in_trash().filter(pk=pk).first()
        if not result:
            return redirect("trash")  # As on Back.
        return render(request, "web/delete_for_good.html", self.get_context_data(object=result))

    def post(self, request: HttpRequest, pk: int) -> HttpResponse:
        if result := self.model.with_trash().filter(pk=pk).first():
            title = quote(result.title)
            with suppress(Gone):  # As on a second press.
                if delete_for_good(result):
                    messages.info(request, f"Deleted {title} for good.")
                else:
                    messages.info(request, f"{title} is not in the trash, so it stays.")
        return redirect("trash")
