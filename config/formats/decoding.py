"""Bytes to text."""

import codecs
import re
from contextlib import suppress

from config.formats.problems import Report, Row, Unreadable
from config.formats.text import quote

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "mac-roman": "Western European (Mac Roman)",
    "cp950": "Traditional Chinese (Big5)",
    "gb18030": "Simplified Chinese (GB18030)",
    "cp932": "Japanese (Shift-JIS)",
    "cp949": "Korean (EUC-KR)",
}

# UTF-32's mark starts with UTF-16's, so it is tried first.
_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_OTHER_KINDS = {
    rb"%PDF-": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a.{0,9}\0|RIFF....WEBP|II\*\0|MM\0\*|BM....\0{4}": "an image",
    rb"\0\0\0.ftyp": "an image or a video",
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Word or Excel file",
    rb"\{\\rtf": "a rich text (RTF) document, as Word and TextEdit save",
    rb"(?i)\s*<(!doctype|html|\?xml|table)": "a web page or XML",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a": "a compressed archive",
    rb"SQLite format 3\0": "a database",
}
# Each standard keeps its punctuation and everyday characters in these ranges.
_EVERYDAY = {
    "cp950": [(b"\xa1\x40", b"\xa3\x43"), (b"\xa4\x40", b"\xc6\x7e")],
    "gb18030": [(b"\xa1\xa1", b"\xa3\xfe"), (b"\xb0\xa1", b"\xd7\xf9")],
    "cp932": [(b"\x81\x40", b"\x83\x96"), (b"\x88\x9f", b"\x98\x72")],
}
_WESTERN = re.compile(
    r"(?<![^\0-\x7f])(?:[\xc0-\xffŒœŠšŽž]{1,2}|[\xa0\xad°£€«»\u2013-\u2026]{1,2}"
    r"|[\xc0-\xff][\xa0\u2019\u201d])(?![^\0-\x7f])"
)
_BEYOND_ASCII = re.compile(r"[^\0-\x7f]")
_CONTROL = re.compile(r"[\0-\x08\x0e-\x19]")
_LINE_END = re.compile("\r\n?|[\v\x85\u2028\u2029]")
_CODE_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)
_SAMPLE = 8192


def wrong_kind(kind: str) -> Unreadable:
    return Unreadable(
        f"This is {kind}, which Lineup can't read. "
        "Paste its text, or save it as plain text, CSV or XLSX."
    )


def is_encoding(name: str) -> bool:
    with suppress(LookupError, ValueError):
        b"\xff\xfe".decode(name, "replace")
        return True
    return False


def decode(data: bytes, chosen: str | None, report: Report) -> str:
    """The file's text, with plain line ends. Bytes that make no character become U+FFFD."""
    for signature, kind in _OTHER_KINDS.items():
        if re.match(signature, data[:_SAMPLE], re.DOTALL):
            raise wrong_kind(kind)
    marked = next((name for mark, name in _MARKS.items() if data.startswith(mark)), None)
    certain = marked or chosen or _unmarked_unicode(data)
    encoding = certain or _guess(data)
    # DOS editors end a file with Ctrl-Z.
    text = _LINE_END.sub("\n", data.decode(encoding, "replace")).rstrip("\x1a")
    if "```" in text:  # Copied from a chat or a README.
        text = _CODE_FENCE.sub("", text)
    sample = text[:_SAMPLE]
    if len(_CONTROL.findall(sample)) > 2 + len(sample) // 20:
        raise wrong_kind("binary data" + (f" or not {chosen}" if chosen else ""))
    if not certain:
        _own_up(text, encoding, report)
    return text


def _unmarked_unicode(data: bytes) -> str | None:
    sample = data[:_SAMPLE]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if abs(even - odd) > len(sample) / 10:
        return "utf-16-be" if even > odd else "utf-16-le"
    with suppress(UnicodeDecodeError):
        data.decode()
        return "utf-8"
    return None


def _guess(data: bytes) -> str:
    """The encoding that reads the most of the file as everyday characters.

    General detectors need more text than a few names give. UTF-8 competes too, so that one
    damaged line doesn't garble all the others.
    """
    first = re.search(rb"[\x80-\xff]", data)
    start = first.start() if first else 0
    sample = data[start : start + 16 * _SAMPLE]
    return max(["cp1252", *_EVERYDAY, "utf-8"], key=lambda name: _plausibility(sample, name))


def _plausibility(sample: bytes, encoding: str) -> float:
    text = sample.decode(encoding, "replace")
    characters = _BEYOND_ASCII.findall(text)
    if encoding == "cp1252":
        everyday = len("".join(_WESTERN.findall(text)))
    elif encoding == "utf-8":
        everyday = len(characters) - text.count("\ufffd")
    else:
        codes = [character.encode(encoding, "replace") for character in characters]
        everyday = sum(low <= code <= high for code in codes for low, high in _EVERYDAY[encoding])
    return everyday / max(len(characters), 1)


def _own_up(text: str, encoding: str, report: Report) -> None:
    found = _BEYOND_ASCII.search(text)
    at = found.start() if found else 0
    start = max(text.rfind("\n", 0, at) + 1, at - 20)
    line = text[start : start + 200].partition("\n")[0]
    report.caveat(
        Row(text.count("\n", 0, at) + 1, line, []),
        f"The encoding is a guess: {ENCODINGS[encoding]}, which reads this line as "
        f"{quote(line)}. If that looks wrong, import it again and choose another encoding.",
    )
