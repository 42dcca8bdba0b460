"""Notes in Markdown, where lines and tables may alternate and a note may be wrapped."""

import re
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from campus.parsing.lines import COLON, SEPARATOR, has_subject, split_lead
from config.formats.layouts import Document
from config.formats.markdown import Heading, TableHead, TableRow, Wrapped
from config.formats.problems import Report, Row
from config.formats.tables import Column, Header


def markdown_rows(
    document: Document, columns: Sequence[Column], pattern: re.Pattern[str], report: Report
) -> list[Row]:
    """Return the lines, and the tables' rows with a cell for each of the columns."""
    lines = []
    tables: list[list[Row]] = []
    for row in document.page:
        if isinstance(row, TableHead):
            tables.append([row])
        elif tables and isinstance(row, TableRow):
            tables[-1].append(row)
        else:
            lines.append(row)
    rows = list(_unwrapped(lines, pattern))
    for head, *body in tables:
        header = document.header  # It has the columns that a person chose.
        if not header or header.row.cells != head.cells:
            header = Header(head, columns, body)
        if header.missing:
            cause = "Lineup doesn't know this table's headings. Write “Place” and “Comment” there."
            report.bad_line(head, cause)
        else:
            for row in header.body(iter(body), "|", report):
                rows.append(TableRow(row.line, row.text, row.cells))
    return sorted(rows, key=attrgetter("line"))


def _unwrapped(rows: Iterable[Row], pattern: re.Pattern[str]) -> Iterator[Row]:
    """Yield the lines, with each note that runs over several joined on its first."""
    groups: list[list[Row]] = []
    follows_note = False
    for row in rows:
        if len(row.cells) > 1:  # A row with no table.
            yield Row(row.line, row.text, row.cells)
        elif follows_note and isinstance(row, Wrapped) and _goes_on(row, pattern):
            groups[-1].append(row)
        else:
            groups.append([row])
            follows_note = COLON.search(row.cells[0]) is not None
    for first, *rest in groups:
        parts = [first.cells[0]]
        for row in rest:
            is_chinese = min(parts[-1][-1], row.cells[0][0]) >= "\u3000"  # It has no spaces.
            parts.append(row.cells[0] if is_chinese else f" {row.cells[0]}")
        kind = Heading if isinstance(first, Heading) else Row
        yield kind(first.line, first.text, ["".join(parts)])


def _goes_on(row: Row, pattern: re.Pattern[str]) -> bool:
    """Return whether a line starts with neither a date nor a note of its own."""
    written, line = split_lead(row.cells[0])
    starts_midway = row.text[0].isspace() or row.text[0].islower()
    if not (colon := COLON.search(line)):
        return not written and (starts_midway or not has_subject(line, pattern))
    return starts_midway and SEPARATOR.search(line, 0, colon.start()) is not None
