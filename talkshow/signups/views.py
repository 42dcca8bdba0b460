"""The producer's side: the link, and deciding the answers."""

from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.views.generic import DetailView

from config.formats.text import BadValue, counted
from config.web.history.recording import CannotChange, Draft, changing
from config.web.views.base import ButtonView, JobView
from config.web.views.manage import public_link
from talkshow.models import Episode
from talkshow.signups.forms import AnotherPersonForm
from talkshow.signups.models import Answer, SignupLink
from talkshow.signups.reviewing import Review, accept, add_guest, review_answers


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


class _SignupButtonView(ButtonView):
    model = Episode

    def back(self) -> HttpResponseRedirect:
        return HttpResponseRedirect(self.result.url("signup"))


class OpenView(_SignupButtonView):
    def act(self, change: Draft) -> None:
        SignupLink.objects.get_or_create(episode=self.result)
        messages.info(self.request, "The sign-up link is open.")


class CloseView(_SignupButtonView):
    def act(self, change: Draft) -> None:
        SignupLink.objects.filter(episode=self.result).delete()
        messages.info(self.request, "The sign-up link is closed.")


class _DecideView(_SignupButtonView):
    action = "add_row"

    def has_permission(self) -> bool:
        return super().has_permission() and self.may("change_row")

    def get_review(self) -> Review:
        """Return the review of the answer in the address, or refuse if it no longer waits."""
        for group in review_answers(self.result):
            for review in group:
                if review.answer.pk == self.kwargs["answer"]:
                    return review
        raise CannotChange("That answer has been accepted or declined already.")

    def mark_accepted(self, reviews: list[Review], change: Draft) -> None:
        """Tie the answers to the change once it is stored, so that its undo makes them wait."""

        def mark() -> None:
            answers = Answer.objects.filter(pk__in=[review.answer.pk for review in reviews])
            answers.update(accepted=True, change=change.recorded)
            if not change.recorded:  # Only a single correction can leave the guests as they were.
                said = f"Accepted. {reviews[0].guest} had those numbers already."
                messages.info(self.request, said)

        change.afterwards.append(mark)


class _AskingView(_DecideView):
    """A decision that has a page of its own."""

    template_name: str

    def get(self, request: HttpRequest, pk: int, answer: int) -> HttpResponse:
        try:
            return self.ask(self.get_review())
        except CannotChange as refusal:
            messages.info(request, str(refusal))
            return self.back()

    def ask(self, review: Review, **context: object) -> HttpResponse:
        context = self.get_context_data(object=self.result, review=review, **context)
        return render(self.request, self.template_name, context)


class DeclineView(_AskingView):
    template_name = "talkshow/signup_decline.html"

    def act(self, change: Draft) -> None:
        self.get_review().answer.delete()
        messages.info(self.request, "Declined the answer, and erased it.")


class AcceptView(_DecideView):
    """Accepts one answer. Any others under its name go on waiting."""

    def act(self, change: Draft) -> None:
        review = self.get_review()
        name = self.request.POST.get("spelling", review.spellings[0])
        waits = f"The answer from {review.answer} still waits."
        if review.is_stale(self.request.POST) or name not in review.spellings:
            raise CannotChange(
                f"{waits} Someone else has changed that guest. Check it, then accept again."
            )
        try:
            accept(self.result, review, name)
        except BadValue as error:
            raise CannotChange(f"{waits} {error}") from error
        self.mark_accepted([review], change)
        change.summary = f"Accepted {'a correction' if review.guest else 'the answer'} from {name}"


class AnotherPersonView(_AskingView):
    """Accepts an answer as a new guest, under a name that nobody else has."""

    template_name = "talkshow/signup_another.html"

    def ask(self, review: Review, **context: object) -> HttpResponse:
        context.setdefault("form", AnotherPersonForm(answer=review.answer))
        return super().ask(review, **context)

    def post(self, request: HttpRequest, **kwargs: int) -> HttpResponse:
        with changing(self.result) as change:
            review = self.get_review()
            form = AnotherPersonForm(request.POST, answer=review.answer)
            if not form.is_valid():
                return self.ask(review, form=form)
            name = form.cleaned_data["name"]
            try:
                add_guest(self.result, review, name)
            except BadValue as error:
                form.add_error(None, str(error))
                return self.ask(review, form=form)
            self.mark_accepted([review], change)
            change.summary = f"Accepted the answer from {review.answer} as a new guest, {name}"
        return self.back()


class AcceptAllView(_DecideView):
    """Accepts the answers that the page showed, if they fit and nobody else has their names."""

    def act(self, change: Draft) -> None:
        shown = set(self.request.POST.getlist(Review.revision_field))
        accepted = []
        for group in review_answers(self.result):
            for review in group:
                if review.is_plainly_new and review.revision in shown:
                    with suppress(BadValue):  # It goes on waiting, and the page says why.
                        add_guest(self.result, review, review.answer.name)
                        accepted.append(review)
        change.summary = f"Accepted {counted(len(accepted), 'sign-up answer')}"
        if not accepted:
            raise CannotChange(f"{change.summary}. No guest changed.")
        self.mark_accepted(accepted, change)
