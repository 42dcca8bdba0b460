from datetime import date
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import F, Min
from django.utils import timezone

from campus.importing.editing import check_text
from campus.models import Mention, Notebook, NoteFile
from campus.ordering import State
from config.formats.limits import MEGABYTE
from config.formats.text import counted, quote
from config.web.fields import validating
from config.web.forms import DayInput, GuardedForm, RevisionMixin, ShareForm, TypedNameField
from config.web.history.wording import display_value

_BY_ITS_WORDS = "As the comment says"


class _TextField(forms.CharField):
    def __init__(self, **kwargs: Any) -> None:
        kwargs["strip"] = False
        super().__init__(**kwargs)

    def to_python(self, value: object) -> str:
        """Browsers send their own line ends."""
        return (super().to_python(value) or "").replace("\r\n", "\n")


class _DatedForm(GuardedForm):
    def clean_day(self) -> date | None:
        """Refuse a new date in the future, whose note would outrank every real one."""
        day: date | None = self.cleaned_data["day"]
        today = timezone.localdate()
        if day and day > today and day != self.initial.get("day"):
            advice = "Check the year." if day.year > today.year else "Check the date."
            raise ValidationError(
                f"That is in the future: today is {display_value(today)}. {advice}"
            )
        return day


class NoteForm(_DatedForm):
    class Meta:
        model = Mention
        fields = ["place", "comment", "chosen_state", "day"]
        widgets = {
            "day": DayInput,
            "place": forms.TextInput({"list": "places"}),
            "comment": forms.TextInput({"autocapitalize": "none"}),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if state := self.fields.get("chosen_state"):
            state.choices = [("", _BY_ITS_WORDS), *State.choices]  # type: ignore[attr-defined]
        if "day" in self.fields:
            added = display_value(self.instance.added) if self.instance.pk else "today"
            self["day"].help_text = f"If empty, {added}."
        if first := self.fields.get("comment" if self.instance.pk else "place"):
            first.widget.attrs["autofocus"] = True


class NewNoteForm(NoteForm):
    state = forms.ChoiceField(choices=[("note", _BY_ITS_WORDS), *State.choices[:2]], required=False)
    field_order = ["place", "comment", "state"]

    class Meta(NoteForm.Meta):
        fields = ["place", "comment", "day"]

    def clean(self) -> dict[str, Any] | None:
        if self.cleaned_data.get("state") in State.values:
            self.instance.chosen_state = self.cleaned_data["state"]
        return super().clean()


class FileForm(_DatedForm):
    class Meta:
        model = NoteFile
        fields = ["name", "day", "text"]
        field_classes = {"text": _TextField}
        widgets = {"name": forms.TextInput, "day": DayInput, "text": forms.Textarea({"rows": 16})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if len(self.instance.text) > MEGABYTE and "text" in self.fields:
            self.fields["text"] = _TextField(
                disabled=True,
                required=False,
                widget=forms.TextInput,
                help_text="Too long to edit whole. Edit its notes, or update from a file.",
            )
            self.initial["text"] = ""

    def clean(self) -> dict[str, Any] | None:
        data = super().clean() or {}
        if self.errors:
            return data
        file = self.instance
        notebook = data.get("notebook") or file.notebook
        if data["name"] != file.name and notebook.files.filter(name=data["name"]).exists():
            raise ValidationError({"name": "Another file in this notebook has that name."})
        if "text" not in self.changed_data:
            return data | {"text": file.text}
        with validating("text"):
            check_text(data["text"], file, notebook)
        return data


class RenamePlaceForm(RevisionMixin, forms.Form):
    place = forms.CharField(widget=forms.HiddenInput)
    name = TypedNameField(label="New name", widget=forms.TextInput({"autocomplete": "off"}))

    def __init__(self, *args: Any, notebook: Notebook, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._notes = notebook.mentions

    def clean(self) -> None:
        place = self.cleaned_data.get("place", "")
        if not self._notes.filter(place=place).exists():
            raise ValidationError(f"No note names {quote(place)} now. It may have been renamed.")

    def shown(self) -> object:
        """Return the other place that the page warned of joining, if any."""
        return self.cleaned_data["name"] if self.joins_another() else None

    def joins_another(self) -> bool:
        """Return whether the new name is another place's already."""
        if not self.is_valid():
            return False
        others = self._notes.exclude(place=self.cleaned_data["place"])
        return others.filter(place=self.cleaned_data["name"]).exists()


class ShareNotebookForm(ShareForm):
    class Meta:
        model = Notebook
        fields = ["title", "shows_latest"]

    def clean(self) -> None:
        super().clean()
        if self.data.get("shows") in Notebook.share_choices:
            self.instance.shows = self.data["shows"]


class _NotebookChoice(forms.ModelChoiceField[Notebook]):
    def label_from_instance(self, obj: Notebook) -> str:
        notes = counted(obj.figures.notes, "note")
        places = counted(obj.figures.listed, "place")
        return f"{obj.title} ({obj.span}; {notes}, {places} listed)"


class CompareForm(forms.Form):
    earlier = _NotebookChoice(Notebook.objects.none(), label="Compare with", empty_label=None)
    swap = forms.BooleanField(required=False)

    def __init__(self, *args: Any, notebook: Notebook, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # By the first note, which stays where it is when someone adds to an old notebook.
        begun = Notebook.objects.defer("caveats").alias(first_day=Min("mentions__on"))
        latest_first = begun.order_by(F("first_day").desc(nulls_first=True), "-pk")
        self.notebook = notebook
        self.others = latest_first.exclude(pk=notebook.pk)
        self.fields["earlier"].queryset = self.others  # type: ignore[attr-defined]
        self._pks = list(latest_first.values_list("pk", flat=True))
        # It suggests the notebook before this one, or for the earliest the one after.
        position = self._pks.index(notebook.pk)
        neighbours = self._pks[position + 1 :] or [self._pks[position - 1]]
        self.fields["earlier"].initial = neighbours[0]

    def later_and_earlier(self) -> list[Notebook]:
        both = [self.notebook, self.cleaned_data["earlier"]]
        swap = self.cleaned_data["swap"]
        return sorted(both, key=lambda each: self._pks.index(each.pk), reverse=swap)
