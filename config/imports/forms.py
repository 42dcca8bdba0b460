"""The fields of an import. A script sends them all at once, and the page a step at a time."""

from codecs import BOM_UTF8
from collections.abc import Sequence
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from config.formats.dates import DATE_ORDERS
from config.formats.decoding import ENCODINGS, is_encoding
from config.formats.limits import MAX_BYTES, MAX_FILES, MAX_NAME_LENGTH, TOO_LARGE, TOO_MANY_FILES
from config.formats.reading import Upload
from config.formats.text import printable
from config.imports.jobs import ImportingJob
from config.imports.steps import PASTED
from config.web.forms import TickField
from config.web.models import Result


class _FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesForm(forms.Form):
    """Takes files and pasted text, and joins them to those that are `waiting` as `uploads`."""

    file = forms.Field(widget=_FilesInput, required=False, label="Choose a file, or drop one")
    text = forms.CharField(
        widget=forms.Textarea({"rows": 6, "spellcheck": "false", "autocomplete": "off"}),
        required=False,
        strip=False,
        label="Or paste text or cells",
    )

    def __init__(self, *args: Any, job: ImportingJob, waiting: Sequence[Upload] = ()) -> None:
        super().__init__(*args)
        self.many_files = job.many_files
        self.uploads: list[Upload] = []
        self.waiting: list[Upload] = []
        for upload in waiting:
            if upload.name == PASTED:
                self.initial["text"] = upload.data.decode("utf-8-sig", "replace")
            else:
                self.waiting.append(upload)
        self.fields["file"].widget.attrs["multiple"] = job.many_files
        if job.many_files:
            self.fields["file"].label = "Choose one or more files"

    def clean(self) -> None:
        if self.errors:
            return
        files = []
        for file in self.cleaned_data["file"] or []:
            files.append(Upload(printable(file.name), file.read()))
        pasted = []
        if self.cleaned_data["text"].strip():
            # The mark says that pasted text is UTF-8, whichever encoding was chosen for files.
            pasted.append(Upload(PASTED, BOM_UTF8 + self.cleaned_data["text"].encode()))

        if self.many_files:
            self.uploads = self._join_waiting(files) + pasted
        elif files and "text" in self.initial:  # The file takes the earlier paste's place.
            self.uploads = files
        else:
            self.uploads = files + pasted or self.waiting

        if not self.uploads:
            raise ValidationError("Choose a file or paste some text.")
        if len(self.uploads) > 1 and not self.many_files:
            raise ValidationError("Send one file or some pasted text, not several at once.")
        if len(self.uploads) - len(pasted) > MAX_FILES:
            raise ValidationError(TOO_MANY_FILES)
        if self.waiting and sum(len(upload.data) for upload in self.uploads) > MAX_BYTES:
            raise ValidationError(TOO_LARGE)

    def _join_waiting(self, files: list[Upload]) -> list[Upload]:
        """Return the files after those that wait. A mended one takes its namesake's place."""
        joined = list(self.waiting)
        positions = {upload.name: at for at, upload in enumerate(joined)}
        for file in files:
            if file.name in positions:
                joined[positions.pop(file.name)] = file
            else:
                joined.append(file)
        return joined


class ImportForm(forms.Form):
    """Says how the files are read, and where they go."""

    encoding = forms.CharField(
        widget=forms.Select(choices=[("", "Automatic"), *ENCODINGS.items()]), required=False
    )
    sheet = forms.CharField(required=False, strip=False)
    date_order = forms.ChoiceField(
        required=False, label="Dates", choices={"": "Automatic", **DATE_ORDERS}
    )
    column = forms.Field(widget=forms.MultipleHiddenInput, required=False)
    skip_bad_lines = TickField()

    name = forms.CharField(max_length=MAX_NAME_LENGTH, required=False, label="Title")
    into = forms.CharField(required=False)
    update = TickField()
    replace = TickField()
    keep_edits = TickField(default=True)
    take = forms.Field(widget=forms.MultipleHiddenInput, required=False)
    leave = forms.Field(widget=forms.MultipleHiddenInput, required=False)

    def __init__(self, data: QueryDict, *, job: ImportingJob) -> None:
        super().__init__(data)
        self.job = job
        self.fields.update(job.options_form().fields)

    def clean_into(self) -> Result | None:
        if not self.cleaned_data["into"]:
            return None
        if result := self.job.find_result(self.cleaned_data["into"]):
            return result
        raise ValidationError("What this was to go into is not there; it may have been deleted.")

    def clean_name(self) -> str:
        name = self.cleaned_data["name"]
        return str(name and Result._meta.get_field("title").clean(name, None))

    def clean_encoding(self) -> str:
        name: str = self.cleaned_data["encoding"]
        if name and not is_encoding(name):
            raise ValidationError("Choose an encoding from the list.")
        return name

    def clean(self) -> None:
        modes = [mode for mode in ["update", "replace"] if self.cleaned_data[mode]]
        if len(modes) > 1:
            raise ValidationError("Update or replace, not both.")
        if modes and not self.data.get("into"):
            raise ValidationError(f"Choose what to {modes[0]}.")
