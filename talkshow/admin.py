from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from config.formats.text import counted
from config.web.admin_bases import MemberAdmin, ResultAdmin
from config.web.pickers import with_size
from talkshow import rules
from talkshow.forms.episodes import EpisodeAdminForm
from talkshow.forms.grid import GridRowForm, GuestFormSet
from talkshow.forms.guests import EpisodeChoiceField, GuestAdminForm
from talkshow.forms.pasting import PasteForm
from talkshow.models import Batch, Episode, Guest
from talkshow.rules import weights

# The result stands after its terms.
_FIELDS = [*rules.GUEST_FIELDS, "withdrawn"]
_FIELDS.insert(_FIELDS.index("starting_weight") + 1, "show_day")


class ShowDayMixin:
    @admin.display(description="show-day weight")
    def show_day(self, guest: Guest) -> str:
        """Return the stored weight, which `diet_start.js` replaces as the guest is typed."""
        stored = weights.display(guest.show_day_weight, guest.episode.unit) if guest.pk else ""
        return format_html("<output data-show-day>{}</output>", stored)


class GuestInline(ShowDayMixin, admin.TabularInline[Guest, Episode]):
    model = Guest
    form = GridRowForm
    formset = GuestFormSet
    readonly_fields = ["show_day"]
    max_num = rules.MAX_GUESTS
    view_on_site = False

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        if self.has_change_permission(request, obj) or self.has_add_permission(request, obj):
            return [*_FIELDS, "unit"]
        return _FIELDS

    def get_extra(self, request: HttpRequest, obj: Episode | None = None, **kwargs: Any) -> int:
        return 3 if obj else 10


@admin.register(Episode)
class EpisodeAdmin(ResultAdmin[Episode]):
    list_display = ["title", "show_date", "guest_count", "changed_at"]
    list_filter = ["show_date"]
    form = EpisodeAdminForm
    fields = ["title", "show_date", "unit"]
    change_form_template = "talkshow/admin_form.html"
    inlines = [GuestInline]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Episode]:
        return Episode.objects.with_guest_count().upcoming_first(timezone.localdate())

    def get_ordering(self, request: HttpRequest) -> list[Any]:
        return list(self.get_queryset(request).query.order_by)

    @admin.display(description="guests", ordering="guest_count")
    def guest_count(self, episode: Episode) -> int:
        return episode.guest_count

    def get_urls(self) -> list[URLPattern]:
        paste = self.admin_site.admin_view(require_POST(self.paste_view))
        return [path("paste/", paste, name="talkshow_episode_paste"), *super().get_urls()]

    def paste_view(self, request: HttpRequest) -> HttpResponse:
        """Read rows for `grid.js` to fill the grid with, and store nothing."""
        if not request.user.has_perm(Guest.permission("add")):
            raise PermissionDenied
        return JsonResponse(PasteForm(request.POST).read())

    def get_readonly_fields(self, request: HttpRequest, obj: Episode | None = None) -> list[str]:
        """It is the grid that checks a new date against the guests, and asks about their days."""
        if obj and not request.user.has_perm(Guest.permission("change")):
            return ["show_date"]
        return []

    def save_model(self, request: HttpRequest, obj: Episode, form: Any, change: bool) -> None:
        """The days are counted after the grid is saved, since it may be correcting a start."""
        if not change or form.has_changed():
            obj.save(recompute=False)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        form.instance.recompute()

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if episode := context["original"]:
            context["guests"] = episode.guests.in_running_order()
        for inline in context["inline_admin_formsets"]:
            context["move"] = inline.formset.move
        return super().render_change_form(request, context, *args, **kwargs)

    def response_post_save_change(self, request: HttpRequest, obj: Episode) -> HttpResponseRedirect:
        """Stay on the screen after a plain Save, since the running order is there."""
        return HttpResponseRedirect(self.admin_url("episode", "change", obj.pk))

    response_post_save_add = response_post_save_change


@admin.register(Guest)
class GuestAdmin(ShowDayMixin, MemberAdmin[Guest]):
    form = GuestAdminForm
    list_display = ["name", "episode", "days", "weight_at_start", "weight_on_show_day", "state"]
    list_filter = ["withdrawn", "episode__show_date"]
    fields = ["episode", *_FIELDS]
    readonly_fields = ["show_day"]

    @admin.display(description="starting weight", ordering="starting_weight")
    def weight_at_start(self, guest: Guest) -> str:
        return weights.display(guest.starting_weight, guest.episode.unit)

    @admin.display(description="show-day weight", ordering="show_day_weight")
    def weight_on_show_day(self, guest: Guest) -> str:
        return weights.display(guest.show_day_weight, guest.episode.unit)

    @admin.display(ordering="withdrawn")
    def state(self, guest: Guest) -> str:
        if guest.withdrawn:
            return "Withdrawn"
        return "Booked, in a tie" if guest.is_tied else "Booked"  # type: ignore[attr-defined]

    def get_fields(self, request: HttpRequest, obj: Guest | None = None) -> list[Any]:
        """The form's own fields are no part of a guest, so they go with the right to edit."""
        fields = super().get_fields(request, obj)
        if obj is None or self.has_change_permission(request, obj):
            return list(dict.fromkeys([*fields, *GuestAdminForm.declared_fields]))
        return [name for name in fields if name not in GuestAdminForm.declared_fields]

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        return super().formfield_for_foreignkey(db_field, request, form_class=EpisodeChoiceField)

    def get_queryset(self, request: HttpRequest) -> Any:
        guests: Any = super().get_queryset(request)
        equals = Guest.objects.filter(
            episode=OuterRef("episode"),
            show_day_weight=OuterRef("show_day_weight"),
            withdrawn=False,
        ).exclude(pk=OuterRef("pk"))
        return guests.annotate(is_tied=Exists(equals)).heaviest_first().select_related("episode")


@admin.register(Batch)
class BatchAdmin(ResultAdmin[Batch]):
    list_display = ["title", "episode_list", "changed_at"]
    list_filter = ["changed_at"]
    fields = ["title", "episode_list"]
    readonly_fields = ["episode_list"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Batch]:
        return with_size(Batch.objects.all())

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    @admin.display(description="episodes")
    def episode_list(self, batch: Batch) -> str:
        return self.link_to_rows(batch, "episode", counted(batch.size, "episode"))
