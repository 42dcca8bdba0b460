from typing import Any

from django.views.generic import TemplateView

from config.web.jobs import all_jobs


class HomeView(TemplateView):
    template_name = "web/home.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        may = self.request.user.has_perm
        cards = [
            {
                "job": job,
                "recent": job.result_model._default_manager.only("title", "changed_at")[:5],
                "may_add": may(job.result_model.permission("add")),
            }
            for job in all_jobs()
            if may(job.result_model.permission("view"))
        ]
        return super().get_context_data(cards=cards, **kwargs)
