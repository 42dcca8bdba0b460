from datetime import date
from functools import cached_property
from typing import Any, Self

from django.db import models
from django.db.models import Case, Exists, F, OuterRef, Q, When
from django.utils import timezone

from config.formats.text import BadValue, readable, tidy
from config.web.fields import NameField, SearchField, range_constraint, validating, within
from config.web.history.recording import changing
from config.web.history.tracked import Tracked
from config.web.history.wording import display_field, display_value
from config.web.models import Member, Result, ResultManager, SearchQuerySet
from talkshow import rules
from talkshow.ordering import SHOW_DAY_WEIGHT, GuestQuerySet
from talkshow.rules import weights
from talkshow.rules.fields import PoundsField
from talkshow.signups.models import Answer


class Batch(Result):
    """Episodes that are shown, downloaded and shared together. Pages call it a season."""

    objects = ResultManager.from_queryset(SearchQuerySet)()

    class Meta(Result.Meta):
        verbose_name = "season"

    def contents(self) -> list[models.QuerySet[Tracked]]:
        return [Episode._base_manager.filter(batch=self, deleted_at=self.deleted_at), self.guests]

    @property
    def guests(self) -> GuestQuerySet:
        return Guest.objects.filter(episode__batch=self, episode__deleted_at=self.deleted_at)


class EpisodeQuerySet(SearchQuerySet["Episode"]):
    def search(self, text: str) -> Self:
        """Find episodes by their title or a guest's name."""
        if not self.holding(text):
            return self
        guests = Guest.objects.filter(episode=OuterRef("pk")).search(text)
        return self.filter(self.holding(text) | Exists(guests))

    def upcoming_first(self, today: date) -> Self:
        """Put the next show first, then those with no date, then the most recent."""
        upcoming = Case(When(show_date__gte=today, then="show_date"))
        return self.order_by(
            upcoming.asc(nulls_last=True), F("show_date").desc(nulls_first=True), "-pk"
        )

    def with_guest_count(self) -> Self:
        return self.annotate(guest_count=models.Count("guests", filter=Q(guests__withdrawn=False)))


