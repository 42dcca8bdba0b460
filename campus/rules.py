"""What a note's words mean. The database matches the phrases: see `ordering.py`."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from config.formats.text import BadValue, fold, quote, readable, tidy

PHRASE = "under construction"
PHRASES = (PHRASE, "施工中")
"""These always count. A notebook may have extra phrases, which count as well."""
COMMON_WORDINGS = re.compile(
    "整修中|維修中|维修中|工事中|공사 ?중|renovation|refurbishment|under repair|"
    "closed for repair|being rebuilt|building works?|construction works?|roadworks"
)
"""Lineup offers these as extra phrases. They never count unasked."""
NEAR_MISS = re.compile(
    r"under[\W_]*(?:constr|contruc|consruc|constuc|costruc)[a-z]*|[正還还仍]在施工"
)
DENIAL = re.compile(
    r"(?:\b(?:not|never|no longer|no more|formerly|previously)|n't)\W{1,3}(?:\w{1,12} ){0,2}"
    rf"{PHRASE}|{PHRASE}\W{{1,3}}(?:no longer|no more)\b|(?:非|未|不是|不再|沒有|没有)在?施工中"
)
READ_FIELDS = ("says_finished", "says_extra_phrase", "phrase_is_in_finish")
"""The fields in which a note stores what its words say."""
MAX_COMMENT_LENGTH = 100_000
MAX_PHRASES = 20
MAX_PHRASE_LENGTH = 100
# How much of a long comment a page shows, on each side of the phrase.
EXCERPT_REACH = 150

# Each file has a range of positions, with gaps between its notes so that a new one moves no other.
FILE_SPAN = 2**36
TYPED_SPAN = 2**24
"""The end of a file's range is for the notes that are typed while it is the notebook's last."""

FINISH_WORDS = re.compile(
    r"(?:(?:(?:the )?(?:construction|works?) )?(?:(?:is|are|has been|now|all) )*"
    r"(?:finished|completed?|done|re-?opened|open again|no longer under construction)"
    r"(?: now| today| yesterday)?"
    r"|(?:工程|施工)?(?:已經?|已经)?(?:完工|竣工|重新開放|重新开放)了?|(?:工程|施工)已?(?:完成|完畢|完毕|結束|结束))"
    r"(?![a-z])"
)
_FINISHED = re.compile(FINISH_WORDS.pattern + r" ?(?:$|[.,;!(。、—✅✔✓🎉]|[-\u2013] )(?!.*%)")


@lru_cache(4096)
def says_finished(comment: str, *extra_phrases: str) -> bool:
    """Return whether a comment opens with a clause that surely ends the work.

    It doesn't if the rest holds a phrase or a percentage, since some work may still go on.
    """
    words = fold(comment)
    clause = _FINISHED.match(words)
    if not clause:
        return False
    return not _says_any(words[clause.end() :], [*PHRASES, *map(fold, extra_phrases)])


def _says_any(comment: str, phrases: Sequence[str]) -> bool:
    return any(ascii_lower(phrase) in ascii_lower(comment) for phrase in phrases)


def read_comment(comment: str, extra_phrases: Sequence[str]) -> tuple[bool, bool, bool]:
    """Return a note's values for `READ_FIELDS`."""
    finished = says_finished(comment)
    extra = _says_any(comment, extra_phrases)
    return finished, extra, finished and extra and says_finished(comment, *extra_phrases)


def could_be_phrase(comment: str) -> str:
    """Return the words in a comment that may mean “under construction”, or an empty string."""
    written = ascii_lower(comment)
    found = NEAR_MISS.search(written) or COMMON_WORDINGS.search(written)
    return found[0][:MAX_PHRASE_LENGTH] if found else ""


def ascii_lower(text: str) -> str:
    """Lower A to Z alone. In a phrase only they have a case, so that every database agrees."""
    return text.encode().lower().decode()


def read_phrases(given: Iterable[str]) -> list[str]:
    """Return the extra phrases, tidied as comments are and each once, or raise BadValue."""
    phrases: dict[str, str] = {}
    for text in given:
        phrase = readable(tidy(text))
        if not phrase:
            raise BadValue("A phrase can't be blank, since it would list every place.")
        if len(phrase) > MAX_PHRASE_LENGTH:
            raise BadValue(f"{quote(phrase)} is longer than {MAX_PHRASE_LENGTH} characters.")
        phrases.setdefault(ascii_lower(phrase), phrase)
    for phrase in PHRASES:
        phrases.pop(phrase, None)
    if len(phrases) > MAX_PHRASES:
        raise BadValue(f"A notebook holds up to {MAX_PHRASES} extra phrases, not {len(phrases)}.")
    return list(phrases.values())


@lru_cache
def phrase_pattern(*extra_phrases: str) -> re.Pattern[str]:
    """Return a pattern that finds any of the phrases in a text."""
    longest_first = sorted([*PHRASES, *extra_phrases], key=len, reverse=True)
    return re.compile("|".join(map(re.escape, longest_first)), re.IGNORECASE | re.ASCII)


PHRASE_PATTERN = phrase_pattern()


def excerpt(comment: str, reach: int, pattern: re.Pattern[str] = PHRASE_PATTERN) -> str:
    """Cut a long comment down to what stands around its phrase."""
    if len(comment) <= 2 * reach:
        return comment
    found = pattern.search(comment)
    start = max(found.start() - reach, 0) if found else 0
    end = start + 2 * reach
    words = comment[start:end]
    if start:
        words = f"…{words}"
    if end < len(comment):
        words = f"{words}…"
    return words
