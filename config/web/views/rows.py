"""Adding, editing and acting on one row, on its result's own page."""

from typing import Any, Generic, TypeVar

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.views.generic import UpdateView

from config.web.forms import RevisionMixin, refuse_unknown_fields
from config.web.history.recording import CannotChange, Draft, changing
from config.web.models import Editable, Member
from config.web.views.base import EditView

_Row = TypeVar("_Row", bound=Editable)


class _RowView(RevisionMixin, EditView):
    """The base for routes with the result's `pk` and a row's id, named after its model."""

    action = "change_row"
    other_model: type[Member] | None = None
    """The row's model, where that isn't the job's own."""

    @property
    def row_model(self) -> type[Member]:
        return self.other_model or self.job.row_model

    @property
    def gone(self) -> str:
        return f"That {self.row_model._meta.verbose_name} has been removed, or moved."

    @property
    def row_id(self) -> int | None:
        row_id: int | None = self.kwargs.get(self.row_model._meta.model_name)
        return row_id

    def get_object(self, queryset: object = None) -> Any:
        """Return the route's row. If it has gone, return a new one, so that no typing is lost."""
        if self.request.method == "POST":
            self.result.lock()
        model = self.row_model
        in_result = {model.result_field: self.result}
        stored = model._default_manager.filter(pk=self.row_id, **in_result).first()
        row = stored or model(**in_result)
        # Taken now, before a form writes its typing to the row.
        self._stored_values = model_to_dict(row)
        return row

    def get_stored_row(self) -> Any:
        """Return the route's row, or refuse if it has gone."""
        row = self.get_object()
        if not row.pk:
            raise CannotChange(self.gone)
        return row

    def shown(self) -> object:
        return self._stored_values


class RowFormView(_RowView, UpdateView[Any, Any]):
    """Edits the route's row, or adds one where the route names none."""

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if self.row_id and not self.get_object().pk:
            messages.info(request, self.gone)
            return self.back()
        return super().get(request, *args, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        if "revision" in self.request.POST:  # It was Remove that was pressed: see RemoveRowView.
            return self.form_invalid(form)
        if not (form.instance.pk or self.may("add_row")):
            raise PermissionDenied
        form.save()
        return self.back()

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            row=self.object,
            revision=self.revision,
            result=self.result,
            here=self.result.url(),
            **kwargs,
        )


class RowActionView(_RowView, Generic[_Row]):
    """A button that does one thing to one row, and leads back to the result's page."""

    def post(self, request: HttpRequest, **kwargs: int) -> HttpResponse:
        refuse_unknown_fields(request)
        with changing() as change:
            self.act(self.get_stored_row(), change)
        return self.back()

    def act(self, row: _Row, change: Draft) -> None:
        raise NotImplementedError


class RemoveRowView(_RowView):
    """An editor's Remove button sends the `revision` of the row that the editor showed."""

    action = "delete_row"
    editor_route = "edit"

    def post(self, request: HttpRequest, **kwargs: int) -> HttpResponse:
        row = self.get_stored_row()
        if self.is_stale(request.POST):
            raise CannotChange(
                f"Someone else changed {row.label} after you opened this, so nothing was "
                "removed. Check it, then press Remove again."
            )
        row.delete()
        return self.back()

    def after_refusal(self) -> HttpResponseRedirect:
        """Lead to the row's editor, with any of its fields, so that it shows the typing again."""
        if not self._stored_values["id"]:
            return self.back()
        from_editor = any(name.startswith("initial-") for name in self.request.POST)
        editor = self.result.url(self.editor_route, self.result.pk, self.row_id) + self.query_string
        return HttpResponseRedirect(editor, preserve_request=from_editor)
