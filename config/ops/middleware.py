import logging
from collections.abc import Callable, Iterator
from contextlib import suppress

from django.conf import settings
from django.db import Error, OperationalError, connection
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.deprecation import MiddlewareMixin

from config.formats.limits import MEGABYTE, TOO_LARGE
from config.ops.errors import error_page
from config.ops.failures import explain

logger = logging.getLogger(__name__)

Handler = Callable[[HttpRequest], HttpResponseBase]


def health_check(get_response: Handler) -> Handler:
    """Answers /healthz ahead of the host and https checks, which a load balancer would fail."""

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
    """Refuses a request by its declared size, before the CSRF check reads its body."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        length = str(request.META.get("CONTENT_LENGTH", ""))
        if not length.isdecimal() or int(length) <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            return get_response(request)
        page = error_page(413, "That is too large", TOO_LARGE).content
        body = _then_discard(page, request)
        return StreamingHttpResponse(body, status=413, headers={"Content-Length": len(page)})

    return middleware


def _then_discard(answer: bytes, request: HttpRequest) -> Iterator[bytes]:
    """Some clients read no answer until they have sent everything, so let them, within reason."""
    yield answer
    with suppress(OSError, RuntimeError):
        for _ in range(200):
            if not request.read(MEGABYTE):
                break


class StorageFailureMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, OperationalError | OSError):
            return None
        logger.error("Storage failed at %s", request.path, exc_info=error)
        advice = " Nothing was changed. Once that is mended, send it again from this page."
        return error_page(
            503, "That didn't work", explain(error) + (advice if request.method == "POST" else "")
        )
