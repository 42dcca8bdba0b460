"""Renaming, deleting and sharing a result."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.forms import modelform_factory
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.generic import DetailView, UpdateView

from config.formats.text import counted, quote
from config.web.forms import GuardedForm
from config.web.models import new_token
from config.web.views.base import EditView


class RenameView(EditView, UpdateView[Any, Any]):
    template_name = "web/rename.html"

    def get_form_class(self) -> Any:
        return modelform_factory(self.model, GuardedForm, ["title"])


class RemoveView(EditView, DetailView[Any]):
    action = "delete"
    template_name = "web/delete.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        contents = [
            counted(
                rows.count(), rows.model._meta.verbose_name, rows.model._meta.verbose_name_plural
            )
            for rows in self.object.contents()
        ]
        return super().get_context_data(contents=contents, **kwargs)

    def post(self, request: HttpRequest, pk: int) -> HttpResponse:
        result = self.get_object(self.get_queryset().select_for_update())
        result.delete()
        messages.success(request, f"Deleted {quote(result.title)}.")
        return redirect(f"{self.job.label}:list")


class ShareView(EditView, DetailView[Any]):
    template_name = "web/share.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        link = ""
        if token := self.object.share_token:
            path = self.object.url("shared", token)
            link = self.request.build_absolute_uri(settings.PUBLIC_URL + path)
        return super().get_context_data(link=link, **kwargs)

    def post(self, request: HttpRequest, pk: int) -> HttpResponse:
        result = self.get_object(self.get_queryset().select_for_update())
        revoke = "revoke" in request.POST
        result.share_token = None if revoke else result.share_token or new_token()
        result.save(update_fields=["share_token"])
        if revoke:
            messages.success(request, "The link is revoked, and will never work again.")
        return redirect(result.url("share"))
