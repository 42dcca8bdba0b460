from typing import Any

from django.db.models import QuerySet
from django.views.generic import TemplateView

from config.web.views.base import JobView


class ResultListView(JobView, TemplateView):
    def get_queryset(self) -> QuerySet[Any]:
        raise NotImplementedError

    def get_template_names(self) -> list[str]:
        return [f"{self.job.label}/list.html"]

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        page = self.paginate(self.get_queryset().defer("caveats"))
        return super().get_context_data(page=page, may_add=self.may("add"), **kwargs)
