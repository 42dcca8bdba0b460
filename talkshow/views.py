from collections import Counter, defaultdict
from typing import Any, TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.views.generic import UpdateView

from config.formats.text import quote
from config.formats.writers import Export
from config.web.history.recording import CannotChange, Draft, changing
from config.web.pickers import with_size
from config.web.views.base import PAGE_SIZE, EditView
from config.web.views.lists import ResultListView
from config.web.views.results import ResultView
from config.web.views.rows import RowActionView, RowFormView
from talkshow import rules
from talkshow.exports import export
from talkshow.forms.episodes import DetailsForm
from talkshow.forms.guests import GuestRowForm, MoveForm
from talkshow.models import Batch, Episode, Guest

_Shown = TypeVar("_Shown", bound=Episode | Batch)
_GONE = "Someone else has deleted that guest, or moved them to another episode."


class EpisodeListView(ResultListView):
    model = Episode

    def get_queryset(self) -> QuerySet[Episode]:
        return (
            Episode.objects.search(self.query)
            .with_guest_count()
            .upcoming_first(timezone.localdate())
        )

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        batches = with_size(Batch.objects.search(self.query))[:PAGE_SIZE]
        return super().get_context_data(today=timezone.localdate(), parents=batches, **kwargs)


class RunningOrderView(ResultView[_Shown]):
    """A shared running order has names alone: its page is never given the numbers."""

    def get_export(self) -> Export:
        return export(self.object, weights=not self.shared)


def _page_context(episode: Episode) -> dict[str, Any]:
    guests = list(episode.guests.in_running_order())
    weights = Counter(guest.show_day_weight for guest in guests)
    return {
        "guests": guests,
        "tied_weights": {weight for weight, count in weights.items() if count > 1},
        "scale": max((guest.starting_weight for guest in guests), default=1),
        "withdrawn": episode.guests.filter(withdrawn=True).heaviest_first(),
    }


class EpisodeView(RunningOrderView[Episode]):
    model = Episode

    def news(self) -> str:
        return "" if self.shared else f" {self.object.answers_waiting}"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        if self.shared:
            names = self.object.guests.in_running_order().values("name")
            return super().get_context_data(guests=names, **kwargs)
        return super().get_context_data(**_page_context(self.object), **kwargs)


class BatchView(RunningOrderView[Batch]):
    model = Batch

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        page = self.paginate(self.object.episodes.order_by("pk"))
        fields = ["episode_id", "name"]
        if not self.shared:
            fields += ["days", "starting_weight", "show_day_weight"]
        guests = Guest.objects.filter(episode__in=list(page)).in_running_order()
        orders = defaultdict(list)
        for guest in guests.values(*fields):
            orders[guest["episode_id"]].append(guest)
        episodes = [(episode, orders[episode.pk]) for episode in page]
        return super().get_context_data(page=page, episodes=episodes, **kwargs)


class HostSheetView(RunningOrderView[Episode]):
    model = Episode
    template_name = "talkshow/sheet.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            guests=self.object.guests.in_running_order(),
            weights=self.request.GET.get("weights") == "1",
            cards=self.request.GET.get("cards") == "1",
            **kwargs,
        )


class GuestView(RowFormView):
    """The episode's page with one guest open for editing, or a new one above the list."""

    model = Episode
    form_class = GuestRowForm
    template_name = "talkshow/episode.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context = _page_context(self.result)
        if self.object in context["guests"]:
            context["anchor"] = f"#row-{context['guests'].index(self.object) + 1}"
        return super().get_context_data(**context, **kwargs)


class WithdrawView(RowActionView[Guest]):
    model = Episode
    gone = _GONE

    def act(self, guest: Guest, change: Draft) -> None:
        if guest.withdrawn:
            raise CannotChange(f"{guest} is withdrawn already.")
        guest.withdrawn = True
        guest.save(update_fields=["withdrawn"])
        change.summary = f"Withdrew {guest}"


class BringBackView(RowActionView[Guest]):
    model = Episode
    gone = _GONE

    def act(self, guest: Guest, change: Draft) -> None:
        if not guest.withdrawn:
            raise CannotChange(f"{guest} is back already.")
        guest.withdrawn = False
        guest.save(update_fields=["withdrawn"])
        change.summary = f"Brought back {guest}"


class MoveGuestView(RowFormView):
    """Shows the guest's days on another episode's date, then moves them there."""

    model = Episode
    form_class = MoveForm
    template_name = "talkshow/move.html"

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        self.get_stored_row()  # Unlike an edit, a move has no typing to keep for a guest who left.
        return super().post(request, *args, **kwargs)

    def form_valid(self, form: MoveForm) -> HttpResponse:
        guest = form.booked
        if not form.is_confirmed(self.request.POST):
            weight = rules.show_day_weight(guest.days, guest.starting_weight)
            return self.render_to_response(self.get_context_data(form=form, weight=weight))
        with changing() as change:
            self.book(guest, change)
        return redirect(guest.episode)

    def book(self, guest: Guest, change: Draft) -> None:
        change.summary = f"Moved {guest} to {quote(guest.episode.label)}"
        if guest.withdrawn:
            change.summary += ", still withdrawn"
        guest.save()


class BookAgainView(MoveGuestView):
    """From the same preview as a move, adds a copy of the guest to the other episode."""

    def has_permission(self) -> bool:
        return super().has_permission() and self.may("add_row")

    def book(self, guest: Guest, change: Draft) -> None:
        change.summary = f"Booked {guest} again, on {quote(guest.episode.label)}"
        guest.pk = None
        guest.withdrawn = False
        guest.save()


class DetailsView(EditView, UpdateView[Episode, DetailsForm]):
    """Edits the title, date and season. A new date first asks whether the days move with it."""

    model = Episode
    form_class = DetailsForm
    template_name = "talkshow/details.html"

    def form_valid(self, form: DetailsForm) -> HttpResponse:
        sent = self.request.POST
        if "back" in sent:
            return self.render_to_response(self.get_context_data(form=form))
        answer = form.move.answer(sent) if form.move else "correct"
        if not answer:
            return self.render_to_response(self.get_context_data(form=form, move=form.move))
        episode = form.instance
        if answer == "move":
            if not self.may("change_all"):
                raise PermissionDenied
            episode.show_date = form.initial["show_date"]  # It is rescheduled last.
        episode.save(update_fields=["title", "unit", "show_date"])
        if "batch" in form.changed_data or "new_batch" in form.changed_data:
            self.put_in_batch(episode, form.cleaned_data["batch"], form.cleaned_data["new_batch"])
        if answer == "move":
            episode.reschedule(form.cleaned_data["show_date"])
        return redirect(episode)

    def put_in_batch(self, episode: Episode, batch: Batch | None, new_title: str) -> None:
        with changing(episode) as change:
            if new_title:
                if not self.request.user.has_perm(Batch.permission("add")):
                    raise PermissionDenied
                batch = Batch.objects.create(title=new_title)
            if batch:
                change.lock(batch)  # It may have gone to the trash just now.
                change.summary = f"Moved {quote(episode.label)} into {quote(batch.title)}"
            else:
                change.summary = f"Moved {quote(episode.label)} out of {quote(str(episode.batch))}"
            episode.batch = batch
            episode.save(update_fields=["batch"])
