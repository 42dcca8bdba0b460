"""The rule: Pokémon that need healing come first, then the lowest current HP, then max HP."""

from typing import Self

from django.db.models import Case, F, Func, IntegerChoices, OrderBy, TextField, When
from django.db.models.functions import Length

from config.web.models import SearchQuerySet


class Status(IntegerChoices):
    """The values are in display order: the fainted have the lowest HP of all that need healing."""

    FAINTED = 0
    HURT = 1
    FULL = 2


# The database keeps this for each Pokémon, in the column `Pokemon.status`.
STATUS = Case(
    When(current_hp=F("max_hp"), then=Status.FULL.value),
    When(current_hp=0, then=Status.FAINTED.value),
    default=Status.HURT.value,
)


def _highest_first(field: str) -> OrderBy:
    """Return an order with the blanks last. SQLite has no NULLS LAST in an index."""
    return Func(field, template="COALESCE(%(expressions)s, -1)").desc()


# The search text starts with the name, without its case and accents.
# The keywords are in the order that a migration writes them, or Django sees a changed index.
_FOLDED_NAME = Func(
    "search_text", Length("name"), arg_joiner=", 1, ", function="SUBSTR", output_field=TextField()
)

# The other orders that a player can choose. Each has an index, which SQLite would not use if
# these expressions had parameters, as Django's own Coalesce and Left do.
SORTS: dict[str, list[OrderBy]] = {
    "cp": [_highest_first("cp")],
    "iv": [_highest_first("iv"), _highest_first("cp")],
    "name": [_FOLDED_NAME.asc(), _highest_first("cp")],
}


class DisplayOrderQuerySet(SearchQuerySet):
    def in_display_order(self) -> Self:
        """Order them by the rule. Ties keep the order in which they were entered."""
        return self.order_by("status", "current_hp", "max_hp", "pk")

    def sorted_by(self, sort: str) -> Self:
        """Order them by one of `SORTS`, or with "" in display order."""
        if not sort:
            return self.in_display_order()
        return self.order_by(*SORTS[sort], "pk")

    def needing_healing(self) -> Self:
        return self.filter(status__lt=Status.FULL)
