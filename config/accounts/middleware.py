import json
from typing import Any

from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest
from django.shortcuts import render


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    """A form that arrives after its session has ended waits in the sign-in page."""

    # Any, since Django's type hints allow only a redirect here.
    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> Any:
        typed = []
        for name, values in request.POST.lists():
            if name != "csrfmiddlewaretoken":
                typed += [(name, value) for value in values]
        has_password = any("password" in name for name in request.POST)
        from_a_browser = "text/html" in request.headers.get("Accept", "")
        if has_password or not typed or not from_a_browser:
            return super().handle_no_permission(request, view_func)
        context = {
            "form": AuthenticationForm(request),
            "next": request.get_full_path(),
            "waiting": json.dumps(typed, ensure_ascii=False),
        }
        return render(request, "registration/login.html", context, status=403)
