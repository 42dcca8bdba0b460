"""Finding a job's columns in a table."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter

from config.formats.numbers import UNITS, Quantity
from config.formats.problems import Report, Row, Unreadable
from config.formats.rows import TAB
from config.formats.text import fold, quote

# A question mark tells Calcy IV's `HP max?` from a maximum; a colon tells a note from a heading.
_WORD = re.compile(r"[^\W_]+|[?:%]")
_FILLER = {"the", "of", "on", "in", "s", "just", "optional", "required"}
_TOTALS = {"total", "totals", "sum", "grand total"}


def _words(heading: str) -> list[str]:
    return [word for word in _WORD.findall(fold(heading[:80]).rstrip(":")) if word not in _FILLER]


def _keys(words: list[str]) -> list[str]:
    """Headings match whatever their spacing (`maxhp`) or word order (`HP, max`)."""
    return ["".join(words), " ".join(sorted(words))]


@dataclass(frozen=True)
class Column:
    key: str
    headings: str
    """The usual wordings, between commas, the likeliest first."""
    supplies: str = ""
    """What a table lacks without it. Columns that supply the same thing are alternatives."""
    quantity: Quantity | None = None
    label: str = ""

    @cached_property
    def _ranks(self) -> dict[str, int]:
        ranks: dict[str, int] = {}
        for rank, heading in enumerate(self.headings.split(",")):
            for key in _keys(_words(heading)):
                ranks.setdefault(key, rank)
        return ranks

    def rank(self, words: list[str]) -> int | None:
        """How likely a heading is to mean this column, from 0 up. None if it doesn't."""
        keys = _keys(words)
        if self.quantity and len(words) > 1 and words[-1] in UNITS:
            keys += _keys(words[:-1])
        return next((self._ranks[key] for key in keys if key in self._ranks), None)

    def has_wrong_unit(self, words: list[str]) -> bool:
        return self.quantity is not None and words[-1] in UNITS - self.quantity.spellings


class Header:
    """A row read as headings: which of a job's columns it names, and where."""

    def __init__(self, row: Row, columns: Sequence[Column]) -> None:
        self.row = row
        self.columns = columns
        self.headings = [_words(cell) for cell in row.cells]
        self.positions: dict[str, int] = {}
        for column in columns:
            candidates = [
                (rank, column.has_wrong_unit(words), at)
                for at, words in enumerate(self.headings)
                if (rank := column.rank(words)) is not None
            ]
            if candidates:
                self.positions[column.key] = min(candidates)[-1]
        supplied = {column.supplies for column in columns if column.key in self.positions}
        self.missing = [column for column in columns if column.supplies not in {"", *supplied}]

    def unread(self) -> Iterator[tuple[str, list[str]]]:
        """Each heading that names none of the job's columns, as written and as words."""
        for at, heading in enumerate(zip(self.row.cells, self.headings, strict=True)):
            if at not in self.positions.values():
                yield heading

    def check(self, report: Report) -> None:
        if self.missing:
            lacking = self.missing[0]
            raise self.refusal(
                f"The header has no column for {lacking.supplies}. "
                f"Head one {quote(lacking.headings.partition(',')[0])}."
            )
        for column in self.columns:
            if column.key in self.positions:
                self._check_column(column, report)

    def _check_column(self, column: Column, report: Report) -> None:
        at = self.positions[column.key]
        heading, words = self.row.cells[at], self.headings[at]
        if column.quantity and column.has_wrong_unit(words):
            unit = column.quantity.unit
            raise self.refusal(
                f"The column {quote(heading)} is not in {unit}. Convert it to whole {unit}."
            )
        # Only the likeliest wording puts a column beyond doubt, and only if it has no twin.
        for other, others_words in self.unread():
            alike = column.rank(others_words) is not None or set(words) < set(others_words)
            if others_words == words or (alike and column.rank(words)):
                report.caveat(
                    self.row,
                    f"The column {quote(heading)} was read, and {quote(other)} was not. "
                    "If that is the wrong one, remove or rename it.",
                )
                return

    def refusal(self, cause: str) -> Unreadable:
        return Unreadable(cause, self.row.line, self.row.text)

    def body(self, rows: Iterator[Row], delimiter: str, report: Report) -> Iterator[Row]:
        """The rows below the header, with one cell for each of the job's columns, in order."""
        # An unquoted `1,200` spills into a cell with no heading. Tabs don't spill by accident.
        width = len(self.row.cells)
        # A column that the table lacks is read from the padding.
        arrange = itemgetter(*(self.positions.get(column.key, -1) for column in self.columns))
        padding = [""] * width
        last = self.row
        for last in rows:
            row = Row(last.line, last.text, arrange([*last.cells, *padding]))
            if len(last.cells) > width and delimiter != TAB:
                report.bad_line(
                    row,
                    f"This row has {len(last.cells)} cells but the header has {width}. Put quotes "
                    f"around a value that holds {quote(delimiter)}, or give the column a heading.",
                )
            elif any(row.cells):
                yield row
            else:
                report.caveat(row, "Skipped: this row has nothing in the columns that are read.")
        if _TOTALS.intersection(cell.lower().rstrip(":") for cell in last.cells[:2]):
            report.caveat(last, "This looks like a row of totals. If it is one, remove it.")
