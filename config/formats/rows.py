"""Text to rows: plain lines, or cells between delimiters."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from config.formats.limits import MAX_BYTES
from config.formats.problems import Row
from config.formats.text import is_plain, tidy

PLAIN = ""
TAB = "\t"
DELIMITERS = [PLAIN, TAB, ",", ";", "|"]

# What a spreadsheet would run as a formula, behind any apostrophes that already guard it.
FORMULA = re.compile(r"'*[-=+@]")

_MARKDOWN_RULE = re.compile(r"[-:| ]+\n?")

_Split = tuple[int, str, list[str]]

csv.field_size_limit(MAX_BYTES)


def split_rows(text: str, delimiter: str) -> Iterator[Row]:
    """The rows that hold anything, without their trailing empty cells."""
    blank = text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1
    lines, first = io.StringIO(text[blank:]), text.count("\n", 0, blank) + 1
    if delimiter == PLAIN:
        for number, line in enumerate(lines, first):
            if cell := tidy(line.rstrip()):
                yield Row(number, line, [cell])
        return
    split = _quoted if '"' in text else _unquoted
    for number, written, raw in split(lines, first, delimiter):
        cells = list(map(str.strip if is_plain("".join(raw)) else tidy, raw))
        while cells and not cells[-1]:
            cells.pop()
        if "'" in written:
            cells = [c[1:] if c.startswith("'") and FORMULA.match(c) else c for c in cells]
        if cells and not (delimiter == "|" and _MARKDOWN_RULE.fullmatch(written)):
            yield Row(number, written, cells)


def _unquoted(lines: Iterable[str], first: int, delimiter: str) -> Iterator[_Split]:
    for number, line in enumerate(lines, first):
        yield number, line, line.rstrip("\n").split(delimiter)


def _quoted(lines: Iterable[str], first: int, delimiter: str) -> Iterator[_Split]:
    taken: list[str] = []

    def remember() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    reader = csv.reader(remember(), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        number = first + reader.line_num
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            # A quote that encloses no cell is part of the text, and must not swallow later lines.
            yield from _unquoted(taken, number, delimiter)
        else:
            yield number, "".join(taken), cells
