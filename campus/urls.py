from django.urls import path

from campus.models import Notebook
from campus.views import compare, files, listing, notebooks, notes, phrases, places, sharing
from config.imports.urls import import_routes
from config.web.routes import for_scripts, result_routes

app_name = "campus"

_now_export = for_scripts(notebooks.NotebookView.as_view(now=True))
_NOTE = "<int:pk>/notes/<int:mention>"
_FILE = "<int:pk>/files/<int:file>"
_ROW = "<int:pk>/files/<int:notefile>"  # A row's editor takes its id under its model's name.

urlpatterns = [
    path("", listing.NotebookListView.as_view(), name="list"),
    *import_routes(Notebook),
    path("new/", listing.NewNotebookView.as_view(), name="notebook-new"),
    *result_routes(
        notebooks.NotebookView,
        sharing=sharing.ShareNotebookView,
        shared_view=sharing.SharedNotebookView,
    ),
    path("<int:pk>/now/", notebooks.NotebookView.as_view(now=True), name="notebook-now"),
    path("<int:pk>/now/export.<str:format>", _now_export, name="now-export"),
    path("<int:pk>/note/", notes.AddNoteView.as_view(), name="notebook-note"),
    path(f"{_NOTE}/", notes.EditNoteView.as_view(), name="notebook-edit"),
    path(f"{_NOTE}/remove/", notes.RemoveNoteView.as_view(), name="notebook-remove"),
    path("<int:pk>/mark/", places.MarkView.as_view(), name="notebook-mark"),
    path("<int:pk>/unmark/", places.UnmarkView.as_view(), name="notebook-unmark"),
    path("<int:pk>/phrases/", phrases.PhrasesView.as_view(), name="notebook-phrases"),
    path("<int:pk>/phrases/add/", phrases.AddPhraseView.as_view(), name="notebook-add-phrase"),
    path(
        "<int:pk>/phrases/decline/",
        phrases.DeclinePhraseView.as_view(),
        name="notebook-decline-phrase",
    ),
    path("<int:pk>/line/", files.FindLineView.as_view(), name="notebook-line"),
    path("<int:pk>/compare/", compare.CompareView.as_view(), name="notebook-compare"),
    path("<int:pk>/place/", places.PlaceView.as_view(), name="notebook-place"),
    path("<int:pk>/place/rename/", places.RenamePlaceView.as_view(), name="notebook-rename-place"),
    path("<int:pk>/place/forget/", places.ForgetNameView.as_view(), name="notebook-forget-name"),
    path("<int:pk>/files/", files.FilesView.as_view(), name="notebook-files"),
    path(f"{_FILE}/", files.FileView.as_view(), name="notebook-file"),
    path(f"{_FILE}/download/", files.DownloadFileView.as_view(), name="notebook-download"),
    path(f"{_ROW}/edit/", files.EditFileView.as_view(), name="notebook-edit-file"),
    path(f"{_ROW}/remove/", files.RemoveFileView.as_view(), name="notebook-remove-file"),
]
