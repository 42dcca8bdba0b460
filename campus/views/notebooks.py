"""A notebook's page: its listed places, and how each stands."""

from typing import Any

from django.http import HttpRequest

from campus.exports import export, export_brief
from campus.forms import NewNoteForm
from campus.models import MentionQuerySet, Notebook
from campus.ordering import Site
from campus.views.places import notes_on
from config.formats.writers import Export
from config.web.views.results import ResultView

_NOTES_SHOWN = 6


class NotebookView(ResultView[Notebook]):
    model = Notebook
    now = False
    """Whether the route itself chooses the filter Now."""

    def setup(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        if self.now:
            params = request.GET.copy()
            params["status"] = "now"
            request.GET = params  # type: ignore[assignment]
        super().setup(request, *args, **kwargs)

    @property
    def status(self) -> str:
        status = self.request.GET.get("status", "")
        return status if status in {"now", "finished"} else ""

    def _found(self) -> MentionQuerySet:
        notes = self.object.mentions.all()
        sites = notes.construction_sites()
        if self.query:
            sites = sites.filter(place__in=notes.search(self.query).values("place"))
        return sites

    def _filtered(self) -> MentionQuerySet:
        sites = self._found()
        if self.status == "now":
            return sites.in_progress()
        if self.status == "finished":
            return sites.ended()
        return sites

    def _counts(self) -> dict[str, int]:
        if self.query:
            listed = self._found().count()
            now = self._found().in_progress().count()
        else:
            listed = self.object.figures.listed
            now = self.object.figures.now
        return {"": listed, "now": now, "finished": listed - now}

    def _latest_notes(self, place: str) -> list[Site]:
        return list(notes_on(self.object, place).reverse()[:_NOTES_SHOWN])[::-1]

    def get_export(self) -> Export:
        if self.status == "now":
            return export_brief(self.object, self._filtered(), now=True)
        return export(self.object, self._filtered())

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        counts = self._counts()
        sites = self._filtered().with_dates().with_latest_note()
        rows = sites.values("pk", "place", "since", "finished_on", "latest")
        opened = self.request.GET.get("open", "").replace("\0", "")
        return super().get_context_data(
            page=self.paginate(rows, counts[self.status], self.printable_size),
            status=self.status,
            counts=counts,
            opened=opened,
            notes=self._latest_notes(opened) if opened else [],
            note_form=NewNoteForm(),
            line_url=self.object.url("line"),
            **kwargs,
        )
