"""What each job's files look like, and how well the start of a file fits."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from enum import IntEnum, auto
from itertools import zip_longest
from typing import Any, Generic

from typing_extensions import TypeVar

from config.formats.dates import DateColumn
from config.formats.limits import MAX_HEADER_CELLS
from config.formats.markers import MARKER
from config.formats.problems import Report, Row, Unreadable
from config.formats.rows import PLAIN, TAB
from config.formats.tables import Column, Header

Record = TypeVar("Record", covariant=True, default=object)
"""What a job's parser makes. Shared code never looks inside one, and writes plain `Layout`."""

Heads = Mapping[str, Sequence[Row]]
"""A file's first rows, as each possible delimiter would split them."""


@dataclass(frozen=True)
class Document:
    """One file, ready for a job's parser."""

    text: str
    rows: Iterator[Row]
    header: Header | None
    """With a header, every row has one cell for each of the layout's columns, in their order."""
    date_order: str = ""
    zone: tzinfo = UTC
    job_options: Mapping[str, Any] = field(default_factory=dict)
    page: Sequence[Row] = ()
    """All the rows of a Markdown file, for a parser that reads lines and tables together."""

    def dates(self, texts: Iterable[str]) -> DateColumn:
        """Return these dates as one column, and tell the preview if their order is in doubt."""
        column = DateColumn(texts, self.date_order, self.zone)
        if self.header:
            self.header.dates_in_doubt |= column.in_doubt
        return column


@dataclass(frozen=True)
class Layout(Generic[Record]):
    """All that a job adds to the shared reader."""

    holds: str
    """What the records are called: "guests"."""
    belongs: str
    """Where to take this job's files, for someone who brought one to another job.
    Empty where that someone may not know of this job."""
    columns: Sequence[Column]
    parse: Callable[[Document, Report], Sequence[Record]]
    is_record: Callable[[Row], bool]
    """Whether a row has the shape of a record, whatever its values."""
    is_marked: Callable[[Sequence[Row]], bool] = lambda rows: False
    """Whether these first rows carry the mark of the job's own text format."""
    is_title: Callable[[Row], bool] = lambda row: False
    """Whether a row above the header may be skipped although it has the shape of a record."""
    could_head: Callable[[str], bool] = lambda cell: not cell[:1].isdecimal()
    """Whether a cell could be a heading that Lineup doesn't know, rather than a value."""
    exports: Sequence[str] = ()
    """For each known program, the headings that mark its export, between commas."""


class Fit(IntEnum):
    """How well the start of a file fits a job, from worst to best."""

    NONE = auto()
    SOME_RECORDS = auto()
    MOSTLY_RECORDS = auto()
    PART_OF_HEADER = auto()
    MARKED = auto()
    HEADER = auto()


@dataclass(frozen=True)
class Shape:
    """One way to read a file."""

    fit: Fit
    delimiter: str
    header: Header | None = None

    @property
    def strength(self) -> tuple[Fit, int]:
        """What ranks it among one job's ways to read the file."""
        return self.fit, len(self.header.positions) if self.header else 0

    @property
    def claim(self) -> tuple[Fit, int]:
        """What ranks it against another job's way. Any job's table may have optional columns."""
        supplied = set()
        if self.header:
            for column in self.header.columns:
                if column.supplies and column.key in self.header.positions:
                    supplied.add(column.supplies)
        return self.fit, len(supplied)


def table_shape(delimiter: str, header: Header) -> Shape:
    fit = Fit.PART_OF_HEADER if header.missing else Fit.HEADER
    return Shape(fit, delimiter, header)


def find_shape(heads: Heads, layout: Layout) -> Shape:
    """Return the best way to read a file as this job's."""
    best = _without_known_headings(heads, layout)
    cells_above = 0
    # Each row is tried under every delimiter before the next is, so that all share the limit.
    for at, splits in enumerate(zip_longest(*heads.values())):
        if cells_above > MAX_HEADER_CELLS:
            break
        for (delimiter, rows), row in zip(heads.items(), splits, strict=True):
            if not row or len(row.cells) < 2:
                continue
            cells_above += len(row.cells)
            header = Header(row, layout.columns, rows[at + 1 :], layout.exports)
            shape = table_shape(delimiter, header)
            is_better = len(header.positions) > 1 and shape.strength > best.strength
            if is_better and not is_amid_text(rows, at, delimiter, layout):
                best = shape
    return best


def is_amid_text(rows: Sequence[Row], at: int, delimiter: str, layout: Layout) -> bool:
    """Return whether a row stands among records written as text, where it can be no header."""

    def is_text(cell: str) -> bool:
        return layout.is_record(Row(0, cell, [cell]))

    below = rows[at + 1 :]
    if sum(is_text(row.cells[0]) for row in below) * 2 < len(below):
        return False
    for row in below:
        may_be_line = delimiter == "," or len(row.cells) == 1
        if may_be_line and not row.text.startswith('"') and all(map(is_text, row.cells)):
            return True
    return any(is_text(row.cells[0]) for row in rows[:at])


