"""A starting weight, typed in the unit that its form shows or with a unit of its own."""

from typing import Any

from django import forms

from config.formats.text import BadValue, tidy
from talkshow.rules import weights


class WeightField(forms.Field):
    """A weight, which is cleaned to pounds."""

    def __init__(self, unit: str, **kwargs: Any) -> None:
        kwargs.setdefault("label", f"Starting weight ({unit})")
        super().__init__(
            widget=forms.TextInput({"inputmode": "decimal", "autocomplete": "off"}), **kwargs
        )
        self.unit = unit

    def prepare_value(self, value: object) -> object:
        if isinstance(value, int | float):
            return weights.as_given(value, self.unit)
        return value

    def to_python(self, value: object) -> float | None:
        if value in self.empty_values:
            return None
        try:
            return weights.read(tidy(str(value)), self.unit)[0]
        except BadValue as error:
            message = self.error_messages.get("invalid", str(error))
            raise forms.ValidationError(message, code="invalid") from error


def unit_field() -> forms.ChoiceField:
    """Return a field for the unit that a form showed, which holds if the episode's changes."""
    return forms.ChoiceField(choices=weights.UNITS, required=False, widget=forms.HiddenInput)


def unit_shown(sent: object, default: str) -> str:
    return str(sent) if sent in weights.UNITS else default
