from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFilesSent
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from config.formats.limits import TOO_LARGE


def error_page(status: int, heading: str, explanation: str) -> HttpResponse:
    """Rendered without the request, so that it needs no session and no database."""
    context = {"heading": heading, "explanation": explanation}
    return HttpResponse(render_to_string("web/error.html", context), status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    match exception:
        case DisallowedHost():
            cause = "Lineup doesn't know this address. Its operator can set LINEUP_URL to it."
        case RequestDataTooBig():
            cause = TOO_LARGE
        case TooManyFilesSent():
            cause = f"One import takes up to {settings.DATA_UPLOAD_MAX_NUMBER_FILES} files."
        case _:
            cause = "The request was incomplete, or had too many fields. Try it again."
    return error_page(400, "Lineup can't take that request", cause)
