"""A notebook's places."""

from bisect import bisect
from datetime import date
from functools import cached_property
from typing import Any

from django.core.paginator import Page
from django.urls import reverse
from django.utils.formats import date_format

from campus.exports import export, export_now
from campus.forms.notes import NoteForm
from campus.models import Notebook
from campus.places import Mark, Row, Rows
from campus.sites import as_hints, closed_marks, with_state
from campus.templatetags.campus import highlight
from config.formats.writers import Export
from config.web.views.base import PAGE_SIZE
from config.web.views.results import ResultView

_HINTS_SHOWN = 3


def _written(day: date) -> str:
    return date_format(day, "j M Y")


class NotebookView(ResultView[Notebook]):
    """All the places that the notes list, or those that are under construction now."""

    model = Notebook
    now = False

    def get_template_names(self) -> list[str]:
        return ["campus/now.html" if self.now else "campus/notebook.html"]

    def get_export(self) -> Export:
        if self.now:
            return export_now(self.object, self._now())
        return export(self.object, self.query)

    def _now(self) -> Rows:
        mentions = self.object.mentions.all()
        if self.query:
            named = mentions.matching().search(self.query)
            mentions = mentions.filter(place__in=named.values("place"))
        return mentions.under_construction_now()

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        notebook = self.object
        page = self._now_page() if self.now else self._listed_page()
        flags = notebook.flags.standing()
        unlisted = flags.filter(listed__in=[False], subject="")
        context = super().get_context_data(
            page=page,
            sites=with_state(notebook, page, flags),
            offers=flags.offers()[:_HINTS_SHOWN],
            unlisted=as_hints(unlisted.order_by("place"))[:_HINTS_SHOWN],
            now=self.now,
            note_form=NoteForm(),
            line_url=reverse("campus:notebook-line", args=[notebook.pk]),
            **kwargs,
        )
        if self.now:
            context |= {"here": notebook.url("now"), "finished": self._finished()}
        return context

    def _listed_page(self) -> Page[Row]:
        notebook = self.object
        size = self.printable_size
        is_start = not self.query and self.request.GET.get("page", "1") == "1"
        every = notebook.mentions.construction_sites(size if is_start else None)
        found = every.search(self.query)
        count = found.count() if self.query else notebook.site_count
        page = self.paginate(found.values("pk", "place", "comment"), count, size)
        # A place that is found keeps its number in the whole list.
        pks = list(every.values_list("pk", flat=True)) if self.query else []
        pattern = notebook.pattern
        for position, site in enumerate(page, page.start_index()):
            site["position"] = bisect(pks, site["pk"]) if pks else position
            site["said"] = highlight(site["comment"], pattern=pattern)
        return page

    def _now_page(self) -> Page[Row]:
        count = None if self.query else self.object.site_count - len(self._closed)
        page = self.paginate(self._now(), count, self.printable_size)
        for position, site in enumerate(page, page.start_index()):
            site["position"] = position
            site["said"] = f"since {_written(site['since'])}"
            if site["last_seen"] != site["since"]:
                site["said"] += f", last noted {_written(site['last_seen'])}"
        return page

    @cached_property
    def _closed(self) -> list[Mark]:
        named = self.object.mentions.matching().search(self.query).values_list("place", flat=True)
        return closed_marks(self.object, named if self.query else None)

    def _finished(self) -> list[Row]:
        marks = self._closed[:PAGE_SIZE]
        return [{"place": mark.place, "mark": mark, "said": _written(mark.day)} for mark in marks]
