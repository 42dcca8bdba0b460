"""The form behind every job's import page."""

from base64 import b64decode, b64encode
from codecs import BOM_UTF8
from functools import cached_property
from hashlib import sha256
from typing import Any

from django import forms
from django.core import signing
from django.core.exceptions import ValidationError

from config.formats.decoding import ENCODINGS, is_encoding
from config.formats.limits import MAX_BYTES, MAX_NAME_LENGTH
from config.formats.reading import Upload
from config.web.models import Result, new_token

PASTED = "Pasted text"


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class ImportForm(forms.Form):
    token = forms.CharField(widget=forms.HiddenInput, required=False, initial=new_token)
    file = forms.Field(widget=FilesInput, required=False, label="Choose a file, or drop it here")
    # A browser won't refill a file input, so refused files travel in the page, not to a disk.
    kept = forms.CharField(required=False)
    text = forms.CharField(
        widget=forms.Textarea({"rows": 8, "spellcheck": "false", "autocomplete": "off"}),
        required=False,
        strip=False,
        label="Or paste text or spreadsheet cells",
    )
    name = forms.CharField(
        max_length=MAX_NAME_LENGTH,
        required=False,
        help_text="Optional. The file's name by default.",
    )
    encoding = forms.CharField(
        widget=forms.Select(choices=[("", "Detect it"), *ENCODINGS.items()]),
        required=False,
        help_text="Choose one if a file's letters come out wrong.",
    )
    skip_bad_lines = forms.BooleanField(required=False, label="Skip bad lines and list them")

    def __init__(self, *args: Any, many_files: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.many_files = many_files
        self.files_sent: list[Upload] = []
        self.uploads: list[Upload] = []
        self.fields["file"].widget.attrs["multiple"] = many_files
        if many_files:
            self.fields["file"].label = "Choose one or more files, or drop them here"

    def clean_name(self) -> str:
        name = self.cleaned_data["name"]
        return str(name and Result._meta.get_field("title").clean(name, None))

    def clean_encoding(self) -> str | None:
        name: str = self.cleaned_data["encoding"]
        if name and not is_encoding(name):
            raise ValidationError("Choose an encoding from the list.")
        return name or None

    def clean(self) -> None:
        chosen = [Upload(file.name, file.read()) for file in self.cleaned_data.get("file") or []]
        text = self.cleaned_data.get("text", "")
        # The mark says that pasted text is UTF-8, whichever encoding was chosen for files.
        pasted = [Upload(PASTED, BOM_UTF8 + text.encode())] if text.strip() else []
        self.files_sent = chosen or ([] if pasted and not self.many_files else self._kept_files())
        self.uploads = self.files_sent + pasted
        if not self.uploads and not self.errors:
            raise ValidationError("Choose a file or paste some text.")
        if len(self.uploads) > 1 and not self.many_files:
            raise ValidationError("Send one file or some pasted text, not several at once.")

    def _kept_files(self) -> list[Upload]:
        if not (kept := self.cleaned_data.get("kept")):
            return []
        try:
            return [
                Upload(name, b64decode(data)) for name, data in signing.loads(kept, salt="kept")
            ]
        except signing.BadSignature:
            raise ValidationError("The file didn't come back whole. Choose it again.") from None

    @cached_property
    def names_sent(self) -> str:
        return ", ".join(name for name, _ in self.files_sent)

    def files_to_keep(self) -> str:
        files = [(name, b64encode(data).decode()) for name, data in self.files_sent]
        kept = signing.dumps(files, salt="kept", compress=True) if files else ""
        return kept if len(kept) <= MAX_BYTES else ""

    def receipt_key(self) -> str:
        """The same for the same form with the same contents. A script without a token has none."""
        digests = [sha256(upload.data).hexdigest() for upload in self.uploads]
        choices = {k: v for k, v in self.cleaned_data.items() if k not in {"file", "kept", "text"}}
        salt = "" if self.cleaned_data["token"] else new_token()
        return sha256(repr([salt, digests, choices]).encode()).hexdigest()
