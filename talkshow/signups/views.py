"""The producer's side: the link, and deciding the answers."""

from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.generic import DetailView

from config.formats.text import BadValue, counted
from config.web.history.recording import Draft, changing
from config.web.views.base import EditView, JobView
from config.web.views.manage import public_link
from talkshow.models import Episode
from talkshow.signups.forms import AnotherPersonForm
from talkshow.signups.models import Answer, SignupLink
from talkshow.signups.reviewing import Review, accept, add_guest, review_answers

_DECIDED = "That answer has been accepted or declined already."


class SignupView(JobView, DetailView[Episode]):
    model = Episode
    template_name = "talkshow/signup.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        link = SignupLink.objects.filter(episode=self.object).first()
        groups = review_answers(self.object)
        reviews = [review for group in groups for review in group]
        new = [review for review in reviews if review.is_plainly_new]
        return super().get_context_data(
            link=public_link(self.request, link.get_absolute_url()) if link else "",
            groups=groups,
            count=len(reviews),
            new=new,
            others=len(reviews) - len(new),
            may_decide=self.may("add_row") and self.may("change_row"),
            **kwargs,
        )


class _ButtonView(EditView):
    """A button on the sign-up page, which acts with the episode locked."""

    model = Episode

    def post(self, request: HttpRequest, pk: int, **kwargs: int) -> HttpResponse:
        episode = get_object_or_404(Episode, pk=pk)
        with changing(episode) as change:
            self.act(episode, change)
        return redirect(episode.url("signup"))

    def act(self, episode: Episode, change: Draft) -> None:
        raise NotImplementedError


class OpenView(_ButtonView):
    def act(self, episode: Episode, change: Draft) -> None:
        SignupLink.objects.get_or_create(episode=episode)
        change.unchanged_message = "The sign-up link is open."


class CloseView(_ButtonView):
    def act(self, episode: Episode, change: Draft) -> None:
        SignupLink.objects.filter(episode=episode).delete()
        change.unchanged_message = "The sign-up link is closed."


class _DecideView(_ButtonView):
    action = "add_row"

    def has_permission(self) -> bool:
        return super().has_permission() and self.may("change_row")

    def find_review(self, episode: Episode) -> Review | None:
        """Return the review of the answer in the address, if it still waits."""
        for group in review_answers(episode):
            for review in group:
                if review.answer.pk == self.kwargs["answer"]:
                    return review
        return None


class _AskingView(_DecideView):
    """A decision that has a page of its own."""

    template_name: str

    def get(self, request: HttpRequest, pk: int, answer: int) -> HttpResponse:
        episode = get_object_or_404(Episode, pk=pk)
        review = self.find_review(episode)
        if not review:
            messages.info(request, _DECIDED)
            return redirect(episode.url("signup"))
        return self.ask(episode, review)

    def ask(self, episode: Episode, review: Review, **context: object) -> HttpResponse:
        context = self.get_context_data(object=episode, review=review, **context)
        return render(self.request, self.template_name, context)


class DeclineView(_AskingView):
    template_name = "talkshow/signup_decline.html"

    def act(self, episode: Episode, change: Draft) -> None:
        answers = Answer.objects.waiting().filter(episode=episode, pk=self.kwargs["answer"])
        erased, _ = answers.delete()
        change.unchanged_message = "Declined the answer, and erased it." if erased else _DECIDED


class _AcceptingView(_DecideView):
    change: Draft

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        """Ties the answers to the change for its undo, which can be done only once it is stored."""
        self.accepted: list[int] = []
        with transaction.atomic():
            response = super().dispatch(request, *args, **kwargs)
            if self.accepted:
                answers = Answer.objects.filter(pk__in=self.accepted)
                answers.update(accepted=True, change=self.change.recorded)
        return response

    def note_accepted(self, review: Review, change: Draft) -> None:
        self.accepted.append(review.answer.pk)
        self.change = change


class AcceptView(_AcceptingView):
    """Accepts one answer. Any others under its name go on waiting."""

    def act(self, episode: Episode, change: Draft) -> None:
        review = self.find_review(episode)
        if not review:
            change.unchanged_message = _DECIDED
            return
        shown = self.request.POST.get("shown", review.revision)
        name = self.request.POST.get("spelling", review.spellings[0])
        try:
            if shown != review.revision or name not in review.spellings:
                raise BadValue("Someone else has changed that guest. Check it, then accept again.")
            accept(episode, review, name)
        except BadValue as error:
            change.unchanged_message = f"The answer from {review.answer} still waits. {error}"
            return
        self.note_accepted(review, change)
        change.summary = f"Accepted {'a correction' if review.guest else 'the answer'} from {name}"
        change.unchanged_message = f"Accepted. {name} had those numbers already."


class AnotherPersonView(_AskingView, _AcceptingView):
    """Accepts an answer as a new guest, under a name that nobody else has."""

    template_name = "talkshow/signup_another.html"

    def ask(self, episode: Episode, review: Review, **context: object) -> HttpResponse:
        context.setdefault("form", AnotherPersonForm(answer=review.answer))
        return super().ask(episode, review, **context)

    def post(self, request: HttpRequest, pk: int, **kwargs: int) -> HttpResponse:
        episode = get_object_or_404(Episode, pk=pk)
        with changing(episode) as change:
            review = self.find_review(episode)
            if not review:
                change.unchanged_message = _DECIDED
                return redirect(episode.url("signup"))
            form = AnotherPersonForm(request.POST, answer=review.answer)
            if not form.is_valid():
                return self.ask(episode, review, form=form)
            name = form.cleaned_data["name"]
            try:
                add_guest(episode, review, name)
            except BadValue as error:
                form.add_error(None, str(error))
                return self.ask(episode, review, form=form)
            self.note_accepted(review, change)
            change.summary = f"Accepted the answer from {review.answer} as a new guest, {name}"
        return redirect(episode.url("signup"))


class AcceptAllView(_AcceptingView):
    """Accepts the answers that the page showed, if they fit and nobody else has their names."""

    def act(self, episode: Episode, change: Draft) -> None:
        shown = set(self.request.POST.getlist("shown"))
        for group in review_answers(episode):
            for review in group:
                if review.is_plainly_new and review.revision in shown:
                    with suppress(BadValue):  # It goes on waiting, and the page says why.
                        add_guest(episode, review, review.answer.name)
                        self.note_accepted(review, change)
        change.summary = f"Accepted {counted(len(self.accepted), 'sign-up answer')}"
        change.unchanged_message = f"{change.summary}. No guest changed."
