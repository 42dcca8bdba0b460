from datetime import date
from functools import cached_property
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.forms.models import BaseInlineFormSet

from config.formats.text import BadValue, tidy
from config.web.forms import GuardedForm
from talkshow import rules
from talkshow.models import Episode, Guest


class GuestForm(GuardedForm):
    """A guest on a screen of their own."""

    def clean(self) -> dict[str, Any] | None:
        if episode := self.cleaned_data.get("episode"):
            episode.lock()
            others = episode.guests.exclude(pk=self.instance.pk)
            name = tidy(self.cleaned_data.get("name", ""))
            if others.filter(name=name).exists():
                self.add_error("name", rules.name_taken(name))
            if others.count() >= rules.MAX_GUESTS:
                self.add_error("episode", rules.EPISODE_FULL)
        return super().clean()


class GuestFormSet(BaseInlineFormSet[Guest, Episode, Any]):
    """An episode's guests, which someone else may have added to or removed from meanwhile."""

    def add_fields(self, form: forms.ModelForm[Guest], index: int | None) -> None:
        super().add_fields(form, index)
        # Django's own field would refuse the row of a removed guest, with nothing to correct.
        form.fields["id"] = forms.IntegerField(
            widget=forms.HiddenInput, required=False, initial=form.instance.pk
        )
        form.fields["episode"].disabled = True  # The page may name one that was deleted.
        if form.is_bound and form.add_prefix("id") not in form.data:
            form.empty_permitted = True  # A row that extra_forms left out.
        for field in form.fields.values():
            if not field.widget.is_hidden:
                field.widget.attrs["aria-label"] = field.label

    @cached_property
    def initial_forms(self) -> list[Any]:
        return [form for form in self.forms if form.instance.pk]

    @cached_property
    def extra_forms(self) -> list[Any]:
        """A guest who was removed meanwhile counts as new, unless this user removes them too."""
        return [
            form
            for form in self.forms
            if form not in self.initial_forms and not self.data.get(form.add_prefix("DELETE"))
        ]

    def clean(self) -> None:
        shown = {form.instance.pk for form in self.initial_forms}
        names = {guest.name for guest in self.get_queryset() if guest.pk not in shown}
        for form in self.forms:
            if "name" in form.cleaned_data and not form.cleaned_data.get("DELETE"):
                if form.instance.name in names:
                    form.add_error("name", rules.name_taken(form.instance.name))
                names.add(form.instance.name)
        if len(names) > rules.MAX_GUESTS:
            raise ValidationError(rules.EPISODE_FULL)

    def save_existing_objects(self, commit: bool = True) -> list[Guest]:
        # Free the names that change hands first: SQLite checks uniqueness row by row.
        for form in self.initial_forms:
            if {"name", "DELETE"}.intersection(form.changed_data):
                Guest.objects.filter(pk=form.instance.pk).update(name=f"\t{form.instance.pk}")
        return super().save_existing_objects(commit)


class RescheduleForm(GuardedForm):
    day = forms.DateField(label="New show date", widget=forms.DateInput({"type": "date"}))
    conflict = "Someone else changed this episode after the preview. Check it again."

    class Meta:
        model = Episode
        fields: list[str] = []

    def clean_day(self) -> date:
        day: date = self.cleaned_data["day"]
        if not self.instance.show_date:
            raise ValidationError("This episode has no date to move from. Give it one first.")
        faults = []
        for guest in self.instance.guests_moved_to(day):
            try:
                rules.check_show_day_weight(rules.DAYS.check(guest.days), guest.starting_weight)
            except BadValue as error:
                faults.append(f"{guest.name}: {error}")
        if faults:
            raise ValidationError(faults)
        return day
