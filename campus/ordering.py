"""A notebook's two lists.

The specified list has each place whose comment says “under construction” (or 施工中), once, in the
order first said. Now has those of them whose latest note with a state says that the work goes on.
"""

from collections.abc import Sequence
from typing import Any, Self

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import (
    Case,
    Exists,
    F,
    Model,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    TextChoices,
    Value,
    When,
)
from django.db.models.functions import Lower, StrIndex
from django.db.models.lookups import GreaterThan
from django.db.models.sql.compiler import SQLCompiler

from campus.rules import PHRASES, ascii_lower
from config.web.models import SearchQuerySet

Site = dict[str, Any]
"""A listed place, as `values()` gives it."""
Sites = QuerySet[Model, Site]


class State(TextChoices):
    """What a note says of the work on its place."""

    UNDER_CONSTRUCTION = "under construction", "Under construction"
    FINISHED = "finished", "Finished"
    NEITHER = "neither", "Neither"


class AsciiLower(Lower):
    """Lowers A to Z alone, as SQLite does, whatever PostgreSQL's collation."""

    def as_postgresql(
        self, compiler: SQLCompiler, connection: BaseDatabaseWrapper, **extra: object
    ) -> tuple[str, Sequence[object]]:
        return self.as_sql(compiler, connection, template='LOWER(%(expressions)s COLLATE "C")')


def says(phrase: str) -> Q:
    return Q(GreaterThan(StrIndex(AsciiLower("comment"), Value(ascii_lower(phrase))), 0))


_SAYS_A_PHRASE = Q(*map(says, PHRASES), _connector=Q.OR)

# The database keeps these two for each note, as `Mention.matches` and `Mention.state`.
LISTS_ITS_PLACE = Case(
    When(_SAYS_A_PHRASE, then=True),
    When(says_extra_phrase=True, then=True),
    When(chosen_state=State.UNDER_CONSTRUCTION.value, then=True),
    default=False,
)
STATE = Case(
    When(chosen_state__isnull=False, then=F("chosen_state")),
    When(
        says_extra_phrase=True,
        phrase_is_in_finish=False,
        then=Value(State.UNDER_CONSTRUCTION.value),
    ),
    When(says_finished=True, then=Value(State.FINISHED.value)),
    When(_SAYS_A_PHRASE, then=Value(State.UNDER_CONSTRUCTION.value)),
    default=Value(State.NEITHER.value),
)

_SAME_PLACE = Q(notebook=OuterRef("notebook"), place=OuterRef("place"))
_READ_EARLIER = Q(position__lte=OuterRef("position")) & (
    Q(position__lt=OuterRef("position")) | Q(pk__lt=OuterRef("pk"))
)


class SiteQuerySet(SearchQuerySet):
    """The queries over `Mention` that give the lists."""

    def matching(self) -> Self:
        # SQLite can seek in an index for IN, but not for a bare boolean.
        return self.filter(matches__in=[True])

    def latest_first(self) -> Self:
        """Order by date. Of one day's notes, the one that arrived later is the later."""
        return self.order_by("-on", "-pk")

    def construction_sites(self) -> Self:
        """Return the first of these notes that lists each place, in reading order."""
        earlier = self.matching().filter(_SAME_PLACE, _READ_EARLIER)
        return self.matching().filter(~Exists(earlier)).order_by("position", "pk")

    def under_construction_now(self) -> Sites:
        """Return each place where work goes on, with its dates, in the same order."""
        sites: Sites = (
            self.construction_sites()
            .in_progress()
            .with_dates()
            .values("place", "since", "last_seen")
        )
        return sites

    def in_progress(self) -> Self:
        """Keep the notes on places where work goes on."""
        return self.filter(Exists(self.open_work()))

    def ended(self) -> Self:
        """Keep the notes on places where no work goes on."""
        return self.filter(~Exists(self.open_work()))

    def with_dates(self) -> Self:
        """Add the dates of the place's open work, which are None without any, and last finish."""
        work = self.open_work().values("on")
        finishes = self.on_same_place().filter(state=State.FINISHED).values("on")
        return self.annotate(
            since=Subquery(work.order_by("on")[:1]),
            last_seen=Subquery(work.order_by("-on")[:1]),
            finished_on=Subquery(finishes.order_by("-on")[:1]),
        )

    def on_same_place(self) -> Self:
        """Return a subquery for all the notes on the outer note's place."""
        notes: Self = self.model.objects.filter(_SAME_PLACE)
        return notes

    def open_work(self) -> Self:
        """Return a subquery for the place's “under construction” notes since its last finish."""
        notes = self.on_same_place()
        finishes = notes.filter(state=State.FINISHED)
        return notes.filter(
            ~Exists(finishes.filter(on__gt=OuterRef("on"))),
            ~Exists(finishes.filter(on=OuterRef("on"), pk__gt=OuterRef("pk"))),
            state=State.UNDER_CONSTRUCTION,
        )
