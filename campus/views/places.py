"""One place: its notes, its status and its name."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.generic import DetailView, FormView

from campus.forms import RenamePlaceForm
from campus.models import Notebook
from campus.ordering import Sites
from campus.views.base import NotebookEditView
from config.formats.text import BadValue, printable, quote
from config.web.history.recording import changing
from config.web.views.base import JobView


def notes_on(notebook: Notebook, place: str) -> Sites:
    """Return what pages show of a place's notes, the oldest first."""
    notes = notebook.mentions.filter(place=place).latest_first().reverse()
    rows: Sites = notes.values("pk", "on", "comment", "state", "chosen_state", "file", "file__name")
    return rows


class PlaceView(JobView, DetailView[Notebook]):
    model = Notebook
    context_object_name = "result"
    template_name = "campus/place.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        notebook = self.object
        name = self.request.GET.get("name", "").replace("\0", "")
        sites = notebook.mentions.filter(place=name).construction_sites().with_dates()
        return super().get_context_data(
            name=name,
            page=self.paginate(notes_on(notebook, name)),
            site=sites.values("pk", "place", "since", "finished_on").first(),
            other_names=[written for written, known in notebook.renames.items() if known == name],
            here=self.request.path,
            **kwargs,
        )


class MarkView(NotebookEditView):
    def post(self, request: HttpRequest, pk: int) -> HttpResponse:
        place = printable(request.POST.get("place", ""))
        with changing(self.notebook) as change:
            change.unchanged_message = f"{quote(place)} is not under construction now."
            if request.POST.get("kind") == "no site":
                change.summary = f"Marked {quote(place)} as not under construction"
                self.notebook.rule_out(place)
            elif request.POST.get("kind", "finished") == "finished":
                change.summary = f"Marked {quote(place)} as finished"
                try:
                    self.notebook.finish(place)
                except BadValue as error:
                    change.unchanged_message = str(error)
            else:
                change.unchanged_message = "The kind must be “finished” or “no site”."
        return self.back()


class UnmarkView(NotebookEditView):
    def post(self, request: HttpRequest, pk: int) -> HttpResponse:
        place = printable(request.POST.get("place", ""))
        with changing(self.notebook) as change:
            change.summary = f"Put {quote(place)} back under construction"
            change.unchanged_message = f"{quote(place)} has no finish to take back."
            self.notebook.put_back(place)
        return self.back()


class RenamePlaceView(NotebookEditView, FormView[RenamePlaceForm]):
    action = "change_all"
    form_class = RenamePlaceForm
    template_name = "campus/rename_place.html"

    def get_form_kwargs(self) -> dict[str, Any]:
        if self.request.method == "POST":
            self.notebook.lock()
        place = self.request.GET.get("place", "")
        initial = {"place": place, "name": place}
        return super().get_form_kwargs() | {"notebook": self.notebook, "initial": initial}

    def form_valid(self, form: RenamePlaceForm) -> HttpResponse:
        place, name = form.cleaned_data["place"], form.cleaned_data["name"]
        joins = form.joins_another()
        if joins and self.request.POST.get("joining", name) != name:  # A script sends none.
            return self.form_invalid(form)
        with changing() as change:
            change.unchanged_message = f"{quote(place)} has that name already."
            change.summary = f"Renamed {quote(place)} to {quote(name)}"
            if joins:
                change.summary += ", making the two one place"
            if name != place:
                self.notebook.rename_place(place, name)
        return redirect(self.get_redirect_url() or self.notebook.place_url(name))


class ForgetNameView(NotebookEditView):
    """Lets a name that was renamed be a place of its own again, in the files to come."""

    action = "change_all"

    def post(self, request: HttpRequest, pk: int) -> HttpResponse:
        name = printable(request.POST.get("name", ""))
        with changing(self.notebook) as change:
            change.summary = f"Stopped renaming {quote(name)}"
            self.notebook.renames.pop(name, None)
            self.notebook.save(update_fields=["renames"])
        return self.back()
