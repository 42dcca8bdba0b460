"""Access tokens: their page, and how a request is let in by one."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect
from django.utils.deprecation import MiddlewareMixin
from django.views.generic import CreateView

from config.accounts.models import _PREFIX, AccessToken, _digest
from config.web.routes import _FOR_SCRIPTS


class _TokensView(CreateView[AccessToken, Any]):
    model = AccessToken
    fields = ["name"]
    template_name = "registration/tokens.html"

    def post(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        if (pk := request.POST.get("revoke", "")[:18]).isdecimal():
            request.user.access_tokens.filter(pk=pk).delete()
            messages.success(request, "The token is revoked.")
            return redirect(request.path)
        return super().post(request, *args, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        token = form.instance
        token.user = self.request.user
        if token.user.access_tokens.filter(name=token.name).exists():
            form.add_error("name", "You have a token of this name. Revoke it, or choose another.")
            return self.form_invalid(form)
        return self.render_to_response({"made": token, "text": token._issue()})


class _BearerMiddleware(MiddlewareMixin):
    """Stands ahead of the CSRF and sign-in checks, which a token replaces for scripts."""

    def process_view(self, request: Any, view: Any, *args: Any) -> HttpResponse | None:
        scheme, _, text = request.headers.get("Authorization", "").partition(" ")
        # A proxy in front may send bearer tokens of its own along with a browser's session.
        foreign = settings.SESSION_COOKIE_NAME in request.COOKIES and not text.startswith(_PREFIX)
        if scheme.lower() != "bearer" or foreign or not getattr(view, "login_required", True):
            return None
        route = request.resolver_match
        if route.namespace == "admin" or not (route.url_name or "").endswith(_FOR_SCRIPTS):
            return _unknown("A token works only for imports, downloads and list.json.")
        request.by_token = request.csrf_processing_done = True
        owners = User.objects.filter(is_active=True, access_tokens__digest=_digest(text.strip()))
        if not (owner := owners.first()):
            return _unknown("This token is mistyped or revoked, or its owner is deactivated.")
        request.user = owner
        return None

    def process_response(self, request: HttpRequest, response: Any) -> HttpResponseBase:
        if not getattr(request, "by_token", False):
            return response  # type: ignore[no-any-return]
        list(messages.get_messages(request))  # There is no page to show them on.
        if response.status_code >= 400 and not isinstance(response, JsonResponse):
            error = getattr(response, "explanation", response.reason_phrase)
            return JsonResponse({"error": error}, status=response.status_code)
        return response  # type: ignore[no-any-return]


def _unknown(error: str) -> JsonResponse:
    return JsonResponse({"error": error}, status=401, headers={"WWW-Authenticate": "Bearer"})