def find_grid(heads: Heads) -> tuple[str, int]:
    """Return the delimiter that gives most rows the same number of cells, and that number."""
    best = (0, 0, PLAIN)
    for delimiter, rows in heads.items():
        widths = [len(row.cells) for row in rows if len(row.cells) > 1]
        # One comma in one line is no sign of a table.
        if sum(widths) > 2 and len(widths) * 2 >= len(rows):
            for width in widths:
                best = max(best, (widths.count(width), width, delimiter))
    _, width, delimiter = best
    return delimiter, width


def is_tabbed(delimiter: str, width: int) -> bool:
    """Return whether this is a table of tabs, which may also pass for lines of text."""
    return delimiter == TAB and width > 2


def _without_known_headings(heads: Heads, layout: Layout) -> Shape:
    """Return the file's shape as lines of text, or as a table under other headings or none."""
    shape = _headerless(heads, layout)
    delimiter, width = find_grid(heads)
    if not width or shape.fit == Fit.MARKED:
        return shape
    rows = heads[delimiter]
    at = next(at for at, row in enumerate(rows) if len(row.cells) >= width)
    top = rows[at]
    is_table = shape.fit == Fit.NONE or shape.delimiter == delimiter
    is_line = layout.is_record(Row(top.line, top.text, [" ".join(top.cells).strip()]))
    is_header = all(map(layout.could_head, top.cells)) and not any(
        map(layout.is_record, rows[: at + 1])
    )
    if is_header and (is_table or (is_tabbed(delimiter, width) and not is_line)):
        return Shape(shape.fit, delimiter, Header(top, layout.columns, rows[at + 1 :]))
    if is_table:
        return Shape(shape.fit, delimiter)
    # As a line of text, a row with a cell too many would pass for a record with a longer name.
    cells = [cell for cell in top.cells if cell and not MARKER.fullmatch(cell)]
    if is_tabbed(delimiter, len(cells) - 1) and layout.is_record(Row(0, "", cells[-3:])):
        return Shape(Fit.NONE, delimiter)
    return shape


def _headerless(heads: Heads, layout: Layout) -> Shape:
    """Return the file's shape under the delimiter that makes records of most of its rows."""
    as_text = {row.line for row in heads.get(PLAIN, ()) if layout.is_record(row)}
    best, most = next(iter(heads)), 0
    for delimiter, rows in heads.items():
        as_table = {row.line for row in rows if len(row.cells) > 1 and layout.is_record(row)}
        # A delimiter must read all that plain lines read, and more. A tab need only match them.
        is_better = as_table > as_text or (as_table == as_text and delimiter == TAB)
        if is_better and len(as_table) > most:
            best, most = delimiter, len(as_table)
    rows = heads[best]
    records = sum(map(layout.is_record, rows))
    if not records:
        return Shape(Fit.NONE, best)
    if layout.is_marked(rows):
        return Shape(Fit.MARKED, best)
    if records * 2 > len(rows):
        return Shape(Fit.MOSTLY_RECORDS, best)
    return Shape(Fit.SOME_RECORDS, best)


def check_job(heads: Heads, shape: Shape, layout: Layout, others: Sequence[Layout]) -> None:
    """Refuse a file that is empty, or that fits another job better."""
    if not any(heads.values()):
        raise Unreadable(f"This is empty: there are no {layout.holds} to import.")
    if shape.fit == Fit.HEADER and shape.header and shape.header.chosen:
        return
    better = [other for other in others if _fits_better(find_shape(heads, other), shape)]
    owners = [other for other in better if other.belongs]
    if owners:
        holds = " or ".join(other.holds for other in owners)
        belongs = " or ".join(other.belongs for other in owners)
        raise Unreadable(f"This looks like {holds}, not {layout.holds}. It belongs in {belongs}.")
    if better:
        raise Unreadable(f"This doesn't look like {layout.holds}.")


def _fits_better(theirs: Shape, ours: Shape) -> bool:
    if theirs.fit >= Fit.MARKED:
        return theirs.claim > ours.claim
    return ours.fit == Fit.NONE and theirs.fit == Fit.MOSTLY_RECORDS and theirs.delimiter == PLAIN


def skip_title(row: Row, marker: str, report: Report, *, is_record: bool) -> None:
    """Report a row that stands above the marker at which the records start."""
    if is_record:
        report.bad_line(
            row, f"This reads as a record but stands above {marker}. Move it below, or remove it."
        )
    else:
        report.warn(row, f"Skipped as a title, since it stands above {marker}.")
