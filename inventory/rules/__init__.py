"""The values that a Pokémon may have, whether imported or typed."""

import unicodedata
from functools import lru_cache
from typing import Protocol

from config.formats.numbers import Quantity
from config.formats.text import BadValue, fold

CURRENT_HP = Quantity("current HP", 0, 1000, "hit points", frozenset({"hp"}))
MAX_HP = Quantity("max HP", 0, 1000, "hit points", frozenset({"hp"}))
CP = Quantity("CP", 1, 9999, "combat points", frozenset({"cp"}))
IV = Quantity("IV", 0, 100, "percent", frozenset({"%"}))
# Scanners drop the point now and then, and “119m” still tells that Pokémon from the others.
WEIGHT = Quantity("weight", 0, 99_999, "kilograms", frozenset({"kg"}))
HEIGHT = Quantity("height", 0, 9999, "metres", frozenset({"m"}))


def check_hp(current_hp: int, max_hp: int) -> None:
    if current_hp > max_hp:
        raise BadValue(
            f"The current HP ({current_hp}) is above the max HP ({max_hp}). "
            "Lower it, or raise the max."
        )


def without_punctuation(text: str) -> str:
    return "".join(each for each in text if unicodedata.category(each)[0] not in "PZ")


@lru_cache(4096)
def _spellings(text: str) -> str:
    folded = fold(text)
    bare = without_punctuation(folded)
    return folded if bare == folded else f"{folded}\n{bare}"


def search_text_of(name: str, form: str = "", cp: int | None = None) -> str:
    """Return the words as written and without punctuation, so that `hooh` finds Ho-Oh."""
    text = _spellings(name)
    if form:
        text += f"\n{_spellings(form)}"
    if cp is not None:
        text += f"\n{cp}"
    return text


def form_and_cp(form: str, cp: int | None) -> str:
    if not cp:
        return form
    return f"{form}, CP {cp}" if form else f"CP {cp}"


class _Detailed(Protocol):
    """A Pokémon, stored or as a file gives it."""

    @property
    def form(self) -> str | None: ...
    @property
    def cp(self) -> int | None: ...
    @property
    def iv(self) -> float | None: ...
    @property
    def shadow(self) -> str | None: ...
    @property
    def lucky(self) -> bool | None: ...
    @property
    def weight(self) -> float | None: ...
    @property
    def height(self) -> float | None: ...


def details(pokemon: _Detailed) -> list[str]:
    """Return in words each value that it has, apart from its name and HP."""
    words = [form_and_cp(pokemon.form or "", pokemon.cp), pokemon.shadow]
    if pokemon.lucky:
        words.append("lucky")
    if pokemon.iv is not None:
        words.append(f"IV {pokemon.iv:g}%")
    if pokemon.weight is not None:
        words.append(f"{pokemon.weight:g} kg")
    if pokemon.height is not None:
        words.append(f"{pokemon.height:g} m")
    return [word for word in words if word]
