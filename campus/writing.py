"""Giving a file new text, through the same reader as an import."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date
from itertools import chain, count
from operator import itemgetter
from os.path import splitext
from typing import Any

from django.utils import timezone
from django.utils.formats import date_format

from campus.models import Notebook, NoteFile, _entry, _pack, _stamp
from campus.parsing import ParsedEntry, ParsedFile
from config.formats.problems import Problem, Refused, _cited
from config.formats.reading import Reading, Upload
from config.formats.text import BadValue, printable, quote, tidy
from config.web.history.recording import changing
from config.web.jobs import get_job
from config.web.plans import _pair_up

_LINE, _PLACE, _WHAT, _ADDED = itemgetter(0), itemgetter(1), itemgetter(1, 2), 4
_SAME_NOTE = itemgetter(1, 2, 3)
_COPY = re.compile(r" \(\d+\)(?=(\.\w+)?$)")


def _read(file: NoteFile, name: str, text: str) -> Reading[ParsedFile]:
    """Raises BadValue for a bad line, unless the file has it already: it was skipped then."""
    uploads = [Upload(name, BOM_UTF8 + text.encode(errors="replace"))]
    job = get_job("campus")
    try:
        try:
            return job.read(uploads, **file.read_as)
        except Refused as refusal:
            if errors := _on_new_lines([e for e in refusal.errors if e.line], file.text):
                raise Refused(errors, []) from None
        return job.read(uploads, skip_bad_lines=True, **file.read_as)
    except Refused as refusal:
        raise BadValue(" ".join(map(_at_line, refusal.errors[:5]))) from refusal


def _on_new_lines(
    problems: Sequence[Problem], old: str, standing: Collection[str] = ()
) -> list[Problem]:
    """Leaves out those on lines that the old text had, unless their warnings are `standing`."""
    known = {_cited(line) for line in old.split("\n")} - {""}
    return [p for p in problems if p.text in standing or p.text.split("\n")[0] not in known]


def _undismissed(fresh: Sequence[Problem], file: NoteFile) -> list[Problem]:
    """Of the warnings on a stored file's new text, those that nobody has dismissed."""
    return _on_new_lines(fresh, file.text, {each.text for each in _caveats_on(file)})


def _free_name(name: str, taken: Collection[str]) -> str:
    """Warnings name their file, so no two of a notebook's are called the same."""
    stem, ending = splitext(name)  # noqa: PTH122 - The name is text, and may hold a slash.
    numbered = (f"{stem} ({number}){ending}" for number in count(2))
    return next(each for each in chain([name], numbered) if each not in taken)


def _first_name(name: str) -> str:
    """Without the number that Lineup, or a browser, gives a second copy."""
    return _COPY.sub("", name)


def _at_line(problem: Problem) -> str:
    return f"Line {problem.line}: {problem.cause}" if problem.line else problem.cause


def _stored(file: NoteFile) -> list[Any]:
    if not file.pk:
        return []
    NoteFile._before_changing(rows := file._stored())
    return list(json.loads(rows.values_list("entries", flat=True).get()))


def _fill(file: NoteFile, parsed: ParsedFile, earlier: NoteFile, *, by_hand: bool = False) -> None:
    """A note that `earlier` had keeps the day it was added, and one that is new has today's.

    A line that is mended by hand is still the same note. In a newer file it is a newer one.
    """
    entries = [list(_entry(each, _stamp())) for each in parsed.entries]
    keys = [_WHAT, _PLACE, _LINE] if by_hand else [_SAME_NOTE]
    pairs, _, new = _pair_up(_stored(earlier), entries, *keys)
    for old, entry in pairs:
        entry[_ADDED:] = old[_ADDED:]
    for entry in new if earlier.pk and file.day != timezone.localdate() else []:
        entry[_ADDED] = timezone.localdate()
    file.text, file.entries, file.read_as = printable(parsed.text), _pack(entries), parsed.read_as


def _redate(file: NoteFile, line: int, day: date) -> None:
    entries = json.loads(file.entries)
    for entry in entries:
        if _LINE(entry) == line:
            entry[_ADDED] = None if day == file.day else day
    file.entries = _pack(entries)


def _caveats_on(file: NoteFile) -> list[Problem]:
    return [Problem(**each) for each in file.notebook.caveats if each["source"] == file.name]


def _read_note(place: str, comment: str) -> Reading[ParsedFile]:
    reading = _read(NoteFile(), "", f"{place}: {comment}")
    if (found := reading.records[0].entries[0].place) != tidy(place):
        raise BadValue(
            f"That would be read as a note on {quote(found)}. "
            "Leave colons, dates and list marks out of the place."
        )
    return reading


def _add_note(notebook: Notebook, reading: Reading[ParsedFile], day: date) -> None:
    """A day's notes share a file, while it is the notebook's last, so the rest stay unread."""
    name, (note,) = f"Notes of {date_format(day, 'j F Y')}", reading.records
    with changing(notebook) as change:
        file = notebook.files.defer("text", "entries").last()
        if not file or (_first_name(file.name), file.day) != (name, day):
            name = _free_name(name, set(notebook.files.values_list("name", flat=True)))
            file = NoteFile(notebook=notebook, name=name, day=day)
        text = file.text and file.text.removesuffix("\n") + "\n"
        line = text.count("\n") + 1
        entries = [
            _entry(ParsedEntry(line, each.place, each.comment), _stamp()) for each in note.entries
        ]
        file.text, file.entries = text + note.text + "\n", _pack([*_stored(file), *entries])
        file.save()
        if doubts := [replace(each, source=file.name, line=line) for each in reading.caveats]:
            notebook._renew_caveats(file.name, [*_caveats_on(file), *doubts])
        change.summary = f"Added a note on {quote(note.entries[0].place)}"
