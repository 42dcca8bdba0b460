"""A notebook, its notes, and the files that they came from."""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple, Self

from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Case, Count, Max, Min, Q, Subquery, Value, When
from django.db.models.functions import Coalesce, Concat, Left, Length, StrIndex, Substr
from django.db.models.lookups import LessThanOrEqual
from django.dispatch import Signal
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.http import urlencode

from campus import rules
from campus.ordering import LISTS_ITS_PLACE, STATE, SiteQuerySet, State, says
from config.formats.problems import Problem
from config.formats.text import BadValue, counted, fold, printable, quote, readable, shorten, tidy
from config.web.bulk import update_rows
from config.web.fields import NameField, SearchField, validating
from config.web.history.recording import changing
from config.web.history.tracked import Tracked
from config.web.history.wording import display_value
from config.web.models import Member, Result, ResultManager, SearchQuerySet, as_json

_NOTEBOOKS_FOR_HOME = 30
# A note's text to search is its place, a line break and its comment.
_LINE_BREAK = StrIndex("search_text", Value("\n"))

text_changed = Signal()
"""Sent with the open `change`, and a `file` and its `old` self, for its notes to follow."""


class Figures(NamedTuple):
    """A notebook's counts and dates. `now` and `listed` count the places on its two lists."""

    now: int = 0
    notes: int = 0
    places: int = 0
    listed: int = 0
    first_day: date | None = None
    last_day: date | None = None


def _count_notes(notebook_ids: list[int]) -> dict[int, Figures]:
    """Return the figures of each of these notebooks that has any notes, by its id."""
    notes = Mention.objects.filter(notebook__in=notebook_ids)
    sites = notes.construction_sites().in_progress().order_by()
    now = dict(sites.values_list("notebook").annotate(Count("pk")))
    totals = notes.values_list("notebook").annotate(
        notes=Count("pk"),
        places=Count("place", distinct=True),
        listed=Count("place", distinct=True, filter=Q(matches=True)),
        first_day=Min("on"),
        last_day=Max("on"),
    )
    return {pk: Figures(now.get(pk, 0), *values) for pk, *values in totals}


