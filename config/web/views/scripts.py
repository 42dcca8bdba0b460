"""Results as scripts are told of them, in JSON."""

from django.http import HttpRequest, JsonResponse

from config.web.models import Result
from config.web.views.base import JobView


def result_as_json(result: Result) -> dict[str, object]:
    return {
        "id": result.pk,
        "title": result.title,
        "address": result.url(),
        "changed_at": result.changed_at,
    }


class ListJsonView(JobView):
    def get(self, request: HttpRequest) -> JsonResponse:
        results = self.model.objects.search(self.query).only("title", "changed_at")
        page = self.paginate(results.order_by("pk"))
        params = request.GET.copy()
        params["page"] = str(page.number + 1)
        return JsonResponse(
            {
                "count": page.paginator.count,
                "next": f"{request.path}?{params.urlencode()}" if page.has_next() else None,
                "results": [result_as_json(result) for result in page],
            }
        )
