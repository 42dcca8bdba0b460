"""Text to rows: plain lines, or cells between delimiters."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from config.formats.limits import MAX_BYTES, MAX_ROW_CELLS
from config.formats.problems import Row, Unreadable
from config.formats.text import is_plain, tidy

PLAIN = ""
TAB = "\t"
DELIMITERS = [PLAIN, TAB, ",", ";", "|"]
HEAD_ROWS = 50
HEAD_LENGTH = 32_768

# What a spreadsheet would run as a formula, behind any apostrophes that already guard it.
FORMULA = re.compile(r"'*+[-=+@＝＋－＠]")
# How exports keep a spreadsheet from turning 007 into 7.
_LITERAL = re.compile(r'="([^"]*+)"')
# No decoded text holds this, and tidying treats it as the end of a cell.
_JOINT = "\0\ud800\0"

_MARKDOWN_RULE = re.compile(r"[-:| ]++\n?")

csv.field_size_limit(MAX_BYTES)


def split_rows(text: str, delimiter: str, *, lenient: bool = False) -> Iterator[Row]:
    """Yield the rows that hold anything, without their trailing empty cells.

    `lenient` refuses nothing. It is for the start of a file, whose delimiter isn't known yet.
    """
    blank = text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1
    lines = io.StringIO(text[blank:])
    first = text.count("\n", 0, blank) + 1
    if delimiter == PLAIN:
        for number, line in enumerate(lines, first):
            if cell := tidy(line.rstrip()):
                yield Row(number, line, [cell])
        return
    split = _quoted if '"' in text else _unquoted
    for row in split(lines, first, delimiter, lenient):
        raw = row.cells
        if not is_plain("".join(raw)):
            raw = tidy(_JOINT.join(raw)).split(_JOINT)  # Far cheaper than cell by cell.
        cells = list(map(str.strip, raw))
        if "'" in row.text or '="' in row.text:
            cells = list(map(_unguarded, cells))
        while cells and not cells[-1]:
            cells.pop()
        if cells and not (delimiter == "|" and _MARKDOWN_RULE.fullmatch(row.text)):
            row.cells = cells
            yield row


def first_rows(text: str, delimiter: str, length: int = HEAD_LENGTH) -> list[Row]:
    """Return the rows by which a file's shape is judged."""
    head = text[: len(text) - len(text.lstrip()) + length]
    return list(islice(split_rows(head, delimiter, lenient=True), HEAD_ROWS))


def _unguarded(cell: str) -> str:
    """Return a cell without what its writer added to keep a spreadsheet from changing it."""
    if cell.startswith("'") and FORMULA.match(cell):
        return cell[1:]
    if cell.startswith("=") and (literal := _LITERAL.fullmatch(cell)):
        return literal[1].strip()
    return cell


def _unquoted(lines: Iterable[str], first: int, delimiter: str, lenient: bool) -> Iterator[Row]:
    for number, line in enumerate(lines, first):
        cells = line.rstrip("\n").split(delimiter, MAX_ROW_CELLS)
        if len(cells) > MAX_ROW_CELLS and not lenient:
            cause = f"This row is over the limit of {MAX_ROW_CELLS:,} cells. Split it into rows."
            raise Unreadable(cause, number, line)
        yield Row(number, line, cells)


def _quoted(lines: Iterable[str], first: int, delimiter: str, lenient: bool) -> Iterator[Row]:
    """Yield the rows of a text that has quotes. One row may take several lines."""
    taken: list[str] = []
    width = 0

    def remember() -> Iterator[str]:
        nonlocal width
        for line in lines:
            taken.append(line)
            width += line.count(delimiter)
            if width >= MAX_ROW_CELLS:  # Stop before the csv module has built them all.
                raise csv.Error
            yield line
        taken.append("")  # So that a quote left open on the last line runs on, as on any other.

    reader = csv.reader(remember(), delimiter=delimiter, skipinitialspace=True, strict=True)
    number = first
    while True:
        number += len(taken)
        taken.clear()
        width = 0
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            if len(taken) > 1 and not lenient:
                cause = "A quote opens a cell here and never closes. Close it, or remove it."
                if width >= MAX_ROW_CELLS:
                    cause += f" The row runs past the limit of {MAX_ROW_CELLS:,} cells."
                raise Unreadable(cause, number, taken[0]) from None
            # A quote that encloses only part of a cell, as in `"Big" Al`, is part of the text.
            yield from _unquoted(taken, number, delimiter, lenient)
        else:
            yield Row(number, "".join(taken), cells)
