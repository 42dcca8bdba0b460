"""A notebook's share link: choosing what it shows, and what its visitors then see."""

from collections.abc import Iterable
from typing import Any

import segno
from django.db.models import Q
from django.forms import ModelForm
from django.utils.safestring import mark_safe

from campus.exports import export_now, export_shared_list, with_latest_notes
from campus.forms.sharing import ShareNotebookForm
from campus.models import Notebook
from campus.places import Rows
from campus.sites import closed_marks
from config.formats.text import quote
from config.formats.writers import Export
from config.web.models import Result
from config.web.views.manage import ShareView, share_link
from config.web.views.results import ResultView

_PREVIEWED = 5


def _places(notebook: Notebook, found: Q, *, now: bool) -> Rows:
    notes = notebook.mentions.all()
    if now:
        return notes.filter(found).under_construction_now()
    return notes.construction_sites().filter(found).values("place", "comment")


def _annotate(notebook: Notebook, rows: Iterable[Any], *, now: bool, latest: bool) -> None:
    """Add to each row what visitors see beside it: its latest note, and whether it is closed."""
    places = {row["place"]: row for row in rows}
    if latest:
        notes = notebook.mentions.filter(place__in=places).latest_listing()
        for place, comment in notes.values_list("place", "comment"):
            places[place]["latest"] = comment
    if not now:
        for mark in closed_marks(notebook, places):
            places[mark.place]["closed"] = mark.kind


class ShareNotebookView(ShareView):
    form_class = ShareNotebookForm
    other_fields = [*ShareView.other_fields, "shows"]
    object: Notebook

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        """Each choice is previewed, and the style sheet shows the one that is ticked."""
        previews = []
        for shows in Notebook.share_choices:
            now = shows == "now"
            places = _places(self.object, Q(), now=now)
            rows = list(places[:_PREVIEWED])
            _annotate(self.object, rows, now=now, latest=True)
            previews.append({"now": now, "rows": rows, "more": places.count() - len(rows)})
        return super().get_context_data(previews=previews, **kwargs)

    def summarize(self, form: ModelForm[Result], made_link: bool) -> str:
        notebook = self.object
        if not notebook.share_token:
            return ""
        summary = f"Shared a link to {notebook.share_choices[notebook.shows]}"
        if notebook.shows_latest:
            summary += ", with the latest notes"
        elif "shows_latest" in form.changed_data:
            summary += ", without the latest notes"
        if "title" in form.changed_data:
            summary += f", and renamed the notebook {quote(notebook.title)}"
        return summary


class SharedNotebookView(ResultView[Notebook]):
    """The page, its search and its downloads tell of no note but those that the sharer chose."""

    model = Notebook
    template_name = "campus/shared.html"
    shared = True

    @property
    def shows_now(self) -> bool:
        return self.object.shows == "now"

    def _places(self) -> Rows:
        return _places(self.object, self._found(), now=self.shows_now)

    def _found(self) -> Q:
        if not self.query:
            return Q()
        notes = self.object.mentions.all()
        if self.shows_now:
            shown = notes.matching().search_places(self.query)
        else:
            shown = notes.construction_sites().search_shown(self.query)
        found = Q(place__in=shown.values("place"))
        if self.object.shows_latest:
            latest = notes.latest_listing().search_shown(self.query)
            found |= Q(place__in=latest.values("place"))
        return found

    def get_export(self) -> Export:
        notebook = self.object
        export = (export_now if self.shows_now else export_shared_list)(notebook, self._places())
        return with_latest_notes(notebook, export) if notebook.shows_latest else export

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        notebook = self.object
        count = None if self.shows_now or self.query else notebook.site_count
        page = self.paginate(self._places(), count, self.printable_size)
        _annotate(notebook, page, now=self.shows_now, latest=notebook.shows_latest)
        link = share_link(self.request, notebook)
        code = segno.make_qr(link, error="m").svg_inline(omitsize=True, title="QR code of the link")
        return super().get_context_data(
            page=page, now=self.shows_now, link=link, qr_code=mark_safe(code), **kwargs
        )
