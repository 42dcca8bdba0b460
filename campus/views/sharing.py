"""A notebook's share link: choosing what it shows, and what its visitors then see."""

from functools import lru_cache
from typing import Any

import segno
from django.db.models import Q
from django.forms import ModelForm
from django.utils.safestring import SafeString, mark_safe

from campus.exports import export_brief, for_visitors
from campus.forms import ShareNotebookForm
from campus.models import MentionQuerySet, Notebook
from config.formats.text import quote
from config.formats.writers import Export
from config.web.models import Result
from config.web.views.manage import ShareView, share_link
from config.web.views.results import ResultView

_PREVIEWED = 5


def _sites(notebook: Notebook, *, now: bool) -> MentionQuerySet:
    sites = notebook.mentions.construction_sites()
    return sites.in_progress() if now else sites


@lru_cache
def _qr_code(link: str) -> SafeString:
    """Return the link's QR code as SVG. Drawing it takes longer than the rest of the page."""
    code = segno.make_qr(link, error="m")
    return mark_safe(code.svg_inline(omitsize=True, title="QR code of the link"))


class ShareNotebookView(ShareView):
    form_class = ShareNotebookForm
    other_fields = [*ShareView.other_fields, "shows"]
    object: Notebook

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        """Each choice is previewed, and the style sheet shows the one that is ticked."""
        previews = []
        for shows in Notebook.share_choices:
            now = shows == "now"
            places = _sites(self.object, now=now)
            rows = list(for_visitors(places, latest=True)[:_PREVIEWED])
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

    def _found(self) -> MentionQuerySet:
        sites = _sites(self.object, now=self.shows_now)
        if not self.query:
            return sites
        notes = self.object.mentions.matching()
        if self.shows_now:
            found = Q(pk__in=notes.search_places(self.query))
        else:
            found = Q(pk__in=notes.search_shown(self.query))
        if self.object.shows_latest:
            latest = sites.with_latest_listing().filter(
                latest_id__in=notes.search_shown(self.query)
            )
            found |= Q(pk__in=latest.values("pk"))
        return sites.filter(found)

    def get_export(self) -> Export:
        notebook = self.object
        return export_brief(
            notebook, self._found(), now=self.shows_now, latest=notebook.shows_latest
        )

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        notebook = self.object
        count = notebook.figures.now if self.shows_now else notebook.figures.listed
        rows = for_visitors(self._found(), latest=notebook.shows_latest)
        page = self.paginate(rows, None if self.query else count, self.printable_size)
        link = share_link(self.request, notebook)
        return super().get_context_data(
            page=page, now=self.shows_now, link=link, qr_code=_qr_code(link), **kwargs
        )
