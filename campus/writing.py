"""Giving a file new text, through the same reader as an import."""

import json
from codecs import BOM_UTF8
from collections.abc import Sequence
from datetime import date
from operator import itemgetter
from typing import Any

from django.utils import timezone
from django.utils.formats import date_format

from campus.models import Notebook, NoteFile, _entry, _pack, _stamp
from campus.parsing import ParsedEntry, ParsedFile
from config.formats.problems import Problem, Refused
from config.formats.reading import Reading, Upload
from config.formats.text import BadValue, printable, quote, tidy
from config.web.history.recording import changing
from config.web.jobs import get_job
from config.web.models import as_json
from config.web.plans import _pair_up

_LINE, _PLACE, _WHAT, _ADDED = itemgetter(0), itemgetter(1), itemgetter(1, 2), 4


def _read(notebook: Notebook, name: str, text: str, old: str = "") -> Reading[ParsedFile]:
    """Raises BadValue for a bad line, unless the old text had it too: it was skipped then."""
    upload = Upload(name, BOM_UTF8 + text.encode(errors="replace"))
    job = get_job("campus")
    try:
        try:
            return job.read([upload], encoding=None, skip_bad_lines=False, **notebook.read_as)
        except Refused as refusal:
            lines, known = text.split("\n"), set(old.split("\n"))
            errors = [e for e in refusal.errors if e.line and lines[e.line - 1] not in known]
            if errors:
                raise Refused(errors, []) from None
        return job.read([upload], encoding=None, skip_bad_lines=True, **notebook.read_as)
    except Refused as refusal:
        raise BadValue(" ".join(map(_at_line, refusal.errors[:5]))) from refusal


def _at_line(problem: Problem) -> str:
    return f"Line {problem.line}: {problem.cause}" if problem.line else problem.cause


def _stored(file: NoteFile) -> list[Any]:
    if not file.pk:
        return []
    NoteFile._before_changing(rows := file._stored())
    return list(json.loads(rows.values_list("entries", flat=True).get()))


def _fill(file: NoteFile, parsed: ParsedFile) -> None:
    """A note keeps the day it was added through edits, and one that is new has today's."""
    entries = [list(_entry(each, _stamp())) for each in parsed.entries]
    pairs, _, new = _pair_up(_stored(file), entries, _WHAT, _PLACE, _LINE)
    for old, entry in pairs:
        entry[_ADDED:] = old[_ADDED:]
    for entry in new if file.pk and file.day != timezone.localdate() else []:
        entry[_ADDED] = timezone.localdate()
    file.text, file.entries = printable(parsed.text), _pack(entries)


def _redate(file: NoteFile, line: int, day: date) -> None:
    entries = json.loads(file.entries)
    for entry in entries:
        if _LINE(entry) == line:
            entry[_ADDED] = None if day == file.day else day
    file.entries = _pack(entries)


def _renew_caveats(file: NoteFile, old_name: str, old: str, fresh: Sequence[Problem]) -> None:
    """The file's warnings follow its new text. Those that were dismissed stay so."""
    with changing(notebook := file.notebook):
        notebook.refresh_from_db()
        standing = {each["text"] for each in notebook.caveats if each["source"] == old_name}
        known = {line.strip() for line in old.split("\n")}
        mine = as_json(p for p in fresh if p.text in standing or p.text not in known)
        caveats = [each for each in notebook.caveats if each["source"] != old_name] + mine
        if caveats != notebook.caveats:
            notebook.caveats = caveats
            notebook.save(update_fields=["caveats"])


def _read_note(notebook: Notebook, place: str, comment: str) -> ParsedFile:
    (parsed,) = _read(notebook, "", f"{place}: {comment}").records
    if parsed.entries[0].place != tidy(place):
        raise BadValue(
            f"That would be read as a note on {quote(parsed.entries[0].place)}. "
            "Leave colons, dates and list marks out of the place."
        )
    return parsed


def _add_note(notebook: Notebook, note: ParsedFile, day: date) -> None:
    """A day's notes share a file, while it is the notebook's last, so the rest stay unread."""
    name = f"Notes of {date_format(day, 'j F Y')}"
    with changing(notebook) as change:
        last = notebook.files.defer("text", "entries").last()
        file = last if last and (last.name, last.day) == (name, day) else None
        file = file or NoteFile(notebook=notebook, name=name, day=day)
        text = file.text and file.text.removesuffix("\n") + "\n"
        line = text.count("\n") + 1
        entries = [
            _entry(ParsedEntry(line, each.place, each.comment), _stamp()) for each in note.entries
        ]
        file.text, file.entries = text + note.text + "\n", _pack([*_stored(file), *entries])
        file.save()
        change.summary = f"Added a note on {quote(note.entries[0].place)}"
