"""The grid of an episode's guests in the admin."""

import re
from collections import defaultdict
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.forms.models import BaseInlineFormSet, model_to_dict

from config.formats.text import quote, to_number
from config.web.forms import GuardedForm
from config.web.history.recording import changing
from talkshow import rules
from talkshow.forms.episodes import DateMove
from talkshow.forms.guests import check_can_join, date_question
from talkshow.forms.numbers import NumbersForm
from talkshow.forms.weights import unit_shown
from talkshow.models import Episode, Guest
from talkshow.rules import weights


class GridRowForm(NumbersForm):
    def validate_constraints(self) -> None:
        """The formset checks the names together, since two guests may be swapping theirs.

        From version 6, Django would check each row's against the stored ones here.
        """


class GuestFormSet(BaseInlineFormSet[Guest, Episode, Any]):
    """An episode's guests, which someone else may have added to or removed from meanwhile."""

    move: DateMove | None = None
    """Set while a new date waits for the answer whether the guests' days move with it."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._stored_date = self.instance.show_date
        self._unit = unit_shown(self.data.get("unit"), self.instance.unit)
        self._sent = self.data  # It has the fields of the episode's form too.
        self._moved: list[Guest] = []
        self._missed: list[str] = []
        if self.is_bound:
            self.data = self._in_step_with_stored()

    def get_form_kwargs(self, index: int | None) -> dict[str, Any]:
        return {"unit": self._unit}

    def _as_untouched(self, guest: Guest) -> dict[str, Any]:
        row = model_to_dict(guest)
        row["starting_weight"] = weights.as_given(guest.starting_weight, self._unit)
        if guest.diet_start:
            row["days"] = None
        return row

    def _in_step_with_stored(self) -> dict[str, Any]:
        """Return what was sent, as the rows of today's guests and then the new ones."""
        sent = self._rows_sent()
        rows = []
        for guest in self.get_queryset():
            rows.append(sent.pop(str(guest.pk), {}) or self._as_untouched(guest))
        data: dict[str, Any] = {self.add_prefix("INITIAL_FORMS"): len(rows)}
        for row in sent.values():
            if new := self._as_new(row):
                rows.append(new)
        data[self.add_prefix("TOTAL_FORMS")] = len(rows)
        data[self.add_prefix("MAX_NUM_FORMS")] = self.max_num
        for number, row in enumerate(rows):
            for key, value in row.items():
                # Django wants `initial-` ahead of the prefix.
                _, initial, name = key.rpartition("initial-")
                data[f"{initial}{self.add_prefix(number)}-{name}"] = value
        return data

    def _rows_sent(self) -> dict[str, dict[str, Any]]:
        """Return the rows that were sent, in order, each under its guest's id if it has one."""
        rows: defaultdict[int, dict[str, Any]] = defaultdict(dict)
        for name, value in self.data.items():
            if found := re.fullmatch(rf"(initial-|){self.prefix}-(\d{{1,4}})-(\w+)", name):
                initial, number, field = found.groups()
                rows[int(number)][initial + field] = value
        return {row.get("id") or f"new {at}": row for at, row in sorted(rows.items())}

    def _as_new(self, row: dict[str, Any]) -> dict[str, Any] | None:
        """Return the row as a new guest's. One who has gone stays gone, unless this user typed."""
        if pk := row.pop("id", None):
            typed = any(row.get(name) != row.get(f"initial-{name}") for name in rules.GUEST_FIELDS)
            if row.get("DELETE"):
                return None
            if self.instance.pk and not typed:
                self._note_missed_tick(pk, row)
                return None
        else:
            row["unit"] = self._unit
        if not self.instance.pk:  # The whole episode has gone, and its own form says so.
            row = {name: row[name] for name in row if not name.startswith("initial-")}
        return row | {"episode": ""}

    def _note_missed_tick(self, pk: str, row: dict[str, Any]) -> None:
        """Say so if Withdrawn was ticked or unticked for a guest who is now in another episode."""
        withdrawn = bool(row.get("withdrawn"))
        if withdrawn == (row.get("initial-withdrawn") == "True"):
            return
        if guest := Guest.objects.filter(pk=to_number(pk), withdrawn=not withdrawn).first():
            self._missed.append(
                f"Someone else has moved {guest} to {quote(guest.episode.label)}, where they are "
                f"still {'booked' if withdrawn else 'withdrawn'}. Change that there, and save "
                "again for the rest."
            )

    def add_fields(self, form: GuardedForm, index: int | None) -> None:
        super().add_fields(form, index)
        # The styles tell an empty box by its placeholder.
        for name in ["name", "note"]:
            form.fields[name].widget.attrs["placeholder"] = " "
        for field in form.fields.values():
            if not field.widget.is_hidden:
                field.widget.attrs |= {"aria-label": field.label, "autocomplete": "off"}

    def clean(self) -> None:
        names: set[str] = set()
        questions = list(self._missed)
        # The rows that were left alone claim their names first, so that errors land on typed ones.
        for form in sorted(self.forms, key=lambda form: "name" in form.changed_data):
            guest = form.instance
            if form.cleaned_data.get("DELETE"):
                if form.changed_by_another:
                    questions.append(
                        f"Someone else has just changed {guest.describe()}. "
                        "Save again to delete them."
                    )
                continue
            if "name" in form.cleaned_data:
                check_can_join(form, guest.name, names)
                names.add(guest.name)
            if form.was_typed("days") and self._rescheduled():
                whose = f"{guest}'s" if guest.name else "the new"
                questions.append(date_question(self.instance, whose))
        if questions:
            raise ValidationError(questions)
        if not any(self.errors):
            self._settle_new_date()

    def _settle_new_date(self) -> None:
        """Ask whether stored days move with a new date. Days typed with it are counted to it."""
        old_day = self._stored_date
        day = self.instance.show_date
        if not (old_day and day) or day == old_day:
            return
        guests = []
        for form in self.initial_forms:
            if not (form.cleaned_data.get("DELETE") or form.was_typed("days")):
                guests.append(form.instance)
        move = DateMove(old_day, day, guests)
        answer = move.answer(self._sent)
        if not move.guests or answer == "correct":
            return
        if not answer:
            self.move = move
            raise ValidationError("Nothing is saved until you say whether the show has moved.")
        for moved in move.guests:
            moved.guest.days = moved.days
            self._moved.append(moved.guest)

    def _rescheduled(self) -> bool:
        """Return whether the date to be saved is neither the one shown nor one typed."""
        day = self.instance.show_date
        for name in ["initial-show_date", "show_date"]:
            sent = self._sent.get(name)
            if not sent or not forms.DateField().has_changed(day, sent):
                return False
        return bool(day)

    def save(self, commit: bool = True) -> list[Guest]:
        guests = super().save(commit=False)
        guests += [guest for guest in self._moved if guest not in guests]
        if commit:
            with changing(self.instance) as change:
                # Out and in again under the same ids, since two guests may be swapping names.
                pks = [guest.pk for guest in [*guests, *self.deleted_objects]]
                leaving = self.instance.guests.filter(pk__in=pks)
                change.watch(leaving)
                leaving.delete()
                for guest in guests:
                    guest.save(force_insert=True)
        return guests
