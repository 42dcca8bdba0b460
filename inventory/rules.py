"""The values that a Pokémon may have, whether imported or typed."""

from config.formats.numbers import HIT_POINTS, Quantity
from config.formats.text import BadValue

CURRENT_HP = Quantity("current HP", 0, 1000, "hit points", HIT_POINTS)
MAX_HP = Quantity("max HP", 0, 1000, "hit points", HIT_POINTS)


def check_hp(current_hp: int, max_hp: int) -> None:
    if current_hp > max_hp:
        raise BadValue(
            f"The current HP ({current_hp}) is above the max HP ({max_hp}). "
            "Lower it, or raise the max."
        )
