"""A file that is no workbook, opened as text and rows."""

import re
from collections.abc import Iterable, Sequence
from itertools import dropwhile, islice
from typing import NamedTuple

from config.formats.choices import ReadOptions
from config.formats.decoding import decode
from config.formats.json_rows import is_json, json_rows
from config.formats.layouts import Heads
from config.formats.limits import MAX_ROWS
from config.formats.markdown import Heading, TableHead, is_markdown, read_page
from config.formats.problems import Report, Row
from config.formats.rows import DELIMITERS, HEAD_ROWS, TAB, first_rows, split_rows

_SEP_LINE = re.compile(r'"?sep=([^\w"\n ])"?\1*+ *+(?=\n)', re.IGNORECASE)


class Source(NamedTuple):
    """One file's content, before its delimiter and columns are known."""

    text: str
    heads: Heads
    content: str | Sequence[Row]
    """The text that is to be split into rows, or else the rows, where the format fixes them."""
    sheets: Sequence[str] = ()
    sheet: str = ""
    is_json: bool = False
    page: Sequence[Row] = ()

    def rows(self, delimiter: str) -> Iterable[Row]:
        if isinstance(self.content, str):
            return split_rows(self.content, delimiter)
        return self.content


def open_source(data: bytes, encoding: str | None, report: Report, options: ReadOptions) -> Source:
    text = decode(data, encoding, report, options.get("likely_encoding", ""))
    if is_json(text):
        rows = list(islice(json_rows(text), MAX_ROWS + 1))
        return Source(text, {TAB: rows[:1]}, rows, is_json=True)
    if options.get("job_options", {}).get("markdown") or is_markdown(report.source, text):
        return _markdown(text, report)
    if declared := _SEP_LINE.match(text):
        return _delimited(text[declared.end() :], [declared[1]])._replace(text=text)
    return _delimited(text, DELIMITERS)


def _markdown(text: str, report: Report) -> Source:
    page = read_page(text, report)
    rows = list(dropwhile(lambda row: isinstance(row, Heading), page)) or page  # Less its title.
    if any(isinstance(row, TableHead) for row in rows):
        return Source(text, {"|": rows[:HEAD_ROWS]}, rows, page=page)
    lines = [""] * (text.count("\n") + 1)
    for row in rows:
        lines[row.line - 1] = "|".join(row.cells)
    return _delimited("\n".join(lines), DELIMITERS)._replace(text=text, page=page)


def _delimited(text: str, delimiters: list[str]) -> Source:
    heads = {each: first_rows(text, each) for each in delimiters}
    return Source(text, heads, text)
