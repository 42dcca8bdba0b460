"""What each job's files look like, and how well the start of a file fits."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from enum import IntEnum, auto
from typing import Generic

from typing_extensions import TypeVar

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
    job_options: Mapping[str, object] = field(default_factory=dict)
    page: Sequence[Row] = ()
    """All the rows of a Markdown file, for a parser that reads lines and tables together."""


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
        return self.fit, len(self.header.positions) if self.header else 0


def find_shape(heads: Heads, layout: Layout) -> Shape:
    """The best way to read a file as this job's."""
    shapes = [_without_known_headings(heads, layout)]
    for delimiter, rows in heads.items():
        for at, row in enumerate(rows):
            if len(row.cells) < 2:
                continue
            header = Header(row, layout.columns, rows[at + 1 :], layout.exports)
            if len(header.positions) > 1 and not is_amid_text(rows, at, delimiter, layout):
                fit = Fit.PART_OF_HEADER if header.missing else Fit.HEADER
                shapes.append(Shape(fit, delimiter, header))
    return max(shapes, key=lambda shape: shape.strength)


def is_amid_text(rows: Sequence[Row], at: int, delimiter: str, layout: Layout) -> bool:
    """Words that look like headings, among records written as text, are only words."""

    def is_text(row: Row, cells: int = 1) -> bool:
        return all(layout.is_record(Row(row.line, row.text, [cell])) for cell in row.cells[:cells])

    below = rows[at + 1 :]
    if sum(map(is_text, below)) * 2 < len(below):
        return False
    unquoted = (row for row in below if not row.text.startswith('"'))
    return any(map(is_text, rows[:at])) or any(
        is_text(row, len(row.cells)) for row in unquoted if delimiter == "," or len(row.cells) == 1
    )


def find_grid(heads: Heads) -> tuple[str, int]:
    """The delimiter that gives most rows the same number of cells, and that number."""
    grids = [(0, 0, PLAIN)]
    for delimiter, rows in heads.items():
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        # One comma in one line is no sign of a table.
        if sum(widths.elements()) > 2 and widths.total() * 2 >= len(rows):
            grids += [(times, width, delimiter) for width, times in widths.items()]
    _, width, delimiter = max(grids)
    return delimiter, width


def is_tabbed(delimiter: str, width: int) -> bool:
    """Tabs count as spaces, so a table of them may also pass for lines of text."""
    return delimiter == TAB and width > 2


def _without_known_headings(heads: Heads, layout: Layout) -> Shape:
    """Lines of text, or a table under other headings or none."""
    shape = _headerless(heads, layout)
    delimiter, width = find_grid(heads)
    if not width or shape.fit == Fit.MARKED:
        return shape
    rows = heads[delimiter]
    at, top = next((at, row) for at, row in enumerate(rows) if len(row.cells) >= width)
    is_table = shape.fit == Fit.NONE or shape.delimiter == delimiter
    is_line = layout.is_record(Row(top.line, top.text, [" ".join(top.cells).strip()]))
    if (
        (is_table or (is_tabbed(delimiter, width) and not is_line))
        and all(map(layout.could_head, top.cells))
        and not any(map(layout.is_record, rows[: at + 1]))
    ):
        return Shape(shape.fit, delimiter, Header(top, layout.columns, rows[at + 1 :]))
    if is_table:
        return Shape(shape.fit, delimiter)
    # As a line of text, a row with a cell too many would pass for a record with a longer name.
    cells = [cell for cell in top.cells if cell and not MARKER.fullmatch(cell)]
    if is_tabbed(delimiter, len(cells) - 1) and layout.is_record(Row(0, "", cells[-3:])):
        return Shape(Fit.NONE, delimiter)
    return shape


def _best_delimiter(heads: Heads, layout: Layout) -> str:
    """A delimiter must read all that plain lines read, and more. A tab need only match them."""
    as_text = {row.line for row in heads.get(PLAIN, ()) if layout.is_record(row)}
    scores = {next(iter(heads)): 0}
    for delimiter, rows in heads.items():
        as_table = {row.line for row in rows if len(row.cells) > 1 and layout.is_record(row)}
        if as_table > as_text or (as_table == as_text and delimiter == TAB):
            scores[delimiter] = len(as_table)
    return max(scores, key=scores.__getitem__)


def _headerless(heads: Heads, layout: Layout) -> Shape:
    delimiter = _best_delimiter(heads, layout)
    rows = heads[delimiter]
    found = sum(map(layout.is_record, rows))
    if not found:
        return Shape(Fit.NONE, delimiter)
    if layout.is_marked(rows):
        return Shape(Fit.MARKED, delimiter)
    return Shape(Fit.MOSTLY_RECORDS if found * 2 > len(rows) else Fit.SOME_RECORDS, delimiter)


def check_job(heads: Heads, shape: Shape, layout: Layout, others: Sequence[Layout]) -> None:
    """Refuse a file that is empty, or that fits another job better."""
    if not any(heads.values()):
        raise Unreadable(f"This is empty: there are no {layout.holds} to import.")
    if shape.fit == Fit.HEADER and shape.header and shape.header.chosen:
        return
    better = [other for other in others if _fits_better(find_shape(heads, other), shape)]
    if owners := [other for other in better if other.belongs]:
        raise Unreadable(
            f"This looks like {' or '.join(other.holds for other in owners)}, not {layout.holds}. "
            f"It belongs in {' or '.join(other.belongs for other in owners)}."
        )
    if better:
        raise Unreadable(f"This doesn't look like {layout.holds}.")


def _fits_better(theirs: Shape, ours: Shape) -> bool:
    if theirs.fit >= Fit.MARKED:
        return (theirs.fit, _required_found(theirs)) > (ours.fit, _required_found(ours))
    return ours.fit == Fit.NONE and theirs.fit == Fit.MOSTLY_RECORDS and theirs.delimiter == PLAIN


def _required_found(shape: Shape) -> int:
    """Optional columns don't count: any job's table may have notes and dates."""
    if not (header := shape.header):
        return 0
    return len({each.supplies for each in header.columns if each.key in header.positions} - {""})


def skip_title(row: Row, marker: str, report: Report, *, is_record: bool) -> None:
    if is_record:
        report.bad_line(
            row, f"This reads as a record but stands above {marker}. Move it below, or remove it."
        )
    else:
        report.warn(row, f"Skipped as a title, since it stands above {marker}.")
