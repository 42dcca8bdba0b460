"""What accepting each waiting answer would do, and doing it."""

from collections import defaultdict
from dataclasses import dataclass

from config.formats.text import BadValue, fold
from config.web.forms import RevisionMixin
from talkshow import rules
from talkshow.models import Episode, Guest
from talkshow.rules import plain_name
from talkshow.signups.models import Answer

_AMBIGUOUS = (
    "Several guests have this name, but for case or accents. If this is one of them, "
    "edit that guest by hand and decline this."
)


@dataclass
class Review(RevisionMixin):
    """One waiting answer, as the episode now stands."""

    revision_field = "shown"  # The reference gives it this name.

    answer: Answer
    guest: Guest | None
    """The guest whom it would correct."""
    spellings: list[str]
    """The names that accepting it may give the guest. The first is the default."""
    shares_name: bool = False
    """Whether a guest or another waiting answer has its name, so that a producer must decide."""
    is_outdated: bool = False
    """Whether a later answer under its name has been accepted."""
    days: int = 0
    """Its days on the diet by show day, or 0 if its numbers don't fit the show."""
    problem: str = ""
    """Why it can't be accepted under its name."""

    @property
    def show_day_weight(self) -> float:
        return rules.show_day_weight(self.days, self.answer.starting_weight)

    @property
    def is_plainly_new(self) -> bool:
        """Whether Accept all may take it."""
        return not (self.shares_name or self.problem)

    def shown(self) -> object:
        """Return what accepting would overwrite, so that nothing is overwritten unseen."""
        guest = self.guest
        return [self.answer.pk, guest and (guest.pk, guest.describe())]


def review_answers(episode: Episode) -> list[list[Review]]:
    """Return the waiting answers in a list for each name, oldest first.

    Names match as in an update.
    """
    guests = {guest.name: guest for guest in episode.guests.all()}
    namesakes = defaultdict(list)
    for guest in guests.values():
        namesakes[plain_name(guest.name)].append(guest)
    answers = Answer.objects.filter(episode=episode).order_by("pk")
    last_accepted = {plain_name(each.name): each.pk for each in answers.filter(accepted=True)}

    groups: defaultdict[Guest | str, list[Review]] = defaultdict(list)
    for answer in answers.waiting():
        name = plain_name(answer.name)
        matches = [guests[answer.name]] if answer.name in guests else namesakes[name]
        match = matches[0] if len(matches) == 1 else None
        group = groups[match or name]
        review = Review(answer, match, [answer.name], shares_name=bool(matches or group))
        review.is_outdated = answer.pk < last_accepted.get(name, 0)
        if match:
            review.spellings = _spellings(match.name, answer.name)
        elif group:
            review.spellings = _spellings(group[-1].spellings[0], answer.name)
            group[0].shares_name = True
        try:
            days = answer.days_by(episode.show_date)
            rules.check_show_day_weight(days, answer.starting_weight, episode.unit)
            review.days = days
            if not matches:
                rules.check_joining(answer.name, guests)
            elif not match:
                review.problem = _AMBIGUOUS
        except BadValue as error:
            review.problem = str(error)
        group.append(review)
    return list(groups.values())


def _spellings(known: str, sent: str) -> list[str]:
    """Return both, with the known one first unless the other only adds capitals or accents."""
    if sent == known:
        return [known]
    if _care_in(sent) > _care_in(known):
        return [sent, known]
    return [known, sent]


def _care_in(name: str) -> set[str]:
    """Return what this name has that hasty typing leaves out."""
    care = set()
    if name not in (name.lower(), name.upper()):
        care.add("capitals")
    if fold(name) != name.casefold():
        care.add("accents")
    return care


def accept(episode: Episode, review: Review, name: str) -> None:
    """Add the guest, or correct them. Raise BadValue if the answer doesn't fit."""
    if review.problem:
        raise BadValue(review.problem)
    if review.guest:
        review.guest.name = name
        _save_numbers(review.guest, review)
    else:
        add_guest(episode, review, name)


def add_guest(episode: Episode, review: Review, name: str) -> None:
    """Make the answer a new guest of this name. Raise BadValue if it doesn't fit."""
    if not review.days:
        raise BadValue(review.problem)
    # Answers accepted since the review may have filled the episode.
    rules.check_joining(name, set(episode.guests.values_list("name", flat=True)))
    _save_numbers(Guest(episode=episode, name=name), review)


def _save_numbers(guest: Guest, review: Review) -> None:
    guest.days = review.days
    guest.diet_start = review.answer.diet_start
    guest.starting_weight = review.answer.starting_weight
    guest.save()
