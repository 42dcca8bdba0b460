"""The owner's side of invitations and reset links: making, listing and revoking them."""

from typing import Any, TypeVar, cast

from django.contrib import messages
from django.contrib.auth.mixins import UserPassesTestMixin
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.timezone import now
from django.views.generic import FormView, View

from config.accounts.forms import InvitationForm, ResetForm
from config.accounts.models import Invitation
from config.accounts.roles import lock_owners
from config.web.permissions import is_owner
from config.web.views.manage import public_link

_Form = TypeVar("_Form", bound=ModelForm[Invitation])


class _OwnerView(UserPassesTestMixin, View):
    def test_func(self) -> bool:
        return is_owner(self.request.user)


class _MakeLinkView(_OwnerView, FormView[_Form]):
    def issue(self, invitation: Invitation, earlier: Q) -> HttpResponse:
        """A person has one link at a time, so a form that is sent twice leaves no stray one."""
        lock_owners()
        Invitation.objects.filter(expires_at__lte=now()).delete()
        replaced, _ = Invitation.objects.filter(earlier).delete()
        invitation.made_by = cast(User, self.request.user)
        link = public_link(self.request, reverse("join", args=[invitation.issue()]))
        context = {"invitation": invitation, "link": link, "replaced": replaced}
        return render(self.request, "registration/link.html", context)


class InviteView(_MakeLinkView[InvitationForm]):
    form_class = InvitationForm
    template_name = "registration/invite.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        waiting = Invitation.objects.usable().select_related("user", "made_by")
        return super().get_context_data(waiting=waiting.prefetch_related("groups"), **kwargs)

    @transaction.atomic
    def form_valid(self, form: InvitationForm) -> HttpResponse:
        response = self.issue(form.instance, earlier=Q(user=None, name=form.instance.name))
        form.instance.groups.set(form.chosen_groups())
        return response


class ResetView(_MakeLinkView[ResetForm]):
    form_class = ResetForm
    template_name = "registration/reset.html"

    @transaction.atomic
    def form_valid(self, form: ResetForm) -> HttpResponse:
        form.instance.revoke_tokens = not form.cleaned_data["keep_tokens"]
        return self.issue(form.instance, earlier=Q(user=form.instance.user))


class RevokeInvitationView(_OwnerView):
    @transaction.atomic
    def post(self, request: HttpRequest, invitation: int) -> HttpResponse:
        lock_owners()
        revoked, _ = Invitation.objects.filter(pk=invitation).delete()
        if revoked:
            messages.success(request, "The link is revoked.")
        else:
            messages.info(request, "That link had already been used or revoked.")
        return redirect("invite")
