"""The base of each job's command: read files, store them, print the ordered result."""

import os
import sys
from argparse import ArgumentTypeError, BooleanOptionalAction
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import urlsplit

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils.datastructures import MultiValueDict

from config.formats.decoding import is_encoding
from config.formats.limits import MAX_BYTES
from config.formats.problems import Problem, Refused
from config.formats.reading import Upload
from config.formats.text import quote
from config.formats.writers import WRITERS
from config.imports.jobs import ImportingJob, importing_job
from config.imports.plans import ROWS_SHOWN, Plan
from config.imports.steps import Import
from config.ops.migrating import migrate_safely
from config.web.models import Result


def _encoding(name: str) -> str:
    if not is_encoding(name):
        raise ArgumentTypeError(f"{name!r} is not a known encoding; try utf-8, cp1252 or big5")
    return name


def _column(text: str) -> str:
    if "=" not in text:
        raise ArgumentTypeError(f"write {text!r} as KEY=HEADING")
    return text


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _load(name: str) -> Upload:
    """Read one byte past the limit, which is enough for the reader to refuse the file."""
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

    @property
    def job(self) -> ImportingJob:
        return importing_job(self.app_label)

    def add_arguments(self, parser: CommandParser) -> None:
        job = self.job
        parser.add_argument(
            "file",
            metavar="FILE",
            nargs="*" if job.many_files else "?",
            help="- or none reads stdin",
        )
        parser.add_argument("--save", action="store_true", help="also store the records")
        parser.add_argument("--encoding", metavar="NAME", type=_encoding, help="such as cp1252")
        parser.add_argument(
            "--skip-bad-lines", action="store_true", help="take the good lines and list the others"
        )
        parser.add_argument("--format", choices=["txt", "csv", "json"], default="txt")
        parser.add_argument(
            "--column",
            metavar="KEY=HEADING",
            type=_column,
            action="append",
            help="HEADING may be a letter, or empty for none. KEY is one of: "
            + ", ".join(column.key for column in job.layout.columns if column.label),
        )
        parser.add_argument("--sheet", metavar="NAME", help="the workbook's sheet to read")
        parser.add_argument(
            "--date-order", choices=["day", "month"], help="which comes first in 1/5/2027"
        )
        for name, field in job.options_form.base_fields.items():
            parser.add_argument(_flag(name), action="append", help=str(field.help_text))
        parser.add_argument("--into", metavar="ADDRESS", help="add to the result at this address")
        how = parser.add_mutually_exclusive_group()
        for mode in ["update", "replace"]:
            how.add_argument(f"--{mode}", action="store_true", help=f"with --into: {mode} instead")
        parser.add_argument(
            "--keep-edits",
            action=BooleanOptionalAction,
            help="with --update: keep people's edits, which is the default, or let the file win",
        )
        parser.add_argument(
            "--take",
            metavar="ID",
            action="append",
            help="with --update: answer yes to this question, or let the file win this conflict",
        )
        parser.add_argument(
            "--leave",
            metavar="ID",
            action="append",
            help="with --update: answer no to this question",
        )
        parser.add_argument(
            "--dry-run", action="store_true", help="with --into: only say what would change"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if not options["into"] and any(options[key] for key in ["update", "replace", "dry_run"]):
            raise CommandError("--update, --replace and --dry-run need --into.", returncode=2)
        if options["keep_edits"] is not None and not options["update"]:
            raise CommandError("--keep-edits and --no-keep-edits need --update.", returncode=2)
        names = options["file"] or ["-"]
        if isinstance(names, str):
            names = [names]
        write = WRITERS[options["format"]].write
        try:
            uploads = [_load(name) for name in names]
            options |= self._job_options(options)
            if options["into"] or options["save"]:
                migrate_safely()
                if result := self._store(uploads, options):
                    self.say(f"Saved as {settings.PUBLIC_URL}{self.job.address_of(result)}")
                    self.emit(write(self.job.export(result)))
            else:
                chosen = Import.from_choices(self.job, uploads, options)
                reading = chosen.read()
                self.say(*reading.caveats, *reading.warnings)
                chosen.try_out(reading, lambda export: self.emit(write(export)))
        except Refused as refused:
            if not refused.errors[0].source:  # The fault is not in a file.
                raise CommandError(refused.errors[0].cause) from refused
            self.stderr.write(str(refused))
            sys.exit(1)

    def _job_options(self, options: dict[str, Any]) -> dict[str, object]:
        given = {name: options[name] or [] for name in self.job.options_form.base_fields}
        form = self.job.options_form(MultiValueDict(given))
        for name, errors in form.errors.items():
            raise CommandError(f"{_flag(name)}: {errors[0]}", returncode=2)
        return form.cleaned_data

    def _store(self, uploads: list[Upload], options: dict[str, Any]) -> Result | None:
        """Store the files and say what that did. A dry run only says so, and returns None."""
        if options["into"]:
            options["into"] = self._find(options["into"])
        chosen = Import.from_choices(self.job, uploads, options)
        outcome = chosen.run(lambda outcome: not options["dry_run"])
        plan = outcome.plan
        if plan and (outcome.result or options["dry_run"]):
            self._describe(plan, with_rows=options["dry_run"])
        self.say(*outcome.remarks)
        if plan and plan.open_questions:
            for each in plan.open_questions:
                self.say(f"{each.text} Yes: --take {each.id} No: --leave {each.id}")
            self.say("Nothing is stored. Run it again with an answer to each question.")
            sys.exit(1)
        return outcome.result

    def _find(self, address: str) -> Result:
        with suppress(ValueError):
            label, _, into = urlsplit(address).path.strip("/").partition("/")
            if label == self.app_label and (result := self.job.find_result(into)):
                return result
        raise CommandError(f"{address} is no result of this job, such as /{self.app_label}/1/.")

    def _describe(self, plan: Plan, *, with_rows: bool) -> None:
        self.say(f"{quote(plan.result.title)}: {plan}", *plan.notes)
        if plan.also:
            self.say(f"Also {plan.also}.")
        groups = {"Kept": plan.kept, "Held back": plan.held[:ROWS_SHOWN]}
        if with_rows:
            groups = {"New": plan.new, "Gone": plan.gone, "Changed": plan.changed} | groups
        for label, rows in groups.items():
            for row in rows:
                self.say(f"{label}: {row}")
        for conflict in plan.conflicts:
            hint = "" if conflict.taken else f" For the file's, give --take {conflict.id}."
            self.say(f"{conflict}{hint}")
        self.say(*plan.losses)

    def say(self, *lines: object) -> None:
        for line in lines:
            self.stderr.write(str(line), style_func=str)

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
