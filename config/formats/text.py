"""Users' text: what is tidied away, what is refused, and how it is compared."""

import re
import unicodedata
from collections.abc import Callable, Collection
from functools import lru_cache
from hashlib import sha256
from os.path import splitext
from typing import Literal

from config.formats.limits import MAX_NAME_LENGTH

# Joiners shape emoji and Persian words, so they go only where they join nothing.
_INVISIBLE = re.compile(
    "[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]"
    "|(?<![^\x00-\u024f])[\u200c\u200d]|[\u200c\u200d](?![^\x00-\u024f])"
)
_BLANK = re.compile(r"[^\S ]")
_UNREADABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffd-\uffff]")
_ACCENT = re.compile("[\u0300-\u036f]")
_PIECE = re.compile(r".{1,1000}(?:[ \0]|\Z)|.{1,1000}", re.DOTALL)
# Ends before a letter, or after more combining marks (none is a `\w`) than any word has in a row.
_STRETCH = re.compile(r"(?:[\w\0-\u02ff]++[^\w\0-\u02ff]{0,32}+)++|[^\w\0-\u02ff]{1,32}")
_LOOKALIKES = {"\u2019": "'", "ø": "o", "ł": "l"}
# Two ligatures would be spelt out as whole phrases, so they fold to private-use characters.
# Two letters would turn into combining marks only after `_STRETCH` had passed them.
_BEFORE_FOLDING = {"\ufdfa": "\uf8f0", "\ufdfb": "\uf8f1", "\uff9e": "\u3099", "\uff9f": "\u309a"}


class BadValue(ValueError):
    """A value that can't be taken. The message tells its author what to change."""


def is_plain(text: str) -> bool:
    """Return whether there is nothing to tidy but the ends, as in most files."""
    return text.isascii() and text.isprintable()


def _piecewise(change: Callable[[str], str], text: str) -> str:
    """Change long text in pieces, since a substitution holds an object for every match."""
    if len(text) <= 1000:
        return change(text)
    return "".join(map(change, _PIECE.findall(text)))


def _normalized(form: Literal["NFC", "NFKD"], text: str) -> str:
    """Normalise the text, breaking any long run of combining marks, which takes quadratic time."""
    if len(text) <= MAX_NAME_LENGTH:
        return unicodedata.normalize(form, text)
    return "".join([unicodedata.normalize(form, part) for part in _STRETCH.findall(text)])


def _replaced(text: str, replacements: dict[str, str]) -> str:
    """Make the replacements. Beyond ASCII, this is many times faster than `str.translate`."""
    for old, new in replacements.items():
        text = text.replace(old, new)
    return text


def _composed(text: str) -> str:
    if not text.isprintable():
        text = _BLANK.sub(" ", _INVISIBLE.sub("", text))
    return _normalized("NFC", text)


def _folded(text: str) -> str:
    bare = _ACCENT.sub("", _normalized("NFKD", _replaced(text, _BEFORE_FOLDING)))
    return _normalized("NFC", _replaced(bare.casefold(), _LOOKALIKES))


def tidy(text: str) -> str:
    """Trim, compose accents, drop invisible characters and make every blank a plain space."""
    if not is_plain(text):
        text = _piecewise(_composed, text)
    return text.strip()


def fold(text: str) -> str:
    """Return the form in which text is searched, with no letter case and no accents."""
    if text.isascii():
        return text.lower()
    return _piecewise(_folded, text)


def printable(text: str) -> str:
    """Return the text with a mark for each character that a terminal or a database can't take."""
    return _UNREADABLE.sub("\ufffd", text)


def shorten(text: str, length: int) -> str:
    if len(text) > length:
        text = text[: length - 1] + "…"
    return printable(text)


def quote(text: str) -> str:
    return f"“{shorten(text, 40)}”"


def counted(number: int, one: str, many: str = "") -> str:
    if number == 1:
        return f"1 {one}"
    return f"{number:,} {many or one + 's'}"


def to_number(sent: object) -> int:
    """Return the id or line number that a request sent, or else 0, which names nothing."""
    text = str(sent)
    return int(text) if text.isdecimal() and len(text) < 19 else 0


def digest(value: object) -> str:
    """Return the SHA-256 of a value as it is printed. Stored receipts hold these."""
    return sha256(str(value).encode()).hexdigest()


def readable(text: str) -> str:
    if found := _UNREADABLE.search(text):
        raise BadValue(
            f"{quote(text)} holds a character that is not text (U+{ord(found[0]):04X}). "
            "Retype it, or choose the encoding that the file was saved in."
        )
    return text


@lru_cache(4096)  # Names repeat.
def read_name(text: str, label: str = "name") -> str:
    """Check tidied text against the rules for every name."""
    if not text:
        raise BadValue(f"The {label} is missing.")
    if len(text) > MAX_NAME_LENGTH:
        raise BadValue(
            f"The {label} {quote(text)} has {len(text):,} characters. "
            f"Shorten it to {MAX_NAME_LENGTH}."
        )
    return readable(text)


def free_name(name: str, taken: Collection[str]) -> str:
    """Return a file's name, with a number if it is taken, so that warnings can tell it apart."""
    stem, ending = splitext(name)  # noqa: PTH122 - The name is text, and may hold a slash.
    number = 1
    while name in taken:
        number += 1
        name = f"{stem} ({number}){ending}"
    return name


def as_name(text: str) -> str:
    """Make a name of text that the user didn't type as one, such as a file's name."""
    return shorten(tidy(text), MAX_NAME_LENGTH).replace("\ufffd", "_") or "Untitled"
