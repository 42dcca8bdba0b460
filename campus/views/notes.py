"""Adding, correcting and removing a note."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.views.generic import FormView

from campus.forms import NewNoteForm, NoteForm
from campus.models import Mention
from campus.ordering import State
from campus.views.base import NotebookEditView
from config.formats.text import quote
from config.web.history.wording import display_value
from config.web.views.rows import RemoveRowView, RowFormView


def _tell_if_without_effect(request: HttpRequest, note: Mention) -> None:
    """Say why the table doesn't give a saved note's place the state that the note gives it."""
    note.refresh_from_db()
    notes = note.notebook.mentions.filter(place=note.place)
    site = notes.construction_sites().with_dates().values("last_seen", "finished_on").first()
    if not site:
        why = "is not in the table, because no note lists a place of exactly that name"
    elif note.state == State.FINISHED and site["last_seen"]:
        why = f"is still under construction, by a later note of {display_value(site['last_seen'])}"
    elif note.state == State.UNDER_CONSTRUCTION and not site["last_seen"]:
        why = f"is still finished, by a later note of {display_value(site['finished_on'])}"
    else:
        return
    messages.info(request, f"{quote(note.place)} {why}.")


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
        _tell_if_without_effect(self.request, form.save())
        return self.back()


class EditNoteView(NotebookEditView, RowFormView):
    form_class = NoteForm
    template_name = "campus/edit_note.html"

    def form_valid(self, form: NoteForm) -> HttpResponse:
        response = super().form_valid(form)
        if isinstance(response, HttpResponseRedirect):
            _tell_if_without_effect(self.request, form.instance)
        return response


class RemoveNoteView(NotebookEditView, RemoveRowView):
    pass
