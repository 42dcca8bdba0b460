"""The part of an inventory that a URL's `q` and `status` choose, in the order of its `sort`."""

from typing import Any

from django.db.models import QuerySet
from django.http import QueryDict

from inventory.models import Inventory, Pokemon, PokemonQuerySet
from inventory.ordering import SORTS, Status

STATUSES = {status.name.lower(): status for status in Status}
_SHOWN = ["pk", "name", "form", "shadow", "lucky", "cp", "iv", "current_hp", "max_hp", "status"]


class Listing:
    def __init__(self, inventory: Inventory, params: QueryDict) -> None:
        status, sort = params.get("status", ""), params.get("sort", "")
        self.status = status if status in STATUSES else ""
        self.sort = sort if sort in SORTS else ""
        self.inventory = inventory
        self.query = params.get("q", "")
        self.found: PokemonQuerySet = inventory.pokemon.search(self.query)
        self.chosen = self.found.filter(status=STATUSES[status]) if self.status else self.found

    def counts(self) -> dict[str, int]:
        """Return how many the search finds, in all ("") and under each filter."""
        counts = (self.found if self.query else self.inventory).count_by_status()
        return {"": counts.total(), **{name: counts[each] for name, each in STATUSES.items()}}

    def rows(self) -> QuerySet[Pokemon, Any]:
        return self.chosen.sorted_by(self.sort).values_list(*_SHOWN, named=True)
