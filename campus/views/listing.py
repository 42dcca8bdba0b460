"""The list of notebooks, whose search also finds places, and starting an empty notebook."""

from typing import Any

from django.db.models import Exists, Min
from django.forms import ModelForm
from django.http import HttpResponse
from django.views.generic import CreateView

from campus.models import Mention, Notebook
from campus.ordering import Site
from config.formats.text import quote, tidy
from config.web.history.recording import changing
from config.web.views.base import EditView
from config.web.views.lists import ResultListView

_PLACES_SHOWN = 50


class NotebookListView(ResultListView):
    model = Notebook

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        found = _find_places(self.query) if tidy(self.query) else []
        context = super().get_context_data(
            places=found[:_PLACES_SHOWN], more_places=len(found) > _PLACES_SHOWN, **kwargs
        )
        Notebook.figures_of(context["page"])  # All at once, for the cache.
        return context


def _find_places(query: str) -> list[Site]:
    """Return one more than are shown, from the notebook that changed last onwards."""
    latest_first = ["-notebook__changed_at", "place"]
    notes = Mention.objects.all()
    named = notes.filter(notebook__in=Notebook.objects.all()).search_places(query)
    places = named.values("notebook", "place").annotate(note=Min("pk")).order_by(*latest_first)
    shown = notes.filter(pk__in=[place["note"] for place in places[: _PLACES_SHOWN + 1]])
    rows = shown.with_dates().annotate(listed=Exists(notes.on_same_place().matching()))
    fields = ["place", "notebook_id", "notebook__title", "listed", "since", "finished_on"]
    return list(rows.order_by(*latest_first).values(*fields))


class NewNotebookView(EditView, CreateView[Notebook, ModelForm[Notebook]]):
    model = Notebook
    action = "add"
    fields = ["title"]
    template_name = "campus/new_notebook.html"

    def form_valid(self, form: ModelForm[Notebook]) -> HttpResponse:
        with changing() as change:
            change.summary = f"Started the notebook {quote(form.instance.title)}"
            return super().form_valid(form)
