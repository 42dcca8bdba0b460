from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.html import format_html

from campus.forms import FileForm, NoteForm
from campus.models import Mention, MentionQuerySet, Notebook, NoteFile
from campus.rules import excerpt
from config.formats.text import counted
from config.web.admin_bases import MemberAdmin, ResultAdmin
from config.web.history.recording import changing
from config.web.views.base import PAGE_SIZE


@admin.register(Notebook)
class NotebookAdmin(ResultAdmin[Notebook]):
    list_display = ["title", "summary", "site_list", "changed_at"]
    list_filter = ["changed_at"]
    fields = ["title", "extra_phrases", "summary", "notes", "construction_sites"]
    readonly_fields = ["summary", "notes", "construction_sites"]

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        changelist = super().get_changelist_instance(request)
        Notebook.figures_of(changelist.result_list)  # All at once, for the cache.
        return changelist

    @admin.display(description="places listed")
    def site_list(self, notebook: Notebook) -> str:
        text = counted(notebook.figures.listed, "place")
        return self.link_to_rows(notebook, "mention", text, "&show=sites")

    def notes(self, notebook: Notebook) -> str:
        if not notebook.pk:
            return "Save the notebook, then add notes to it."
        notes = self.link_to_rows(notebook, "mention", counted(notebook.figures.notes, "note"))
        files = self.link_to_rows(notebook, "notefile", counted(notebook.files.count(), "file"))
        add = f"{self.admin_url('mention', 'add')}?notebook={notebook.pk}"
        return format_html('{} · {} · <a href="{}">Add a note</a>', notes, files, add)

    @admin.display(description="places listed")
    def construction_sites(self, notebook: Notebook) -> str:
        if not notebook.pk:
            return "None yet."
        places = notebook.mentions.construction_sites().values_list("place", flat=True)
        context = {"places": places[:PAGE_SIZE], "link": self.site_list(notebook)}
        return render_to_string("campus/admin_sites.html", context)


class SitesFilter(admin.SimpleListFilter):
    title = "list"
    parameter_name = "show"

    def lookups(self, request: HttpRequest, model_admin: object) -> list[tuple[str, str]]:
        return [("sites", "The note that lists each place")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Mention]) -> QuerySet[Mention]:
        if self.value() and isinstance(queryset, MentionQuerySet):
            return queryset.filter(pk__in=queryset.construction_sites())
        return queryset


@admin.register(Mention)
class MentionAdmin(MemberAdmin[Mention]):
    form = NoteForm
    list_display = ["place", "short_comment", "state", "on", "notebook"]
    list_filter = ["notebook", SitesFilter]
    list_select_related = ["notebook"]
    ordering = ["notebook", "position", "pk"]

    def get_fields(self, request: HttpRequest, obj: object = None) -> list[Any]:
        fields = ["notebook", "place", "comment", "chosen_state", "day"]
        return [*fields, "source"] if obj else fields

    def get_readonly_fields(self, request: HttpRequest, obj: object = None) -> list[str]:
        return ["notebook", "source"] if obj else []

    def source(self, mention: Mention) -> str:
        return mention.file.name if mention.file else "Typed in Lineup"

    @admin.display(description="comment")
    def short_comment(self, mention: Mention) -> str:
        return excerpt(mention.comment, 60)


@admin.register(NoteFile)
class NoteFileAdmin(MemberAdmin[NoteFile]):
    form = FileForm
    list_display = ["name", "day", "notebook"]
    list_filter = ["notebook"]
    fields = ["notebook", "name", "day", "text"]

    def has_view_permission(self, request: HttpRequest, obj: NoteFile | None = None) -> bool:
        """A file may hold talk that is no note, so only editors see its text."""
        return self.has_change_permission(request, obj)

    def get_readonly_fields(self, request: HttpRequest, obj: object = None) -> list[str]:
        return ["notebook"] if obj else []

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[NoteFile]) -> None:
        with changing() as change:
            change.lock_app(NoteFile)
            for file in queryset:
                file.delete()
            change.summary = ""  # The history counts them.

    def get_queryset(self, request: HttpRequest) -> QuerySet[NoteFile]:
        return super().get_queryset(request).select_related("notebook").defer("text", "lines")