class Notebook(Result):
    extra_phrases = models.TextField(
        max_length=rules.MAX_PHRASES * (rules.MAX_PHRASE_LENGTH + 2),
        blank=True,
        default="",
        help_text="One to a line. A note that holds one lists its place, "
        f"as “{rules.PHRASE}” does.",
    )
    declined = models.JSONField(default=list, editable=False)
    """The offers that someone said no to."""
    renames = models.JSONField(default=dict, editable=False)
    """For a place's name in files, the name that it has here."""

    share_choices = {
        "list": "every place that the notes list",
        "now": "what is under construction now",
    }
    shows = models.CharField(max_length=4, default="list", editable=False)
    shows_latest = models.BooleanField("show each place's latest note that lists it", default=False)

    objects = ResultManager.from_queryset(SearchQuerySet)()

    def save(self, **kwargs: Any) -> None:
        with changing() as change:
            change.lock_app(Notebook)
            has_new_phrases = self.as_queryset().exclude(extra_phrases=self.extra_phrases).exists()
            super().save(**kwargs)
            if has_new_phrases:
                self.recompute()

    def clean(self) -> None:
        with validating("extra_phrases"):
            phrases = rules.read_phrases(filter(str.strip, self.extra_phrases.splitlines()))
        self.extra_phrases = "\n".join(phrases)

    @property
    def phrases(self) -> list[str]:
        return self.extra_phrases.splitlines()

    @property
    def pattern(self) -> re.Pattern[str]:
        return rules.phrase_pattern(*self.phrases)

    def recompute(self) -> None:
        """Match the notes against the stored phrases, which a generated column can't read."""
        says_any = Q(pk__in=[])
        phrases = self.as_queryset().get().phrases
        for phrase in phrases:
            says_any |= says(phrase)
        matched = self.mentions.matching().filter(says_extra_phrase=True)
        matched.exclude(says_any).update(says_extra_phrase=False)
        self.mentions.filter(says_any, says_extra_phrase=False).update(says_extra_phrase=True)
        finishes = matched.filter(says_finished=True).values_list("pk", "comment")
        values = {pk: [rules.says_finished(comment, *phrases)] for pk, comment in finishes}
        update_rows(Mention, ["phrase_is_in_finish"], values)

    def check_contents(self) -> None:
        if self.mentions.exclude(file=None).exclude(file__in=self.files.all()).exists():
            raise BadValue("A note's file has been removed.")

    def contents(self) -> list[models.QuerySet[Tracked]]:
        return [self.files.all(), self.mentions.all()]

    # What people do to a place.

    def finish(self, place: str) -> None:
        """Add a note, dated today, that ends any work on a place, or raise BadValue."""
        with changing(self):
            site = self.mentions.filter(place=place).under_construction_now().first()
            if not site:
                return
            today = timezone.localdate()
            if site["last_seen"] > today:
                raise BadValue(
                    f"{quote(place)} can't be finished today: a note has it under construction on "
                    f"{display_value(site['last_seen'])}. Edit that note's date or state first."
                )
            self.mentions.create(place=place, chosen_state=State.FINISHED, day=today)

    def rule_out(self, place: str) -> None:
        """Say that the notes which have a place under construction don't mean it."""
        with changing(self) as change:
            notes = self.mentions.filter(place=place, state=State.UNDER_CONSTRUCTION)
            change.watch(notes)
            notes.update(chosen_state=State.NEITHER)

    def put_back(self, place: str) -> None:
        """Take back what ended the work on a place. A note with words of its own keeps them."""
        with changing(self) as change:
            notes = self.mentions.filter(place=place).latest_first()
            if not notes.matching().exists():
                return
            if not notes.filter(state=State.UNDER_CONSTRUCTION).exists():
                ruled_out = notes.matching().filter(chosen_state=State.NEITHER)
                change.watch(ruled_out)
                ruled_out.update(chosen_state=None)
            for note in notes.exclude(state=State.NEITHER):
                if note.state == State.UNDER_CONSTRUCTION:
                    return
                if note.matches:
                    note.chosen_state = State.UNDER_CONSTRUCTION
                    note.save()
                    return
                if note.comment or note.file_id:
                    note.chosen_state = State.NEITHER
                    note.save()
                else:
                    note.delete()

    def rename_place(self, place: str, name: str) -> None:
        """Rename a place in all its notes, and in those that files bring from now on."""
        with changing(self) as change:
            notes = self.mentions.filter(place=place)
            change.watch(notes)
            comment = Substr("search_text", _LINE_BREAK)
            text = Concat(Value(fold(name)), comment, output_field=models.TextField())
            notes.update(place=name, search_text=text)
            renames = {}
            for written, known in ({place: name} | self.renames).items():
                if known == place:
                    known = name
                if written != known:
                    renames[written] = known
            self.renames = renames
            self.save(update_fields=["renames"])

    # What pages say of it.

    @property
    def version(self) -> str:
        """Return a key under which to cache what follows from the notes."""
        return f"{self.key}:{self.changed_at.timestamp()}"

    @property
    def figures(self) -> Figures:
        return self.figures_of([self])[self.pk]

    @staticmethod
    def figures_of(notebooks: Iterable["Notebook"]) -> dict[int, Figures]:
        """Return their figures by id. These are cached, since they take every note."""
        versions = {notebook.pk: notebook.version for notebook in notebooks}
        cached = cache.get_many(versions.values())
        stale = [pk for pk in versions if versions[pk] not in cached]
        if stale:
            fresh = _count_notes(stale)
            for pk in stale:
                cached[versions[pk]] = fresh.get(pk, Figures())
                cache.set(versions[pk], cached[versions[pk]], None)
        return {pk: cached[version] for pk, version in versions.items()}

    @property
    def span(self) -> str:
        figures = self.figures
        if not (figures.first_day and figures.last_day):
            return "no notes yet"
        days = sorted({figures.first_day, figures.last_day})
        return " to ".join(date_format(day, "j M Y") for day in days)

    def summary(self) -> str:
        figures = self.figures
        notes, places = counted(figures.notes, "note"), counted(figures.places, "place")
        listed = f"{figures.listed:,}" if figures.listed else "none"
        return f"{notes} on {places}, {listed} listed"

    @classmethod
    def today(cls) -> dict[str, object]:
        """Return the notebook with the latest notes, of those in which any work goes on."""

        def rank(notebook: Notebook) -> tuple[bool, date, int]:
            own = figures[notebook.pk]
            return own.now > 0, own.last_day or date.min, notebook.pk

        recent = cls.objects.defer("caveats").order_by("-changed_at")[:_NOTEBOOKS_FOR_HOME]
        if not recent:
            return {}
        figures = cls.figures_of(recent)
        latest = max(recent, key=rank)
        return {"notebook": latest, "sites": latest.mentions.under_construction_now()}

    def offers(self) -> dict[str, list[str]]:
        """Return the wordings that would list more places as phrases, each with those places."""
        listed = self.mentions.matching().values("place")
        unlisted = self.mentions.exclude(place__in=listed).order_by("place")
        offers: dict[str, list[str]] = {}
        for place, comment in unlisted.values_list("place", "comment").iterator():
            wording = rules.could_be_phrase(comment)
            if wording and wording not in self.declined:
                places = offers.setdefault(wording, [])
                if place not in places[-1:]:  # A place's notes come together.
                    places.append(place)
        commonest_first = sorted(offers, key=lambda wording: (-len(offers[wording]), wording))
        return {wording: offers[wording] for wording in commonest_first}

    def written_places(self) -> list[str]:
        """Return every name under which a file may mention one of its places."""
        return [*self.mentions.values_list("place", flat=True).distinct(), *self.renames]

    def place_url(self, place: str) -> str:
        return f"{self.url('place')}?{urlencode({'name': place})}"

    def next_position(self) -> int:
        """Return the position after every note, and after all that the files may come to hold."""
        last_file = self.files.aggregate(last=Max("pk"))["last"] or 0
        position: int = (last_file + 1) * rules.FILE_SPAN - rules.TYPED_SPAN
        for matches in [True, False]:  # The index has the two kinds apart.
            notes = self.mentions.filter(matches__in=[matches]).order_by("position")
            position = max(position, notes.values_list("position", flat=True).last() or 0)
        return position + 1

    def renew_caveats(self, file_name: str, fresh: Iterable[Problem] = ()) -> None:
        """Put these warnings in place of those on the file that had this name."""
        with changing(self):
            self.refresh_from_db()
            others = [each for each in self.caveats if each["source"] != file_name]
            self.caveats = others + as_json(fresh)
            self.save(update_fields=["caveats"])


