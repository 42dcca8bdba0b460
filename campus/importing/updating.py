"""Newer files, against a notebook that is already there.

Files are paired first. Then the notes of all the pairs are compared at once.
"""

from collections import Counter, defaultdict
from dataclasses import replace
from datetime import date
from typing import cast

from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.utils.text import get_text_list

from campus.importing.editing import undismissed
from campus.importing.files import Version, pair_files
from campus.importing.rewriting import Rewrite, ids_by_row
from campus.importing.rows import NOTES, LastFiles, NoteRow, Notes, note_rows
from campus.importing.storing import add_file
from campus.models import Mention, Notebook, NoteFile
from campus.parsing import ParsedFile
from campus.parsing.options import JobOptions, with_options
from campus.rules import read_phrases
from config.formats.problems import MISSING, Problem
from config.formats.text import free_name, quote
from config.imports.plans import Plan
from config.imports.readings import LastRows
from config.imports.updating import Update, load_rows
from config.web.history.recording import Draft


def fill_plan(plan: Plan[Notebook, ParsedFile]) -> None:
    update = _NotebookUpdate(plan)
    update.compare_files()
    update.compare_notes()
    update.describe_the_rest()
    plan.write = update.write


class _NotebookUpdate:
    """`fill_plan` calls the steps in order, and each leaves its findings here for the next."""

    notes: Update[NoteRow]

    def __init__(self, plan: Plan[Notebook, ParsedFile]) -> None:
        self.plan = plan
        self.notebook = notebook = plan.result
        self.phrases = read_phrases([*notebook.phrases, *plan.reading.records[0].phrases])
        self.last = LastFiles.load(notebook)
        self.files = notebook.files.defer("text", "lines").in_bulk()
        self.stored = {} if plan.mode == "add" else load_rows(notebook.mentions.all(), NoteRow)
        self.rewrites: list[Rewrite] = []
        self.new_files: list[ParsedFile] = []
        self.names: dict[str, str] = {}
        """For each file that is taken, the name that it has in the notebook."""

    def compare_files(self) -> None:
        plan = self.plan
        pks = {}
        if plan.mode == "update":
            pks = {at: pk for pk, at in self._pair().items()}
        taken = set()
        if plan.mode != "replace":
            taken = {file.name for file in self.files.values()}
        for at, parsed in enumerate(plan.reading.records):
            pk = pks.get(at)
            if pk in self.files:
                file = self.files[pk]
                self.rewrites.append(Rewrite(self.notebook, file, _with_years(parsed, file)))
                self.names[parsed.name] = file.name
                continue
            if pk:
                words = f"{self.last.names[pk]}: removed in Lineup"
                if plan.keep_edits:
                    plan.kept.append(words)
                    continue
                plan.lost.append(words)
                del self.last.names[pk]
            self.new_files.append(parsed)
            self.names[parsed.name] = free_name(parsed.name, taken)
            taken.add(self.names[parsed.name])
        plan.spared = taken - set(self.names.values())

    def _pair(self) -> dict[int, int]:
        notes: dict[int | None, list[NoteRow]] = {}
        for row in self.stored.values():
            notes.setdefault(row.file_id, []).append(row)
        stored = {pk: Version(file.name, notes.get(pk, [])) for pk, file in self.files.items()}
        last = {}
        for pk, name in self.last.names.items():
            last[pk] = Version(name, self.last.notes[pk].in_last_file())
        read = []
        for parsed in self.plan.reading.records:
            read.append(Version(parsed.name, note_rows(parsed, None, self.notebook.renames)))
        return pair_files(self.plan, last, stored, read)

    def compare_notes(self) -> None:
        plan, stored = self.plan, self.stored
        compared = set(self.files)
        if plan.mode != "replace":
            compared = {rewrite.file.pk for rewrite in self.rewrites}
            stored = {pk: row for pk, row in stored.items() if row.file_id in compared}
        last: LastRows[NoteRow] = LastRows()
        for pk in sorted(compared & self.last.names.keys()):
            last.extend(self.last.notes[pk])

        self.notes = Update(plan, Notes(last.in_last_file()), last, stored)
        rows = []
        for rewrite in self.rewrites:
            rows += rewrite.rows
        self.notes.compare(rows, result_size=len(self.stored))
        ids = ids_by_row(self.notes)
        for rewrite in self.rewrites:
            self._list_moves(rewrite.arrange(self.notes, ids))
        for parsed in self.new_files:
            plan.new += map(NOTES.describe, note_rows(parsed, None, self.notebook.renames))

    def _list_moves(self, pks: list[int]) -> None:
        moved = [NOTES.describe(self.stored[pk]) for pk in pks if pk not in self.notes.changed]
        if moved:
            self.plan.changed += [f"{words} → elsewhere in its file" for words in moved]
            self.plan.same = list((Counter(self.plan.same) - Counter(moved)).elements())

    def describe_the_rest(self) -> None:
        plan, renames = self.plan, self.notebook.renames
        added = [quote(each) for each in self.phrases if each not in self.notebook.phrases]
        if added:
            plan.also = f"added the phrase{pluralize(added)} {get_text_list(added, 'and')}"
        places: set[str] = set()
        for parsed in plan.reading.records:
            places.update(entry.place for entry in parsed.entries)
        for place in sorted(places & renames.keys()):
            plan.notes.append(f"{quote(place)} is read as {quote(renames[place])}, its name here.")
        plan.reading = replace(plan.reading, caveats=self._caveats())

    def _caveats(self) -> list[Problem]:
        """Return the files' warnings. Only a skipped line is told of again once it is dismissed."""
        caveats = []
        for each in self.plan.reading.caveats:
            if each.source in self.names:
                caveats.append(replace(each, source=self.names[each.source]))
        for rewrite in self.rewrites:
            file = rewrite.file
            own = [each for each in caveats if each.source == file.name and each.kind != MISSING]
            dismissed = set(own).difference(undismissed(own, file, self.notebook))
            caveats = [each for each in caveats if each not in dismissed]
        return caveats

    def write(self, change: Draft) -> None:
        notebook, last = self.notebook, self.last
        if self.plan.also:
            notebook.extra_phrases = "\n".join(self.phrases)
            notebook.save(update_fields=["extra_phrases"])
        if self.plan.mode == "replace":
            self._replace(change)
            return

        if not self.plan.changes_anything:  # A file's text may be new all the same.
            change.summary = "Updated from a file, with no change to the notes"
        change.delete(Mention, self.notes.gone)
        remembered = self.notes.next.split(lambda pk, row: row.file_id)
        for rewrite in self.rewrites:
            rewrite.write(change, self.notes, timezone.localdate())
            notes = remembered[rewrite.file.pk]
            in_order = {slot.pk: slot.row for slot in rewrite.slots}
            notes.rows = in_order | notes.rows
            last.names[rewrite.file.pk] = rewrite.parsed.name
            last.notes[rewrite.file.pk] = notes
        for parsed in self.new_files:
            add_file(change, notebook, parsed, self.names[parsed.name], last)
        last.store(change, notebook)

    def _replace(self, change: Draft) -> None:
        """Put the new files in place of all. An undated note that comes again keeps its day."""
        undated = self.notebook.mentions.filter(day=None).order_by("position", "pk")
        days = defaultdict(list)
        for place, comment, added in undated.reverse().values_list("place", "comment", "added"):
            days[place, comment].append(added)

        change.delete(Mention, self.notes.gone)
        change.delete(NoteFile, self.files)
        last = LastFiles()
        for parsed in self.new_files:
            add_file(change, self.notebook, parsed, self.names[parsed.name], last)
        last.store(change, self.notebook)

        kept = {}
        for pk, place, comment in undated.values_list("pk", "place", "comment"):
            if earlier := days.get((place, comment)):
                kept[pk] = [earlier.pop().isoformat()]
        change.update(Mention, ["added"], kept)


def _with_years(parsed: ParsedFile, file: NoteFile) -> ParsedFile:
    """Return the newer copy, in which a date with no year has the day that it was first given."""
    old = cast(JobOptions, file.read_as.get("job_options", {})).get("yearless", {})
    new = cast(JobOptions, parsed.read_as.get("job_options", {})).get("yearless", {})
    settled = {written: old.get(written, day) for written, day in new.items()}
    if settled == new:
        return parsed
    days: dict[date | None, date] = {}
    for written, day in new.items():
        days[date.fromisoformat(day)] = date.fromisoformat(settled[written])
    entries = [entry._replace(day=days.get(entry.day, entry.day)) for entry in parsed.entries]
    read_as = with_options(parsed.read_as, {"yearless": settled})
    return parsed._replace(entries=entries, read_as=read_as)
