from typing import Any

from axes.admin import AccessAttemptAdmin
from axes.models import AccessAttempt
from django.apps import apps
from django.contrib import admin, messages
from django.contrib.admin import actions
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import AdminPasswordChangeForm, AdminUserCreationForm, UserChangeForm
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.contrib.contenttypes.views import shortcut
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import ManyToManyField, Model, QuerySet
from django.forms import CheckboxSelectMultiple, ModelForm, ModelMultipleChoiceField
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from config.accounts.forms import AccessForm
from config.accounts.models import AccessToken
from config.accounts.revoking import keep_tokens, revoke_for_new_password
from config.accounts.roles import Access, access_by_job, edits, lock_owners, ready_made_groups
from config.formats.text import counted, to_number
from config.web.forms import TickField
from config.web.permissions import OWNER

admin.site.site_header = admin.site.site_title = "Lineup"
admin.site.index_title = "Admin"
admin.site.enable_nav_sidebar = False
apps.get_app_config("auth").verbose_name = "Accounts"
admin.site.unregister(User)
# Only the lockouts: axes' two logs are switched off.
admin.site.register(AccessAttempt, AccessAttemptAdmin)

_ACCESS_FIELDS = list(AccessForm.declared_fields)
_ACCESS: Any = {
    "fields": _ACCESS_FIELDS,
    "description": "View reads and downloads. Edit also changes things, here in the admin too. "
    "A superuser has every app, whatever these say.",
}


@admin.site.admin_view
def view_on_site(request: HttpRequest, content_type_id: str, object_id: str) -> HttpResponse:
    """Django's own gives any staff member the address of any record, even one that is a secret."""
    kind = get_object_or_404(ContentType, pk=to_number(content_type_id))
    if not request.user.has_perm(f"{kind.app_label}.view_{kind.model}"):
        raise PermissionDenied
    return shortcut(request, kind.pk, object_id)


@transaction.atomic
def _check_another_owner_stays(user: User) -> None:
    # Locked, so that two owners can't each step down trusting the other to stay.
    owners = lock_owners()
    others = [owner for owner in owners if owner != user and owner.has_usable_password()]
    if user in owners and not others:
        raise ValidationError(
            "This is the only account that can manage users. Make another a superuser first."
        )


class _AccessByJobForm(AccessForm, ModelForm[User]):
    """Shows a user's groups as access to each job. The groups stay unless that is changed."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        groups = self.instance.groups.all() if self.instance.pk else []
        for job, access in access_by_job(groups).items():
            self.initial[job.label] = access
            # So that a change is one from what the page showed, even if it is sent twice.
            self.fields[job.label].show_hidden_initial = True

    def clean(self) -> dict[str, Any] | None:
        data = self.cleaned_data
        if set(_ACCESS_FIELDS) & set(self.changed_data):
            own = [each for each in data.get("groups", []) if each.name not in ready_made_groups()]
            data["groups"] = own + self.chosen_groups()
        return super().clean()


class _NewColleagueForm(_AccessByJobForm, AdminUserCreationForm):
    pass


class _ColleagueForm(_AccessByJobForm, UserChangeForm[User]):
    def clean(self) -> dict[str, Any] | None:
        if not all(map(self.cleaned_data.get, OWNER)):
            _check_another_owner_stays(self.instance)
        return super().clean()


class _PasswordForm(AdminPasswordChangeForm):  # type: ignore[type-arg]
    keep_tokens = TickField()

    def save(self, commit: bool = True) -> User:
        if self.cleaned_data["keep_tokens"]:
            keep_tokens(self.user)
        user: User = super().save(commit)
        if not user.has_usable_password():  # Django tells no validator of a disabled password.
            revoke_for_new_password(user)
        return user

    def clean_usable_password(self) -> str:
        usable: str = self.cleaned_data["usable_password"]
        if usable == "false":
            _check_another_owner_stays(self.user)
        return usable


@admin.register(User)
class ColleagueAdmin(UserAdmin[User]):
    """Adds a colleague, with their role, on one screen."""

    form = _ColleagueForm
    add_form = _NewColleagueForm
    change_password_form = _PasswordForm
    change_user_password_template = "admin/set_password.html"
    change_list_template = "admin/user_list.html"
    actions = ["delete_selected", "_revoke_tokens"]
    list_display = ["username", "role", "is_active", "last_login"]
    list_filter = ["groups", "is_active"]
    add_fieldsets = [
        (None, {"fields": ["username", "password1", "password2"]}),
        ("Access", _ACCESS),
        ("More", {"classes": ["collapse"], "fields": ["groups"]}),
    ]
    add_form_template = "admin/change_form.html"
    fieldsets = [
        (None, {"fields": ["username", "password", "is_active", "is_superuser"]}),
        ("Access", _ACCESS),
        (
            "More",
            {
                "classes": ["collapse"],
                "fields": [
                    "first_name",
                    "last_name",
                    "email",
                    "is_staff",
                    "groups",
                    "user_permissions",
                ],
            },
        ),
    ]
    filter_horizontal = ["user_permissions"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).prefetch_related("groups")

    def role(self, user: User) -> str:
        if user.is_superuser:
            return "Owner"
        return ", ".join(map(str, user.groups.all())) or "None"

    @admin.action(permissions=["change"], description="Revoke selected users' access tokens")
    def _revoke_tokens(self, request: HttpRequest, users: QuerySet[User]) -> None:
        count, _ = AccessToken.objects.filter(user__in=users).delete()
        self.message_user(request, f"Revoked {counted(count, 'access token')}.")

    @admin.action(permissions=["delete"], description="Delete selected users")
    def delete_selected(self, request: HttpRequest, users: QuerySet[User]) -> HttpResponse | None:
        if not users.filter(username=request.user.get_username()):
            return actions.delete_selected(self, request, users)
        messages.error(request, "Nothing was deleted: you can't delete your own account.")
        return None

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return obj != request.user and super().has_delete_permission(request, obj)

    def formfield_for_manytomany(
        self, db_field: "ManyToManyField[Model, Model]", request: HttpRequest, **kwargs: Any
    ) -> "ModelMultipleChoiceField[Model] | None":
        if db_field.name == "groups":
            kwargs["widget"] = CheckboxSelectMultiple
            kwargs["help_text"] = (
                "Producers edit every app, and Viewers view every app. "
                "Changing the access above chooses among the ready-made groups for you."
            )
        return super().formfield_for_manytomany(db_field, request, **kwargs)

    def save_model(
        self, request: HttpRequest, obj: User, form: ModelForm[User], change: bool
    ) -> None:
        """Editors and superusers get access to the admin, and lose it with their role."""
        # As the page showed it, since a form that is sent twice repeats its old staff status.
        shown = [form.data.get(form.add_initial_prefix(name)) for name in _ACCESS_FIELDS]
        was_editor = Access.EDIT in shown
        if change and not any(shown):
            was_editor = edits(obj.groups.all())
        is_editor = edits(form.cleaned_data["groups"])
        if was_editor != is_editor or "is_superuser" in form.changed_data:
            obj.is_staff = is_editor or obj.is_superuser
        super().save_model(request, obj, form, change)

    def response_add(
        self, request: HttpRequest, obj: User, post_url_continue: str | None = None
    ) -> HttpResponse:
        # Django's user admin would go on to a second screen.
        return admin.ModelAdmin.response_add(self, request, obj, post_url_continue)
