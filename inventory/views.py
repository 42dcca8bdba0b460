from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect
from django.views.generic import DetailView

from config.formats.reading import Reading
from config.formats.text import quote
from config.formats.writers import Export
from config.web.views.base import EditView
from config.web.views.imports import ImportView, Question
from config.web.views.lists import ResultListView
from config.web.views.results import ResultView
from inventory import exports, importing
from inventory.forms import InventoryImportForm, PokemonForm
from inventory.listing import Listing, explained
from inventory.models import Inventory, Pokemon
from inventory.parsing import ParsedPokemon


class InventoryListView(ResultListView):
    model = Inventory

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if len(first_two := Inventory.objects.only("pk")[:2]) == 1:
            return back_to(first_two[0], request)
        return super().get(request, *args, **kwargs)

    def get_queryset(self) -> QuerySet[Inventory]:
        return Inventory.objects.search(self.query).with_size()


class InventoryImportView(ImportView):
    model = Inventory
    form_class = InventoryImportForm

    def get_initial(self) -> dict[str, Any]:
        return {"into": self.request.GET.get("into")}

    def has_permission(self) -> bool:
        return super().has_permission() and (
            not self.request.POST.get("into") or self.may("change")
        )

    def question(
        self, reading: Reading[ParsedPokemon], form: InventoryImportForm
    ) -> Question | None:
        if not form.cleaned_data["replace"]:
            return None
        into = form.cleaned_data["into"]
        old, new = into.pokemon.count(), len(reading.records)
        text = f"Replace the {old:,} Pokémon in {quote(into.title)} with the {new:,} just read?"
        return Question(text, str(into.pk))

    def store(self, reading: Reading[ParsedPokemon], form: InventoryImportForm) -> Inventory:
        if into := form.cleaned_data["into"]:
            return importing.add_to(into, reading, replace=form.cleaned_data["replace"])
        return importing.store(reading, form.cleaned_data["name"])


class InventoryView(ResultView):
    model = Inventory

    def get_export(self) -> Export:
        return exports.export(self.object, Listing(self.object, self.request.GET).chosen)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        listing = Listing(self.object, self.request.GET)
        counts = listing.counts()
        page = self.paginate(listing.rows(), counts[listing.status])
        rows = list(explained(page, page.start_index()))
        healable = sum(counts[name] for name in ("fainted", "hurt") if listing.status in ("", name))
        return super().get_context_data(
            page=page, rows=rows, counts=counts, status=listing.status, healable=healable, **kwargs
        )


class PokemonView(EditView, InventoryView):
    """The inventory's page with one row open for editing, or a new row above the list."""

    def has_permission(self) -> bool:
        action = "change" if "pokemon" in self.kwargs else "add"
        action = "delete" if "remove" in self.request.POST else action
        return self.may("view") and self.request.user.has_perm(Pokemon.permission(action))

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        self.object = self.get_object()
        pokemon = None
        if "pokemon" in kwargs:
            pokemon = get_object_or_404(self.object.pokemon, pk=kwargs["pokemon"])
        return self.show(PokemonForm(instance=pokemon))

    def post(self, request: HttpRequest, pk: int, pokemon: int | None = None) -> HttpResponse:
        self.object = self.get_object(Inventory.objects.select_for_update())
        stored = self.object.pokemon.filter(pk=pokemon).first()
        if "remove" in request.POST:
            if stored:
                messages.success(request, f"Removed {stored.describe()}.")
                stored.delete()
            return back_to(self.object, request)
        form = PokemonForm(request.POST, instance=stored or Pokemon(inventory=self.object))
        if not form.is_valid():
            return self.show(form)
        messages.success(request, f"{'Saved' if stored else 'Added'} {form.save().describe()}.")
        return back_to(self.object, request)

    def show(self, form: PokemonForm) -> HttpResponse:
        context = self.get_context_data(form=form)
        positions = {row.pk: row.position for row in context["rows"]}
        context["anchor"] = positions.get(form.instance.pk)
        return self.render_to_response(context)


class HealView(EditView, DetailView[Inventory]):
    """Heals one Pokémon, or all that the URL's search and filter choose, after asking."""

    model = Inventory
    template_name = "inventory/heal.html"

    def has_permission(self) -> bool:
        return self.request.user.has_perm(Pokemon.permission("change"))

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        listing = Listing(self.object, self.request.GET)
        count = listing.chosen.needing_healing().count()
        return super().get_context_data(count=count, status=listing.status, **kwargs)

    def post(self, request: HttpRequest, pk: int) -> HttpResponse:
        inventory = self.get_object()
        inventory.touch()
        if "all" in request.POST:
            healed = Listing(inventory, request.GET).chosen.heal()
            messages.success(request, f"Healed {healed:,} Pokémon.")
        else:
            number = request.POST.get("pokemon", "")[:18]
            one = inventory.pokemon.filter(pk=number if number.isdecimal() else 0)
            one.heal()
            pokemon = one.first()
            said = f"Healed {pokemon.describe()}." if pokemon else "That Pokémon has been removed."
            messages.success(request, said)
        return back_to(inventory, request)


def back_to(inventory: Inventory, request: HttpRequest) -> HttpResponseRedirect:
    """The inventory's page, with the request's search, filter and page number."""
    return redirect(f"{inventory.url()}?{request.GET.urlencode()}".rstrip("?"))
