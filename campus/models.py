"""A notebook and its files. The models that follow from their notes are in `places.py`."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date
from typing import Any, Self

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import F
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format

from campus.editing import (
    Version,
    caveats_after_editing,
    corrected_names,
    describe_redating,
    describe_sites,
    keep_dates,
    read_any_text,
    read_text,
)
from campus.notes import Note, as_csv, difference, pack, unpack
from campus.parsing import ParsedFile
from campus.places import new_stamp
from campus.rules import MAX_PHRASE_LENGTH, MAX_PHRASES, PHRASE, phrase_pattern, read_phrases
from config.formats.problems import Problem
from config.formats.reading import Reading
from config.formats.text import BadValue, counted, printable
from config.web.fields import SearchField
from config.web.history.lines import align, split_lines
from config.web.history.patches import differing_lines
from config.web.history.recording import changing
from config.web.history.tracked import Tracked
from config.web.models import Member, Result, ResultManager, SearchQuerySet, as_json


class _NotebookQuerySet(SearchQuerySet):
    def latest_first(self) -> Self:
        return self.defer("caveats").order_by(F("last_day").desc(nulls_last=True), "-pk")


class Notebook(Result):
    """It keeps its counts, since recounting would read every mention on each visit."""

    entry_count = models.PositiveIntegerField("notes", default=0, editable=False)
    place_count = models.PositiveIntegerField("places", default=0, editable=False)
    site_count = models.PositiveIntegerField("places listed", default=0, editable=False)

    first_day = models.DateField(null=True, editable=False)
    last_day = models.DateField(null=True, editable=False)

    extra_phrases = models.TextField(
        max_length=MAX_PHRASES * (MAX_PHRASE_LENGTH + 2),
        blank=True,
        default="",
        help_text=f"One to a line. A note that holds one lists its place, as “{PHRASE}” does.",
    )

    share_choices = {
        "list": "every place that the notes list",
        "now": "what is under construction now",
    }
    shows = models.CharField(max_length=4, default="list", editable=False)
    shows_latest = models.BooleanField("show each place's latest note that lists it", default=False)

    objects = ResultManager.from_queryset(_NotebookQuerySet)()

    @property
    def phrases(self) -> list[str]:
        """The extra ones."""
        return self.extra_phrases.splitlines()

    @property
    def pattern(self) -> re.Pattern[str]:
        return phrase_pattern(*self.phrases)

    def clean(self) -> None:
        try:
            phrases = read_phrases(filter(str.strip, self.extra_phrases.splitlines()))
        except BadValue as error:
            raise ValidationError({"extra_phrases": str(error)}) from error
        self.extra_phrases = "\n".join(phrases)

    @property
    def span(self) -> str:
        if not (self.first_day and self.last_day):
            return "no notes yet"
        days = sorted({self.first_day, self.last_day})
        return " to ".join(date_format(day, "j M Y") for day in days)

    @classmethod
    def today(cls) -> dict[str, object]:
        latest = cls.objects.latest_first().first()
        if not latest:
            return {}
        return {"notebook": latest, "sites": latest.mentions.under_construction_now()}

    def contents(self) -> list[models.QuerySet[Tracked]]:
        return [self.files.all(), self.mentions.all()]

    def summary(self) -> str:
        notes, places = counted(self.entry_count, "note"), counted(self.place_count, "place")
        listed = f"{self.site_count:,}" if self.site_count else "none"
        return f"{notes} on {places}, {listed} listed"

    def renew_caveats(self, old_name: str, fresh: Iterable[Problem] = ()) -> None:
        """Put these warnings in place of those on the file that had this name."""
        with changing(self):
            self.refresh_from_db()
            caveats = [each for each in self.caveats if each["source"] != old_name] + as_json(fresh)
            if caveats != self.caveats:
                self.caveats = caveats
                self.save(update_fields=["caveats"])


class _FileQuerySet(SearchQuerySet):
    def without_contents(self) -> Self:
        return self.defer("text", "entries")


class NoteFile(Member):
    result_field = "notebook"
    identity = ("name",)

    notebook = models.ForeignKey(Notebook, models.CASCADE, related_name="files")
    name = models.TextField()
    search_text = SearchField("name")
    day = models.DateField(
        "date", default=timezone.localdate, help_text="For notes with no date of their own."
    )
    text = models.TextField()
    entries = models.TextField(default="", editable=False)
    """The notes that were read from the text: see `notes.pack`."""
    read_as = models.JSONField(default=dict, editable=False)
    """What was chosen in reading it, so that an edit is read the same way."""

    objects = _FileQuerySet.as_manager()

    # What `set_notes` leaves for `save`.
    _text_read: str | None = None
    _fresh_caveats: list[Problem] | None = None

    class Meta:
        verbose_name = "file"
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    def save(self, **kwargs: Any) -> None:
        """New text is read, so that the sites follow. A bad line is skipped, with a warning."""
        fields = kwargs.get("update_fields")
        saves_text = fields is None or "text" in fields
        if fields and saves_text:
            kwargs["update_fields"] = {*fields, "entries", "read_as"}
        with changing() as change:
            change.lock(self.notebook)
            stored = self._stored()
            if saves_text and self.text != self._text_read:
                self._catch_up(stored)
            super().save(**kwargs)
            if saves_text:
                self.carry_marks_from(stored)
            if self._fresh_caveats is not None or self.name != stored.name:
                caveats = stored.caveats if self._fresh_caveats is None else self._fresh_caveats
                renamed = [replace(each, source=self.name) for each in caveats]
                self.notebook.renew_caveats(stored.name, renamed)
        self._text_read = None
        self._fresh_caveats = None

    def get_absolute_url(self) -> str:
        return reverse("campus:notebook-file", args=[self.notebook_id, self.pk])

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        with changing():
            self.notebook.renew_caveats(self.name)
            return super().delete(*args, **kwargs)

    @property
    def notes(self) -> list[Note]:
        return unpack(self.entries)

    @property
    def caveats(self) -> list[Problem]:
        problems = self.notebook.problems if self.pk else []
        return [each for each in problems if each.source == self.name]

    def version(self) -> Version:
        return Version(self.text, self.notes, self.caveats, self.read_as)

    def set_text(self, text: str, dates: Mapping[int, date] | None = None) -> None:
        """Read edited text for `save()` to store, with new `dates` by line. Raises BadValue."""
        old = self._stored().version()
        self._take(read_text(text, old, self._phrases()), old, dates or {})

    def _take(self, reading: Reading[ParsedFile], old: Version, dates: Mapping[int, date]) -> None:
        (parsed,) = reading.records
        added = self.as_added(timezone.localdate()) if self.pk else None
        changed = align(split_lines(old.text), split_lines(parsed.text)).changed
        fresh = parsed.notes(added, new_stamp())
        notes = keep_dates(old.notes, fresh, by_hand=True, changed_lines=changed)
        for line, day in dates.items():
            added = self.as_added(day)
            notes = [note._replace(added=added) if note.line == line else note for note in notes]
        self.read_as = parsed.read_as
        self.set_notes(parsed.text, notes, caveats_after_editing(old, reading))

    def set_notes(self, text: str, notes: list[Note], caveats: list[Problem] | None = None) -> None:
        """Take text that has been read already. Without `caveats`, the file keeps its own."""
        self.text = printable(text)
        packed = pack(notes)
        if packed != as_csv(self.entries):  # A new format alone is no change to record.
            self.entries = packed
        self._text_read = self.text
        self._fresh_caveats = caveats

    def carry_marks_from(self, old: "NoteFile") -> None:
        """A place stays finished when its name is corrected. Other notes may keep the old name."""
        marks = {mark.place: mark for mark in self.notebook.marks.closing()} if old.entries else {}
        if marks:
            change = difference(old.entries, self.entries)
            for place, name in sorted(corrected_names(change.old, change.new, marks)):
                marks[place].copy_to(name)

    def as_added(self, day: date) -> date | None:
        """This day as a note's `added`, which is empty where it is the file's date."""
        return None if day == self.day else day

    def _catch_up(self, stored: "NoteFile") -> None:
        if self.text == stored.text:
            self.entries = stored.entries
        elif self.text.strip():
            reading = read_any_text(self.text, stored.read_as, self._phrases())
            self._take(reading, stored.version(), {})
        else:
            self.set_notes(self.text, [], [])

    def _phrases(self) -> list[str]:
        """The admin reads a new file's text before it gives the file a notebook."""
        return self.notebook.phrases if self.notebook_id else []

    def _stored(self) -> "NoteFile":
        return self.as_queryset().first() or NoteFile(read_as=self.read_as)

    @classmethod
    def describe_hidden_changes(cls, old: dict[str, object], new: dict[str, object]) -> list[str]:
        """What the notes alone tell of a change: its sites, and a new date or reading."""
        before, after = str(old["entries"]), str(new["entries"])
        if before == after:
            return []
        notebook = Notebook._base_manager.only("extra_phrases").get(pk=str(new["notebook_id"]))
        sites = list(describe_sites(before, after, notebook.pattern))
        # Notes are given another date one line at a time.
        if (
            old["day"] != new["day"]
            or len(differing_lines(str(old["text"]), str(new["text"])).old) > 1
        ):
            return sites
        if redating := describe_redating(before, after, date.fromisoformat(str(new["day"]))):
            return [redating, *sites]
        return ["the same text, read differently", *sites] if old["text"] == new["text"] else sites
