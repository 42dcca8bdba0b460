from typing import Any

from django.views.generic import TemplateView

from config.web.jobs import all_jobs
from config.web.permissions import _allowed


class HomeView(TemplateView):
    template_name = "web/home.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        cards = [
            {
                "job": job,
                "recent": job.result_model._default_manager.only("title", "changed_at")[:5],
                "may": may,
            }
            for job in all_jobs()
            if (may := _allowed(self.request.user, job.result_model))["view"]
        ]
        return super().get_context_data(cards=cards, **kwargs)
