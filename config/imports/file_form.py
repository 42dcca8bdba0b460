"""The import page's first question: the files, which wait in the database for the others."""

from codecs import BOM_UTF8
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError

from config.formats.limits import MAX_BYTES, MAX_FILES, TOO_LARGE, TOO_MANY_FILES
from config.formats.reading import Upload
from config.formats.text import printable, to_number
from config.web.kept_files import PASTED, KeptFile


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FileForm(forms.Form):
    file = forms.Field(widget=FilesInput, required=False, label="Choose a file, or drop it here")
    # A browser won't refill a file input, so the page lists the files that wait.
    kept = forms.CharField(widget=forms.HiddenInput, required=False)
    text = forms.CharField(
        widget=forms.Textarea({"rows": 6, "spellcheck": "false", "autocomplete": "off"}),
        required=False,
        strip=False,
        label="Or paste text or spreadsheet cells",
    )

    def __init__(
        self, *args: Any, many_files: bool, user: User | None = None, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.many_files = many_files
        self.user = user
        # Only the page sends `mode`. A script can't be asked anything, so it gets warnings instead.
        self.from_the_page = "mode" in self.data and "csrfmiddlewaretoken" in self.data
        self.waiting: list[KeptFile] = []
        self.replaced: list[str] = []
        self.uploads: list[Upload] = []
        self.fields["file"].widget.attrs["multiple"] = many_files
        if many_files:
            self.fields["file"].label = "Choose one or more files, or drop them here"

    @property
    def only_arranging(self) -> bool:
        """Whether the button that was pressed stays with the files."""
        pressed = any(button in self.data for button in ["list", "drop", "earlier"])
        return pressed or self.data.get("show") == "file"

    def clean(self) -> None:
        data = self.cleaned_data
        self.waiting = self._with_new_files(self._still_waiting())
        text = data.get("text", "")
        # The mark says that pasted text is UTF-8, whichever encoding was chosen for files.
        pasted = [Upload(PASTED, BOM_UTF8 + text.encode())] if text.strip() else []
        if pasted and not (self.many_files or self.from_the_page or data.get("file")):
            self.waiting = []  # A script's text corrects its refused file.
        self.uploads = [each.upload for each in self.waiting] + pasted
        if self.only_arranging:
            return
        if not self.uploads and not self.errors:
            raise ValidationError("Choose a file or paste some text.")
        if len(self.uploads) > 1 and not self.many_files:
            raise ValidationError(
                "Send one file or some pasted text, not several at once. Remove one of them."
            )
        if len(self.waiting) > MAX_FILES:
            raise ValidationError(TOO_MANY_FILES)

    def _still_waiting(self) -> list[KeptFile]:
        names = self.cleaned_data.get("kept", "").split()[: 2 * MAX_FILES]
        if (earlier := self.data.get("earlier")) in names[1:]:
            names.insert(names.index(earlier) - 1, names.pop(names.index(earlier)))
        pks = list(map(to_number, names))
        kept = KeptFile.objects.of(self.user).filter(pk__in=pks) if self.user else []
        found = {str(each.pk): each for each in kept}
        if (dropped := found.get(self.data.get("drop", ""))) and not dropped.change_id:
            dropped.delete()
        if set(names) - set(found):
            self.add_error(
                None, "A file is kept for a day at most, and one is gone. Choose it again."
            )
        return [found[name] for name in names if name in found and name != self.data.get("drop")]

    def _with_new_files(self, waiting: list[KeptFile]) -> list[KeptFile]:
        """A mended file takes the place of the one with its name."""
        chosen = self.cleaned_data.get("file") or []
        files = [] if chosen and not self.many_files else waiting
        for file in chosen:
            new = KeptFile(user=self.user, name=printable(file.name), data=file.read())
            at = next((at for at, f in enumerate(files) if f.pk and f.name == new.name), len(files))
            self.replaced += [each.name for each in files[at : at + 1]]
            files[at : at + 1] = [new]
        if waiting and sum(len(each.data) for each in files) > 2 * MAX_BYTES:
            self.add_error(None, TOO_LARGE)
            return [each for each in files if each.pk]
        return files

    def files_to_keep(self) -> str:
        """Store the files, and return the value of `kept` that names them."""
        for each in self.waiting if self.user else []:
            if not each.pk:
                each.save()
        return " ".join(str(each.pk) for each in self.waiting if each.pk)
