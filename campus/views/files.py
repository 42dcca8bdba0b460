"""The files of a notebook: reading, downloading and editing them. Only editors see their text."""

from pathlib import PurePath
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.generic import DetailView

from campus.forms import FileForm
from campus.models import Notebook, NoteFile
from campus.views.base import NotebookEditView
from config.formats.text import to_number
from config.formats.writers import WRITERS
from config.web.views.base import JobView
from config.web.views.results import attachment_header
from config.web.views.rows import RemoveRowView, RowFormView

_LINES_PER_PAGE = 500


class FilesView(JobView, DetailView[Notebook]):
    model = Notebook
    template_name = "campus/files.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        page = self.paginate(self.object.files.defer("text", "lines"))
        return super().get_context_data(page=page, **kwargs)


class FileView(JobView, DetailView[Notebook]):
    model = Notebook
    action = "change_row"
    template_name = "campus/file.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        file = get_object_or_404(self.object.files, pk=self.kwargs["file"])
        page = self.paginate(file.text.removesuffix("\n").split("\n"), size=_LINES_PER_PAGE)
        line = to_number(self.request.GET.get("line"))
        if note := to_number(self.request.GET.get("note")):
            line = file.line_numbers().get(note, 0)
        if line and "page" not in self.request.GET:
            page = page.paginator.get_page((line - 1) // _LINES_PER_PAGE + 1)
        lines = enumerate(page, page.start_index())
        return super().get_context_data(file=file, page=page, lines=lines, sought=line, **kwargs)


class DownloadFileView(JobView):
    model = Notebook
    action = "change_row"

    def get(self, request: HttpRequest, pk: int, file: int) -> HttpResponse:
        notebook = get_object_or_404(Notebook, pk=pk)
        found = get_object_or_404(notebook.files, pk=file)
        # As text whatever it came as, so that no spreadsheet runs it.
        name = attachment_header(PurePath(found.name).stem, "txt", "notes")
        headers = {"Content-Disposition": name}
        return HttpResponse(found.text, WRITERS["txt"].media_type, headers=headers)


class EditFileView(NotebookEditView, RowFormView):
    other_model = NoteFile
    form_class = FileForm
    template_name = "campus/edit_file.html"


class RemoveFileView(RemoveRowView):
    model = Notebook
    other_model = NoteFile
    editor_route = "edit-file"


class FindLineView(JobView):
    """Leads from a warning, which names its file, to the line that it is about."""

    model = Notebook
    action = "change_row"

    def get(self, request: HttpRequest, pk: int) -> HttpResponse:
        notebook = get_object_or_404(Notebook, pk=pk)
        name = request.GET.get("source", "").replace("\0", "")
        file = notebook.files.only("notebook").filter(name=name).last()
        if not file:
            return redirect(notebook)
        line = to_number(request.GET.get("line"))
        return redirect(f"{file.get_absolute_url()}?line={line}#sought")
