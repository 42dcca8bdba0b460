import logging
import re
from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import BadRequest
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin

from config.ops.errors import storage_failure_page, too_large_page

logger = logging.getLogger(__name__)
_TOO_LARGE_FOR_AN_ID = re.compile(r"\d{19}")

Handler = Callable[[HttpRequest], HttpResponseBase]


def health_check(get_response: Handler) -> Handler:
    """Answer /healthz ahead of the host and https checks, which a load balancer would fail."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path != "/healthz":
            return get_response(request)
        try:
            with connection.cursor() as cursor:
                cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
        except (Error, OSError):
            logger.exception("The health check failed")
            return HttpResponse("database unavailable\n", status=503, content_type="text/plain")
        return HttpResponse("ok\n", content_type="text/plain")

    return middleware


def limit_size(get_response: Handler) -> Handler:
    """Refuse a request by its declared size. `serve` does so itself, but another server may not."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        length = str(request.META.get("CONTENT_LENGTH", ""))
        if length.isdecimal() and int(length) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            return too_large_page()
        return get_response(request)

    return middleware


def refuse_unstorable(get_response: Handler) -> Handler:
    """Django hands the session's key and the admin's filters to the database as they come."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not request.COOKIES.get(settings.SESSION_COOKIE_NAME, "none").isalnum():
            del request.COOKIES[settings.SESSION_COOKIE_NAME]
        if request.path.startswith("/admin/") and _is_unstorable(request):
            raise BadRequest("The address holds a value that no record can have.")
        return get_response(request)

    return middleware


def _is_unstorable(request: HttpRequest) -> bool:
    for name, values in request.GET.lists():
        text = " ".join([name, *values])
        if "\0" in text or (name != "q" and _TOO_LARGE_FOR_AN_ID.search(text)):
            return True
    return "\0" in request.path


class StorageFailureMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if response := storage_failure_page(request, error):
            logger.error("Storage failed at %s", request.path, exc_info=error)
        return response
