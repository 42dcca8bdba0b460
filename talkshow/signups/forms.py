"""The form that a guest fills in, and the one in which a producer tells two people apart."""

from datetime import date
from typing import Any

from django import forms

from config.formats.limits import MAX_NAME_LENGTH
from config.formats.text import BadValue, counted, quote
from config.web.forms import DayInput, TypedNameField
from talkshow import rules
from talkshow.forms.weights import WeightField, unit_field, unit_shown
from talkshow.rules import plain_name, weights
from talkshow.signups.models import Answer

_NAME = f"Please type your name, in up to {MAX_NAME_LENGTH} ordinary characters."
_DATE = "Please choose the first day of your diet."
_DAYS = f"Please give a whole number of days, from {rules.DAYS.low} to {rules.DAYS.high}."


class JoinForm(forms.Form):
    """It is given no guests or answers, so it can't reveal any."""

    name = TypedNameField(
        label="Your name",
        help_text="As the host should say it.",
        widget=forms.TextInput({"autocomplete": "name"}),
        error_messages=dict.fromkeys(["required", "max_length", "invalid"], _NAME),
    )
    diet_start = forms.DateField(
        label="The first day of your diet",
        help_text="It may be still to come, as long as it is before the show.",
        input_formats=["%Y-%m-%d"],
        widget=DayInput({"autocomplete": "off"}),
        error_messages=dict.fromkeys(["required", "invalid"], _DATE),
    )
    days = forms.IntegerField(
        label="Days on your diet",
        help_text="Count up to the day of the show.",
        min_value=rules.DAYS.low,
        max_value=rules.DAYS.high,
        widget=forms.NumberInput({"inputmode": "numeric", "autocomplete": "off"}),
        error_messages=dict.fromkeys(["required", "invalid", "min_value", "max_value"], _DAYS),
    )
    unit = unit_field()

    def __init__(self, *args: Any, show_date: date | None, unit: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        unit = unit_shown(self.data.get("unit"), unit)
        self.initial["unit"] = unit
        message = f"Please give your starting weight as a number, {weights.RANGES[unit]}."
        self.fields["starting_weight"] = WeightField(
            unit,
            label=f"Your starting weight, in {weights.UNITS[unit].lower()}",
            help_text="The show's staff will see your weight, and may give it to the host. Lineup "
            "doesn't show it to other guests or to the public.",
            error_messages=dict.fromkeys(["required", "invalid"], message),
        )
        self.show_date = show_date
        del self.fields["days" if show_date else "diet_start"]

    def clean(self) -> None:
        self.cleaned_data.pop("unit", None)  # The weight is in pounds by now.
        days = self.cleaned_data.get("days")
        diet_start = self.cleaned_data.get("diet_start")
        weight = self.cleaned_data.get("starting_weight")
        if self.show_date and diet_start:
            try:
                days = rules.days_since(diet_start, self.show_date)
            except BadValue:
                self.add_error(
                    "diet_start",
                    "Please check the day and the year. It must be before the show, "
                    f"by no more than {rules.DAYS.high} days.",
                )
        if days and weight:
            try:
                rules.check_show_day_weight(days, weight)
            except BadValue:
                self.add_error(
                    "starting_weight",
                    "Please check this. The show counts a pound lost each day, so your weight "
                    f"must be at least {weights.least(days, self.initial['unit'])} "
                    f"for {counted(days, 'day')}.",
                )


class AnotherPersonForm(forms.Form):
    name = TypedNameField(
        label="A name of their own",
        help_text="Add an initial or a surname.",
        widget=forms.TextInput({"autocomplete": "off", "autofocus": True}),
    )

    def __init__(self, *args: Any, answer: Answer, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["name"] = answer.name
        self.answer = answer

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        episode = self.answer.episode
        others = Answer.objects.waiting().filter(episode=episode).exclude(pk=self.answer.pk)
        for other in [*episode.guests.all(), *others]:
            if plain_name(other.name) == plain_name(name):
                raise forms.ValidationError(f"Someone else is called {quote(other.name)}.")
        return name
