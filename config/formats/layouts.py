"""What each job's files look like, and how well the start of a file fits."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Any, Generic, TypeVar

from config.formats.problems import Report, Row
from config.formats.rows import PLAIN, TAB
from config.formats.tables import Column, Header

Record = TypeVar("Record")

Heads = Mapping[str, Sequence[Row]]
"""A file's first rows, as each possible delimiter would split them."""


@dataclass(frozen=True)
class Document:
    """One file, ready for a job's parser."""

    text: str
    rows: Iterator[Row]
    header: Header | None
    """With a header, every row has one cell for each of the layout's columns, in their order."""


@dataclass(frozen=True)
class Layout(Generic[Record]):
    """All that a job adds to the shared reader."""

    holds: str
    """What the records are called: "guests"."""
    belongs: str
    """Where to take this job's files, for someone who brought one to another job."""
    columns: Sequence[Column]
    parse: Callable[[Document, Report], list[Record]]
    is_record: Callable[[Row], bool]
    """Whether a row has the shape of a record, whatever its values."""
    is_marked: Callable[[Sequence[Row]], bool] = lambda rows: False
    """Whether these first rows carry the mark of the job's own text format."""
    is_title: Callable[[Row], bool] = lambda row: False
    """Whether a row above the header may be skipped although it has the shape of a record."""


class Fit(IntEnum):
    NONE = auto()
    SOME_RECORDS = auto()
    MOSTLY_RECORDS = auto()
    PART_OF_HEADER = auto()
    MARKED = auto()
    HEADER = auto()


@dataclass(frozen=True)
class Shape:
    fit: Fit
    delimiter: str
    header: Header | None = None

    @property
    def strength(self) -> tuple[Fit, int]:
        return self.fit, len(self.header.positions) if self.header else 0


def find_shape(heads: Heads, layout: Layout[Any]) -> Shape:
    """The best way to read a file as this job's."""
    shapes = [_headerless(heads, layout)]
    for delimiter, rows in heads.items():
        for at, row in enumerate(rows):
            header = Header(row, layout.columns) if len(row.cells) > 1 else None
            if header and len(header.positions) > 1 and not _amid_text(rows, at, layout):
                fit = Fit.PART_OF_HEADER if header.missing else Fit.HEADER
                shapes.append(Shape(fit, delimiter, header))
    return max(shapes, key=lambda shape: shape.strength)


def _amid_text(rows: Sequence[Row], at: int, layout: Layout[Any]) -> bool:
    """Words that look like headings, between records written as text, are only words."""
    is_text = [layout.is_record(Row(row.line, row.text, row.cells[:1])) for row in rows]
    below = is_text[at + 1 :]
    return any(is_text[:at]) and sum(below) * 2 >= len(below)


def _delimiter(heads: Heads, layout: Layout[Any]) -> str:
    """A delimiter must read all that plain lines read, and more. A tab need only match them."""
    as_text = {row.line for row in heads.get(PLAIN, ()) if layout.is_record(row)}
    scores = {next(iter(heads)): 0}
    for delimiter, rows in heads.items():
        as_table = {row.line for row in rows if len(row.cells) > 1 and layout.is_record(row)}
        if as_table > as_text or (as_table == as_text and delimiter == TAB):
            scores[delimiter] = len(as_table)
    return max(scores, key=scores.__getitem__)


def _headerless(heads: Heads, layout: Layout[Any]) -> Shape:
    delimiter = _delimiter(heads, layout)
    rows = heads[delimiter]
    found = sum(map(layout.is_record, rows))
    if not found:
        return Shape(Fit.NONE, delimiter)
    if layout.is_marked(rows):
        return Shape(Fit.MARKED, delimiter)
    return Shape(Fit.MOSTLY_RECORDS if found * 2 > len(rows) else Fit.SOME_RECORDS, delimiter)


def skip_title(row: Row, marker: str, report: Report, *, is_record: bool) -> None:
    if is_record:
        report.bad_line(row, f"This reads as a record but stands above {marker}. Move it below.")
    else:
        report.warn(row, f"Skipped as a title, since it stands above {marker}.")
