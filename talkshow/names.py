"""When two spellings are one guest's name."""

from functools import lru_cache

from config.formats.text import fold

_PLAIN_MARKS = str.maketrans(dict.fromkeys("‘’ʼ`´′", "'") | dict.fromkeys("‐‑‒–—―−", "-"))
_NO_MARKS = str.maketrans("", "", "'- ")


@lru_cache(4096)
def plain_name(name: str) -> str:
    """Return a name without its case, its accents, or its kind of apostrophe or hyphen."""
    return fold(name.translate(_PLAIN_MARKS))


@lru_cache(4096)
def name_letters(name: str) -> str:
    """Return what “Mei-Ling”, “mei ling” and “Meiling” have in common."""
    return plain_name(name).translate(_NO_MARKS) or name
