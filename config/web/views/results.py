"""A result's page and downloads, for people with an account or with its link."""

import re
from functools import cached_property
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.generic import DetailView
from typing_extensions import TypeVar

from config.formats.problems import Refused
from config.formats.writers import WRITERS, Export
from config.web.models import Result
from config.web.views.base import JobView

_Result = TypeVar("_Result", bound=Result, default=Result)
_UNFIT_FOR_FILE_NAMES = re.compile(r'[\x00-\x1f\\/:*?"<>|%;]')


def attachment_header(title: str, ending: str, fallback: str = "lineup") -> str:
    """Return the Content-Disposition of a download that is named after a title."""
    stem = _UNFIT_FOR_FILE_NAMES.sub("_", title).strip(". ") or fallback
    header = str(content_disposition_header(True, f"{stem}.{ending}"))
    if stem.isascii():
        return header
    # For curl, which reads only the plain `filename`. What is left of two titles may be the same.
    plain = slugify(f"{stem} {fallback}")
    return header.replace(";", f'; filename="{plain}.{ending}";', 1)


class ResultView(JobView, DetailView[_Result]):
    slug_field = "share_token"
    context_object_name = "result"
    template_name_suffix = ""
    shared = False

    def get_export(self) -> Export:
        return self.job.export(self.object)

    def has_permission(self) -> bool:
        return self.shared or super().has_permission()

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        """Answer with the page, or with the same rows as the file `export.<format>`."""
        self.object = self.get_object()
        response = self.download(kwargs["format"]) if "format" in kwargs else self.page()
        if self.shared:
            response["X-Robots-Tag"] = "noindex, nofollow"
        return response

    def page(self) -> HttpResponse:
        """Return the page, or 204 to an open one that already shows this state: see live.js."""
        changed = str(self.object.changed_at.timestamp())
        seen = changed + self.news()
        # A page with an open editor follows the changes alone, so that news doesn't disturb it.
        if self.request.headers.get("Lineup-Seen") in (seen, changed):
            return HttpResponse(status=204)
        return self.render_to_response(self.get_context_data(seen=seen))

    def news(self) -> str:
        """Return the state of whatever the page shows that is no change to the result."""
        return ""

    def download(self, ending: str) -> HttpResponse:
        if ending not in WRITERS:
            raise Http404
        writer = WRITERS[ending]
        try:
            # Not streamed, so that a failure is an error, and the length shows a cut-off download.
            response = HttpResponse(writer.write(self.get_export()), writer.media_type)
        except Refused as refusal:
            cause = refusal.errors[0].cause
            return HttpResponse(cause, WRITERS["txt"].media_type, status=422)
        response["Content-Disposition"] = attachment_header(
            self.object.title, ending, f"{self.model._meta.verbose_name}-{self.object.pk}"
        )
        return response

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        result = self.object
        here = result.url("shared", result.share_token) if self.shared else result.url()
        return super().get_context_data(**{"shared": self.shared, "here": here} | kwargs)

    @cached_property
    def allowed(self) -> dict[str, bool]:
        """A shared page looks the same to everyone."""
        return {} if self.shared else super().allowed
