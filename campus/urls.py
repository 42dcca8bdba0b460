from django.urls import path

from campus import editing, views
from campus.models import Notebook
from config.web.routes import _for_scripts, _unless, job_routes, result_routes
from config.web.views.rows import _RemoveRowView

app_name = "campus"

_edit = _unless("line", editing._EditFileView.as_view(), editing._EditLineView.as_view())
_now_export = _for_scripts(views.NotebookView.as_view(now=True))
urlpatterns = [
    *job_routes(views.NotebookListView, views.NotebookImportView),
    *result_routes(views.NotebookView),
    path("<int:pk>/now/", views.NotebookView.as_view(now=True), name="notebook-now"),
    path("<int:pk>/now/export.<str:format>", _now_export, name="now-export"),
    path("<int:pk>/note/", editing._NoteView.as_view(), name="notebook-note"),
    path("<int:pk>/mark/", editing._MarkView.as_view(), name="notebook-mark"),
    path("<int:pk>/line/", editing._FindLineView.as_view(), name="notebook-line"),
    path("<int:pk>/compare/", views.CompareView.as_view(), name="notebook-compare"),
    path("<int:pk>/place/", views.PlaceView.as_view(), name="notebook-place"),
    path("<int:pk>/files/<int:file>/", views.FileView.as_view(), name="notebook-file"),
    path(
        "<int:pk>/files/<int:notefile>/edit/",
        _unless("remove", _edit, _RemoveRowView.as_view(model=Notebook)),
        name="notebook-edit",
    ),
]
