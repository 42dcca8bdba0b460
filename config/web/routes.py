"""The routes that every job, and every kind of result, has."""

from django.contrib.auth.decorators import login_not_required
from django.urls import URLPattern, path

from config.web.views.imports import ImportView, TemplateDownloadView
from config.web.views.lists import ResultListView
from config.web.views.manage import RemoveView, RenameView, ShareView
from config.web.views.results import ResultView


def job_routes(listing: type[ResultListView], importing: type[ImportView]) -> list[URLPattern]:
    template = TemplateDownloadView.as_view(model=importing.model)
    return [
        path("", listing.as_view(), name="list"),
        path("import/", importing.as_view(), name="import"),
        path("import/template.csv", template, name="template"),
    ]


def result_routes(view: type[ResultView], prefix: str = "") -> list[URLPattern]:
    model, page = view.model, view.as_view()
    shared = login_not_required(view.as_view(shared=True))
    routes = {
        "": ("<int:pk>/", page),
        "-export": ("<int:pk>/export.<str:format>", page),
        "-rename": ("<int:pk>/rename/", RenameView.as_view(model=model)),
        "-delete": ("<int:pk>/delete/", RemoveView.as_view(model=model)),
        "-share": ("<int:pk>/share/", ShareView.as_view(model=model)),
        "-shared": ("shared/<slug:slug>/", shared),
        "-shared-export": ("shared/<slug:slug>/export.<str:format>", shared),
    }
    return [
        path(prefix + route, handler, name=f"{model._meta.model_name}{suffix}")
        for suffix, (route, handler) in routes.items()
    ]
