from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.shortcuts import redirect
from django.views.generic import DetailView

from config.formats.writers import Export
from config.web.forms import RevisionMixin
from config.web.history.recording import CannotChange, Draft, changing
from config.web.views.base import EditView, JobView
from config.web.views.lists import ResultListView
from config.web.views.results import ResultView
from config.web.views.rows import RowActionView, RowFormView
from inventory.exports import export
from inventory.forms import PokemonForm
from inventory.models import Inventory, Pokemon, PokemonQuerySet
from inventory.ordering import SORTS, Status

_REMOVED = "That Pokémon has been removed."
STATUSES = {status.name.lower(): status for status in Status}
_SHOWN = ["pk", "name", "form", "shadow", "lucky", "cp", "iv", "current_hp", "max_hp", "status"]


class Listing:
    """The part of an inventory that a URL's `q` and `status` choose, in the order of its `sort`."""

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


class InventoryListView(ResultListView):
    model = Inventory

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        first_two = Inventory.objects.only("pk")[:2]
        if len(first_two) == 1:
            return back_to(first_two[0], request)
        return super().get(request, *args, **kwargs)

    def get_queryset(self) -> QuerySet[Inventory]:
        return Inventory.objects.search(self.query).with_size()


class InventoryView(ResultView[Inventory]):
    model = Inventory

    def get_export(self) -> Export:
        listing = Listing(self.object, self.request.GET)
        return export(self.object, listing.chosen, listing.sort)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**_page_context(self, self.object), **kwargs)


def _page_context(view: JobView, inventory: Inventory) -> dict[str, Any]:
    listing = Listing(inventory, view.request.GET)
    counts = listing.counts()
    page = view.paginate(listing.rows(), counts[listing.status], view.printable_size)
    healable = sum(counts[name] for name in ("fainted", "hurt") if listing.status in ("", name))
    return {
        "page": page,
        "rows": list(page.object_list),
        "figures": inventory.known_figures(),
        "sort": listing.sort,
        "counts": counts,
        "status": listing.status,
        "healable": healable,
    }


class PokemonView(RowFormView):
    """The inventory's page with one row open for editing, or a new row above the list."""

    model = Inventory
    form_class = PokemonForm
    template_name = "inventory/inventory.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        listed = _page_context(self, self.result)
        anchor = ""
        for position, row in enumerate(listed["rows"], listed["page"].start_index()):
            if row.pk == self.object.pk:
                anchor = f"#row-{position}"
        return super().get_context_data(anchor=anchor, **listed, **kwargs)


class FaintView(RowActionView[Pokemon]):
    model = Inventory
    gone = _REMOVED

    def act(self, pokemon: Pokemon, change: Draft) -> None:
        if pokemon.current_hp == 0:
            raise CannotChange(f"{pokemon} is at 0 HP already.")
        pokemon.current_hp = 0
        pokemon.save(update_fields=["current_hp"])
        change.summary = f"{pokemon.describe()} fainted"


class HealOneView(RowActionView[Pokemon]):
    model = Inventory
    gone = _REMOVED

    def act(self, pokemon: Pokemon, change: Draft) -> None:
        if pokemon.current_hp == pokemon.max_hp:
            raise CannotChange(f"{pokemon} is already at full HP.")
        pokemon.current_hp = pokemon.max_hp
        pokemon.save(update_fields=["current_hp"])
        change.summary = f"Healed {pokemon.describe()}"


class HealView(RevisionMixin, EditView, DetailView[Inventory]):
    """Heals all that the URL's search and filter choose, if they are the ones asked about."""

    model = Inventory
    action = "change_row"
    template_name = "inventory/heal.html"

    @cached_property
    def listing(self) -> Listing:
        return Listing(self.object, self.request.GET)

    @cached_property
    def hurt_ids(self) -> list[int]:
        return sorted(self.listing.chosen.needing_healing().values_list("pk", flat=True))

    def shown(self) -> object:
        return self.hurt_ids

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            count=len(self.hurt_ids),
            revision=self.revision,
            status=self.listing.status,
            **kwargs,
        )

    def post(self, request: HttpRequest, pk: int) -> HttpResponse:
        self.object = self.get_object()
        with changing(self.object) as change:
            if "all" not in request.POST or (self.hurt_ids and self.is_stale(request.POST)):
                return self.render_to_response(self.get_context_data(asking_again=True))
            if not self.hurt_ids:
                raise CannotChange("None of those Pokémon needs healing now.")
            healed = self.listing.chosen.heal()
            change.summary = f"Healed {healed:,} Pokémon"
        return self.back()


def back_to(inventory: Inventory, request: HttpRequest) -> HttpResponseRedirect:
    """The inventory's page, with the request's search, filter and page number."""
    return redirect(f"{inventory.url()}?{request.GET.urlencode()}".rstrip("?"))
