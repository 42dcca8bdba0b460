"""A guest's numbers: the starting weight, and the days on the diet or the day that it started."""

from copy import deepcopy
from datetime import date
from typing import Any

from django import forms

from config.formats.text import BadValue, counted
from config.web.forms import DayInput, GuardedForm
from talkshow import rules
from talkshow.forms.weights import WeightField, unit_field, unit_shown
from talkshow.models import Episode, Guest


def start_field() -> forms.DateField:
    return forms.DateField(
        label="Or started on",
        required=False,
        widget=DayInput({"autocomplete": "off"}),
        error_messages={"invalid": "Give the diet's start as a whole date, such as 2027-03-14."},
    )


def days_from_start(start: date, episode: Episode, typed: int | None) -> int:
    """Return the days from `start` to the show. Any days that were `typed` too must agree."""
    if not episode.show_date:
        raise BadValue("The episode has no date to count to. Give it one, or type the days.")
    days = rules.days_since(start, episode.show_date)
    if typed not in (None, days):
        raise BadValue(
            f"That makes {counted(days, 'day')} by show day, not {typed}. Clear one of the two."
        )
    return days


class NumbersForm(GuardedForm):
    """A form for a guest, which shows their start in place of their days if they have one."""

    unit = unit_field()

    class Media:
        js = [forms.Script("talkshow/diet_start.js", type="module")]

    def __init__(self, data: Any = None, *args: Any, unit: str = "", **kwargs: Any) -> None:
        guest: Guest = kwargs.get("instance") or Guest()
        self.prefix = kwargs.get("prefix")
        if not unit:
            unit = guest.episode.unit if guest.episode_id else "lb"
        sent = data or {}
        self.shown_unit = unit_shown(sent.get(self.add_prefix("unit")), unit)
        initial: dict[str, object] = {"unit": self.shown_unit}
        # GuardedForm compares what was sent as soon as it has its fields, so they are set first.
        self.base_fields = fields = deepcopy(self.base_fields)  # type: ignore[misc]
        if "days" in fields:  # The admin gives no fields to those who may only view.
            fields["days"].required = False
            fields["diet_start"] = start_field()
            fields["starting_weight"] = WeightField(self.shown_unit)
            if guest.diet_start:
                initial["days"] = None
                fields["days"].widget.attrs["placeholder"] = guest.days
        kwargs["initial"] = (kwargs.get("initial") or {}) | initial
        super().__init__(data, *args, **kwargs)

    @property
    def episode(self) -> Episode | None:
        """The one that the guest will be in, once the fields are clean."""
        if "episode" in self.fields:
            return self.cleaned_data.get("episode")
        episode: Episode = self.instance.episode
        return episode

    @property
    def has_start(self) -> bool:
        """Whether the days come from a date. Days that are typed over a stored start replace it."""
        if not self["diet_start"].data:
            return False
        return "diet_start" in self.changed_data or "days" not in self.changed_data

    def has_changed(self) -> bool:
        return bool(set(self.changed_data) - {"unit"})

    def was_typed(self, name: str) -> bool:
        """Days that come from a date are right for any show date, so they need no check."""
        if name == "days" and self.has_start:
            return False
        return super().was_typed(name)

    def clean(self) -> dict[str, Any] | None:
        cleaned = self.cleaned_data
        guest = self.instance
        if self.has_start:
            self._count_days()
        elif cleaned.get("days", 0) is None:
            self.add_error("days", "Give the days on the diet, or the day that it started.")
        elif self.add_prefix("diet_start") not in self.data and cleaned.get("days") == guest.days:
            cleaned["diet_start"] = guest.diet_start  # A script that leaves the days as they are.
        else:
            cleaned["diet_start"] = None
        return super().clean()

    def _count_days(self) -> None:
        start = self.cleaned_data.get("diet_start")
        episode = self.episode
        typed = self.cleaned_data.get("days") if "days" in self.changed_data else None
        self.cleaned_data["days"] = self.instance.days
        if not (start and episode):
            return
        if not episode.show_date and "diet_start" not in self.changed_data:
            return
        try:
            self.cleaned_data["days"] = days_from_start(start, episode, typed)
        except BadValue as error:
            self.add_error("diet_start", str(error))
            return
        if not self.instance.diet_start:
            self.check_conflict("days", self.cleaned_data["days"])
