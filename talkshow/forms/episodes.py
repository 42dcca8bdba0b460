"""An episode's own details."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any, NamedTuple

from django import forms

from config.formats.text import BadValue
from config.web.forms import DayInput, GuardedForm, RevisionMixin
from config.web.pickers import ResultChoiceField
from talkshow import rules
from talkshow.models import Batch, Episode, Guest


class MovedDays(NamedTuple):
    """A guest whose days would move, with their show-day weight before and after."""

    guest: Guest
    old_weight: float
    days: int
    weight: float


class DateMove(RevisionMixin):
    """What moving a show from `old_day` to `day` would do to these guests."""

    def __init__(self, old_day: date, day: date, guests: Iterable[Guest]) -> None:
        self.old_day = old_day
        self.day = day
        self.has_starts = False
        self.guests: list[MovedDays] = []
        self.faults: list[str] = []
        for guest in guests:
            if guest.diet_start:
                self.has_starts = True
            else:
                self._add(guest)

    def shown(self) -> object:
        return [self.old_day, self.day, [each.guest.describe() for each in self.guests]]

    def answer(self, sent: Mapping[str, object]) -> str:
        """Return "move" to move the days too, "correct" to keep them, or "" to ask (again)."""
        if not self.is_confirmed(sent):
            return ""
        if "correct" in sent:
            return "correct"
        if "move" in sent and not self.faults:
            return "move"
        return ""

    def _add(self, guest: Guest) -> None:
        days = rules.days_by(self.day, guest.days, self.old_day)
        before = rules.show_day_weight(guest.days, guest.starting_weight)
        after = rules.show_day_weight(days, guest.starting_weight)
        self.guests.append(MovedDays(guest, before, days, after))
        try:
            rules.check_show_day_weight(
                rules.DAYS.check(days), guest.starting_weight, guest.episode.unit
            )
        except BadValue as error:
            self.faults.append(_fault(guest, error))


def _fault(guest: Guest, error: BadValue) -> str:
    return f"{guest}{' (withdrawn)' if guest.withdrawn else ''}: {error}"


class EpisodeForm(GuardedForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "unit" in self.fields:
            self.fields["unit"].required = False  # A script may leave it as it is.

    def clean_unit(self) -> str:
        return str(self.cleaned_data["unit"] or self.instance.unit)


class EpisodeAdminForm(EpisodeForm):
    class Meta:
        widgets = {"show_date": DayInput}
        help_texts = {"show_date": "Days on the diet are counted to this date."}


class DetailsForm(EpisodeForm):
    """Once valid, `move` is set if a new date raises the question of the guests' days."""

    batch = ResultChoiceField(
        Batch.objects.all(),
        label="Season",
        required=False,
        empty_label="None",
        show_hidden_initial=True,  # So that a colleague's choice stands unless this user made one.
        help_text="A season's episodes show and download together. Its share link shows them all.",
    )
    new_batch = forms.CharField(required=False, label="Or start a new season, called")
    move: DateMove | None = None

    class Meta:
        model = Episode
        fields = ["title", "show_date", "unit"]
        widgets = {"show_date": DayInput}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["batch"] = self.instance.batch_id

    def clean_new_batch(self) -> str:
        if title := self.cleaned_data["new_batch"]:
            return str(Batch._meta.get_field("title").clean(title, None))
        return ""

    def clean(self) -> dict[str, Any] | None:
        episode = self.instance
        day = self.cleaned_data.get("show_date")
        if day and day != episode.show_date:
            guests = list(episode.guests.heaviest_first())
            with_starts = [guest for guest in guests if guest.diet_start]
            for guest in with_starts:
                try:
                    guest.days_by(day)
                except BadValue as error:
                    self.add_error("show_date", _fault(guest, error))
            if episode.show_date and len(with_starts) < len(guests):
                self.move = DateMove(episode.show_date, day, guests)
        return super().clean()
