"""The one reader behind the upload form, the paste box and the commands."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from pathlib import PurePath
from typing import Generic, NamedTuple, Unpack

from config.formats.choices import ReadOptions, check_chosen, chosen_shape, table_header
from config.formats.headings import MAX_HEADING_LENGTH, column_names
from config.formats.layouts import (
    Document,
    Fit,
    Layout,
    Record,
    Shape,
    check_job,
    find_shape,
    skip_title,
)
from config.formats.markdown import TableHead, TableRow
from config.formats.problems import (
    MISSING,
    Opening,
    OverLimit,
    Problem,
    Question,
    Refused,
    Report,
    Row,
    TablePreview,
    Unreadable,
    cite_line,
)
from config.formats.sheets import open_workbook
from config.formats.sources import Source, open_source
from config.formats.tables import Header
from config.formats.text import as_name, free_name, printable, shorten
from config.formats.workbooks import is_workbook

_COLUMNS_SHOWN = 100
_ROWS_SHOWN = 5
_CELL_SHOWN = 60
_LINES_SHOWN = 8
_OPENING_LENGTH = 10_000


class Upload(NamedTuple):
    name: str
    data: bytes


@dataclass(frozen=True)
class Reading(Generic[Record]):
    records: Sequence[Record]
    title: str
    """What to call the result when the user gives no name."""
    caveats: list[Problem]
    """Say that the records are incomplete or guessed, so they stay with the result."""
    warnings: list[Problem]
    tables: list[TablePreview] = field(default_factory=list)
    encoding_in_doubt: bool = False
    skipped: Set[str] = frozenset()
    """The names on skipped lines, with an empty one for any that couldn't be read."""
    openings: dict[str, Opening] = field(default_factory=dict)
    """Each file's start, by its name."""


def read(
    uploads: Sequence[Upload],
    layout: Layout[Record],
    *,
    others: Sequence[Layout] = (),
    encoding: str | None = None,
    skip_bad_lines: bool = False,
    zone: tzinfo = UTC,
    **options: Unpack[ReadOptions],
) -> Reading[Record]:
    """Read files as one job's records, or raise Refused. `others` are the other jobs' layouts."""
    report = Report(skip_bad_lines)
    records: list[Record] = []
    tables = []
    openings = {}
    fatal = []
    names: set[str] = set()
    all_have_records = True
    over_limit = False
    for upload in uploads:
        report.source = free_name(printable(upload.name), names)
        names.add(report.source)
        own = options | options.get("by_file", {}).get(report.source, {})
        header = None
        try:
            # 1. Bytes to text or cells.
            source = _open(upload.data, encoding, layout, report, own)
            openings[report.source] = _opening(source)
            # 2. Cells to columns. An export in JSON names its own, so no choice applies to it.
            if source.is_json:
                shape = find_shape(source.heads, layout)
            else:
                shape = chosen_shape(source.heads, layout, own)
                header = table_header(shape, source.heads, layout)
                check_chosen(own.get("columns") or {}, header, layout, report)
            check_job(source.heads, shape, layout, others)
            # 3. Columns to records.
            if _has_sure_columns(shape, header, layout, report):
                found = _parse(source, shape, layout, report, own, zone)
                records += found
                all_have_records &= bool(found)
        except Unreadable as error:
            fatal.append(Problem(report.source, error.line, str(error), error.text))
            over_limit |= isinstance(error, OverLimit)
        if header:
            tables.append(_preview(report.source, header))
    fatal += map(Question.as_problem, report.questions)
    errors, caveats = report.errors.listed(), report.caveats.listed()
    if fatal or (errors and not skip_bad_lines):
        raise Refused(
            fatal + errors,
            caveats,  # A wrong guess at the encoding may be the errors' cause.
            tables,
            encoding_in_doubt=report.encoding_in_doubt,
            skippable=all_have_records and not fatal,
            over_limit=over_limit,
            questions=report.questions,
            openings=openings,
        )
    return Reading(
        records,
        title=as_name(PurePath(uploads[0].name).stem),
        caveats=caveats + errors,
        warnings=report.warnings.listed(),
        tables=tables,
        encoding_in_doubt=report.encoding_in_doubt,
        skipped=report.skipped,
        openings=openings,
    )