class NoteFile(Member):
    """The source of some notes. Editing a note leaves its file's text as it is."""

    result_field = "notebook"
    identity = ("name",)

    notebook = models.ForeignKey(Notebook, models.CASCADE, related_name="files")
    name = models.TextField()
    search_text = SearchField("name")
    day = models.DateField(
        "date", default=timezone.localdate, help_text="For notes with no date of their own."
    )
    text = models.TextField()
    read_as = models.JSONField(default=dict, editable=False)
    """What was chosen in reading it, so that an edit is read the same way."""
    lines = models.TextField(default="", editable=False)
    """`ID:LINE` for each note of the text. They are here so that a new line changes no note."""

    objects = SearchQuerySet.as_manager()

    class Meta:
        verbose_name = "file"
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    def save(self, **kwargs: Any) -> None:
        """Save it, and update its notes from new text. A bad line is skipped, with a warning."""
        self.text = printable(self.text)
        with changing() as change:
            change.lock(self.notebook)
            old = self.as_queryset().first() or NoteFile(name=self.name, day=self.day)
            self.lines = old.lines
            super().save(**kwargs)
            new = self.as_queryset().get()  # `update_fields` may have left some values unsaved.
            if new.day != old.day:
                notes = new.mentions.filter(added=old.day)
                change.watch(notes)
                notes.update(added=new.day)
            if new.name != old.name:
                caveats = [each for each in new.notebook.problems if each.source == old.name]
                renamed = [replace(caveat, source=new.name) for caveat in caveats]
                new.notebook.renew_caveats(old.name, renamed)
            if new.text != old.text:
                text_changed.send(NoteFile, change=change, file=new, old=old)

    def save_as_read(self) -> None:
        """Save it with text whose notes the caller stores."""
        super().save()

    def get_absolute_url(self) -> str:
        return reverse("campus:notebook-file", args=[self.notebook_id, self.pk])

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        with changing() as change:
            self.notebook.renew_caveats(self.name)
            change.watch(self.mentions.all())
            change.summary = change.summary or f"Removed {quote(self.name)}, with {self.tally}"
            return super().delete(*args, **kwargs)

    def line_numbers(self) -> dict[int, int]:
        """Return the line of each note by its id, in the order of the text."""
        numbers = {}
        for pair in self.lines.split():
            pk, line = pair.split(":")
            numbers[int(pk)] = int(line)
        return numbers

    def set_line_numbers(self, numbers: Iterable[tuple[int, int]]) -> None:
        self.lines = " ".join(f"{pk}:{line}" for pk, line in numbers)

    @classmethod
    def describe_edit(cls, name: str, old: object, new: object) -> str:
        """Quote none of the text, since viewers read the history."""
        return "changed" if name == "text" else ""


