"""The base of each job's command: read files, store them, print the ordered result."""

import os
import sys
from argparse import ArgumentTypeError
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import Any, ClassVar

from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser
from django.utils.functional import classproperty

from config.formats.decoding import is_encoding
from config.formats.limits import MAX_BYTES
from config.formats.problems import Problem, Refused
from config.formats.reading import Upload
from config.formats.writers import WRITERS, Export
from config.ops.migrating import migrate_safely
from config.web.bulk import scratch_database
from config.web.history.records import Change, Entry
from config.web.jobs import get_job
from config.web.models import Result


def encoding(name: str) -> str:
    if not is_encoding(name):
        raise ArgumentTypeError(f"{name!r} is not a known encoding; try utf-8, cp1252 or big5")
    return name


def load(name: str) -> Upload:
    """Reads one byte past the limit, which is enough for the reader to refuse the file."""
    if name == "-":
        return Upload("stdin", sys.stdin.buffer.read(MAX_BYTES + 1))
    try:
        with Path(name).open("rb") as file:
            return Upload(name, file.read(MAX_BYTES + 1))
    except OSError as error:
        raise Refused([Problem(name, None, f"Can't read it: {error.strerror}.")], []) from error


class ResultCommand(BaseCommand):
    app_label: ClassVar[str]
    requires_system_checks = []

    @classproperty
    def store(cls) -> Callable[..., Result]:
        return get_job(cls.app_label).store

    @classproperty
    def export(cls) -> Callable[..., Export]:
        return get_job(cls.app_label).export

    def remarks(self, result: Any) -> Iterable[Problem]:
        """Warnings that only the stored records can give."""
        return []

    def add_arguments(self, parser: CommandParser) -> None:
        many = get_job(self.app_label).many_files
        parser.add_argument(
            "file", metavar="FILE", nargs="*" if many else "?", help="- or none reads stdin"
        )
        parser.add_argument("--save", action="store_true", help="also store the records")
        parser.add_argument("--encoding", metavar="NAME", type=encoding, help="such as cp1252")
        parser.add_argument(
            "--skip-bad-lines", action="store_true", help="take the good lines and list the others"
        )
        parser.add_argument("--format", choices=["txt", "csv", "json"], default="txt")

    def handle(self, *args: Any, **options: Any) -> None:
        job = get_job(self.app_label)
        names = options["file"] or "-"
        try:
            reading = job.read(
                [load(name) for name in ([names] if isinstance(names, str) else names)],
                encoding=options["encoding"],
                skip_bad_lines=options["skip_bad_lines"],
            )
        except Refused as refusal:
            self.stderr.write(str(refusal))
            sys.exit(1)
        if options["save"]:
            migrate_safely()
        tables: list[Any] = [*job.get_models(), Change, Entry]
        with nullcontext() if options["save"] else scratch_database(tables):
            result = self.store(reading)
            for problem in [*reading.caveats, *reading.warnings, *self.remarks(result)]:
                self.say(str(problem))
            if options["save"]:
                self.say(f"Saved as {settings.PUBLIC_URL}{result.get_absolute_url()}")
            self.emit(WRITERS[options["format"]].write(self.export(result)))

    def say(self, text: str) -> None:
        self.stderr.write(text, style_func=str)

    def emit(self, chunks: Iterable[bytes]) -> None:
        """Write bytes where the stream takes them, so that no locale or platform alters them."""
        buffer = getattr(self.stdout, "buffer", None)
        try:
            for chunk in chunks:
                if buffer:
                    buffer.write(chunk)
                else:
                    self.stdout.write(chunk.decode(), ending="")
            self.stdout.flush()
        except BrokenPipeError:
            # The reader, such as `head`, has all it wants. Keep Python from flushing to it again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.stdout.fileno())
