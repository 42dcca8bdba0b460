from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from config.web.admin_bases import MemberAdmin, ResultAdmin
from config.web.pickers import with_size
from inventory.forms import PokemonForm
from inventory.models import Inventory, Pokemon


@admin.register(Inventory)
class InventoryAdmin(ResultAdmin[Inventory]):
    list_display = ["title", "pokemon_list", "changed_at"]
    list_filter = ["changed_at"]
    fields = ["title", "pokemon_list"]
    readonly_fields = ["pokemon_list"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Inventory]:
        return with_size(Inventory.objects.all())

    @admin.display(description="Pokémon", ordering="size")
    def pokemon_list(self, inventory: Inventory) -> str:
        if not inventory.pk:
            return "Save the inventory, then add Pokémon to it."
        return self.link_to_rows(inventory, "pokemon", f"{inventory.size:,} Pokémon")


@admin.register(Pokemon)
class PokemonAdmin(MemberAdmin[Pokemon]):
    list_display = ["name", "form", "cp", "iv", "current_hp", "max_hp", "status", "inventory"]
    list_filter = ["status", "shadow", "lucky", "inventory"]
    fields = ["inventory", *PokemonForm.Meta.fields]

    def get_queryset(self, request: HttpRequest) -> Any:
        pokemon: Any = super().get_queryset(request)
        return pokemon.in_display_order().select_related("inventory")
