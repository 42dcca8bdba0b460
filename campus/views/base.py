from typing import Any, cast

from django.contrib.auth.views import RedirectURLMixin
from django.http import HttpResponseRedirect
from django.shortcuts import redirect

from campus.models import Notebook
from config.web.views.base import EditView


class NotebookEditView(EditView, RedirectURLMixin):
    """A button or form that changes a notebook, and leads back to the page that it is on."""

    model = Notebook

    @property
    def notebook(self) -> Notebook:
        return cast(Notebook, self.result)

    def back(self) -> HttpResponseRedirect:
        return redirect(self.get_redirect_url() or self.notebook)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context = super().get_context_data(**kwargs)
        return context | {"object": self.notebook, "next": self.get_redirect_url()}
