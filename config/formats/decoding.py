"""Bytes to text."""

import re
from codecs import BOM_UTF8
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

_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32"]
# The others must be chosen: as candidates, they win short Western files, and garble `Zoë`.
# Each is chardet's name and the codec to read with. Its only Big5 is Hong Kong's, which is rarer.
_GUESSES = {
    "utf-16-le": "utf-16",
    "utf-16-be": "utf-16-be",
    "cp1252": "cp1252",
    "big5hkscs": "cp950",
    "gb18030": "gb18030",
    "cp932": "cp932",
    "cp949": "cp949",
}
_OTHER_KINDS = {
    "a PDF": r"\A%PDF-",
    "a rich text (RTF) document": r"\A\{\\rtf",
    # One stray NUL in a text is an error on its line, like any control character.
    "an image or other binary data (it has NUL characters)": r"\A(?=[^\0]{0,100}+\0)"
    r"(?:[^\0-\x08\x0e-\x1f]{0,100}+[\0-\x08\x0e-\x1f]){2}",
    # A tag within a line may be someone's own words.
    "a web page or XML": r"(?im)^[ \t]*+<(?:!doctype|\?xml|[a-z].*<br ?/?>$|"
    r"(?:html|head|body|meta|table|tr|div|span|p|h\d|[uo]l|li)(?:>| [\w-]++=))",
}
_START_LENGTH = 100_000
_LINE_ENDS = ["\r\n", "\r", "\v", "\x85", "\u2028", "\u2029"]
_CODE_FENCE = re.compile(r"^```\w*+ *+$", re.MULTILINE)


def is_encoding(name: str) -> bool:
    with suppress(LookupError, ValueError):
        b"\xff\xfe".decode(name, "replace")
        return True
    return False


def decode(data: bytes, chosen: str | None, report: Report, likely: str = "") -> str:
    """Return the file's text, with plain line ends. Bytes that make no character become U+FFFD.

    `likely` is the encoding that was chosen for an earlier file, and takes the place of a guess.
    """
    # Pasted text has the mark, and may be sent beside files for which an encoding is chosen.
    if data.startswith(BOM_UTF8):
        chosen = "utf-8"
    encoding = chosen or _detect(data)
    is_guess = not chosen and encoding in _GUESSES
    if is_guess:
        encoding = likely or _GUESSES[encoding]
    # DOS editors end a file with Ctrl-Z.
    text = data.decode(encoding, "replace").removeprefix("\ufeff").rstrip("\x1a")
    for end in _LINE_ENDS:
        text = text.replace(end, "\n")
    report.count_lines(text)
    if is_guess or "\ufffd" in text or "\0" in text:
        report.encoding_in_doubt = True
    for kind, pattern in _OTHER_KINDS.items():
        if found := re.search(pattern, text[:_START_LENGTH]):
            raise Unreadable(
                f"This is {kind}, which Lineup can't read. "
                "Paste its text, or save it as plain text, CSV or XLSX.",
                text.count("\n", 0, found.end()) + 1,
            )
    if "```" in text:  # Copied from a chat or a README.
        text = _CODE_FENCE.sub("", text)
    if is_guess and not likely:
        _name_the_guess(text, encoding, report)
    return text


def _detect(data: bytes) -> str:
    import chardet  # Only here, so that commands that read no text don't wait for it.

    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=[*_UNICODE, *_GUESSES], compat_names=False
    )
    # It names none for a file that opens as an image or a font does, as `BMW Hall` and `OTTO` do.
    return found["encoding"] or "utf-8"


def _name_the_guess(text: str, encoding: str, report: Report) -> None:
    for number, line in enumerate(text.split("\n"), 1):
        if not line.isascii():
            cause = (
                f"The encoding is a guess: {ENCODINGS[encoding]}, which reads this line as "
                f"{quote(line)}. If that looks wrong, choose another encoding."
            )
            report.caveat(Row(number, line, []), cause, ONCE)
            return
