from typing import Any

from django.core.paginator import Paginator
from django.shortcuts import get_object_or_404
from django.views.generic import DetailView

from campus.evidence import cited, with_evidence
from campus.forms import CompareForm
from campus.models import Notebook
from config.formats.writers import Export
from config.web.views.base import PAGE_SIZE, JobView
from config.web.views.imports import ImportView
from config.web.views.lists import ResultListView
from config.web.views.results import ResultView

LINES_PER_PAGE = 500


class NotebookListView(ResultListView):
    model = Notebook


class NotebookImportView(ImportView):
    model = Notebook


class NotebookView(ResultView):
    model = Notebook

    def get_export(self) -> Export:
        return self.job.export(self.object, self.query)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        notebook = self.object
        sites = notebook.mentions.construction_sites().search(self.query)
        count = sites.count() if self.query else notebook.site_count
        page = self.paginate(cited(sites, "comment"), count)
        if self.shared:
            return super().get_context_data(page=page, sites=page, **kwargs)
        near_misses = notebook.flags.filter(listed__in=[False]).search(self.query)
        return super().get_context_data(
            page=page,
            sites=with_evidence(notebook, page),
            near_misses=Paginator(
                cited(near_misses.order_by("file", "line", "pk"), "cause"), PAGE_SIZE
            ).page(1),
            files=notebook.files.values("pk", "name"),
            **kwargs,
        )


class PlaceView(JobView, DetailView[Notebook]):
    """Every mention of one place."""

    model = Notebook
    template_name = "campus/place.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        place = self.request.GET.get("name", "").replace("\0", "")
        mentions = self.object.mentions.filter(place=place).order_by("ordinal")
        page = self.paginate(cited(mentions, "comment"))
        return super().get_context_data(place=place, page=page, here=self.request.path, **kwargs)


class FileView(JobView, DetailView[Notebook]):
    model = Notebook
    template_name = "campus/file.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        file = get_object_or_404(self.object.files.defer("entries"), pk=self.kwargs["file"])
        page = self.paginate(file.text.removesuffix("\n").split("\n"), size=LINES_PER_PAGE)
        line = self.request.GET.get("line", "")[:9]
        if line.isdecimal() and "page" not in self.request.GET:
            page = page.paginator.get_page((int(line) - 1) // LINES_PER_PAGE + 1)
        lines = enumerate(page, page.start_index())
        return super().get_context_data(file=file, page=page, lines=lines, **kwargs)


class CompareView(JobView, DetailView[Notebook]):
    model = Notebook
    template_name = "campus/compare.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        data = self.request.GET if "earlier" in self.request.GET else None
        form = CompareForm(data, notebook=self.object)
        if not form.is_valid():
            return super().get_context_data(form=form, **kwargs)
        now, then = self.object.mentions, form.cleaned_data["earlier"].mentions
        was_listed, is_listed = then.matching().name_same_place(), now.matching().name_same_place()
        gone = then.construction_sites().exclude(is_listed)
        groups = {
            "Newly listed": now.construction_sites().exclude(was_listed),
            "Still listed": now.construction_sites().filter(was_listed),
            "No longer listed": gone.annotate(mentioned=now.name_same_place()),
        }
        counts = {heading: sites.count() for heading, sites in groups.items()}
        # The three lists turn their pages together.
        page = self.paginate(range(max(counts.values())))
        shown = slice((page.number - 1) * PAGE_SIZE, page.number * PAGE_SIZE)
        lists = [(heading, counts[heading], sites[shown]) for heading, sites in groups.items()]
        return super().get_context_data(form=form, page=page, lists=lists, **kwargs)
