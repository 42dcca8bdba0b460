"""A person's edit of a file's whole text, as an update of that file's notes."""

from codecs import BOM_UTF8
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import replace
from operator import attrgetter
from typing import cast

from django.dispatch import receiver
from django.utils import timezone

from campus.importing.rewriting import Rewrite, ids_by_row
from campus.importing.rows import NoteRow, Notes, note_rows
from campus.models import Mention, Notebook, NoteFile, text_changed
from campus.parsing import ParsedFile
from campus.parsing.options import with_options
from config.formats.choices import ReadOptions
from config.formats.problems import Problem, Refused
from config.formats.reading import Reading, Upload
from config.formats.text import BadValue, quote
from config.imports.jobs import ImportingJob, importing_job
from config.imports.kinds import Key
from config.imports.plans import Plan
from config.imports.readings import LastRows
from config.imports.updating import Update, load_rows
from config.web.history.recording import Draft

_ERRORS_SHOWN = 5


class _EditedNotes(Notes):
    """In text that is edited by hand, a note that keeps its place or its line was corrected."""

    def __init__(self, lines: Mapping[NoteRow, int]) -> None:
        super().__init__()
        self.keys = [*Notes.keys, Key(attrgetter("place")), Key(lines.get)]

    def circles(self, row: NoteRow) -> Iterable[Hashable]:
        return []  # Saving asks no questions.


@receiver(text_changed)
def _update_from_text(change: Draft, file: NoteFile, old: NoteFile, **kwargs: object) -> None:
    """Do to a saved file's notes what was done to its text. Raises BadValue past a limit.

    The notebook's last reading stays as it is, so the next update takes this for someone's work.
    """
    notebook = file.notebook
    reading = _read_what_can_be(file.text, file.read_as, notebook)
    rewrite = Rewrite(notebook, file, reading.records[0]._replace(text=file.text))
    old_reading = _read_what_can_be(old.text, old.read_as, notebook)
    stored = load_rows(file.mentions.all(), NoteRow)
    before = _by_id(old_reading.records[0], old, notebook)
    # A note that was removed stays out only while its words in the text are untouched.
    words = attrgetter("place", "comment")
    reworded = Counter(map(words, before.values())) - Counter(map(words, rewrite.rows))
    rows = set(rewrite.rows)
    for pk in before.keys() - stored.keys():
        if words(before[pk]) in reworded and before[pk] not in rows:
            del before[pk]

    numbers = old.line_numbers()
    lines = {row: numbers[pk] for pk, row in before.items()}
    kind = _EditedNotes(lines | {slot.row: slot.line for slot in rewrite.slots})

    def compare(take: Collection[str]) -> Update[NoteRow]:
        plan = Plan(notebook, Mention, replace(reading, skipped=frozenset()), "update", True, take)
        update = Update(plan, kind, LastRows(before), stored)
        update.compare(rewrite.rows)
        return update

    update = compare(())
    if conflicts := update.plan.conflicts:  # This edit is the later one, so it wins.
        update = compare({conflict.id for conflict in conflicts})
    change.delete(Mention, (before.keys() & stored.keys()) - update.pairs.keys())
    rewrite.arrange(update, ids_by_row(update))
    rewrite.write(change, update, timezone.localdate() if old.pk else file.day)

    caveats = [replace(each, source=file.name) for each in reading.caveats]
    notebook.renew_caveats(file.name, undismissed(caveats, old, notebook))
    if old.pk:
        change.summary = change.summary or f"Edited the text of {quote(file.name)}"


def undismissed(caveats: list[Problem], old: NoteFile, notebook: Notebook) -> list[Problem]:
    """Return the warnings on a file's new text, less those that were dismissed for its old one."""
    if not caveats:
        return []
    try:
        before = _read_what_can_be(old.text, old.read_as, notebook).caveats
    except BadValue:  # Text that was stored before a limit must not hold up its newer copy.
        return caveats
    words = attrgetter("text", "cause")
    dismissed = set(map(words, before))
    dismissed -= {words(each) for each in notebook.problems if each.source == caveats[0].source}
    return [each for each in caveats if words(each) not in dismissed]


def check_text(text: str, file: NoteFile, notebook: Notebook) -> None:
    """Raise BadValue for a bad line in a file's new text, unless the file has that line already."""
    errors = _errors(text, file.read_as, notebook)
    if errors and file.text:
        known = {each.text for each in _errors(file.text, file.read_as, notebook) if each.text}
        errors = [each for each in errors if each.text not in known]
    if errors:
        raise BadValue(" ".join(map(_at_line, errors[:_ERRORS_SHOWN])))


def _by_id(parsed: ParsedFile, file: NoteFile, notebook: Notebook) -> dict[int, NoteRow]:
    """Return the notes of a file's text, under the ids that they were stored with."""
    waiting: defaultdict[int, list[int]] = defaultdict(list)
    for pk, line in reversed(file.line_numbers().items()):
        waiting[line].append(pk)
    rows = {}
    for entry, row in zip(
        parsed.entries, note_rows(parsed, file.pk, notebook.renames), strict=True
    ):
        if waiting[entry.line]:
            rows[waiting[entry.line].pop()] = row
    return rows


def _read(
    text: str, read_as: ReadOptions, notebook: Notebook, *, skip: bool
) -> Reading[ParsedFile]:
    uploads = [Upload("", BOM_UTF8 + text.encode(errors="replace"))]
    job = cast(ImportingJob[Notebook, ParsedFile], importing_job("campus"))
    options = with_options(read_as, {**job.options_from(notebook, "update"), "is_edit": True})
    return job.read(uploads, skip_bad_lines=skip, may_name=(), **options)


def _errors(text: str, read_as: ReadOptions, notebook: Notebook) -> list[Problem]:
    try:
        _read(text, read_as, notebook, skip=False)
    except Refused as refusal:
        return refusal.errors
    return []


def _read_what_can_be(text: str, read_as: ReadOptions, notebook: Notebook) -> Reading[ParsedFile]:
    """Return the text's reading, which has warnings and no notes if it can't be read."""
    problems = []
    try:
        if text.strip():
            return _read(text, read_as, notebook, skip=True)
    except Refused as refusal:
        # To go on would drop every note that the file has.
        if refusal.over_limit or any(question.answers for question in refusal.questions):
            raise BadValue(_at_line(refusal.errors[0])) from refusal
        problems = refusal.caveats + refusal.errors
    return Reading([ParsedFile("", text, [], read_as)], "", problems, [])


def _at_line(problem: Problem) -> str:
    return f"Line {problem.line}: {problem.cause}" if problem.line else problem.cause
