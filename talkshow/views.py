from collections import Counter
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.views.generic import DetailView, UpdateView

from config.formats.reading import Reading
from config.formats.writers import Export
from config.web.import_form import ImportForm
from config.web.views.base import EditView, JobView
from config.web.views.imports import ImportView
from config.web.views.lists import ResultListView
from config.web.views.results import ResultView
from talkshow import exports, importing
from talkshow.forms import RescheduleForm
from talkshow.models import Batch, Episode, Guest
from talkshow.parsing import ParsedEpisode


class EpisodeListView(ResultListView):
    model = Episode

    def get_queryset(self) -> QuerySet[Episode]:
        return Episode.objects.search(self.query).with_guest_count().upcoming_first(self.today)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        self.today = timezone.localdate()
        return super().get_context_data(today=self.today, **kwargs)


class EpisodeImportView(ImportView):
    model = Episode

    def store(self, reading: Reading[ParsedEpisode], form: ImportForm) -> Episode | Batch:
        return importing.store(reading, form.cleaned_data["name"])


class RunningOrderView(ResultView):
    """A shared running order has names alone: its page is never given the numbers."""

    def get_export(self) -> Export:
        return exports.export(self.object, weights=not self.shared)

    def running_order(self, guests: Any) -> Any:
        numbers = [] if self.shared else ["days", "starting_weight", "show_day_weight"]
        return guests.in_running_order().values_list(
            "pk", "episode_id", "name", *numbers, named=True
        )


class EpisodeView(RunningOrderView):
    model = Episode

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        guests = list(self.running_order(self.object.guests))
        if self.shared:
            return super().get_context_data(guests=guests, **kwargs)
        weights = Counter(guest.show_day_weight for guest in guests)
        return super().get_context_data(
            guests=[(guest, weights[guest.show_day_weight]) for guest in guests],
            scale=max((guest.starting_weight for guest in guests), default=1),
            withdrawn=self.object.guests.filter(withdrawn=True).heaviest_first(),
            **kwargs,
        )


class BatchView(RunningOrderView):
    model = Batch

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        page = self.paginate(self.object.episodes.order_by("pk"))
        guests = self.running_order(Guest.objects.filter(episode__in=list(page)))
        orders = {pk: list(rows) for pk, rows in groupby(guests, attrgetter("episode_id"))}
        episodes = [(episode, orders.get(episode.pk)) for episode in page]
        return super().get_context_data(page=page, episodes=episodes, **kwargs)


class HostSheetView(JobView, DetailView[Episode]):
    model = Episode
    template_name = "talkshow/sheet.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            guests=self.object.guests.in_running_order(),
            weights=self.request.GET.get("weights") == "1",
            **kwargs,
        )


class WithdrawView(EditView):
    model = Guest

    def post(self, request: HttpRequest, pk: int, guest: int) -> HttpResponse:
        episode = get_object_or_404(Episode.objects.select_for_update(), pk=pk)
        member = get_object_or_404(episode.guests, pk=guest)
        member.withdrawn = "back" not in request.POST
        member.save(update_fields=["withdrawn"])
        state = "withdrawn" if member.withdrawn else "back in the running order"
        messages.success(request, f"{member.name} is {state}.")
        return redirect(episode)


class RescheduleView(EditView, UpdateView[Episode, RescheduleForm]):
    model = Episode
    form_class = RescheduleForm
    template_name = "talkshow/reschedule.html"

    def form_valid(self, form: RescheduleForm) -> HttpResponse:
        episode, day = form.instance, form.cleaned_data["day"]
        # The button names the date that was previewed, in case the field has changed since.
        if self.request.POST.get("confirm") == day.isoformat():
            episode.reschedule(day)
            messages.success(
                self.request, "The show is rescheduled, and every guest's days with it."
            )
            return redirect(episode)
        moves = [
            (before, after.days, after.starting_weight - after.days)
            for before, after in zip(
                episode.guests.heaviest_first(), episode.guests_moved_to(day), strict=True
            )
        ]
        return self.render_to_response(self.get_context_data(form=form, day=day, moves=moves))
