"""Access tokens: their page, and how a request is let in by one."""

from collections.abc import Callable
from typing import cast

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect
from django.urls import is_valid_path
from django.utils.deprecation import MiddlewareMixin
from django.views.decorators.http import require_POST
from django.views.generic import CreateView

from config.accounts.models import TOKEN_PREFIX, AccessToken, token_digest


class TokensView(CreateView[AccessToken, ModelForm[AccessToken]]):
    model = AccessToken
    fields = ["name"]
    template_name = "registration/tokens.html"

    def form_valid(self, form: ModelForm[AccessToken]) -> HttpResponse:
        token = form.instance
        token.user = cast(User, self.request.user)
        if token.user.access_tokens.filter(name=token.name).exists():
            form.add_error("name", "You have a token of this name. Revoke it, or choose another.")
            return self.form_invalid(form)
        return self.render_to_response({"made": token, "text": token.issue()})


@require_POST
def revoke_token(request: HttpRequest, access_token: int) -> HttpResponse:
    cast(User, request.user).access_tokens.filter(pk=access_token).delete()
    messages.success(request, "The token is revoked.")
    return redirect("tokens")


class _ScriptRequest(HttpRequest):
    by_token: bool
    csrf_processing_done: bool


class BearerMiddleware(MiddlewareMixin):
    """Stands ahead of the CSRF and sign-in checks, which a token replaces, and of all refusals."""

    def process_view(
        self, request: _ScriptRequest, view: Callable[..., object], *args: object
    ) -> HttpResponse | None:
        text = _token(request)
        if text is None or not getattr(view, "login_required", True):
            return None
        if not getattr(view, "takes_tokens", False):
            return _unauthorized("A token works only for imports, exports and list.json.")
        if not text:
            return _unauthorized("Send the header as 'Authorization: Bearer' and then your token.")
        owners = User.objects.filter(is_active=True, access_tokens__digest=token_digest(text))
        owner = owners.first()
        if not owner:
            return _unauthorized("This token is mistyped or revoked, or its owner is deactivated.")
        request.user = owner
        request.by_token = request.csrf_processing_done = True
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, PermissionDenied) and getattr(request, "by_token", False):
            return JsonResponse({"error": str(error)}, status=403)
        return None

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if _token(request) is None or isinstance(response, JsonResponse):
            return response
        if response.status_code == 301:  # curl would take it for success.
            return JsonResponse({"error": f"The address is {response['Location']}"}, status=404)
        if response.status_code >= 400:
            error = getattr(response, "explanation", response.reason_phrase)
            kept = {name: response[name] for name in ["Allow", "Retry-After"] if name in response}
            return JsonResponse({"error": error}, status=response.status_code, headers=kept)
        return response


def _token(request: HttpRequest) -> str | None:
    """Return what a script sent as its token, which may be empty, or None if this is no script."""
    if "Authorization" not in request.headers:
        return None
    scheme, _, credentials = request.headers["Authorization"].partition(" ")
    is_bearer = scheme.lower() == "bearer"
    text = credentials.strip() if is_bearer else ""
    if text.startswith(TOKEN_PREFIX):
        return text
    # A proxy in front may send an Authorization header of its own along with a browser's session.
    if _is_for_scripts(request.path_info):
        is_script = not (hasattr(request, "user") and request.user.is_authenticated)
    else:
        is_script = is_bearer and settings.SESSION_COOKIE_NAME not in request.COOKIES
    return text if is_script else None


def _is_for_scripts(path: str) -> bool:
    route = is_valid_path(path) or is_valid_path(f"{path}/")
    return bool(route and getattr(route.func, "takes_tokens", False))


def _unauthorized(error: str) -> JsonResponse:
    return JsonResponse({"error": error}, status=401, headers={"WWW-Authenticate": "Bearer"})
