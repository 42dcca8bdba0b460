"""Adding a note."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.formats import date_format

from campus.editing import Version, read_text
from campus.matching import without_copy_number
from campus.models import Notebook, NoteFile
from campus.notes import Note
from campus.places import Mark, new_stamp
from campus.rules import PHRASE, PHRASE_PATTERN
from config.formats.limits import MAX_NAME_LENGTH
from config.formats.text import BadValue, free_name, quote, tidy
from config.web.history.recording import changing

FINISHED = "finished"
_JUST_A_NOTE = "note"


class DayField(forms.DateField):
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")


def not_in_future(day: date | None) -> None:
    """A note with a mistyped date would outrank every real one as the latest."""
    today = timezone.localdate()
    if day and day > today:
        advice = "Check the year." if day.year > today.year else "Check the date."
        raise ValidationError(
            f"That is in the future: today is {date_format(today, 'j F Y')}. {advice}"
        )


class NoteForm(forms.Form):
    place = forms.CharField(
        max_length=MAX_NAME_LENGTH,
        widget=forms.TextInput({"list": "places", "autofocus": True, "autocomplete": "off"}),
    )
    state = forms.ChoiceField(
        label="How things stand",
        choices=[
            (PHRASE, "Under construction"),
            (FINISHED, "Finished"),
            (_JUST_A_NOTE, "Just a note"),
        ],
        required=False,
        widget=forms.RadioSelect({"required": True}),  # In the browser alone: scripts send none.
    )
    comment = forms.CharField(
        max_length=2000,
        required=False,
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none"}),
        help_text="Optional, unless it is just a note.",
    )
    day = DayField(
        label="Date", required=False, validators=[not_in_future], help_text="Today by default."
    )

    def __init__(self, *args: Any, phrases: Sequence[str] = (), **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._phrases = phrases

    def clean(self) -> None:
        if self.errors:
            return
        place = " ".join(self.cleaned_data["place"].split())
        comment = _saying(
            self.cleaned_data["state"], " ".join(self.cleaned_data["comment"].split())
        )
        if not comment:
            raise ValidationError(
                {"comment": "Write a comment, or choose Under construction or Finished."}
            )
        try:
            self._reading = read_text(f"{place}: {comment}", Version(), self._phrases)
        except BadValue as error:
            raise ValidationError(str(error).removeprefix("Line 1: ")) from error
        first, *others = self._reading.records[0].entries
        if first.place != tidy(place):
            raise ValidationError(
                f"That would be read as a note on {quote(first.place)}. "
                "Leave colons, dates and list marks out of the place."
            )
        if others:
            raise ValidationError(
                f"Part of that would be read as a note on {quote(others[0].place)}. "
                "Leave that colon out, or add a note for each place."
            )

    def save(self, notebook: Notebook) -> None:
        (parsed,) = self._reading.records
        (entry,) = parsed.entries
        day = self.cleaned_data["day"] or timezone.localdate()
        state = self.cleaned_data["state"]
        with changing(notebook) as change:
            file = _file_of_day(notebook, day)
            text = file.text.removesuffix("\n") + "\n" if file.text else ""
            line = text.count("\n") + 1
            note = Note(line, entry.place, entry.comment, stamp=new_stamp())
            doubts = [replace(each, line=line) for each in self._reading.caveats]
            caveats = file.caveats + doubts if doubts else None
            file.set_notes(f"{text}{parsed.text}\n", [*file.notes, note], caveats)
            file.save()
            change.summary = f"Added a note on {quote(note.place)}"
            if state == FINISHED:
                change.summary += _finish(notebook, note, day)
            elif state == _JUST_A_NOTE and (phrase := notebook.pattern.search(note.comment)):
                change.summary += f", which lists it, since it says {quote(phrase[0])}"


def _saying(state: str, comment: str) -> str:
    """The choice goes into the text, so that a download is read as the same list."""
    is_said = {
        PHRASE: PHRASE_PATTERN.search(comment),
        FINISHED: comment.lower().startswith(FINISHED),
    }
    if is_said.get(state, True):
        return comment
    return f"{state}; {comment}" if comment else state


def _finish(notebook: Notebook, note: Note, day: date) -> str:
    """End the work that was noted up to this day. Returns the outcome, for the message."""
    mark = notebook.marks.closing().filter(place=note.place).first()
    mark = mark or Mark(notebook=notebook, place=note.place, day=day)
    standing = notebook.mentions.filter(place=note.place).still_standing()
    later = standing.filter(on__gt=day).order_by("stamp").first()
    if mark.day <= day:
        mark.kind, mark.day = Mark.Kind.FINISHED, day
        # A mark also covers whatever came before its stamp, so it must precede the later work.
        mark.stamp = later.stamp - 1 if later else new_stamp()
        mark.save()
    if not notebook.mentions.filter(place=note.place).matching().exists():
        return ", but no note lists a place of exactly that name"
    return ", which a later note keeps under construction" if later else ", which is finished"


def _file_of_day(notebook: Notebook, day: date) -> NoteFile:
    """A day's notes share a file while it is the notebook's last, so that no mention moves."""
    name = f"Notes of {date_format(day, 'j F Y')}"
    last = notebook.files.without_contents().last()
    if last and without_copy_number(last.name) == name and last.day == day:
        return notebook.files.get(pk=last.pk)
    taken = set(notebook.files.values_list("name", flat=True))
    return NoteFile(notebook=notebook, name=free_name(name, taken), day=day)
