from django.urls import URLPattern, path

from config.imports.views import ImportView, TemplateDownloadView
from config.web.models import Result
from config.web.routes import for_scripts


def import_routes(model: type[Result]) -> list[URLPattern]:
    template = for_scripts(TemplateDownloadView.as_view(model=model))
    return [
        path("import/", for_scripts(ImportView.as_view(model=model)), name="import"),
        path("import/template.csv", template, name="template"),
    ]
