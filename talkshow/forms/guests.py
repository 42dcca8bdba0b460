"""One guest, typed or moved."""

from copy import copy
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, urlencode

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone

from config.formats.text import BadValue, tidy
from config.web.fields import validating
from config.web.forms import RevisionMixin
from config.web.history.wording import display_value
from talkshow import rules
from talkshow.forms.numbers import NumbersForm, days_from_start, start_field
from talkshow.models import Episode, Guest
from talkshow.rules import weights

_EPISODES_OFFERED = 300


class EpisodeChoiceField(forms.ModelChoiceField[Episode]):
    def label_from_instance(self, obj: Episode) -> str:
        return f"{obj} ({display_value(obj.show_date) if obj.show_date else 'no date'})"

    def offer(self, besides: int = 0, including: int = 0) -> list[Episode]:
        """List and return the nearest shows, of what may be thousands. Any other is still valid."""
        others = Episode.objects.exclude(pk=besides).defer("caveats")
        nearest = others.upcoming_first(timezone.localdate())[:_EPISODES_OFFERED]
        episodes = dict.fromkeys([*nearest, *others.filter(pk=including)])
        options = [(each.pk, self.label_from_instance(each)) for each in episodes]
        self.widget.choices = [("", "Choose an episode"), *options]
        return list(episodes)


class GuestForm(NumbersForm):
    """A guest on a screen of their own, or on their episode's page."""

    show_dates = forms.CharField(widget=forms.HiddenInput, required=False)
    """The date that the form showed for each episode, by id. A script sends none."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["show_dates"] = urlencode(
            {str(each.pk): each.show_date for each in self.offer_episodes() if each.show_date}
        )

    def offer_episodes(self) -> list[Episode]:
        """Return the episodes that the form can put the guest in."""
        return [self.instance.episode] if self.instance.episode_id else []

    def check_move(self, episode: Episode) -> None:
        """Check the days against a change of episode, in a form that allows one."""

    def clean(self) -> dict[str, Any] | None:
        guest = self.instance
        if episode := self.episode:
            episode.lock()
            others = episode.guests.exclude(pk=guest.pk).values_list("name", flat=True)
            check_can_join(self, tidy(self.cleaned_data.get("name", "")), set(others))
            self.check_move(episode)
            if self.was_typed("days") and self._rescheduled(episode):
                self.add_error("days", date_question(episode, "these"))
        self.redraw_with(show_dates=self.initial["show_dates"])
        return super().clean()

    def _rescheduled(self, episode: Episode) -> bool:
        shown = dict(parse_qsl(self.cleaned_data.get("show_dates", ""))).get(str(episode.pk))
        return bool(shown and episode.show_date and shown != str(episode.show_date))


@dataclass
class _SuggestedDays(RevisionMixin):
    """Days that Lineup worked out and put in the form, as opposed to days that were typed."""

    days: int

    def shown(self) -> object:
        return self.days


class GuestAdminForm(GuestForm):
    """The admin's form for one guest, which can move them to another episode."""

    revision = forms.CharField(widget=forms.HiddenInput, required=False)

    def offer_episodes(self) -> list[Episode]:
        picker = self.fields.get("episode")
        if not isinstance(picker, EpisodeChoiceField):  # The user may only view.
            return super().offer_episodes()
        if not self.instance.episode_id:
            self.fields["starting_weight"].help_text = "For kilograms, add kg, as in 95 kg."
        return picker.offer(including=self.instance.episode_id or 0)

    def check_move(self, episode: Episode) -> None:
        """Stop a move to another date once, unless the user typed the days for it."""
        guest = self.instance
        sent = self.cleaned_data.get("days")
        if not guest.pk or self.has_start or sent is None:
            return
        if sent == guest.days and episode.show_date == guest.episode.show_date:
            return
        was_suggested = _SuggestedDays(sent).is_confirmed(self.cleaned_data)
        if sent != guest.days and not was_suggested:
            return
        days = guest.count_days(episode.show_date)
        if days is None:
            days = guest.days
            said = "One of the two episodes has no date, so Lineup can't count their days."
        else:
            starting_weight = self.cleaned_data.get("starting_weight", guest.starting_weight)
            weight = rules.show_day_weight(days, starting_weight)
            said = (
                f"By that show's date their {guest.days} days are {days}, "
                f"and they weigh {weights.display(weight, self.shown_unit)}."
            )
        if not (was_suggested and sent == days):
            self.redraw_with(days=days, revision=_SuggestedDays(days).revision)
            self.add_error("days", f"{said} Correct this, or save again to agree.")


class GuestRowForm(GuestForm):
    class Meta:
        model = Guest
        fields = rules.GUEST_FIELDS

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["name"].widget.attrs["autofocus"] = True


def date_question(episode: Episode, whose: str) -> str:
    """Return the warning that days typed for the show's old date would give the wrong weight."""
    return (
        f"Someone else moved the show to {display_value(episode.show_date)} while you were "
        f"typing. Check that {whose} days are counted to that date, then save again."
    )


def check_can_join(form: forms.BaseForm, name: str, others: set[str], field: str = "name") -> None:
    try:
        rules.check_joining(name, others)
    except BadValue as error:
        form.add_error(field, str(error))


class MoveForm(RevisionMixin, forms.Form):
    """Once valid, `booked` is the guest as they would be in the other episode, unsaved."""

    episode = EpisodeChoiceField(Episode.objects.all(), label="To")
    days = forms.IntegerField(
        required=False,
        label="Days on the diet by then",
        help_text="Leave it empty to have it worked out from the dates.",
    )
    diet_start = start_field()

    def __init__(self, *args: Any, instance: Guest, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.booked = copy(instance)
        self.fields["episode"].offer(besides=instance.episode_id)  # type: ignore[attr-defined]

    def clean(self) -> None:
        if self.errors:
            return
        guest = self.booked
        episode = self.cleaned_data["episode"]
        days = self.cleaned_data["days"]
        if start := self.cleaned_data["diet_start"]:
            with validating("diet_start"):
                days = days_from_start(start, episode, typed=days)
            guest.diet_start = start
        elif episode.show_date and days not in (None, guest.count_days(episode.show_date)):
            guest.diet_start = None
        if days is None:
            days = guest.count_days(episode.show_date)
        if days is None:
            self.add_error("days", "One of the two episodes has no date, so type the days.")
            return
        guest.episode = episode
        guest.days = days
        try:
            guest.full_clean(validate_constraints=False)
        except ValidationError as error:
            raise ValidationError([f"On that date: {each}" for each in error.messages]) from error
        check_can_join(
            self, guest.name, set(episode.guests.values_list("name", flat=True)), "episode"
        )

    def shown(self) -> object:
        episode = self.booked.episode
        return [episode.pk, episode.show_date, self.booked.describe()]
