"""Renaming and sharing a result, dismissing its warnings, and moving it to the trash."""

from typing import Any

from django.conf import settings
from django.forms import ModelForm, modelform_factory
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.views.generic import DeleteView, UpdateView

from config.formats.text import counted, quote
from config.web.forms import GuardedForm, RevisionMixin, ShareForm, refuse_unknown_fields
from config.web.history.recording import CannotChange, Draft, changing
from config.web.history.trash import move_to_trash
from config.web.models import Result, new_token
from config.web.views.base import ButtonView, EditView


class RenameView(EditView, UpdateView[Result, ModelForm[Result]]):
    template_name = "web/rename.html"

    def get_form_class(self) -> type[ModelForm[Result]]:
        return modelform_factory(self.model, GuardedForm, ["title"])


class RemoveView(EditView, DeleteView[Result, ModelForm[Result]]):
    action = "delete"
    template_name = "web/delete.html"

    def form_valid(self, form: object) -> HttpResponse:
        move_to_trash(self.object)
        return redirect(f"{self.job.label}:list")


def public_link(request: HttpRequest, path: str) -> str:
    return request.build_absolute_uri(settings.PUBLIC_URL + path)


def share_link(request: HttpRequest, result: Result) -> str:
    return public_link(request, result.url("shared", result.share_token))


class ShareView(EditView, UpdateView[Result, ModelForm[Result]]):
    """Shows what a link's visitors will see, lets that be changed, and makes the link."""

    form_class: type[ShareForm] = ShareForm
    other_fields = ["had_link"]
    """What the page sends besides the form's fields."""

    def get_form_class(self) -> type[ModelForm[Result]]:
        return modelform_factory(self.model, self.form_class)

    def get_template_names(self) -> list[str]:
        return [f"{self.job.label}/share.html"]

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        link = share_link(self.request, self.object) if self.object.share_token else ""
        return super().get_context_data(link=link, **kwargs)

    def form_valid(self, form: ModelForm[Result]) -> HttpResponse:
        refuse_unknown_fields(self.request, [*form.base_fields, *self.other_fields])
        result = self.object
        # A page that showed a link doesn't ask for a new one, if that has been revoked since.
        makes_link = not result.share_token and "had_link" not in self.request.POST
        with changing() as change:
            if makes_link:
                result.share_token = new_token()
            form.save()
            change.summary = self.summarize(form, makes_link)
        return redirect(result.url("share"))

    def summarize(self, form: ModelForm[Result], made_link: bool) -> str:
        """Return the history's words for the change."""
        title = quote(self.object.title)
        if not made_link:
            return f"Changed the title to {title}"
        if "title" in form.changed_data:
            return f"Made a share link, with the title {title}"
        return "Made a share link"


class RevokeView(ButtonView):
    def act(self, change: Draft) -> None:
        change.summary = "Revoked the share link"
        self.result.share_token = None
        self.result.save(update_fields=["share_token"])

    def back(self) -> HttpResponseRedirect:
        return HttpResponseRedirect(self.result.url("share"))


class DismissView(RevisionMixin, ButtonView):
    """Dismisses the warnings, but not those of an import that came after the page was drawn."""

    def shown(self) -> object:
        return self.result.caveats

    def act(self, change: Draft) -> None:
        if self.is_stale(self.request.POST):
            raise CannotChange("The warnings have changed since, so they stay.")
        change.summary = f"Dismissed {counted(len(self.result.warnings), 'warning')}"
        self.result.caveats = []
        self.result.save(update_fields=["caveats"])
