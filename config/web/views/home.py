from typing import Any

from django.db.models import Case, OuterRef, Subquery, When
from django.views.generic import TemplateView

from config.web.history.models import SEVERAL, Change, Entry
from config.web.history.tracked import NOT_IN_TRASH, Tracked, key_of, results_by_key
from config.web.jobs import JobConfig
from config.web.permissions import allowed_actions, visible_jobs

_CHANGES_SHOWN = 8
_CHANGES_SEARCHED = 40


class HomeView(TemplateView):
    template_name = "web/home.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        visible = visible_jobs(self.request.user)
        cards = []
        for job in visible:
            may = allowed_actions(self.request.user, job.result_model)
            cards.append({"job": job, "today": job.result_model.today(), "may": may})
        return super().get_context_data(cards=cards, changes=_latest_changes(visible), **kwargs)


def _latest_changes(jobs: list[JobConfig]) -> list[tuple[Tracked, Change]]:
    """Return the latest changes, each with its widest result, unless that is in the trash."""
    if not jobs:
        return []
    models = []
    for job in jobs:
        models += job.result_models  # The model of its parents comes first.
    ranks = []
    for rank, model in enumerate(models):
        ranks.append(When(result__startswith=key_of(model, ""), then=rank))
    entries = Entry.objects.filter(change=OuterRef("pk"), via__in=["", SEVERAL])
    widest = entries.alias(rank=Case(*ranks)).filter(rank__isnull=False).order_by("rank", "pk")
    changes: Any = (  # The stubs lose `key`.
        Change.objects.only("who", "when", "summary")
        .annotate(key=Subquery(widest.values("result")[:1]))
        .filter(key__isnull=False)
        .order_by("-pk")[:_CHANGES_SEARCHED]
    )
    results: dict[str, Tracked] = {}
    for rows in results_by_key({change.key for change in changes}):
        for result in rows.filter(NOT_IN_TRASH).only("title"):
            results[result.key] = result
    shown = [(results[change.key], change) for change in changes if change.key in results]
    return shown[:_CHANGES_SHOWN]
