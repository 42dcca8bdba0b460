"""What the jobs' admin classes share."""

from collections import Counter
from typing import Any

from django.contrib import admin
from django.contrib.auth import get_permission_codename
from django.db import transaction
from django.db.models import QuerySet
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html

from config.web.forms import GuardedForm
from config.web.models import Result


class JobAdmin(admin.ModelAdmin[Any]):
    """Searches as the site does, links to the import page, and guards against lost edits."""

    form: type[ModelForm[Any]] = GuardedForm
    change_list_template = "admin/job_change_list.html"
    search_fields = ["search_text"]
    show_full_result_count = False

    def get_search_results(
        self, request: HttpRequest, queryset: Any, search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        return queryset.search(search_term), False

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        guarded = obj and self.has_change_permission(request, obj)
        return [*super().get_fields(request, obj), *(["revision"] if guarded else [])]

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        """Typing for a record that was deleted meanwhile comes back as a new one."""
        deleted = request.method == "POST" and not self.get_object(request, object_id)
        if deleted and "revision" in request.POST and self.has_add_permission(request):
            return self.add_view(request, self.admin_url(self.opts.model_name, "add"))
        return super().change_view(request, object_id, form_url, extra_context)

    def admin_url(self, model_name: str | None, page: str, *args: object) -> str:
        return reverse(f"admin:{self.opts.app_label}_{model_name}_{page}", args=args)


class MemberAdmin(JobAdmin):
    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if change:  # The row may be leaving this result for another.
            self.get_queryset(request).get(pk=obj.pk).result.touch()
        super().save_model(request, obj, form, change)

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        for result in {member.result for member in queryset}:
            result.touch()
        queryset.delete()


class ResultAdmin(JobAdmin):
    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[str], dict[str, int], set[str], list[str]]:
        """Count what goes with each result. Django would load and list every row."""
        counts = Counter({self.opts: len(objs)})
        for result in objs:
            counts.update({rows.model._meta: rows.count() for rows in result.contents()})
        forbidden = {
            str(opts.verbose_name)
            for opts in +counts
            if not request.user.has_perm(
                f"{opts.app_label}.{get_permission_codename('delete', opts)}"
            )
        }
        summary = {str(opts.verbose_name_plural): count for opts, count in counts.items()}
        return [str(result) for result in objs], summary, forbidden, []

    def link_to_rows(self, result: Result, model_name: str, text: str, query: str = "") -> str:
        url = self.admin_url(model_name, "changelist")
        return format_html(
            '<a href="{}?{}__id__exact={}{}">{}</a>',
            url,
            self.opts.model_name,
            result.pk,
            query,
            text,
        )
