"""Keeps share links and downloads from taking all of a worker."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock, Semaphore

from django.http import HttpRequest, HttpResponse, HttpResponseBase

from config.ops.errors import error_page
from config.ops.middleware import Handler

_LINK = re.compile(r"/shared/([\w-]+)/")
# What a link may spend, and what its answers cost. An unchanged poll is the unit.
_A_SECOND, _AT_ONCE = 200, 3000
_POLL, _PAGE, _DOWNLOAD = 1, 10, 100


class _Busy(Exception):
    pass


class _Line:
    """Lets a few work at once, and a few more wait."""

    def __init__(self, working: int, waiting: int) -> None:
        self._working, self._present = Semaphore(working), Semaphore(working + waiting)

    @contextmanager
    def turn(self) -> Iterator[None]:
        if not self._present.acquire(blocking=False):
            raise _Busy
        try:
            with self._working:
                yield
        finally:
            self._present.release()


class _Capacity:
    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response
        # By whether a request is a visitor's, and whether it is a download.
        self.lines = {
            (True, False): _Line(1, 20),
            (True, True): _Line(1, 3),
            (False, True): _Line(1, 20),
        }
        self.clear_at: dict[str, float] = {}
        """When each link will have earned back what it has spent."""
        self.lock = Lock()

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        link, download = _LINK.search(request.path), "/export." in request.path
        if not (line := self.lines.get((bool(link), download))):
            return self.get_response(request)
        if link and self.clear_at.get(link[1], 0) - time.monotonic() > _AT_ONCE / _A_SECOND:
            return _try_later()
        try:
            with line.turn():
                if request.META.get("waitress.client_disconnected", bool)():
                    raise _Busy  # Nobody is left to answer.
                response = self.get_response(request)
        except _Busy:
            return _try_later()
        # Only links that exist are remembered, so that made-up ones can't fill the memory.
        if link and response.status_code in (200, 204):
            cost = _POLL if response.status_code == 204 else _DOWNLOAD if download else _PAGE
            with self.lock:
                start = max(self.clear_at.get(link[1], 0), time.monotonic())
                self.clear_at[link[1]] = start + cost / _A_SECOND
        return response


def _try_later() -> HttpResponse:
    response = error_page(429, "Too many at once", "Wait a few seconds, then try again.")
    response["Retry-After"] = "5"
    return response
