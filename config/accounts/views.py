import json
from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm, SetPasswordForm, UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView, PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.db import transaction
from django.forms import BaseForm, Form
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.decorators import method_decorator
from django.views.decorators.debug import sensitive_post_parameters
from django.views.generic import FormView, View

from config.accounts.forms import OwnPasswordForm
from config.accounts.models import Invitation, token_digest
from config.accounts.revoking import keep_tokens
from config.accounts.roles import edits, lock_owners
from config.ops.errors import error_page
from config.web.models import WelcomeLink

_BACKEND = "django.contrib.auth.backends.ModelBackend"


class SignInView(LoginView):
    """Hands back a form that was waiting: see `middleware.SignInRequiredMiddleware`."""

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(waiting=self.request.POST.get("waiting"), **kwargs)

    def get_form_kwargs(self) -> dict[str, Any]:
        """Coming back from a lockout sends only what was waiting, which is no try at signing in."""
        kwargs = super().get_form_kwargs()
        if "username" not in self.request.POST:
            kwargs |= {"data": None, "files": None}
        return kwargs

    def get_redirect_url(self) -> str:
        """Signing out takes a POST, so it is no page to go on to."""
        url = super().get_redirect_url()
        return "" if url.endswith("/logout/") else url

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        response = super().form_valid(form)
        with suppress(ValueError, TypeError, RecursionError):
            waiting = json.loads(self.request.POST.get("waiting", ""))
            typed = [(str(name), str(value)) for name, value in waiting]
            context = {"typed": typed, "action": self.get_success_url()}
            return render(self.request, "registration/resend.html", context)
        return response


class PasswordView(SuccessMessageMixin[Form], PasswordChangeView):
    form_class = OwnPasswordForm
    template_name = "registration/password.html"
    success_url = reverse_lazy("home")
    success_message = "Your password is changed."


@method_decorator(login_not_required, name="dispatch")
class WelcomeView(FormView[UserCreationForm[User]]):
    """Makes the first account and signs it in."""

    template_name = "registration/welcome.html"
    form_class = UserCreationForm[User]

    @transaction.atomic
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        # Of two requests that race, the second waits here and then finds the link gone.
        self.link = WelcomeLink.objects.select_for_update().filter(token=kwargs["token"])
        if not self.link or User.objects.exists():
            if _sign_in_again(request) or request.user.is_authenticated:
                return redirect("home")
            return error_page(404, "This link doesn't work", "It is mistyped, or it has been used.")
        return super().dispatch(request, *args, **kwargs)

    def form_valid(self, form: UserCreationForm[User]) -> HttpResponse:
        form.instance.is_staff = form.instance.is_superuser = True
        self.link.delete()
        login(self.request, form.save(), backend=_BACKEND)
        return redirect("home")


@method_decorator([login_not_required, sensitive_post_parameters()], name="dispatch")
class JoinView(View):
    """Uses an invitation or a reset link, and signs its person in. Only a POST spends it."""

    def get(self, request: HttpRequest, token: str) -> HttpResponse:
        invitation = Invitation.objects.usable().filter(digest=token_digest(token)).first()
        if not invitation:
            return _dead_link()
        return self._page(invitation, _join_form(invitation))

    def post(self, request: HttpRequest, token: str) -> HttpResponse:
        found = Invitation.objects.filter(digest=token_digest(token))
        with transaction.atomic():
            # The second of a race waits here, and then finds the link gone or the username taken.
            lock_owners()
            if invitation := found.usable().first():
                return self._use(invitation)
        # A failed sign-in is stored with its address, so none is tried at a link that may revive.
        if not found and _sign_in_again(request):
            return redirect("home")
        return _dead_link()

    def _use(self, invitation: Invitation) -> HttpResponse:
        form = _join_form(invitation, self.request.POST)
        if not form.is_valid():
            return self._page(invitation, form)
        if invitation.user and not invitation.revoke_tokens:
            keep_tokens(invitation.user)
        user = form.save()  # A new password ends the account's sessions.
        if invitation.user:
            messages.success(self.request, "Your password is changed.")
        else:
            user.groups.set(invitation.groups.all())
            user.is_staff = edits(user.groups.all())
            user.save()
        invitation.delete()
        login(self.request, user, backend=_BACKEND)
        return redirect("home")

    def _page(self, invitation: Invitation, form: BaseForm) -> HttpResponse:
        context = {"invitation": invitation, "form": form}
        return render(self.request, "registration/join.html", context)


def _join_form(
    invitation: Invitation, data: QueryDict | None = None
) -> "SetPasswordForm[User] | UserCreationForm[User]":
    if invitation.user:
        return SetPasswordForm(invitation.user, data)
    return UserCreationForm(data)


def _dead_link() -> HttpResponse:
    return error_page(
        404,
        "This link doesn't work",
        "It is mistyped, used, revoked or more than a week old. If you have used it, your account "
        "is ready on the home page. If not, ask whoever sent it for a new one.",
    )


def _sign_in_again(request: HttpRequest) -> bool:
    """Sign in the second half of a double click, which finds its link spent but has the password.

    Return whether that worked.
    """
    sent = request.POST
    password = sent.get("password1") or sent.get("new_password1")
    form = AuthenticationForm(request, {"username": sent.get("username"), "password": password})
    if form.is_valid():
        login(request, form.get_user())
    return form.is_valid()
