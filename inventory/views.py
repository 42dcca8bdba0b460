from functools import cached_property
from typing import Any

from django.core.paginator import Page
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.functional import SimpleLazyObject
from django.views.generic import DetailView

from config.formats.writers import Export
from config.web.forms import RevisionMixin
from config.web.history.recording import CannotChange, Draft, changing
from config.web.pickers import with_size
from config.web.views.base import EditView, JobView
from config.web.views.lists import ResultListView
from config.web.views.results import ResultView
from config.web.views.rows import RowActionView, RowFormView
from inventory.exports import export
from inventory.forms import PokemonForm
from inventory.models import Inventory, Pokemon, PokemonQuerySet
from inventory.ordering import SORTS, Status

_REMOVED = "That Pokémon has been removed."
_STATUSES = {status.name.lower(): status for status in Status}
_SHOWN = ["pk", "name", "form", "shadow", "lucky", "cp", "iv", "current_hp", "max_hp"]
_LONGEST_CACHED_QUERY = 100  # Every row's links repeat it.


class Listing:
    """The Pokémon that `q` and `status` choose, in the order of `sort`.

    Each query waits until the template asks for it, so a listing that is cached makes none.
    """

    def __init__(self, view: JobView, inventory: Inventory) -> None:
        self.view = view
        self.inventory = inventory
        status = view.request.GET.get("status", "")
        sort = view.request.GET.get("sort", "")
        self.status = status if status in _STATUSES else ""
        self.sort = sort if sort in SORTS else ""

    def context(self) -> dict[str, Any]:
        page = SimpleLazyObject(lambda: self.page)
        return {"listing": self, "page": page, "sort": self.sort, "status": self.status}

    @cached_property
    def found(self) -> PokemonQuerySet:
        """The Pokémon that the search finds, whatever their status."""
        return self.inventory.pokemon.search(self.view.query)

    @cached_property
    def chosen(self) -> PokemonQuerySet:
        if self.status:
            return self.found.filter(status=_STATUSES[self.status])
        return self.found

    @cached_property
    def counts(self) -> dict[str, int]:
        """The number that the search finds in all (""), and under each filter."""
        by_status = dict(self.found.values_list("status").annotate(count=Count("*")))
        counts = {"": sum(by_status.values())}
        for name, status in _STATUSES.items():
            counts[name] = by_status.get(status, 0)
        return counts

    @cached_property
    def healable(self) -> int:
        if self.status == "full":
            return 0
        if self.status:
            return self.counts[self.status]
        return self.counts["fainted"] + self.counts["hurt"]

    @cached_property
    def figures(self) -> list[str]:
        """Those of "cp" and "iv" that some Pokémon in the inventory has."""
        known = []
        for field in ["cp", "iv"]:
            highest = self.inventory.pokemon.sorted_by(field).values_list(field, flat=True).first()
            if highest is not None:
                known.append(field)
        return known

    @cached_property
    def page(self) -> Page[Any]:
        rows = self.chosen.sorted_by(self.sort).values_list(*_SHOWN, named=True)
        return self.view.paginate(rows, self.counts[self.status], self.view.printable_size)

    def groups(self) -> dict[str, list[tuple[int, Any]]]:
        """Return the page's rows with their positions, by heading. A chosen sort has none."""
        groups: dict[str, list[tuple[int, Any]]] = {}
        for position, row in enumerate(self.page, self.page.start_index()):
            if self.sort:
                heading = ""
            elif row.current_hp < row.max_hp:
                heading = "Needs healing"
            else:
                heading = "Full HP"
            groups.setdefault(heading, []).append((position, row))
        return groups


class InventoryListView(ResultListView):
    model = Inventory

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        first_two = Inventory.objects.only("pk")[:2]
        if len(first_two) == 1:
            return redirect(first_two[0].url() + self.query_string)
        return super().get(request, *args, **kwargs)

    def get_queryset(self) -> QuerySet[Inventory]:
        return with_size(Inventory.objects.search(self.query))


class InventoryView(ResultView[Inventory]):
    model = Inventory

    def get_export(self) -> Export:
        listing = Listing(self, self.object)
        return export(self.object, listing.chosen, listing.sort)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        listing = Listing(self, self.object)
        return super().get_context_data(cached=self.is_cached(), **listing.context(), **kwargs)

    def is_cached(self) -> bool:
        """Return whether to keep the listing, which must be small and hold no link's token."""
        if self.shared or "print" in self.request.GET:
            return False
        return len(self.query_string) <= _LONGEST_CACHED_QUERY


class PokemonView(RowFormView):
    """The inventory's page with one row open for editing, or a new row above the list."""

    model = Inventory
    form_class = PokemonForm
    template_name = "inventory/inventory.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        listing = Listing(self, self.result)
        anchor = ""
        for position, row in enumerate(listing.page, listing.page.start_index()):
            if row.pk == self.object.pk:
                anchor = f"#row-{position}"
        return super().get_context_data(anchor=anchor, cached=False, **listing.context(), **kwargs)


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
    """Heal all that the URL's search and filter choose, if they are the ones asked about."""

    model = Inventory
    action = "change_row"
    template_name = "inventory/heal.html"

    @cached_property
    def listing(self) -> Listing:
        return Listing(self, self.object)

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
