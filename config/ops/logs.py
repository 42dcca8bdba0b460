"""Keeps tokens and weights out of the log."""

import logging
import re
import traceback
from types import TracebackType

_TOKEN = re.compile(r"((?:shared|welcome|join)(?:/|%2F))[\w-]+", re.IGNORECASE)
_NUMBER = re.compile(r"\d+")
_HARMLESS = re.compile(
    r'  File "|[\w.]+: \[(?:Errno|WinError) |[\w.]+(?:OperationalError|Timeout):'
)

_ExcInfo = tuple[type[BaseException] | None, BaseException | None, TracebackType | None]


class DiscreetFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # Another formatter may have cached the full text.
        return _TOKEN.sub(r"\1…", super().format(record))

    def formatException(self, ei: _ExcInfo) -> str:
        """A database quotes the row that it refuses, so most messages lose their numbers."""
        text = ""
        for part in traceback.format_exception(*ei):
            text += part if _HARMLESS.match(part) else _NUMBER.sub("#", part)
        return text.rstrip()
