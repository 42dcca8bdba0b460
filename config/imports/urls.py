from django.urls import URLPattern, path

from config.imports.views.files import FilesView, StartView, TemplateDownloadView
from config.imports.views.one_post import ImportView
from config.imports.views.plan import PlanView
from config.imports.views.preview import PreviewView
from config.web.models import Result
from config.web.routes import for_scripts


def import_routes(model: type[Result]) -> list[URLPattern]:
    template = for_scripts(TemplateDownloadView.as_view(model=model))
    one = "import/<slug:pending>"
    return [
        path("import/", for_scripts(ImportView.as_view(model=model)), name="import"),
        path("import/template.csv", template, name="template"),
        path("import/start/", StartView.as_view(model=model), name="import-start"),
        path(f"{one}/", PreviewView.as_view(model=model), name="import-preview"),
        path(f"{one}/files/", FilesView.as_view(model=model), name="import-files"),
        path(f"{one}/plan/", PlanView.as_view(model=model), name="import-plan"),
    ]
