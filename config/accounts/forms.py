"""The forms that make a link, and the one that changes your own password."""

from typing import Any

from django import forms
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.models import Group, User

from config.accounts.models import Invitation
from config.accounts.revoking import keep_tokens
from config.accounts.roles import Access, group_for
from config.web.forms import TickField
from config.web.jobs import all_jobs


class AccessForm(forms.Form):
    """Has a field for each job, under the job's label."""

    def chosen_groups(self) -> list[Group]:
        groups = []
        for job in all_jobs():
            access = self.cleaned_data.get(job.label)
            if access in (Access.VIEW, Access.EDIT):
                groups.append(group_for(job, access))
        return groups


# Declared on the class, because that is where the admin looks for its fieldsets' fields.
for _job in all_jobs():
    AccessForm.declared_fields[_job.label] = forms.ChoiceField(
        label=_job.verbose_name, choices=Access.choices, initial=Access.NONE, required=False
    )


class InvitationForm(AccessForm, forms.ModelForm[Invitation]):
    class Meta:
        model = Invitation
        fields = ["name"]
        labels = {"name": "Who is it for?"}
        help_texts = {"name": "Only owners see this. The person chooses their own username."}

    def clean(self) -> None:
        super().clean()
        if not self.chosen_groups():
            raise forms.ValidationError("Choose View or Edit for at least one app.")


class ResetForm(forms.ModelForm[Invitation]):
    user = forms.ModelChoiceField(
        User.objects.filter(is_active=True).order_by("username"), label="Whose password?"
    )
    keep_tokens = TickField(
        label="Keep their access tokens", help_text="Their scripts then go on working."
    )

    class Meta:
        model = Invitation
        fields = ["user"]


class OwnPasswordForm(PasswordChangeForm):
    keep_tokens = TickField(
        label="Keep my access tokens", help_text="Your scripts then go on working."
    )

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(user, *args, **kwargs)
        if not user.access_tokens.exists():
            del self.fields["keep_tokens"]

    def save(self, commit: bool = True) -> User:
        if self.cleaned_data.get("keep_tokens"):
            keep_tokens(self.user)
        user: User = super().save(commit)
        return user
