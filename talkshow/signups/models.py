"""The link and its answers. Neither is in the history, so what is erased here stays erased.

Their foreign keys have no reverse name, or the history would take them for the episode's rows.
"""

from datetime import date, timedelta
from typing import Self

from django.db import models
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone

from config.formats.text import BadValue
from config.web.erasing import clearing_expired
from config.web.fields import NameField
from config.web.history.models import Change
from config.web.models import new_token
from talkshow import rules
from talkshow.rules.fields import PoundsField

SENDER_KEPT_FOR = timedelta(days=1)


class SignupLink(models.Model):
    """Closing the link deletes it."""

    episode = models.OneToOneField("talkshow.Episode", models.CASCADE, related_name="+")
    token = models.CharField(max_length=32, unique=True, default=new_token)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Sign-up link for {self.episode}"

    def get_absolute_url(self) -> str:
        return reverse("talkshow:join", args=[self.token])


class AnswerQuerySet(models.QuerySet["Answer"]):
    def waiting(self) -> Self:
        return self.filter(accepted=False, episode__deleted_at=None)


class Answer(models.Model):
    """What one person sent. It has `diet_start`, or `days` if the show had no date then."""

    episode = models.ForeignKey("talkshow.Episode", models.CASCADE, related_name="+")
    name = NameField()
    diet_start = models.DateField(null=True)
    days = models.SmallIntegerField(null=True)
    starting_weight = PoundsField()
    sent_at = models.DateTimeField(default=timezone.now)
    sender = models.CharField(max_length=64, blank=True)
    """A keyed hash of the address that it came from, for as long as the limit counts it."""
    request_key = models.CharField(max_length=64, blank=True)
    """The same for the same form with the same contents, so that a double press sends once."""
    accepted = models.BooleanField(default=False)
    change = models.ForeignKey(Change, models.SET_NULL, null=True, related_name="+")
    """The change that accepted it or, after an undo, made it wait again."""

    objects = AnswerQuerySet.as_manager()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name

    def days_by(self, show_date: date | None) -> int:
        if self.days is not None:
            return self.days
        if not (self.diet_start and show_date):
            raise BadValue("The show no longer has a date to count the days to. Give it one.")
        return rules.days_since(self.diet_start, show_date)


@receiver(post_save, sender=Change)
def _follow_undo(instance: Change, created: bool, raw: bool, **kwargs: object) -> None:
    """Undoing an accept makes its answers wait again, and undoing that accepts them again."""
    if created and instance.undoes_id and not raw:
        answers = Answer.objects.filter(change=instance.undoes_id)
        answers.update(accepted=~models.F("accepted"), change=instance)


@receiver(clearing_expired)
def _clear_expired(**kwargs: object) -> None:
    """Forget senders that no longer count, and accepted answers that no undo can bring back."""
    old = Answer.objects.filter(sent_at__lte=timezone.now() - SENDER_KEPT_FOR)
    old.exclude(sender="").update(sender="")
    old.filter(accepted=True, change__steps__isnull=True).delete()
