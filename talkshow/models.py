from datetime import date
from typing import Any, Self

from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.db.models import Case, Exists, F, OuterRef, Q, When

from config.formats.text import BadValue
from config.web.fields import NameField, SearchField, range_constraint, within
from config.web.models import Member, Result, SearchQuerySet
from talkshow import rules


class Batch(Result):
    """Episodes that were imported together."""

    objects = SearchQuerySet.as_manager()

    class Meta(Result.Meta):
        verbose_name_plural = "batches"

    def contents(self) -> list[models.QuerySet[Any]]:
        return [self.episodes.all(), self.guests]

    @property
    def guests(self) -> "GuestQuerySet":
        return Guest.objects.filter(episode__batch=self)


class EpisodeQuerySet(SearchQuerySet):
    def search(self, text: str) -> Self:
        """By title or guest."""
        if not self.holding(text):
            return self
        guests = Guest.objects.filter(episode=OuterRef("pk")).search(text)
        return self.filter(self.holding(text) | Exists(guests))

    def upcoming_first(self, today: date) -> Self:
        """The next show first, then those with no date, then the most recent."""
        upcoming = Case(When(show_date__gte=today, then="show_date"))
        return self.order_by(
            upcoming.asc(nulls_last=True), F("show_date").desc(nulls_first=True), "-pk"
        )

    def with_guest_count(self) -> Self:
        return self.annotate(guest_count=models.Count("guests", filter=Q(guests__withdrawn=False)))


class Episode(Result):
    show_date = models.DateField(
        null=True,
        blank=True,
        help_text="Changing it here changes nothing else. To move the guests' days with it, "
        "use Reschedule on the episode's page.",
    )
    batch = models.ForeignKey(
        Batch, models.CASCADE, related_name="episodes", null=True, editable=False
    )

    objects = EpisodeQuerySet.as_manager()

    def contents(self) -> list[models.QuerySet[Any]]:
        return [self.guests.all()]

    def describe(self) -> str:
        guests = "; ".join(guest.describe() for guest in self.guests.order_by("pk"))
        return f"{self.title}, {self.show_date or 'no date'}, with {guests or 'no guests'}"

    def guests_moved_to(self, day: date) -> list["Guest"]:
        """Every guest, unsaved, with the days that a show on this day would give them."""
        assert self.show_date
        guests: list[Guest] = list(self.guests.heaviest_first())
        for guest in guests:
            guest.days += (day - self.show_date).days
        return guests

    @transaction.atomic
    def reschedule(self, day: date) -> None:
        Guest.objects.bulk_update(self.guests_moved_to(day), ["days"])
        self.show_date = day
        self.save()


class GuestQuerySet(SearchQuerySet):
    def heaviest_first(self) -> Self:
        return self.order_by("episode_id", "withdrawn", "-show_day_weight", "pk")

    def in_running_order(self) -> Self:
        """Episode by episode, the heaviest on show day first. Ties keep their entry order."""
        return self.filter(withdrawn=False).heaviest_first()


class Guest(Member):
    # The unique constraint's index serves look-ups by episode.
    episode = models.ForeignKey(Episode, models.CASCADE, related_name="guests", db_index=False)
    name = NameField()
    search_text = SearchField("name")
    days = models.SmallIntegerField("days on the diet", validators=within(rules.DAYS))
    starting_weight = models.SmallIntegerField(
        "starting weight (lb)", validators=within(rules.STARTING_WEIGHT)
    )
    show_day_weight = models.GeneratedField(
        verbose_name="show-day weight (lb)",
        expression=F("starting_weight") - F("days"),
        output_field=models.SmallIntegerField(),
        db_persist=True,
    )
    withdrawn = models.BooleanField(default=False)

    objects = GuestQuerySet.as_manager()

    class Meta:
        constraints = [
            range_constraint("days", rules.DAYS),
            range_constraint("starting_weight", rules.STARTING_WEIGHT),
            models.CheckConstraint(
                name="guest_weighs_something_on_show_day",
                condition=Q(starting_weight__gt=F("days")),
            ),
            models.UniqueConstraint(name="guest_name_once_per_episode", fields=["episode", "name"]),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def result(self) -> Episode:
        return self.episode

    def describe(self) -> str:
        state = ", withdrawn" if self.withdrawn else ""
        return f"{self.name} ({self.days} days from {self.starting_weight} lb{state})"

    def clean(self) -> None:
        # A value that failed its own check is missing or out of range, and has its message.
        if rules.DAYS.allows(self.days) and rules.STARTING_WEIGHT.allows(self.starting_weight):
            try:
                rules.check_show_day_weight(self.days, self.starting_weight)
            except BadValue as error:
                raise ValidationError({"starting_weight": str(error)}) from error
