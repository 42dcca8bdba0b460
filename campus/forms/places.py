"""Deciding something about a place, and renaming it."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from campus.models import Notebook
from campus.places import Mark
from campus.renaming import renamed_files
from config.formats.limits import MAX_NAME_LENGTH
from config.formats.text import BadValue, quote, read_name, tidy


class PlaceForm(forms.Form):
    place = forms.CharField()
    cause = forms.CharField(required=False)


class MarkForm(PlaceForm):
    kind = forms.ChoiceField(choices=Mark.Kind.choices)


class RenamePlaceForm(forms.Form):
    place = forms.CharField(widget=forms.HiddenInput)
    name = forms.CharField(
        label="New name",
        max_length=MAX_NAME_LENGTH,
        widget=forms.TextInput({"autocomplete": "off"}),
    )

    def __init__(self, *args: Any, notebook: Notebook, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._notebook = notebook
        self._notes = notebook.mentions
        self.as_of = notebook.changed_at

    def clean_name(self) -> str:
        try:
            return read_name(tidy(self.cleaned_data["name"]))
        except BadValue as error:
            raise ValidationError(str(error)) from error

    def clean(self) -> None:
        place = self.cleaned_data.get("place", "")
        if not self._notes.filter(place=place).exists():
            raise ValidationError(f"No note names {quote(place)} now. It may have been renamed.")
        if (name := self.cleaned_data.get("name", place)) != place:
            try:
                self._files = renamed_files(self._notebook, place, name)
            except BadValue as error:
                raise ValidationError({"name": str(error)}) from error

    def save(self) -> None:
        """Call it under the notebook's lock, while that is still `as_of`."""
        place, name = self.cleaned_data["place"], self.cleaned_data["name"]
        for mark in self._notebook.marks.about(place):
            mark.copy_to(name)
            mark.delete()
        for file in self._files:
            file.save()

    def joins_another(self) -> bool:
        """Whether the new name is another place's already."""
        if not self.is_valid():
            return False
        others = self._notes.exclude(place=self.cleaned_data["place"])
        return others.filter(place=self.cleaned_data["name"]).exists()
