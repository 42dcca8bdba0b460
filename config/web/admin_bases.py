"""What the jobs' admin classes share."""

from collections.abc import Iterable
from functools import partial
from typing import Any, TypeVar

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.html import format_html
from django_stubs_ext import StrOrPromise

from config.formats.text import to_number
from config.web.forms import GuardedForm, RevisionMixin
from config.web.history.idempotency import idempotent
from config.web.history.recording import changing
from config.web.history.tracked import count_of
from config.web.history.trash import move_to_trash, restore
from config.web.models import Editable, Member, Result
from config.web.permissions import allowed_actions
from config.web.pickers import ResultChoiceField, choice_label, with_size

_Record = TypeVar("_Record", bound=Editable)
_Member = TypeVar("_Member", bound=Member)
_Result = TypeVar("_Result", bound=Result)

_NAMES_SHOWN = 20
# Django's names of what goes, counts by model, missing permissions and protected records.
_Deletion = tuple[list[str], dict[str, int], set[str], list[str]]


class ResultListFilter(admin.RelatedFieldListFilter):
    """Tells results of one title apart, as their pickers do."""

    def field_choices(
        self, field: Any, request: HttpRequest, model_admin: object
    ) -> list[tuple[str, StrOrPromise]]:
        results = with_size(field.related_model.objects.all())
        return [(result.pk, choice_label(result)) for result in results]


def _points_at_result(field: Any) -> bool:
    return bool(field.is_relation) and issubclass(field.related_model, Result)


admin.FieldListFilter.register(_points_at_result, ResultListFilter, take_priority=True)


class _Selection(RevisionMixin):
    """The records that a user has chosen to delete."""

    def __init__(self, records: QuerySet[Any]) -> None:
        self.pks = sorted(records.values_list("pk", flat=True))

    def shown(self) -> object:
        return self.pks


