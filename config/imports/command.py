"""The base of each job's command: read files, store them, print the ordered result."""

import os
import sys
from argparse import ArgumentTypeError, BooleanOptionalAction
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any, ClassVar, NoReturn
from urllib.parse import urlsplit

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.urls import Resolver404, resolve
from django.utils.datastructures import MultiValueDict

from config.formats.choices import ReadOptions
from config.formats.decoding import is_encoding
from config.formats.limits import MAX_BYTES
from config.formats.problems import Problem, Refused
from config.formats.reading import Upload
from config.formats.text import quote
from config.formats.writers import WRITERS
from config.imports.jobs import ImportingJob, importing_job
from config.imports.outcomes import Done, ImportRequest, NeedsConfirmation
from config.imports.plans import ROWS_SHOWN, Plan
from config.imports.steps import run_import, scratch_tables
from config.ops.migrating import migrate_safely
from config.web.models import Result


def encoding(name: str) -> str:
    if not is_encoding(name):
        raise ArgumentTypeError(f"{name!r} is not a known encoding; try utf-8, cp1252 or big5")
    return name


def _column(text: str) -> tuple[str, str]:
    key, equals, heading = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"write {text!r} as KEY=HEADING")
    return key.strip(), heading.strip()


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _job_options(flags: dict[str, Any], job: ImportingJob) -> dict[str, object]:
    given = {name: flags[name] for name in job.options_form.base_fields if flags[name]}
    form = job.options_form(MultiValueDict(given))
    for name, errors in form.errors.items():
        raise CommandError(f"{_flag(name)}: {errors[0]}", returncode=2)
    return form.cleaned_data


def _read_options(flags: dict[str, Any], job: ImportingJob) -> ReadOptions:
    options = ReadOptions(columns=dict(flags["column"]), job_options=_job_options(flags, job))
    if flags["sheet"]:
        options["sheet"] = flags["sheet"]
    if flags["date_order"]:
        options["date_order"] = flags["date_order"]
    return options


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

    def add_arguments(self, parser: CommandParser) -> None:
        job = importing_job(self.app_label)
        parser.add_argument(
            "file",
            metavar="FILE",
            nargs="*" if job.many_files else "?",
            help="- or none reads stdin",
        )
        parser.add_argument("--save", action="store_true", help="also store the records")
        parser.add_argument("--encoding", metavar="NAME", type=encoding, help="such as cp1252")
        parser.add_argument(
            "--skip-bad-lines", action="store_true", help="take the good lines and list the others"
        )
        parser.add_argument("--format", choices=["txt", "csv", "json"], default="txt")
        parser.add_argument(
            "--column",
            metavar="KEY=HEADING",
            type=_column,
            action="append",
            default=[],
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
            default=[],
            help="with --update: answer yes to this question, or let the file win this conflict",
        )
        parser.add_argument(
            "--leave",
            metavar="ID",
            action="append",
            default=[],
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
        job = importing_job(self.app_label)
        names = options["file"] or "-"
        try:
            uploads = [load(name) for name in ([names] if isinstance(names, str) else names)]
        except Refused as error:
            self._refuse(error)
        storing = options["into"] or options["save"]
        if storing:
            migrate_safely()
        request = ImportRequest(
            job=job,
            uploads=uploads,
            encoding=options["encoding"],
            skip_bad_lines=options["skip_bad_lines"],
            options=_read_options(options, job),
            into=self._find(options["into"]) if options["into"] else None,
            mode="update" if options["update"] else "replace" if options["replace"] else "add",
            keep_edits=options["keep_edits"] is not False,
            take=options["take"],
            leave=options["leave"],
            agrees_to=lambda question: not options["dry_run"],
        )
        # A throwaway database lets the pages' own query do the ordering, with no set-up.
        with nullcontext() if storing else scratch_tables(job):
            match run_import(request):
                case Refused() as refused:
                    self._refuse(refused)
                case NeedsConfirmation(reading=reading, plan=Plan() as plan):
                    if options["dry_run"]:
                        self._describe(plan, listing=["new", "gone", "changed"])
                    self._say_all([*plan.caveats, *reading.warnings])
                    if plan.open_questions:
                        self._ask(plan)
                case Done(reading=reading, result=result, plan=plan) as done:
                    if plan:
                        self._describe(plan)
                    self._say_all([*done.caveats, *reading.warnings])
                    if storing:
                        self.say(f"Saved as {settings.PUBLIC_URL}{result.get_absolute_url()}")
                    self.emit(WRITERS[options["format"]].write(job.export(result)))

    def _find(self, address: str) -> Result:
        with suppress(Resolver404, ValueError):
            found = resolve(f"/{urlsplit(address).path.strip('/')}/")
            for model in importing_job(self.app_label).result_models:
                if found.url_name == model._meta.model_name and (
                    result := model._default_manager.filter(pk=found.kwargs["pk"]).first()
                ):
                    return result
        raise CommandError(f"{address} is no result of this job, such as /{self.app_label}/1/.")

    def _refuse(self, refused: Refused) -> NoReturn:
        if not refused.errors[0].source:  # The fault is not in a file.
            raise CommandError(refused.errors[0].cause)
        self.stderr.write(str(refused))
        sys.exit(1)

    def _ask(self, plan: Plan) -> NoReturn:
        for each in plan.open_questions:
            self.say(f"{each.text} Yes: --take {each.id} No: --leave {each.id}")
        self.say("Nothing is stored. Run it again with an answer to each question.")
        sys.exit(1)

    def _describe(self, plan: Plan, listing: Iterable[str] = ()) -> None:
        self._say_all([f"{quote(plan.result.title)}: {plan}", *plan.notes])
        if plan.also:
            self.say(f"Also {plan.also}.")
        for group in listing:
            self._say_all(f"{group.title()}: {row}" for row in plan.rows[group])
        self._say_all(f"Kept: {row}" for row in plan.kept)
        self._say_all(f"Held back: {row}" for row in plan.held[:ROWS_SHOWN])
        for conflict in plan.conflicts:
            hint = "" if conflict.taken else f" For the file's, give --take {conflict.id}."
            self.say(f"{conflict}{hint}")
        self._say_all(plan.describe_losses())

    def _say_all(self, lines: Iterable[object]) -> None:
        for line in lines:
            self.say(str(line))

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
