"""Adding, correcting and removing a note."""

from typing import Any

from django.http import HttpResponse
from django.views.generic import FormView

from campus.forms import NewNoteForm, NoteForm
from campus.models import Mention
from campus.ordering import State
from campus.views.base import NotebookEditView
from config.web.views.rows import RemoveRowView, RowFormView


class AddNoteView(NotebookEditView, FormView[NewNoteForm]):
    action = "add_row"
    form_class = NewNoteForm
    template_name = "campus/note.html"

    def has_permission(self) -> bool:
        """Finishing a place takes what the button Mark finished takes."""
        finishes = self.request.POST.get("state") == State.FINISHED
        return super().has_permission() and (self.may("change") or not finishes)

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"instance": Mention(notebook=self.notebook)}

    def form_valid(self, form: NewNoteForm) -> HttpResponse:
        form.save()
        return self.back()


class EditNoteView(NotebookEditView, RowFormView):
    form_class = NoteForm
    template_name = "campus/edit_note.html"


class RemoveNoteView(NotebookEditView, RemoveRowView):
    pass
