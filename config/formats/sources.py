"""A file of any supported kind, opened as text and rows."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import dropwhile, islice
from typing import NamedTuple

from config.formats.choices import ReadOptions, chosen_shape
from config.formats.decoding import decode
from config.formats.json_rows import is_json, json_rows
from config.formats.layouts import Fit, Heads, Layout, Shape
from config.formats.limits import MAX_ROWS
from config.formats.markdown import Heading, TableHead, is_markdown, read_page
from config.formats.problems import MISSING, Report, Row, Unreadable
from config.formats.rows import DELIMITERS, TAB, split_rows
from config.formats.text import quote
from config.formats.workbooks import is_workbook, read_workbook

_SEP_LINE = re.compile(r'"?sep=([^\w"\n ])"?\1*+ *+(?=\n)', re.IGNORECASE)
_HEAD_ROWS = 50
_HEAD_LENGTH = 32_768
_GOOD_FITS = {Fit.MOSTLY_RECORDS, Fit.MARKED, Fit.HEADER}


class Source(NamedTuple):
    text: str
    heads: Heads
    rows: Callable[[str], Iterator[Row]]
    """All of the rows, as a given delimiter splits them."""
    sheets: Sequence[str] = ()
    sheet: str = ""
    is_json: bool = False
    page: Sequence[Row] = ()


def open_source(
    data: bytes,
    layout: Layout,
    encoding: str | None,
    report: Report,
    options: ReadOptions,
) -> Source:
    if is_workbook(data):
        sheets, hidden = read_workbook(data, report)
        return _best_sheet(sheets or {"": ""}, hidden, layout, options, report)
    text = decode(data, encoding, report, options.get("likely_encoding", ""))
    if is_json(text):
        rows = list(islice(json_rows(text), MAX_ROWS + 1))
        return Source(text, {TAB: rows[:1]}, lambda _: iter(rows), is_json=True)
    if options.get("job_options", {}).get("markdown") or is_markdown(report.source, text):
        return _markdown(text, report)
    if declared := _SEP_LINE.match(text):
        return _delimited(text[declared.end() :], [declared[1]])._replace(text=text)
    return _delimited(text, DELIMITERS)


def _markdown(text: str, report: Report) -> Source:
    page = read_page(text, report)
    rows = list(dropwhile(lambda row: isinstance(row, Heading), page)) or page  # Less its title.
    if any(isinstance(row, TableHead) for row in rows):
        return Source(text, {"|": rows[:_HEAD_ROWS]}, lambda _: iter(rows), page=page)
    lines = [""] * (text.count("\n") + 1)
    for row in rows:
        lines[row.line - 1] = "|".join(row.cells)
    return _delimited("\n".join(lines), DELIMITERS)._replace(text=text, page=page)


def _delimited(text: str, delimiters: list[str], length: int = _HEAD_LENGTH) -> Source:
    head = text[: len(text) - len(text.lstrip()) + length]
    heads = {
        each: list(islice(split_rows(head, each, lenient=True), _HEAD_ROWS)) for each in delimiters
    }
    return Source(text, heads, lambda delimiter: split_rows(text, delimiter))


def _best_sheet(
    sheets: dict[str, str], hidden: set[str], layout: Layout, options: ReadOptions, report: Report
) -> Source:
    chosen = options.get("sheet")
    if chosen and chosen not in sheets:
        raise Unreadable(f"This workbook has no sheet {quote(chosen)} with anything in it.")
    # Hundreds of sheets are judged by less of each, to bound the cost.
    length = min(_HEAD_LENGTH, 20 * _HEAD_LENGTH // len(sheets))
    started = time.thread_time()
    fits = {
        name: _sheet_fit(chosen_shape(_delimited(text, [TAB], length).heads, layout, options))
        for name, text in sheets.items()
    }
    # A tiny workbook can unpack to sheets that are slow to judge, and an import may have many.
    report.workbook_seconds += time.thread_time() - started
    fitting = [name for name, (fit, _) in fits.items() if fit in _GOOD_FITS]
    candidates = [name for name in fitting if name not in hidden] or sheets
    chosen = chosen or options.get("likely_sheet", "")
    best = chosen if chosen in sheets else max(candidates, key=fits.__getitem__)
    if unread := [name for name in sheets if name != best]:
        report.caveat(
            Row(1, "", []),
            f"The sheet {quote(best)} was read. Left unread: {', '.join(map(quote, unread))}.",
            MISSING if set(fitting) - {best} else "",
        )
    report.count_lines(sheets[best])
    return _delimited(sheets[best], [TAB])._replace(sheets=list(sheets), sheet=best)


def _sheet_fit(shape: Shape) -> tuple[Fit, bool]:
    """How well a sheet fits, then whether it has headings. A header alone is an unused template."""
    if shape.header and not shape.header.below:
        return Fit.NONE, False
    return shape.fit, shape.header is not None
