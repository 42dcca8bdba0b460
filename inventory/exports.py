from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import Case, Count, Q, Value, When
from django.utils.functional import SimpleLazyObject

from config.formats.writers import Cell, Export
from inventory.models import Inventory, PokemonQuerySet

_ALWAYS = {"Name": "name", "Current HP": "current_hp", "Max HP": "max_hp"}
_OPTIONAL = {
    "CP": "cp",
    "Form": "form",
    "IV %": "iv",
    "Shadow/Purified": "shadow",
    "Lucky": "is_lucky",
    "Weight (kg)": "weight",
    "Height (m)": "height",
}


def export(inventory: Inventory, chosen: PokemonQuerySet | None = None, sort: str = "") -> Export:
    pokemon = inventory.pokemon.all() if chosen is None else chosen
    pokemon = pokemon.annotate(is_lucky=Case(When(lucky=True, then=Value("yes")))).sorted_by(sort)
    # Finding the headings reads every row, and text has no use for them.
    headings: Any = SimpleLazyObject(lambda: _headings(pokemon))
    return Export("inventory", inventory.title, headings, _rows(pokemon, headings), _lines(pokemon))


def _lines(pokemon: PokemonQuerySet) -> Iterator[str]:
    for name, current_hp, max_hp in pokemon.values_list(*_ALWAYS.values()).iterator():
        yield f"{name} {current_hp} {max_hp}"


def _headings(pokemon: PokemonQuerySet) -> list[str]:
    """Return the headings, with each optional one only if some Pokémon has a value for it."""
    counts = pokemon.aggregate(
        cp_count=Count("cp"),
        form_count=Count("form", filter=~Q(form="")),
        iv_count=Count("iv"),
        shadow_count=Count("shadow", filter=~Q(shadow="")),
        is_lucky_count=Count("is_lucky"),
        weight_count=Count("weight"),
        height_count=Count("height"),
    )
    headings = list(_ALWAYS)
    for heading, field in _OPTIONAL.items():
        if counts[f"{field}_count"]:
            headings.append(heading)
    return headings


def _rows(pokemon: PokemonQuerySet, headings: Sequence[str]) -> Iterator[Sequence[Cell]]:
    fields = _ALWAYS | _OPTIONAL
    yield from pokemon.values_list(*(fields[heading] for heading in headings)).iterator()
