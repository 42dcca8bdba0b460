import sys

from django.core.exceptions import BadRequest, DisallowedHost, RequestDataTooBig, TooManyFilesSent
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views import defaults

from config.formats.limits import TOO_LARGE, TOO_MANY_FILES
from config.ops.failures import BUSY, explain


class _ErrorPage(HttpResponse):
    explanation: str
    """What a script is told in place of the page."""


def error_page(status: int, heading: str, explanation: str) -> HttpResponse:
    """Render an error without the request, so that it needs no session and no database."""
    context = {"heading": heading, "explanation": explanation}
    response = _ErrorPage(render_to_string("web/error.html", context), status=status)
    response.explanation = explanation
    return response


def too_large_page() -> HttpResponse:
    return error_page(413, "That is too large", TOO_LARGE)


def storage_failure_page(request: HttpRequest, error: BaseException | None) -> HttpResponse | None:
    if not isinstance(error, OperationalError | OSError):
        return None
    explanation = explain(error)
    if request.method == "POST" and explanation == BUSY:
        explanation += " Nothing was changed, and reloading this page sends it again."
    elif request.method == "POST":
        explanation += " Nothing was changed. Once that is mended, send it again from this page."
    return error_page(503, "That didn't work", explanation)


def server_error(request: HttpRequest) -> HttpResponse:
    """The session loads outside any view, so the database can fail there too."""
    return storage_failure_page(request, sys.exception()) or defaults.server_error(request)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    match exception:
        case DisallowedHost():
            cause = "Lineup doesn't know this address. Its operator can set LINEUP_URL to it."
        case RequestDataTooBig():
            cause = TOO_LARGE
        case TooManyFilesSent():
            cause = TOO_MANY_FILES
        case BadRequest():
            cause = str(exception)
        case _:
            cause = "The request was incomplete, or had too many fields. Try it again."
    return error_page(400, "Lineup can't take that request", cause)
