"""Bytes to text."""

import re
from contextlib import suppress

from config.formats.problems import ONCE, Report, Row, Unreadable
from config.formats.text import quote

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "utf-16-be": "Unicode (UTF-16, big-endian)",
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "mac-roman": "Western European (Mac Roman)",
    "cp950": "Traditional Chinese (Big5)",
    "big5hkscs": "Traditional Chinese (Hong Kong's Big5-HKSCS)",
    "gb18030": "Simplified Chinese (GB18030)",
    "cp932": "Japanese (Shift-JIS)",
    "cp949": "Korean (EUC-KR)",
}

_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
# The others must be chosen: as candidates, they win short Western files, and garble `Zoë`.
_GUESSES = ["cp1252", "cp950", "big5hkscs", "gb18030", "cp932", "cp949"]
# What to call a media type, by a word in it.
_KINDS = {
    "pdf": "a PDF",
    "image/": "an image",
    "video/": "a video",
    "audio/": "a sound file",
    "sqlite": "a database",
    "zip": "a compressed archive",
    "compressed": "a compressed archive",
    "rar": "a compressed archive",
}
_BLOCK_TAG = "(?:div|p|br|h[1-6]|[uod]l|li|t[rd]|pre|blockquote|section|article|main|header|nav)"
_MARKUP = re.compile(
    r"\s*+(?:(\{\\rtf)|<(?:!doctype|html|\?xml|table)"
    rf"|<(?:{_BLOCK_TAG}|head|body|meta|style|title|span|font)(?:\s*+/?>|\s++[\w-]++=))",
    re.IGNORECASE,
)
# Further down, it takes a whole line of HTML. A tag within a line may be someone's own words.
_HTML_LINE = re.compile(
    rf"^[ \t]*+<[a-z].*(?:</{_BLOCK_TAG}>|<br ?/?>) *+$", re.IGNORECASE | re.MULTILINE
)
_BEYOND_ASCII = re.compile(r"[^\0-\x7f]")
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x1f]")
_LINE_ENDS = ["\r\n", "\r", "\v", "\x85", "\u2028", "\u2029"]
_CODE_FENCE = re.compile(r"^```\w*+ *+$", re.MULTILINE)


def wrong_kind(kind: str, line: int = 1) -> Unreadable:
    return Unreadable(
        f"This is {kind}, which Lineup can't read. "
        "Paste its text, or save it as plain text, CSV or XLSX.",
        line,
    )


def is_encoding(name: str) -> bool:
    with suppress(LookupError, ValueError):
        b"\xff\xfe".decode(name, "replace")
        return True
    return False


def decode(data: bytes, chosen: str | None, report: Report, likely: str = "") -> str:
    """Return the file's text, with plain line ends. Bytes that make no character become U+FFFD.

    `likely` is the encoding that was chosen for an earlier file, and takes the place of a guess.
    """
    encoding = _encoding(data, chosen, report)
    if likely and not chosen and encoding in _GUESSES:
        encoding = chosen = likely
    # DOS editors end a file with Ctrl-Z.
    text = data.decode(encoding, "replace").removeprefix("\ufeff").rstrip("\x1a")
    for end in _LINE_ENDS:
        text = text.replace(end, "\n")
    report.count_lines(text)
    if markup := _MARKUP.match(text):
        rich = "a rich text (RTF) document, as Word and TextEdit save"
        raise wrong_kind(rich if markup[1] else "a web page or XML")
    if "<" in text and (html := _HTML_LINE.search(text)):
        raise wrong_kind("a web page", text.count("\n", 0, html.start()) + 1)
    if "```" in text:  # Copied from a chat or a README.
        text = _CODE_FENCE.sub("", text)
    if not chosen and encoding in _GUESSES and not text.isascii():
        _warn_of_guess(text, encoding, report)
    if "\ufffd" in text or encoding in {"utf-16-le", "utf-16-be"}:
        report.encoding_in_doubt = True
    return text


def _encoding(data: bytes, chosen: str | None, report: Report) -> str:
    # chardet takes a file that opens with `BM` or `OTTO` for an image or a font, but names open
    # so too. Two spaces hide such a signature, and keep UTF-16 in step.
    indent = b"  " if data[:1].isalnum() and b"\0" not in data[:32] else b""
    sample = indent + data.removesuffix(b"\x1a")
    found, media_type = _detect(sample)
    for word, kind in _KINDS.items():
        if word in media_type:
            raise wrong_kind(kind)
    # Pasted text has the mark, and may be sent beside files for which an encoding is chosen.
    if found == "utf-8-sig":
        return "utf-8"
    if not chosen and found in _GUESSES and _is_windows_big5(sample, found):
        return "cp950"
    if encoding := chosen or found:
        return encoding
    report.encoding_in_doubt = True
    control = _CONTROL.search(data)
    raise Unreadable(
        "This is binary data, or text with a control character on this line. Save it as plain "
        "text, CSV or XLSX. If it is text, remove the character or choose its encoding.",
        data.count(b"\n", 0, control.start() if control else 0) + 1,
    )


def _detect(sample: bytes) -> tuple[str | None, str]:
    """The encoding and the media type."""
    import chardet  # Only here, so that commands that read no text don't wait for it.

    found = chardet.detect(
        sample,
        max_bytes=len(sample) + 1,
        include_encodings=[*_UNICODE, *_GUESSES],
        compat_names=False,
    )
    return found["encoding"], found["mime_type"] or ""


def _is_windows_big5(sample: bytes, guess: str | None) -> bool:
    """chardet's only Big5 is Hong Kong's, which has other punctuation and no euro sign."""
    try:
        text = sample.decode("cp950")
    except UnicodeDecodeError:
        return False
    if "€" in text:
        guess, _ = _detect(text.replace("€", "").encode("cp950"))
    return guess == "big5hkscs"


def _warn_of_guess(text: str, encoding: str, report: Report) -> None:
    report.encoding_in_doubt = True
    found = _BEYOND_ASCII.search(text)
    at = found.start() if found else 0
    start = max(text.rfind("\n", 0, at) + 1, at - 20)
    line = text[start : start + 200].partition("\n")[0]
    report.caveat(
        Row(text.count("\n", 0, at) + 1, line, []),
        f"The encoding is a guess: {ENCODINGS[encoding]}, which reads this line as "
        f"{quote(line)}. If that looks wrong, choose another encoding.",
        ONCE,
    )
