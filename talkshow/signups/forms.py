"""The form that a guest fills in, and the one in which a producer tells two people apart."""

from datetime import date
from typing import Any

from django import forms

from config.formats.limits import MAX_NAME_LENGTH
from config.formats.numbers import Quantity
from config.formats.text import BadValue, quote, read_name, tidy
from talkshow import rules
from talkshow.pairing import plain_name
from talkshow.signups.models import Answer

_NAME = f"Please type your name, in up to {MAX_NAME_LENGTH} ordinary characters."
_DATE = "Please choose the first day of your diet."


def _number_field(quantity: Quantity, label: str, help_text: str) -> forms.IntegerField:
    message = (
        f"Please give a whole number of {quantity.unit}, from {quantity.low} to {quantity.high:,}."
    )
    return forms.IntegerField(
        label=label,
        help_text=help_text,
        min_value=quantity.low,
        max_value=quantity.high,
        widget=forms.NumberInput({"inputmode": "numeric", "autocomplete": "off"}),
        error_messages=dict.fromkeys(["required", "invalid", "min_value", "max_value"], message),
    )


class JoinForm(forms.Form):
    """It is given no guests or answers, so it can't reveal any."""

    name = forms.CharField(
        label="Your name",
        help_text="As the host should say it.",
        max_length=MAX_NAME_LENGTH,
        widget=forms.TextInput({"autocomplete": "name"}),
        error_messages=dict.fromkeys(["required", "max_length"], _NAME),
    )
    diet_start = forms.DateField(
        label="The first day of your diet",
        help_text="It may be still to come, as long as it is before the show.",
        input_formats=["%Y-%m-%d"],
        widget=forms.DateInput({"type": "date", "autocomplete": "off"}),
        error_messages=dict.fromkeys(["required", "invalid"], _DATE),
    )
    days = _number_field(rules.DAYS, "Days on your diet", "Count up to the day of the show.")
    starting_weight = _number_field(
        rules.STARTING_WEIGHT,
        "Your starting weight, in pounds",
        "The show's staff will see your weight, and may give it to the host. Lineup doesn't show "
        "it to other guests or to the public.",
    )

    def __init__(self, *args: Any, show_date: date | None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.show_date = show_date
        del self.fields["days" if show_date else "diet_start"]

    def clean_name(self) -> str:
        try:
            return read_name(tidy(self.cleaned_data["name"]))
        except BadValue as error:
            raise forms.ValidationError(_NAME) from error

    def clean(self) -> None:
        days = self.cleaned_data.get("days")
        if self.show_date and (diet_start := self.cleaned_data.get("diet_start")):
            try:
                days = rules.days_since(diet_start, self.show_date)
            except BadValue:
                self.add_error(
                    "diet_start",
                    "Please check the day and the year. It must be before the show, "
                    f"by no more than {rules.DAYS.high} days.",
                )
        if days and (weight := self.cleaned_data.get("starting_weight")):
            try:
                rules.check_show_day_weight(days, weight)
            except BadValue:
                self.add_error(
                    "starting_weight",
                    "Please check this. The show counts a pound lost each day, so your weight in "
                    f"pounds must be more than your days on the diet, which come to {days}.",
                )


class AnotherPersonForm(forms.Form):
    name = forms.CharField(
        label="A name of their own",
        help_text="Add an initial or a surname.",
        max_length=MAX_NAME_LENGTH,
        widget=forms.TextInput({"autocomplete": "off", "autofocus": True}),
    )

    def __init__(self, *args: Any, answer: Answer, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["name"] = answer.name
        self.answer = answer

    def clean_name(self) -> str:
        try:
            name = read_name(tidy(self.cleaned_data["name"]))
        except BadValue as error:
            raise forms.ValidationError(str(error)) from error
        episode = self.answer.episode
        others = Answer.objects.waiting().filter(episode=episode).exclude(pk=self.answer.pk)
        for other in [*episode.guests.all(), *others]:
            if plain_name(other.name) == plain_name(name):
                raise forms.ValidationError(f"Someone else is called {quote(other.name)}.")
        return name
