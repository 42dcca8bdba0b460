"""When two spellings are one guest's name."""

from functools import lru_cache

from config.formats.text import fold

_PLAIN_MARKS = str.maketrans(dict.fromkeys("‘’ʼ`´′", "'") | dict.fromkeys("‐‑‒–—―−", "-"))


@lru_cache(4096)
def plain_name(name: str) -> str:
    """Return a name without its case, its accents, or its kind of apostrophe or hyphen."""
    return fold(name.translate(_PLAIN_MARKS))
