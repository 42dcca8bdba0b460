"""The values that a Pokémon may have, whether imported or typed."""

import re
import unicodedata
from functools import lru_cache

from config.formats.numbers import Quantity
from config.formats.text import BadValue, fold

CURRENT_HP = Quantity("current HP", 0, 1000, "hit points", frozenset({"hp"}))
MAX_HP = Quantity("max HP", 0, 1000, "hit points", frozenset({"hp"}))
CP = Quantity("CP", 1, 9999, "combat points", frozenset({"cp"}))
# Players search for `CP 900` and `Alolan`, where exports hold `900` and `Alola`.
SEARCHED_CP = re.compile(r"\bcp ?(\d{1,9})\b", re.IGNORECASE)
UNSTORED_WORDS = re.compile(
    r"(?<=alola)n\b|(?<=galar)ian\b|(?<=hisui)an\b|(?<=paldea)n\b", re.IGNORECASE
)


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
    """As written and without punctuation, so that `hooh` finds Ho-Oh."""
    text = f"{_spellings(name)}\n{_spellings(form)}" if form else _spellings(name)
    return text if cp is None else f"{text}\n{cp}"


def form_and_cp(form: str, cp: int | None) -> str:
    if not cp:
        return form
    return f"{form}, CP {cp}" if form else f"CP {cp}"
