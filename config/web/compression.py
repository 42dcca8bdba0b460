"""Compresses pages, downloads and static files with Django's own gzip middleware."""

from typing import Any

from django.http import HttpRequest
from django.middleware.gzip import GZipMiddleware


class CompressionMiddleware(GZipMiddleware):
    def process_request(self, request: HttpRequest) -> None:
        """Give WhiteNoise back its own ETag, which compressing marked as weak."""
        if etag := request.META.get("HTTP_IF_NONE_MATCH"):
            request.META["HTTP_IF_NONE_MATCH"] = etag.removeprefix("W/")

    def process_response(self, request: HttpRequest, response: Any) -> Any:
        if not response.streaming:
            return super().process_response(request, response)
        if request.method == "HEAD" or response.status_code != 200:
            return response  # It holds a part of a file, or nothing.
        super().process_response(request, response)
        if "Content-Length" not in response:
            # WhiteNoise streams its files, and waitress closes the connection after an answer
            # of unknown length.
            chunks = list(response.streaming_content)
            response.streaming_content = chunks
            response["Content-Length"] = sum(map(len, chunks))
        return response