class MentionQuerySet(SiteQuerySet):
    def search_places(self, text: str) -> Self:
        """Search the names of the places alone."""
        name = Left("search_text", _LINE_BREAK)
        return self.alias(name=name).filter(self.holding(text, "name"))

    def search_shown(self, text: str) -> Self:
        """Search the names, and those comments that a share link shows whole."""
        shown = Case(
            When(LessThanOrEqual(Length("comment"), 2 * rules.EXCERPT_REACH), then="search_text"),
            default=Left("search_text", _LINE_BREAK),
            output_field=models.TextField(),
        )
        return self.alias(shown=shown).filter(self.holding(text, "shown"))

    def with_latest_note(self) -> Self:
        """Add `latest`, the comment of the latest note on the place that nobody overruled."""
        overruled = Q(chosen_state=State.NEITHER) | Q(
            chosen_state=State.UNDER_CONSTRUCTION, says_finished=True
        )
        says_nothing = Q(comment="", state=State.NEITHER)
        notes = self.on_same_place().exclude(overruled | says_nothing).latest_first()
        return self.annotate(latest=Subquery(notes.values("comment")[:1]))

    def with_latest_listing(self) -> Self:
        """Add the id and the comment of the latest note on the place's open work, if it has any."""
        notes = self.open_work().latest_first()
        return self.annotate(
            latest_id=Subquery(notes.values("pk")[:1]),
            latest=Subquery(notes.values("comment")[:1]),
        )


class Mention(Member):
    """A note: what someone said of a place on a day."""

    result_field = "notebook"
    untracked = ("says_extra_phrase", "phrase_is_in_finish")

    # The indexes below serve look-ups by notebook.
    notebook = models.ForeignKey(Notebook, models.CASCADE, related_name="mentions", db_index=False)
    file = models.ForeignKey(
        NoteFile, models.CASCADE, related_name="mentions", null=True, editable=False
    )
    """None for a note that was typed."""
    position = models.BigIntegerField(editable=False)
    """Its place in the notebook's reading order: see `rules.FILE_SPAN`."""
    place = NameField()
    comment = models.TextField(blank=True, max_length=rules.MAX_COMMENT_LENGTH)
    day = models.DateField("date", null=True, blank=True)
    """The date that its file or a person gave it."""
    added = models.DateField("day added", default=timezone.localdate, editable=False)
    chosen_state = models.CharField("state", max_length=18, choices=State, null=True, blank=True)  # noqa: DJ001
    """What a person set. While it is None, the comment's words decide."""

    search_text = SearchField("place", "comment")
    says_finished = models.BooleanField(default=False, editable=False)
    says_extra_phrase = models.BooleanField(default=False, editable=False)
    phrase_is_in_finish = models.BooleanField(default=False, editable=False)
    """Whether an extra phrase is only part of the words that end the work: 施工 in 施工完成."""
    on = models.GeneratedField(
        verbose_name="dated",
        expression=Coalesce("day", "added"),
        output_field=models.DateField(),
        db_persist=True,
    )
    matches = models.GeneratedField(
        verbose_name="lists its place",
        expression=LISTS_ITS_PLACE,
        output_field=models.BooleanField(),
        db_persist=True,
    )
    state = models.GeneratedField(
        expression=STATE, output_field=models.CharField(max_length=18), db_persist=True
    )

    objects = MentionQuerySet.as_manager()

    class Meta:
        verbose_name = "note"
        indexes = [
            models.Index(name="mention_in_order", fields=["notebook", "matches", "position", "id"]),
            models.Index(
                name="mention_by_place", fields=["notebook", "place", "matches", "position"]
            ),
            models.Index(
                name="mention_by_state", fields=["notebook", "place", "state", "on", "id"]
            ),
        ]

    def __str__(self) -> str:
        return self.place

    def save(self, **kwargs: Any) -> None:
        if "comment" in (kwargs.get("update_fields") or ()):
            kwargs["update_fields"] = {*kwargs["update_fields"], *rules.READ_FIELDS}
        with changing() as change:
            change.lock(self.notebook)
            phrases = self.notebook.as_queryset().only("extra_phrases").get().phrases
            said = rules.read_comment(self.comment, phrases)
            self.says_finished, self.says_extra_phrase, self.phrase_is_in_finish = said
            if self.position is None:
                self.position = self.notebook.next_position()
            super().save(**kwargs)

    def get_absolute_url(self) -> str:
        return self.notebook.place_url(self.place)

    def clean(self) -> None:
        with validating("comment"):
            self.comment = readable(tidy(self.comment))
        if not (self.comment or self.chosen_state or self.file_id):
            raise ValidationError(
                {"comment": "Write a comment, or choose Under construction or Finished."}
            )

    @cached_property
    def line(self) -> int | None:
        """Return its line in its file's text, if that has it."""
        return self.file.line_numbers().get(self.pk) if self.file else None

    def describe(self) -> str:
        words = f"a note on {quote(self.place)}"
        if self.comment:
            words += f": {self.describe_value('comment', self.comment)}"
        if self.chosen_state:
            words += f" ({self.chosen_state})"
        return words

    @classmethod
    def describe_value(cls, name: str, value: object) -> str:
        if name == "comment" and value:
            return f"“{shorten(str(value), 200)}”"
        if name == "chosen_state":
            return str(value or "as the comment says")
        return ""
