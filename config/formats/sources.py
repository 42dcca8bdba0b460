"""A file of any supported kind, opened as text and rows."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from config.formats.decoding import decode
from config.formats.json_rows import is_json, json_rows
from config.formats.layouts import Fit, Heads, Layout, find_shape
from config.formats.limits import MAX_RECORDS
from config.formats.problems import Report, Row
from config.formats.rows import DELIMITERS, TAB, split_rows
from config.formats.text import quote
from config.formats.workbooks import _is_workbook, read_sheets

_SEP_LINE = re.compile(r'"?sep=([^\w"\n ])"?\1* *(?=\n)', re.IGNORECASE)
_HEAD_ROWS = 50
_HEAD_LENGTH = 32_768
# A record may stand between two marker lines.
MAX_ROWS = 3 * MAX_RECORDS + _HEAD_ROWS


class Source(NamedTuple):
    text: str
    heads: Heads
    rows: Callable[[str], Iterator[Row]]


def open_source(data: bytes, layout: Layout[Any], encoding: str | None, report: Report) -> Source:
    if _is_workbook(data):
        return _best_sheet(read_sheets(data), layout, report)
    text = decode(data, encoding, report)
    if is_json(text):
        rows = list(islice(json_rows(text), MAX_ROWS + 1))
        return Source(text, {TAB: rows[:1]}, lambda _: iter(rows))
    if declared := _SEP_LINE.match(text):
        return _delimited(text[declared.end() :], [declared[1]])._replace(text=text)
    return _delimited(text, DELIMITERS)


def _delimited(text: str, delimiters: list[str]) -> Source:
    head = text[: len(text) - len(text.lstrip()) + _HEAD_LENGTH]
    heads = {
        each: list(islice(split_rows(head, each, lenient=True), _HEAD_ROWS)) for each in delimiters
    }
    return Source(text, heads, lambda delimiter: split_rows(text, delimiter))


def _best_sheet(sheets: dict[str, str], layout: Layout[Any], report: Report) -> Source:
    sources = {name: _delimited(text, [TAB]) for name, text in (sheets or {"": ""}).items()}
    best = max(sources, key=lambda name: _promise(sources[name].heads, layout))
    if unread := ", ".join(quote(name) for name in sources if name != best):
        report.caveat(Row(1, "", []), f"The sheet {quote(best)} was read. Left unread: {unread}.")
    return sources[best]


def _promise(heads: Heads, layout: Layout[Any]) -> Fit:
    """How well a sheet fits. A header with nothing below it is an unused template."""
    shape = find_shape(heads, layout)
    return Fit.NONE if shape.header and shape.header.row is heads[TAB][-1] else shape.fit
