"""What players type in the game's search box, as a condition on Pokémon."""

import re

from django.db.models import Q

from config.web.models import SearchQuerySet
from inventory.rules import without_punctuation

_FIGURES = {"cp": "cp", "iv": "iv", "hp": "max_hp"}
_BADGES = {"shadow": Q(shadow="shadow"), "purified": Q(shadow="purified"), "lucky": Q(lucky=True)}
# The game's appraisal. Each bound lies between two of the 46 IVs that there are.
_STARS = {"0*": (0, 50), "1*": (50, 65.5), "2*": (65.5, 81), "3*": (81, 99), "4*": (99, 101)}
_MARKS = str.maketrans(";；，–—−", ",,,---")
_SPACED_DASH = re.compile(r"(?<=[\d%]) +-(?: +(?=\d++(?!\*)))?")
_NUMBER = r"\d{1,9}(?:\.\d+)?"
_TERM = re.compile(
    rf"(?P<negated>!)?(?:(?P<figure>cp|iv|hp) *:? *(?=-?\d)"
    rf"(?P<low>{_NUMBER})?%?(?P<dash>-)?(?P<high>{_NUMBER})?%?(?!\S)|(?P<word>\S+))"
)
_THOUSANDS_COMMA = re.compile(r"(?<!\d\d)(?<=\d),(?=\d{3}\b)")
# Players search for `Alolan`, where exports hold `Alola`.
_REGION_ENDING = re.compile(r"(?<=alola)n\b|(?<=galar)ian\b|(?<=hisui)an\b|(?<=paldea)n\b")


def condition(text: str, field: str) -> Q:
    """Return what a search asks for. As in the game, `a,b&c` means a or b, and also c."""
    text = text[:200].replace("\0", " ").lower()
    text = _REGION_ENDING.sub("", _THOUSANDS_COMMA.sub("", text))
    text = _SPACED_DASH.sub("-", text.translate(_MARKS))
    wanted = Q()
    for clause in text.split("&"):
        either = Q()
        for alternative in clause.split(","):
            either |= _every_term(alternative, field)
        wanted &= either
    return wanted


def _every_term(text: str, field: str) -> Q:
    wanted = Q()
    for term in _TERM.finditer(text):
        found = _figure(term) if term["figure"] else _word(term["word"], field)
        wanted &= ~found if term["negated"] else found
    return wanted


def _figure(term: re.Match[str]) -> Q:
    """Return the condition for `cp1500`, `cp1500-`, `cp-500` or `cp500-1500`."""
    field = _FIGURES[term["figure"]]
    if field == "iv" and not term["dash"]:
        # Players round an IV: 97.8% is “a 98”.
        half = 0.5 / 10 ** len(term["low"].partition(".")[2])
        return Q(iv__gte=float(term["low"]) - half, iv__lt=float(term["low"]) + half)
    high = term["high"] if term["dash"] else term["low"]
    wanted = Q((f"{field}__gte", float(term["low"] or 0)))
    if high:
        wanted &= Q((f"{field}__lte", float(high)))
    return wanted


def _word(word: str, field: str) -> Q:
    if word in _STARS:
        low, high = _STARS[word]
        return Q(iv__gte=low, iv__lt=high)
    if word in _BADGES:
        # A typed list says it in the name, as in “Shadow Mewtwo”. Marshadow is no shadow.
        return _BADGES[word] | Q(name__istartswith=word) | Q(name__icontains=f" {word}")
    return SearchQuerySet.holding(without_punctuation(word) or word, field)