def _open(
    data: bytes, encoding: str | None, layout: Layout, report: Report, options: ReadOptions
) -> Source:
    report.count_bytes(len(data))
    if not is_workbook(data):
        return open_source(data, encoding, report, options)
    source = open_workbook(data, layout, report, options)
    report.count_bytes(max(len(source.text) - len(data), 0))  # It counts as its text, if longer.
    return source


def _has_sure_columns(shape: Shape, table: Header | None, layout: Layout, report: Report) -> bool:
    """Return whether the parser can be given the file, and ask about its columns if not."""
    if shape.header:
        return shape.header.check(report)
    if table and shape.fit == Fit.NONE and not layout.is_record(Row(0, "", ["1"] * table.width)):
        text = f"This table has {table.width:,} columns and no headings. Which column is which?"
        report.ask(table.below[0], text, "column")
        return False
    return True


def _parse(
    source: Source,
    shape: Shape,
    layout: Layout[Record],
    report: Report,
    options: ReadOptions,
    zone: tzinfo,
) -> Sequence[Record]:
    earlier_errors = len(report.errors)
    rows = _checked_rows(source, shape, layout, report)
    if shape.header:
        rows = shape.header.body(rows, shape.delimiter, report)
    date_order, job_options = options.get("date_order", ""), options.get("job_options", {})
    document = Document(source.text, rows, shape.header, date_order, zone, job_options, source.page)
    records = layout.parse(document, report)
    is_explained = report.questions or (
        len(report.errors) > earlier_errors and not report.skip_bad_lines
    )
    if not records and not is_explained:
        raise Unreadable(f"There are no {layout.holds} here to import.")
    return records


def _checked_rows(source: Source, shape: Shape, layout: Layout, report: Report) -> Iterator[Row]:
    """Yield the rows that stand below the header, if there is one."""
    header = shape.header
    header_line = header.row.line if header else 0
    for row in source.rows(shape.delimiter):
        report.count_row(row)
        if '"' in row.text and _spans_whole_rows(row, shape.delimiter):
            report.error(
                row,
                "A quote here closes on a later line, which makes one cell of the rows between. "
                "If they are records, remove the quote.",
                MISSING,
            )
        if not (header and header_line):
            if header and isinstance(row, TableHead) and row.cells != header.row.cells:
                cause = "This table's headings differ from the first one's. Make them the same."
                raise Unreadable(cause, row.line, row.text)
            if header and isinstance(header.row, TableHead) and not isinstance(row, TableRow):
                report.bad_line(
                    row, "This line is not part of the table. Move it above, or remove it."
                )
            else:
                yield row
        elif row.line < header_line:
            is_record = layout.is_record(row) and not layout.is_title(row)
            skip_title(row, "the header", report, is_record=is_record)
        else:
            # The file's first rows may have ended inside a very long header.
            header.width = max(header.width, len(row.cells))
            header_line = 0


def _spans_whole_rows(row: Row, delimiter: str) -> bool:
    whole = max(len(row.cells) - 1, 1)
    lines = row.text.replace(", ", " ").strip().split("\n")  # Such a comma is one of prose.
    return sum(line.count(delimiter) >= whole for line in lines) > 1


def _opening(source: Source) -> Opening:
    lines = source.text[:_OPENING_LENGTH].strip().split("\n")[:_LINES_SHOWN]
    return Opening([cite_line(line) for line in lines], source.sheets, source.sheet)


def _preview(name: str, header: Header) -> TablePreview:
    headings = header.headings
    width = min(len(headings), max([_COLUMNS_SHOWN - 1, *header.positions.values()]) + 1)

    def shown(cells: Sequence[str], length: int) -> list[str]:
        return [shorten(cell, length) for cell in cells[:width]] + [""] * (width - len(cells))

    return TablePreview(
        source=name,
        headings=shown(headings, MAX_HEADING_LENGTH),
        names=column_names(headings, width),
        rows=[shown(row.cells, _CELL_SHOWN) for row in header.below[:_ROWS_SHOWN]],
        positions=dict(header.positions),
        dates_in_doubt=header.dates_in_doubt,
    )
