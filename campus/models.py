import json
from collections.abc import Iterable, Sequence
from typing import Any, Self

from django.db import models
from django.db.models import Exists, Min, OuterRef, Value
from django.db.models.functions import Lower, StrIndex
from django.db.models.lookups import GreaterThan
from django.urls import reverse
from django.utils.module_loading import import_string

from campus.rules import PHRASE
from config.formats.text import counted
from config.web.fields import NameField, SearchField
from config.web.models import Editable, Member, Result, SearchQuerySet, _Untrashed

_Results = _Untrashed.from_queryset(SearchQuerySet)
_ENTRY = ["line", "place", "comment"]


def _pack(entries: Iterable[Sequence[Any]]) -> str:
    return json.dumps(list(entries), ensure_ascii=False, default=str)


def line_url(notebook_id: int, file_id: int, line: int) -> str:
    return f"{reverse('campus:notebook-file', args=[notebook_id, file_id])}?line={line}#line-{line}"


class Notebook(Result):
    """It keeps its counts, since recounting would read every mention on each visit."""

    entry_count = models.PositiveIntegerField("entries read", default=0, editable=False)
    place_count = models.PositiveIntegerField("places seen", default=0, editable=False)
    site_count = models.PositiveIntegerField("sites found", default=0, editable=False)

    objects = _Results()

    def contents(self) -> list[models.QuerySet[Any]]:
        return [self.files.all(), self.mentions.all()]

    def summary(self) -> str:
        read = f"{counted(self.entry_count, 'entry', 'entries')} read"
        if not self.site_count:
            return f"{read}, none under construction"
        places, sites = counted(self.place_count, "place"), counted(self.site_count, "site")
        return f"{read}, {places} seen, {sites} found"


class NoteFile(Member):
    result_field = "notebook"

    notebook = models.ForeignKey(Notebook, models.CASCADE, related_name="files")
    name = models.TextField()
    search_text = SearchField("name")
    text = models.TextField()
    entries = models.TextField(default="", editable=False)
    """What was read from the text, once the file has changed, so that undoing never reads again."""

    objects = SearchQuerySet.as_manager()

    class Meta:
        verbose_name = "file"
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    def save(self, **kwargs: Any) -> None:
        if self.pk and not self.entries:  # Loaded before they were stored, so leave them be.
            names = ["notebook", "name", "search_text", "text"]
            kwargs["update_fields"] = kwargs.get("update_fields") or names
        super().save(**kwargs)

    def get_absolute_url(self) -> str:
        return reverse("campus:notebook-file", args=[self.notebook_id, self.pk])

    @classmethod
    def _before_changing(cls, rows: models.QuerySet[Any]) -> None:
        for pk in rows.filter(entries="").values_list("pk", flat=True):
            mentions = Mention.objects.filter(file=pk).order_by("pk").values_list(*_ENTRY)
            cls.objects.filter(pk=pk).update(entries=_pack(mentions))

    @classmethod
    def _after_changing(cls, diff: Any) -> None:
        import_string("campus.indexing._follow")(diff)


class AsciiLower(Lower):
    """Lowers A to Z alone, as SQLite does, whatever PostgreSQL's collation."""

    def as_postgresql(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        return self.as_sql(compiler, connection, template='LOWER(%(expressions)s COLLATE "C")')


class MentionQuerySet(SearchQuerySet):
    def matching(self) -> Self:
        # SQLite can seek in an index for IN, but not for a bare boolean.
        return self.filter(matches__in=[True])

    def construction_sites(self) -> Self:
        """Of these mentions, the first that matches for each place, in reading order."""
        firsts = self.matching().order_by().values("notebook", "place").annotate(first=Min("pk"))
        # The union keeps annotations but sheds filters, which would draw SQLite to a slower index.
        return (self | Mention.objects.all()).filter(pk__in=firsts.values("first")).order_by("pk")

    def name_same_place(self) -> Exists:
        """Whether any of these mentions names the place of an outer query's row."""
        return Exists(self.filter(place=OuterRef("place")))


class AtLine(Editable):
    """Something said of a place on one line of a notebook's file."""

    result_field = "notebook"

    # Each subclass's indexes serve look-ups by notebook.
    notebook = models.ForeignKey(
        Notebook, models.CASCADE, related_name="%(class)ss", db_index=False
    )
    file = models.ForeignKey(NoteFile, models.CASCADE, related_name="%(class)ss")
    line = models.PositiveIntegerField()
    place = NameField()

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.place

    def get_absolute_url(self) -> str:
        return line_url(self.notebook_id, self.file_id, self.line)


class Mention(AtLine):
    """One `place: comment`. Mentions are stored in reading order."""

    comment = models.TextField(blank=True)
    search_text = SearchField("place", "comment")
    # Lets a page fetch each place's first few mentions without reading them all.
    ordinal = models.PositiveIntegerField("mention of this place", default=1)
    matches = models.GeneratedField(
        verbose_name=f"says “{PHRASE}”",
        expression=GreaterThan(StrIndex(AsciiLower("comment"), Value(PHRASE)), 0),
        output_field=models.BooleanField(),
        db_persist=True,
    )

    objects = MentionQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(name="mention_sites", fields=["notebook", "matches", "place", "id"]),
            models.Index(name="mention_by_place", fields=["notebook", "place", "ordinal"]),
        ]


class Flag(AtLine):
    """A reason to check the list by eye. It never changes the list."""

    search_text = SearchField("place")
    listed = models.BooleanField(help_text="A flag on a place that isn't listed is a near miss.")
    cause = models.TextField()

    objects = SearchQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(name="flag_by_place", fields=["notebook", "listed", "place"])]
