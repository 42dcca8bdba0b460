"""One place: its notes, its status and its name."""

from typing import Any

from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.views.generic import DetailView, FormView

from campus.forms import RenamePlaceForm
from campus.models import Notebook
from campus.ordering import Sites, State
from campus.views.base import NotebookEditView
from config.formats.text import BadValue, printable, quote
from config.web.history.recording import CannotChange, Draft, changing
from config.web.views.base import ButtonView, JobView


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


class MarkView(NotebookEditView, ButtonView):
    def act(self, change: Draft) -> None:
        place = printable(self.request.POST.get("place", ""))
        kind = self.request.POST.get("kind", "finished")
        notes = self.notebook.mentions.filter(place=place)
        if kind not in ("finished", "no site"):
            raise CannotChange("The kind must be “finished” or “no site”.")
        if kind == "no site" and notes.filter(state=State.UNDER_CONSTRUCTION).exists():
            change.summary = f"Marked {quote(place)} as not under construction"
            self.notebook.rule_out(place)
        elif kind == "finished" and notes.under_construction_now().exists():
            change.summary = f"Marked {quote(place)} as finished"
            try:
                self.notebook.finish(place)
            except BadValue as error:
                raise CannotChange(str(error)) from error
        else:
            raise CannotChange(f"{quote(place)} is not under construction now.")


class UnmarkView(NotebookEditView, ButtonView):
    def act(self, change: Draft) -> None:
        place = printable(self.request.POST.get("place", ""))
        if not self.notebook.mentions.filter(place=place).construction_sites().ended().exists():
            raise CannotChange(f"{quote(place)} has no finish to take back.")
        change.summary = f"Put {quote(place)} back under construction"
        self.notebook.put_back(place)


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
        place = form.cleaned_data["place"]
        name = self.new_name = form.cleaned_data["name"]
        joins = form.joins_another()
        if joins and form.is_stale(self.request.POST):
            return self.form_invalid(form)
        if name == place:
            raise CannotChange(f"{quote(place)} has that name already.")
        with changing() as change:
            change.summary = f"Renamed {quote(place)} to {quote(name)}"
            if joins:
                change.summary += ", making the two one place"
            self.notebook.rename_place(place, name)
        return self.back()

    def back(self) -> HttpResponseRedirect:
        """Lead to `next`, or else to the place under its present name."""
        return redirect(self.get_redirect_url() or self.notebook.place_url(self.new_name))


class ForgetNameView(NotebookEditView, ButtonView):
    """Lets a name that was renamed be a place of its own again, in the files to come."""

    action = "change_all"

    def act(self, change: Draft) -> None:
        name = printable(self.request.POST.get("name", ""))
        change.summary = f"Stopped renaming {quote(name)}"
        self.notebook.renames.pop(name, None)
        self.notebook.save(update_fields=["renames"])
