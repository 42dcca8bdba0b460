"""How headings are compared, and how a person names a column."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from string import ascii_uppercase

from config.formats.text import fold, shorten

MAX_HEADING_LENGTH = 200
ANY_UNIT = "<unit>"
"""In a key, this stands for the unit that ends a heading."""
# A question mark tells Calcy IV's `HP max?` from a maximum; a colon tells a note from a heading.
# Chinese has no spaces, so each of its characters counts as a word, except in a unit.
_WORD = re.compile(r"[公台]斤|千克|英磅|[一-鿿?:%]|[^\W_一-鿿]+")
_FILLER = {"the", "of", "on", "in", "s", "just", "optional", "required", *"的您你請请問问已"}
_LETTERS = re.compile("[A-Za-z]{1,3}")


# Each of a file's first rows is tried as a header, under every delimiter and by every job.
@lru_cache(maxsize=16_384)
def _split(heading: str) -> list[str]:
    found = _WORD.findall(fold(heading)[:MAX_HEADING_LENGTH].rstrip(":"))
    return [word for word in found if word not in _FILLER]


def heading_words(heading: str) -> list[str]:
    return _split(heading[:MAX_HEADING_LENGTH])  # Cut first, so that the cache stays small.


@cache
def split_wordings(listed: str) -> list[list[str]]:
    return [heading_words(each) for each in listed.split(",") if each]


def match_keys(words: list[str]) -> list[str]:
    """Return the keys by which headings match, whatever their spacing or the order of words."""
    return ["".join(words), " ".join(sorted(words))]


@cache
def wording_keys(listed: str, with_unit: bool = False) -> set[str]:
    keys = set()
    for words in split_wordings(listed):
        keys.update(match_keys(words))
        if with_unit:
            keys.update(match_keys([*words, ANY_UNIT]))
    return keys


def column_letter(at: int) -> str:
    """Return the name that a spreadsheet gives to the column at this position."""
    if at < 26:
        return ascii_uppercase[at]
    return column_letter(at // 26 - 1) + ascii_uppercase[at % 26]


def locate_column(name: str, headings: Sequence[str]) -> int | None:
    """Return the position of the column that has this heading, or else this letter."""
    if not name:
        return None
    if name in headings:
        return headings.index(name)
    if _LETTERS.fullmatch(name):
        number = 0
        for letter in name.upper():
            number = number * 26 + ascii_uppercase.index(letter) + 1
        if number <= len(headings):
            return number - 1
    for at, heading in enumerate(headings):
        if heading.casefold() == name.casefold():
            return at
    return None


def column_names(headings: Sequence[str], width: int) -> list[str]:
    """Return the heading or letter by which `locate_column` finds each of the first columns."""
    uses = Counter(headings)
    names = []
    for at, heading in enumerate(headings[:width]):
        if heading and uses[heading] == 1 and shorten(heading, MAX_HEADING_LENGTH) == heading:
            names.append(heading)
        else:
            letter = column_letter(at)
            names.append(letter.lower() if letter in uses else letter)
    return names
