from typing import Any

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse_lazy
from django.utils.decorators import method_decorator
from django.views.generic import FormView

from config.ops.errors import error_page
from config.web.models import WelcomeLink


class PasswordView(SuccessMessageMixin[Any], PasswordChangeView):
    template_name = "registration/password.html"
    success_url = reverse_lazy("home")
    success_message = "Your password is changed."


@method_decorator(login_not_required, name="dispatch")
class WelcomeView(FormView[UserCreationForm[User]]):
    """Makes the first account and signs it in."""

    template_name = "registration/welcome.html"
    form_class = UserCreationForm[User]

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        self.link = WelcomeLink.objects.filter(token=kwargs["token"])
        if not self.link.exists() or User.objects.exists():
            return self.spent()
        return super().dispatch(request, *args, **kwargs)

    def form_valid(self, form: UserCreationForm[User]) -> HttpResponse:
        form.instance.is_staff = form.instance.is_superuser = True
        with transaction.atomic():
            # Of two requests that race, only one deletes the row.
            deleted, _ = self.link.delete()
            if not deleted:
                return self.spent()
            user = form.save()
        login(self.request, user, backend="django.contrib.auth.backends.ModelBackend")
        return redirect("home")

    def spent(self) -> HttpResponse:
        return error_page(404, "This link doesn't work", "It is mistyped, or it has been used.")
