"""Keeps share links, downloads and writers from taking all of a worker."""

import re
import time
from threading import Lock, Semaphore

from django.http import HttpRequest, HttpResponse, HttpResponseBase

from config.ops.errors import error_page
from config.ops.failures import UNREACHABLE
from config.ops.middleware import Handler

_LINK = re.compile(r"/shared/([\w-]+)/")
# Each share link earns credit as time passes, and spends it on answers.
_CREDIT_PER_SECOND = 200
_BURST_SECONDS = 15
_COSTS = {"unchanged poll": 1, "shared page": 10, "shared download": 100}
# How many of each kind may work at once, and how many more may wait.
QUEUES = {
    "shared page": (1, 20),
    "shared download": (1, 3),
    "download": (1, 20),
    # Writers that wait for a lock hold a connection each, and must leave some for pages.
    "write": (10, 30),
}


class _Queue:
    """Lets a few work at once, and a few more wait."""

    def __init__(self, working: int, waiting: int) -> None:
        self.working = Semaphore(working)
        self.places = Semaphore(working + waiting)
        self.failed_at = 0.0


class CapacityMiddleware:
    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response
        self.queues = {kind: _Queue(*sizes) for kind, sizes in QUEUES.items()}
        self.repaid_at: dict[str, float] = {}
        """When each link will have earned back what it has spent."""
        self.lock = Lock()

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        kind = "download" if "/export." in request.path else "page"
        if link := _LINK.search(request.path):
            return self._answer_link(request, link[1], f"shared {kind}")
        if request.method == "POST":
            return self._answer_in_turn(request, "write")
        if kind == "download":
            return self._answer_in_turn(request, kind)
        return self.get_response(request)

    def _answer_link(self, request: HttpRequest, link: str, kind: str) -> HttpResponseBase:
        if self.repaid_at.get(link, 0) > time.monotonic() + _BURST_SECONDS:
            return _try_later()
        response = self._answer_in_turn(request, kind)
        # Only links that exist are remembered, so that made-up ones can't fill the memory.
        if response.status_code in (200, 204):
            cost = _COSTS["unchanged poll" if response.status_code == 204 else kind]
            with self.lock:
                start = max(self.repaid_at.get(link, 0), time.monotonic())
                self.repaid_at[link] = start + cost / _CREDIT_PER_SECOND
        return response

    def _answer_in_turn(self, request: HttpRequest, kind: str) -> HttpResponseBase:
        queue = self.queues[kind]
        arrived = time.monotonic()
        if not queue.places.acquire(blocking=False):
            return _try_later()
        try:
            with queue.working:
                has_left = request.META.get("waitress.client_disconnected")
                if kind != "write" and has_left and has_left():
                    return _try_later()
                # Otherwise each in the queue would wait in turn for a database that is down.
                if queue.failed_at > arrived:
                    return error_page(503, "That didn't work", UNREACHABLE)
                response = self.get_response(request)
                if getattr(response, "explanation", "").startswith(UNREACHABLE):
                    queue.failed_at = time.monotonic()
                return response
        finally:
            queue.places.release()


def _try_later() -> HttpResponse:
    response = error_page(429, "Too many at once", "Wait a few seconds, then try again.")
    response["Retry-After"] = "5"
    return response