class Episode(Result):
    parent_field = "batch"
    identity = ("title", "show_date")

    show_date = models.DateField(null=True, blank=True)
    unit = models.CharField("weights in", max_length=2, choices=weights.UNITS, default="lb")
    batch = models.ForeignKey(
        Batch,
        models.CASCADE,
        related_name="episodes",
        null=True,
        editable=False,
        verbose_name="season",
    )
    guest_count: int  # Only on episodes from `with_guest_count`.

    objects = ResultManager.from_queryset(EpisodeQuerySet)()

    def save(self, *, recompute: bool = True, **kwargs: Any) -> None:
        """Save it and count its guests' days, or raise BadValue if a start doesn't fit the date."""
        with changing() as change:
            is_stored = self.pk is not None
            if is_stored and not change.summary:
                change.summary = self._describe_new_date()
            super().save(**kwargs)
            if recompute and is_stored:
                self.recompute()

    def _describe_new_date(self) -> str:
        """Name the dates if guests' days will follow, since History would only count the rows."""
        started = Episode.objects.filter(pk=self.pk, guests__diet_start__isnull=False)
        stored = started.first()
        if not stored or stored.show_date == self.show_date:
            return ""
        old, new = display_value(stored.show_date), display_value(self.show_date)
        return f"Changed the show date from {old} to {new}"

    def recompute(self) -> None:
        """Count the days of the guests who have a start up to the stored show date."""
        with changing() as change:
            days = {}
            started = Guest.objects.filter(episode=self.pk).exclude(diet_start=None)
            for guest in started.select_related("episode"):
                try:
                    counted = guest.days_by(guest.episode.show_date)
                except BadValue as error:
                    raise BadValue(f"{guest}: {error}") from error
                if counted != guest.days:
                    days[guest.pk] = [counted]
            if days:
                change.update(Guest, ["days"], days)

    @classmethod
    def today(cls) -> dict[str, object]:
        today = timezone.localdate()
        episode = cls.objects.upcoming_first(today).first()
        if not episode:
            return {}
        names = episode.guests.in_running_order().values_list("name", flat=True)
        upcoming = episode.show_date and episode.show_date >= today
        return {"episode": episode, "upcoming": upcoming, "names": list(names)}

    @property
    def label(self) -> str:
        return f"{self.title}, {display_value(self.show_date)}" if self.show_date else self.title

    @cached_property
    def answers_waiting(self) -> int:
        return Answer.objects.waiting().filter(episode=self).count()

    def check_contents(self) -> None:
        names = list(self.guests.values_list("name", flat=True))
        if names:
            rules.check_joining(names.pop(), names)

    def is_among(self, others: models.QuerySet["Episode"]) -> bool:
        """Return whether one of these has its title and more than half of its guests."""
        names = self.guests.values("name")
        alike = others.filter(batch=self.batch_id, title=self.title, guests__name__in=names)
        counted = alike.exclude(pk=self.pk).annotate(shared=models.Count("guests"))
        return counted.filter(shared__gt=names.count() // 2).exists()

    def has_duplicate(self) -> bool:
        """Return whether its season has another with its title, its date and one of its guests."""
        if not self.batch:
            return False
        alike = self.batch.episodes.filter(title=self.title, show_date=self.show_date)
        names = self.guests.values("name")
        return alike.exclude(pk=self.pk).filter(guests__name__in=names).exists()

    def reschedule(self, day: date) -> None:
        """Move the show to this day, and every guest's days with it, or raise BadValue."""
        with changing() as change:
            self.lock()
            old, new = display_value(self.show_date), display_value(day)
            change.summary = f"Rescheduled from {old} to {new}"
            days = {guest.pk: [guest.days_by(day)] for guest in self.guests.all()}
            self.show_date = day
            self.save(recompute=False)
            change.update(Guest, ["days"], days)


class Guest(Member):
    result_field = "episode"
    identity = ("name",)

    # The unique constraint's index serves look-ups by episode.
    episode = models.ForeignKey(Episode, models.CASCADE, related_name="guests", db_index=False)
    name = NameField()
    search_text = SearchField("name")
    days = models.SmallIntegerField("days on the diet", validators=within(rules.DAYS))
    diet_start = models.DateField("start of the diet", null=True, blank=True)
    """If it is known, `days` is counted from it whenever the episode has a date."""
    starting_weight = PoundsField(
        "starting weight (lb)", validators=within(weights.STARTING_WEIGHT)
    )
    show_day_weight = models.GeneratedField(
        verbose_name="show-day weight (lb)",
        expression=SHOW_DAY_WEIGHT,
        output_field=PoundsField(),
        db_persist=True,
    )
    withdrawn = models.BooleanField(default=False)
    note = models.CharField(
        "note for the host", max_length=rules.MAX_NOTE_LENGTH, blank=True, default=""
    )

    objects = models.Manager.from_queryset(GuestQuerySet)()
    _stored_days: int | None = None
    """The days as this instance last read or wrote them. Any others were set by hand."""

    class Meta:
        constraints = [
            range_constraint("days", rules.DAYS),
            range_constraint("starting_weight", weights.STARTING_WEIGHT),
            models.CheckConstraint(
                name="guest_weighs_something_on_show_day",
                condition=Q(starting_weight__gt=F("days")),
            ),
            models.UniqueConstraint(name="guest_name_once_per_episode", fields=["episode", "name"]),
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, **kwargs: Any) -> None:
        with changing() as change:
            change.lock(self.episode)
            if self.diet_start:
                self._agree_with_start()
                if {"days", "diet_start", "episode"} & set(kwargs.get("update_fields") or ()):
                    kwargs["update_fields"] = {*kwargs["update_fields"], "days", "diet_start"}
            super().save(**kwargs)
        self._stored_days = self.days

    def _agree_with_start(self) -> None:
        """Count the days from the start, unless other days were set by hand: those clear it."""
        day = self.episode.as_queryset().get().show_date  # It may have moved since it was loaded.
        if not day:
            return
        is_set_by_hand = self._stored_days not in (None, self.days)
        if is_set_by_hand and self.days != self.count_days(day):
            self.diet_start = None
        else:
            self.days = self.days_by(day)

    @classmethod
    def from_db(cls, *args: Any, **kwargs: Any) -> Self:
        guest = super().from_db(*args, **kwargs)
        guest._stored_days = guest.__dict__.get("days")  # They may be deferred.
        return guest

    def refresh_from_db(
        self, using: str | None = None, fields: Any = None, from_queryset: Any = None
    ) -> None:
        super().refresh_from_db(using, fields, from_queryset)
        if not fields or "days" in fields:
            self._stored_days = self.__dict__.get("days")

    @classmethod
    def relative_to(cls, values: dict[str, object]) -> dict[str, str]:
        return {} if values["diet_start"] else {"days": "show_date"}

    @classmethod
    def describe_value(cls, name: str, value: object) -> str:
        if name == "starting_weight" and isinstance(value, int | float):
            return weights.as_given(value, "lb")
        return ""

    @classmethod
    def describe_edit(cls, name: str, old: Any, new: Any) -> str:
        if name != "starting_weight":
            return ""
        words = f"{weights.as_given(old)} → {weights.as_given(new)}"
        return words if "kg" in words else ""

    def describe(self) -> str:
        words = rules.days_and_weight(self.days, self.starting_weight)
        if self.diet_start:
            words += f", started on {display_field(Guest, 'diet_start', self.diet_start)}"
        if self.withdrawn:
            words += ", withdrawn"
        return f"{self.name} ({words})"

    def count_days(self, day: date | None) -> int | None:
        """Return their days on the diet by this day, or None if the dates don't tell."""
        if day and self.diet_start:
            return rules.days_by(day, 0, self.diet_start)
        if day and self.episode.show_date:
            return rules.days_by(day, self.days, self.episode.show_date)
        return None

    def days_by(self, day: date | None) -> int:
        """Return the days that they would have if their show moved, or raise BadValue."""
        days = self.count_days(day)
        if days is None:
            days = self.days
        if day and self.diet_start:
            days = rules.days_since(self.diet_start, day)
        rules.check_show_day_weight(rules.DAYS.check(days), self.starting_weight, self.episode.unit)
        return days

    def clean(self) -> None:
        with validating("note"):
            self.note = readable(tidy(self.note))
        # A value that failed its own check is missing or out of range, and has its message.
        if rules.DAYS.allows(self.days) and weights.STARTING_WEIGHT.allows(self.starting_weight):
            unit = self.episode.unit if hasattr(self, "episode") else None
            with validating("starting_weight"):
                rules.check_show_day_weight(self.days, self.starting_weight, unit)
