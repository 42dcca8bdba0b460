"""One serving process. waitress reads a request whole before Django sees it, and holds the answer
for a client that reads slowly, so neither takes up a thread.
"""

import logging
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import parent_process
from threading import Thread
from typing import Any

from django.conf import settings
from django.core.servers.basehttp import get_internal_wsgi_application
from django.db import connection
from django.http import JsonResponse
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.server import create_server
from waitress.task import ErrorTask, WSGITask

from config.formats.limits import MEGABYTE, TOO_LARGE
from config.ops.capacity import QUEUES
from config.ops.errors import too_large_page
from config.ops.housekeeping import Housekeeping

STOP_SIGNALS = [getattr(signal, n) for n in ["SIGINT", "SIGTERM", "SIGHUP"] if hasattr(signal, n)]
GRACE_SECONDS = 10
# Whoever queues in `capacity.py` waits on a thread, and the rest are for pages.
_THREADS = sum(map(sum, QUEUES.values())) + 10
_POOL = {"min_size": 1, "max_size": 16, "timeout": 5, "reconnect_timeout": 5}

_Sockets = dict[int, Any]  # waitress's type hints are wrong or lacking, here and below.


class Stop:
    """A flag that a signal handler may set. `Event.set()` takes a lock, and can deadlock there."""

    asked = False

    def ask(self, *_: object) -> None:
        self.asked = True


class _Refusal(ErrorTask):
    """Refuses a request that is too large in Lineup's words."""

    def execute(self) -> None:
        channel: Any = self.channel
        if channel.requests[0].error.code != 413:
            super().execute()
            return
        is_script = "AUTHORIZATION" in channel.requests[0].headers
        page = JsonResponse({"error": TOO_LARGE}) if is_script else too_large_page()
        self.status = "413 Content Too Large"
        self.content_length = len(page.content)
        self.response_headers = [("Content-Type", page["Content-Type"])]
        self.set_close_on_finish()
        self.write(page.content)
        with channel.requests_lock:  # Any of the body that came with the head was parsed as these.
            del channel.requests[1:]
        # Some clients read no answer until they have sent everything, so closing is left to them.
        self.close_on_finish = False
        channel.refused_at = time.time()


class _Answer(WSGITask):
    def write(self, data: bytes) -> None:
        """Django leaves it to the server to send no body for HEAD, and waitress to Django."""
        head = getattr(self.request, "command", "") == "HEAD"
        super().write(b"" if head else data)
        self.chunked_response &= not head


class _Channel(HTTPChannel):
    task_class = _Answer
    error_task_class = _Refusal
    refused_at = 0.0

    def received(self, data: bytes) -> bool:
        if self.refused_at or any(getattr(each, "error", None) for each in self.requests):
            return True  # The rest of a refused request is read and dropped.
        return super().received(data)

    def send_continue(self) -> None:
        """waitress would ask even for a body that it has already found too large."""
        if not getattr(self.request, "error", None):
            super().send_continue()

    def is_stalled(self) -> bool:
        since = self.refused_at or self.last_activity
        return not self.requests and time.time() - since > settings.STALL_SECONDS

    def is_busy(self) -> bool:
        return bool(self.requests or self.request or self.total_outbufs_len)


def run_worker(listener: socket.socket, host: str) -> None:
    stop = Stop()
    for number in STOP_SIGNALS:  # The terminal's signals reach the parent too, which decides.
        signal.signal(number, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, stop.ask)
    Thread(target=_stop_with_parent, args=[stop], daemon=True).start()
    # Pages give up the interpreter at every row, and would wait 5 ms each time behind a download.
    sys.setswitchinterval(0.0005)
    settings.ALLOWED_HOSTS.append(host)
    database: dict[str, Any] = settings.DATABASES["default"]
    if "postgresql" in database["ENGINE"]:
        database["OPTIONS"]["pool"] = _POOL
        database |= {"CONN_MAX_AGE": 0, "CONN_HEALTH_CHECKS": False}
    application = get_internal_wsgi_application()
    if isinstance(application, Housekeeping):
        application.start()  # A site that nobody visits must be cleared too.
    if pool := getattr(connection, "pool", None):
        Thread(target=_keep_checking, args=[pool.check, stop], daemon=True).start()
    sockets: _Sockets = {}
    server: Any = create_server(
        application,
        map=sockets,
        sockets=[listener],
        threads=_THREADS,
        connection_limit=_most_connections(),
        max_request_body_size=settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        recv_bytes=MEGABYTE // 8,
        inbuf_overflow=MEGABYTE,
        outbuf_high_watermark=1000 * MEGABYTE,
        clear_untrusted_proxy_headers=False,  # Django knows whether there is a proxy.
        channel_request_lookahead=1,  # To notice a client that hangs up while it waits.
        log_socket_errors=False,
        ident="Lineup",
    )
    server.channel_class = _Channel
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    _serve_until(stop, sockets)
    server.del_channel()
    listener.close()
    deadline = time.monotonic() + GRACE_SECONDS
    while time.monotonic() < deadline and any(each.is_busy() for each in _channels(sockets)):
        wasyncore.loop(0.1, use_poll=True, map=sockets, count=1)


def _serve_until(stop: Stop, sockets: _Sockets) -> None:
    checked_at = 0.0
    while not stop.asked:
        wasyncore.loop(0.25, use_poll=True, map=sockets, count=1)
        if time.monotonic() > checked_at + 1:
            checked_at = time.monotonic()
            # waitress closes a connection only when it can write to it, so not if nobody reads.
            for channel in _channels(sockets):
                if channel.is_stalled():
                    channel.handle_close()


def _channels(sockets: _Sockets) -> list[_Channel]:
    return [each for each in sockets.values() if isinstance(each, _Channel)]


def _keep_checking(check: Callable[[], None], stop: Stop) -> None:
    """After a restart, checking each connection only as it is lent would take half a minute."""
    while not stop.asked:
        time.sleep(1)
        check()


def _stop_with_parent(stop: Stop) -> None:
    if parent := parent_process():
        parent.join()
        stop.ask()


def _most_connections() -> int:
    """Return how many connections fit. Each may need two files besides its socket."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        files = 8192 if hard == resource.RLIM_INFINITY else min(hard, 8192)
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
        return min(files // 3 - 64, 2000)
    return 250
