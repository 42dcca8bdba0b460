"""An episode's own details."""

from datetime import date
from typing import Any

from django import forms

from config.formats.text import BadValue
from config.web.forms import GuardedForm, revision_of
from config.web.pickers import ResultChoiceField
from talkshow import rules
from talkshow.models import Batch, Episode, Guest


class DateMove:
    """What moving a show to `day` would do to its guests."""

    def __init__(self, episode: Episode, day: date) -> None:
        self.day = day
        self.revision = revision_of([day, episode.describe()])
        self.guests: list[tuple[Guest, int, int]] = []
        """Each as stored, with their days and their show-day weight after the move."""
        self.faults: list[str] = []
        moved = episode.guests_moved_to(day)
        for guest, after in zip(episode.guests.heaviest_first(), moved, strict=True):
            weight = rules.show_day_weight(after.days, guest.starting_weight)
            self.guests.append((guest, after.days, weight))
            try:
                rules.check_show_day_weight(rules.DAYS.check(after.days), guest.starting_weight)
            except BadValue as error:
                self.faults.append(f"{guest}{' (withdrawn)' if guest.withdrawn else ''}: {error}")


class DetailsForm(GuardedForm):
    """Once valid, `move` is set if a new date raises the question of the guests' days."""

    batch = ResultChoiceField(
        Batch.objects.all(),
        label="Season",
        required=False,
        empty_label="None",
        show_hidden_initial=True,  # So that a colleague's choice stands unless this user made one.
        help_text="A season's episodes show and download together. Its share link shows them all.",
    )
    new_batch = forms.CharField(required=False, label="Or start a new season, called")
    move: DateMove | None = None

    class Meta:
        model = Episode
        fields = ["title", "show_date"]
        widgets = {"show_date": forms.DateInput({"type": "date"}, "%Y-%m-%d")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["batch"] = self.instance.batch_id

    def clean_new_batch(self) -> str:
        if title := self.cleaned_data["new_batch"]:
            return str(Batch._meta.get_field("title").clean(title, None))
        return ""

    def clean(self) -> dict[str, Any] | None:
        episode = self.instance
        day = self.cleaned_data.get("show_date")
        if day and episode.show_date not in (None, day) and episode.guests.exists():
            self.move = DateMove(episode, day)
        return super().clean()
