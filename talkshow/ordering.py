"""The rule: introduce the guest who is heaviest on show day first."""

from typing import Self

from django.db.models import F
from django.db.models.functions import Round

from config.web.models import SearchQuerySet
from talkshow.rules.weights import PLACES

# A guest loses a pound for each day on the diet. The database keeps the answer for each guest, in
# the column `Guest.show_day_weight`. It is rounded so that 210.4 - 10 ties with 201.4 - 1.
SHOW_DAY_WEIGHT = Round(F("starting_weight") - F("days"), PLACES)


class GuestQuerySet(SearchQuerySet):
    def in_running_order(self) -> Self:
        """Return the guests who will appear, in the order of their introductions."""
        return self.filter(withdrawn=False).heaviest_first()

    def heaviest_first(self) -> Self:
        """Order them episode by episode, with the withdrawn last. Ties keep their entry order."""
        return self.order_by("episode_id", "withdrawn", "-show_day_weight", "pk")
