from typing import Any

from django import forms

from campus.models import Notebook


class NotebookChoice(forms.ModelChoiceField[Notebook]):
    def label_from_instance(self, obj: Notebook) -> str:
        return f"{obj.title} ({obj.summary()})"


class CompareForm(forms.Form):
    earlier = NotebookChoice(Notebook.objects.none(), label="Earlier notebook", empty_label=None)

    def __init__(self, *args: Any, notebook: Notebook, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.others = Notebook.objects.exclude(pk=notebook.pk).defer("caveats")
        self.fields["earlier"].queryset = self.others  # type: ignore[attr-defined]