class JobAdmin(admin.ModelAdmin[_Record]):
    """Searches, writes and keeps history as the site does, and leaves the trash out."""

    form: type[ModelForm[_Record]] = GuardedForm
    actions = ["delete_selected"]
    change_list_template = "admin/job_change_list.html"
    change_form_template = "admin/job_change_form.html"
    delete_confirmation_template = "admin/job_delete.html"
    search_fields = ["search_text"]
    show_full_result_count = False

    def get_search_results(
        self, request: HttpRequest, queryset: Any, search_term: str
    ) -> tuple[QuerySet[_Record], bool]:
        return queryset.search(search_term), False

    def admin_url(self, model_name: str | None, page: str, *args: object) -> str:
        return reverse(f"admin:{self.opts.app_label}_{model_name}_{page}", args=args)

    def label(self, record: Editable) -> str:
        """Return enough words to tell a record from its namesakes, before it is deleted."""
        if isinstance(record, Result):
            return f"{record.label} ({record.tally}, {record.when})"
        return f"{record.describe()}, in {record.result.label} ({record.result.when})"

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return idempotent(request, partial(self._edit, request, *args, **kwargs))

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        handle = partial(super().changelist_view, request, *args, **kwargs)
        if "post" in request.POST:  # It is the yes to a deletion.
            return idempotent(request, handle)
        return handle()

    def delete_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return idempotent(request, partial(super().delete_view, request, *args, **kwargs))

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        """Show one Save, and a second only where rows are typed one after another."""
        another = bool(self.model.result_field and context["original"] is None)
        context |= {"show_save_and_continue": False, "show_save_and_add_another": another}
        return super().render_change_form(request, context, *args, **kwargs)

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        """A result's picker tells them apart, and goes without Django's row of icons."""
        if not db_field.is_relation:
            return super().formfield_for_dbfield(db_field, request, **kwargs)
        return self.formfield_for_foreignkey(
            db_field, request, form_class=ResultChoiceField, **kwargs
        )

    def save_model(
        self, request: HttpRequest, obj: _Record, form: GuardedForm | None, change: bool
    ) -> None:
        if not change or form is None or form.has_changed():
            super().save_model(request, obj, form, change)

    def history_view(
        self, request: HttpRequest, object_id: str, extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if record := self.get_object(request, object_id):
            return redirect(record.result.url("history"))
        return super().history_view(request, object_id, extra_context)

    def _edit(
        self,
        request: HttpRequest,
        object_id: str | None,
        form_url: str,
        extra_context: dict[str, Any] | None,
    ) -> HttpResponse:
        """Keep what was typed for a record that has gone: offer to restore it, or add it anew."""
        if request.method == "POST":
            self._lock()
        if request.method == "POST" and object_id and not self.get_object(request, object_id):
            from_a_page = any(name.startswith("initial-") for name in request.POST)
            trashed = self._restorable(request, object_id)
            if trashed and "_restore" in request.POST:
                restore(trashed)
            elif trashed and from_a_page:
                return TemplateResponse(request, "web/restore_and_save.html")
            elif from_a_page and self.has_add_permission(request):
                object_id = None
                form_url = self.admin_url(self.opts.model_name, "add")
        return super().changeform_view(request, object_id, form_url, extra_context)

    def _restorable(self, request: HttpRequest, object_id: str) -> Result | None:
        """Return what this user could take out of the trash to bring the record back."""
        record = self.model._base_manager.filter(pk=to_number(object_id)).first()
        if not record:
            return None
        result = record.result
        may = allowed_actions(request.user, type(result))
        if not (may["delete"] and result.in_trash().contains(result)):
            return None
        if result.parent and result.parent.deleted_at:
            return result.parent
        return result

    def _lock(self) -> None:
        with changing() as change:  # Joins the request's change, so the lock lasts.
            change.lock_app(self.model)

    @admin.action(permissions=["delete"], description="Delete selected %(verbose_name_plural)s")
    def delete_selected(
        self, request: HttpRequest, queryset: QuerySet[_Record]
    ) -> HttpResponse | None:
        """Django's own action would load every row, and send each one's id back and forth."""
        if "post" in request.POST:
            self._lock()
        selection = _Selection(queryset)
        if "post" in request.POST and not selection.is_stale(request.POST):
            self.delete_queryset(request, queryset)
            return None
        context = {
            **self.admin_site.each_context(request),
            "title": f"Delete {count_of(self.model, len(selection.pks))}?",
            "opts": self.opts,
            "deleted_objects": [self.label(record) for record in queryset[:_NAMES_SHOWN]],
            "more": max(len(selection.pks) - _NAMES_SHOWN, 0),
            "selected": request.POST.getlist("_selected_action"),
            "revision": selection.revision,
        }
        return TemplateResponse(request, self.delete_confirmation_template, context)

    def get_deleted_objects(self, objs: Iterable[Editable], request: HttpRequest) -> _Deletion:
        """Name the records alone. Django would load and list every row that goes with them."""
        return [self.label(record) for record in objs], {}, set(), []

    def message_user(
        self,
        request: HttpRequest,
        message: StrOrPromise,
        level: int | str = messages.INFO,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        if level != messages.SUCCESS:  # The change announces itself, with its Undo.
            super().message_user(request, message, level, *args, **kwargs)

    def log_addition(self, *args: Any, **kwargs: Any) -> Any:
        """The result's history takes the place of Django's log."""

    log_change = log_deletions = log_addition


class MemberAdmin(JobAdmin[_Member]):
    def get_queryset(self, request: HttpRequest) -> QuerySet[_Member]:
        outside_trash = {f"{self.model.result_field}__deleted_at": None}
        return super().get_queryset(request).filter(**outside_trash)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[_Member]) -> None:
        with changing() as change:
            change.watch(queryset)
            queryset.delete()


class ResultAdmin(JobAdmin[_Result]):
    def delete_model(self, request: HttpRequest, obj: Result) -> None:
        move_to_trash(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Result]) -> None:
        if results := list(queryset):
            move_to_trash(*results)

    def link_to_rows(self, result: Result, model_name: str, text: str, query: str = "") -> str:
        rows = self.admin_url(model_name, "changelist")
        url = f"{rows}?{self.opts.model_name}__id__exact={result.pk}{query}"
        return format_html('<a href="{}">{}</a>', url, text)
