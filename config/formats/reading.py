"""The one reader behind the upload form, the paste box and the commands."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any, Generic, NamedTuple

from config.formats.layouts import (
    Document,
    Fit,
    Layout,
    Record,
    Shape,
    find_shape,
    skip_title,
)
from config.formats.limits import MAX_BYTES, TOO_LARGE, TOO_MANY
from config.formats.problems import Problem, Refused, Report, Row, Unreadable
from config.formats.rows import PLAIN
from config.formats.sources import MAX_ROWS, Source, open_source
from config.formats.text import as_name, printable, shorten


class Upload(NamedTuple):
    name: str
    data: bytes


@dataclass(frozen=True)
class _Table:
    source: str
    headings: list[str]
    names: list[str]
    rows: list[list[str]]
    positions: dict[str, int]
    in_doubt: bool
    sheets: list[str]
    sheet: str
    dates_in_doubt: bool


@dataclass(frozen=True)
class Reading(Generic[Record]):
    records: list[Record]
    title: str
    """What to call the result when the user gives no name."""
    caveats: list[Problem]
    """Say that the records are incomplete or guessed, so they stay with the result."""
    warnings: list[Problem]
    tables: list[_Table] = field(default_factory=list)
    encoding_in_doubt: bool = False


def read(
    uploads: Sequence[Upload],
    layout: Layout[Record],
    *,
    others: Sequence[Layout[Any]] = (),
    encoding: str | None = None,
    skip_bad_lines: bool = False,
    columns: Mapping[str, str] | None = None,
    likely_columns: Mapping[str, str] | None = None,
    sheet: str = "",
    date_order: str = "",
) -> Reading[Record]:
    """Read files as one job's records, or raise Refused. `others` are the other jobs' layouts."""
    report = Report(skip_bad_lines)
    records: list[Record] = []
    fatal: list[Problem] = []
    size = 0
    for upload in uploads:
        report.source = printable(upload.name)
        size += len(upload.data)
        try:
            if size > MAX_BYTES:
                raise Unreadable(TOO_LARGE)
            source = open_source(upload.data, layout, encoding, report)
            errors = len(report.errors)
            found = layout.parse(_document(source, layout, others, report), report)
            if not found and (skip_bad_lines or len(report.errors) == errors):
                raise Unreadable(f"There are no {layout.holds} here to import.")
            records += found
        except Unreadable as error:
            text = shorten(error.row.text.strip(), 200)
            fatal.append(Problem(report.source, error.row.line, str(error), text))
    if fatal or (report.errors and not skip_bad_lines):
        # A wrong guess at the encoding may be the cause of the errors.
        raise Refused(fatal + report.errors.listed(), report.caveats.listed())
    title = as_name(PurePath(uploads[0].name).stem)
    caveats = report.caveats.listed() + report.errors.listed()
    return Reading(records, title, caveats, report.warnings.listed())


def _document(
    source: Source, layout: Layout[Any], others: Sequence[Layout[Any]], report: Report
) -> Document:
    if not any(source.heads.values()):
        raise Unreadable(f"This is empty: there are no {layout.holds} to import.")
    shape = find_shape(source.heads, layout)
    if owners := [other for other in others if _outdoes(find_shape(source.heads, other), shape)]:
        raise Unreadable(
            f"This looks like {' or '.join(other.holds for other in owners)}, not {layout.holds}. "
            f"It belongs in {' or '.join(other.belongs for other in owners)}."
        )
    rows = _watched(source.rows(shape.delimiter), shape.delimiter, report)
    if header := shape.header:
        header.check(report)
        for row in rows:
            if row.line >= header.row.line:
                break
            is_record = layout.is_record(row) and not layout.is_title(row)
            skip_title(row, "the header", report, is_record=is_record)
        rows = header.body(rows, shape.delimiter, report)
    return Document(source.text, rows, header)


def _outdoes(theirs: Shape, ours: Shape) -> bool:
    if theirs.fit >= Fit.MARKED:
        return theirs.strength > ours.strength
    return ours.fit == Fit.NONE and (theirs.fit, theirs.delimiter) == (Fit.MOSTLY_RECORDS, PLAIN)


def _watched(rows: Iterator[Row], delimiter: str, report: Report) -> Iterator[Row]:
    for count, row in enumerate(rows):
        if count == MAX_ROWS:
            raise Unreadable(TOO_MANY, row.line)
        if '"' in row.text and _spans_whole_rows(row, delimiter):
            report.caveat(
                row,
                "A quote here closes on a later line, so the rows between were read as one cell. "
                "If they are records, remove the quote.",
            )
        yield row


def _spans_whole_rows(row: Row, delimiter: str) -> bool:
    whole = max(len(row.cells) - 1, 1)
    return sum(line.count(delimiter) >= whole for line in row.text.strip().split("\n")) > 1
