"""A result's page and downloads, for people with an account or with its link."""

import re
from functools import cached_property
from typing import Any

from django.http import Http404, HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.views.generic import DetailView

from config.formats.writers import WRITERS, Export
from config.web.views.base import JobView

_UNFIT_FOR_FILE_NAMES = re.compile(r'[\x00-\x1f\\/:*?"<>|%;]')


class ResultView(JobView, DetailView[Any]):
    slug_field = "share_token"
    context_object_name = "result"
    template_name_suffix = ""
    shared = False

    def get_export(self) -> Export:
        return self.job.export(self.object)

    def has_permission(self) -> bool:
        return self.shared or super().has_permission()

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if "format" in kwargs:
            response = self.download(kwargs["format"])
        else:
            response = super().get(request, *args, **kwargs)
        if self.shared:
            response["X-Robots-Tag"] = "noindex, nofollow"
        return response

    def download(self, ending: str) -> HttpResponseBase:
        if not (writer := WRITERS.get(ending)):
            raise Http404
        self.object = self.get_object()
        stem = _UNFIT_FOR_FILE_NAMES.sub("_", self.object.title).strip(". ") or self.job.label
        response = StreamingHttpResponse(writer.write(self.get_export()), writer.media_type)
        response["Content-Disposition"] = str(content_disposition_header(True, f"{stem}.{ending}"))
        return response

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        result = self.object
        here = result.url("shared", result.share_token) if self.shared else result.url()
        return super().get_context_data(shared=self.shared, here=here, **kwargs)

    @cached_property
    def allowed(self) -> dict[str, bool]:
        """A shared page looks the same to everyone."""
        return {} if self.shared else super().allowed
