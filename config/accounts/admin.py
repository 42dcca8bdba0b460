from typing import Any

from axes.admin import AccessAttemptAdmin
from axes.models import AccessAttempt
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import User
from django.db.models import ManyToManyField
from django.forms import CheckboxSelectMultiple, ModelForm
from django.http import HttpRequest, HttpResponse

from config.accounts.roles import PRODUCERS

admin.site.site_header = admin.site.site_title = "Lineup"
admin.site.index_title = "Admin"
admin.site.unregister(User)
# Only the lockouts, so that one can be lifted: axes' two logs are switched off.
admin.site.register(AccessAttempt, AccessAttemptAdmin)


@admin.register(User)
class ColleagueAdmin(UserAdmin[User]):
    """Adds a colleague, with their role, on one screen."""

    add_fieldsets = [(None, {"fields": ["username", "password1", "password2", "groups"]})]
    add_form_template = "admin/change_form.html"
    filter_horizontal = ["user_permissions"]

    def formfield_for_manytomany(
        self, db_field: "ManyToManyField[Any, Any]", request: HttpRequest, **kwargs: Any
    ) -> Any:
        if db_field.name != "groups":
            return super().formfield_for_manytomany(db_field, request, **kwargs)
        return db_field.formfield(
            widget=CheckboxSelectMultiple,
            help_text="Producers edit everything, here too. Viewers only read the site.",
        )

    def save_model(
        self, request: HttpRequest, obj: User, form: ModelForm[User], change: bool
    ) -> None:
        if "groups" in form.changed_data and form.cleaned_data["groups"].filter(name=PRODUCERS):
            obj.is_staff = True
        super().save_model(request, obj, form, change)

    def response_add(
        self, request: HttpRequest, obj: User, post_url_continue: str | None = None
    ) -> HttpResponse:
        # Django's user admin would go on to a second screen.
        return admin.ModelAdmin.response_add(self, request, obj, post_url_continue)
