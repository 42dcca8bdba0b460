"""Clears what has expired for as long as the site is served, so that no cron job is needed."""

import logging
import time
from collections.abc import Callable, Iterable
from threading import Lock, Thread
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.db import connection

_HOUR = 3600


class Housekeeping:
    """Wraps a WSGI application, and calls `clear` every hour from the first request on."""

    def __init__(self, application: WSGIApplication, clear: Callable[[], None]) -> None:
        self._application = application
        self._clear = clear
        self._started = Lock()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        self.start()
        return self._application(environ, start_response)

    def start(self) -> None:
        if self._started.acquire(blocking=False):  # It stays held, so there is one thread.
            Thread(target=self._run, name="housekeeping", daemon=True).start()

    def _run(self) -> None:
        while True:
            try:
                self._clear()
            except Exception:
                logging.getLogger(__name__).exception("Clearing what has expired failed")
            finally:
                connection.close()
            time.sleep(_HOUR)
