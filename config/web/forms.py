"""Forms that edit stored records."""

from copy import copy
from hashlib import sha256
from typing import Any

from django import forms
from django.core.exceptions import ObjectDoesNotExist
from django.forms.renderers import DjangoTemplates
from django.http import Http404

from config.web.models import Editable

_DELETED = (
    "Someone else deleted this while you were editing. "
    "What you typed is still here. Send it again to add it anew."
)


class _Renderer(DjangoTemplates):
    form_template_name = "web/form.html"
    field_template_name = "web/field.html"


def revision_of(description: str) -> str:
    return sha256(description.encode()).hexdigest()


class GuardedForm(forms.ModelForm[Any]):
    """Stops once, keeping what was typed, if the record changed since the form was drawn.

    Bind it inside a transaction: it holds the record's lock until that ends.
    """

    revision = forms.CharField(widget=forms.HiddenInput, required=False)
    conflict = (
        "Someone else saved this while you were editing. It now reads: {}. "
        "What you typed is still here. Save again to replace their version."
    )

    def __init__(self, *args: Any, instance: Editable | None = None, **kwargs: Any) -> None:
        self.stored = ""
        if instance and instance.pk:
            if args or kwargs.get("data") is not None:
                try:
                    instance.lock()
                except ObjectDoesNotExist as error:
                    raise Http404 from error
            self.stored = instance.describe()
        super().__init__(*args, instance=instance, **kwargs)  # type: ignore[misc]
        self.initial["revision"] = revision_of(self.stored)

    def clean(self) -> dict[str, Any] | None:
        current = self.initial["revision"]
        if self.cleaned_data.get("revision") not in (current, "", None):
            typed: Any = copy(self.data)
            typed["revision"] = current
            self.data = typed
            self.add_error(None, self.conflict.format(self.stored) if self.stored else _DELETED)
        return super().clean()
