"""One notebook against another."""

from typing import Any

from django.db.models import Exists, OuterRef
from django.views.generic import DetailView

from campus.forms import CompareForm
from campus.models import MentionQuerySet, Notebook
from config.web.views.base import PAGE_SIZE, JobView


def _names_it(notes: MentionQuerySet) -> Exists:
    return Exists(notes.filter(place=OuterRef("place")))


def _groups(earlier: Notebook, later: Notebook) -> dict[str, MentionQuerySet]:
    was_listed = _names_it(earlier.mentions.matching())
    was_closed = _names_it(earlier.mentions.matching().ended())
    listed = later.mentions.construction_sites()
    current = listed.in_progress()
    gone = earlier.mentions.construction_sites().exclude(_names_it(later.mentions.matching()))
    groups = {
        "Newly listed": current.exclude(was_listed),
        "Still listed": current.filter(was_listed).exclude(was_closed),
        "No longer listed": gone.annotate(has_notes=_names_it(later.mentions.all())),
    }
    if listed.ended().exists():
        groups["Finished, or listed by mistake"] = listed.ended()
    if current.filter(was_closed).exists():
        groups["Finished in the earlier, listed in the later"] = current.filter(was_closed)
    return groups


class CompareView(JobView, DetailView[Notebook]):
    model = Notebook
    template_name = "campus/compare.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        data = self.request.GET if "earlier" in self.request.GET else None
        form = CompareForm(data, notebook=self.object)
        if not form.is_valid():
            return super().get_context_data(form=form, **kwargs)
        later, earlier = form.later_and_earlier()
        groups = _groups(earlier, later)
        counts = {heading: places.count() for heading, places in groups.items()}
        # The lists turn their pages together.
        page = self.paginate(range(max(counts.values())))
        shown = slice((page.number - 1) * PAGE_SIZE, page.number * PAGE_SIZE)
        lists = [(heading, counts[heading], places[shown]) for heading, places in groups.items()]
        return super().get_context_data(
            form=form, page=page, lists=lists, earlier=earlier, later=later, **kwargs
        )
