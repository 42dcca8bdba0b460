"""The list of notebooks, whose search also finds places, and starting an empty notebook."""

from typing import Any

from django.db.models import Exists, F, OuterRef
from django.forms import ModelForm
from django.http import HttpResponse
from django.views.generic import CreateView

from campus.models import Notebook
from campus.places import Mention, Row
from config.formats.text import quote, tidy
from config.web.history.recording import changing
from config.web.views.base import EditView
from config.web.views.lists import ResultListView

_PLACES_SHOWN = 50


class NotebookListView(ResultListView):
    model = Notebook

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        found = _find_places(self.query) if tidy(self.query) else []
        return super().get_context_data(
            places=found[:_PLACES_SHOWN], more_places=len(found) > _PLACES_SHOWN, **kwargs
        )


def _find_places(query: str) -> list[Row]:
    """One more than are shown, the latest notebook's first."""
    # A place's first note stands for it, and an index finds those without reading the others.
    firsts = Mention.objects.filter(notebook__in=Notebook.objects.all(), ordinal=1)
    latest_first = (F("notebook__last_day").desc(nulls_last=True), "-notebook_id", "place")
    named = firsts.search_places(query).order_by(*latest_first)
    shown = Mention.objects.filter(pk__in=named.values("pk")[: _PLACES_SHOWN + 1])
    same = Mention.objects.filter(notebook=OuterRef("notebook"), place=OuterRef("place"))
    rows = shown.annotate(listed=Exists(same.matching()), now=Exists(same.still_standing()))
    fields = ["place", "notebook_id", "notebook__title", "listed", "now"]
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
