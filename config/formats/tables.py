"""Finding a job's columns in a table."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter

from config.formats.numbers import HIT_POINTS, UNITS, Quantity
from config.formats.problems import Report, Row, Unreadable
from config.formats.rows import TAB
from config.formats.text import fold, quote

# A question mark tells Calcy IV's `HP max?` from a maximum; a colon tells a note from a heading.
_WORD = re.compile(r"[^\W_]+|[?:%]")
_FILLER = {"the", "of", "on", "in", "s", "optional", "required"}
_TOTALS = {"total", "totals", "sum", "grand total"}


def _words(heading: str) -> list[str]:
    return [word for word in _WORD.findall(fold(heading[:80]).rstrip(":")) if word not in _FILLER]


@dataclass(frozen=True)
class Column:
    key: str
    headings: str
    """The usual wordings, between commas, the likeliest first."""
    supplies: str = ""
    """What a table lacks without it. Columns that supply the same thing are alternatives."""
    quantity: Quantity | None = None

    @cached_property
    def _ranks(self) -> dict[str, int]:
        return {"".join(_words(name)): rank for rank, name in enumerate(self.headings.split(","))}

    def rank(self, words: list[str]) -> int | None:
        if self.quantity and len(words) > 1 and words[-1] in UNITS - HIT_POINTS:
            return self._ranks.get("".join(words), self._ranks.get("".join(words[:-1])))
        return self._ranks.get("".join(words))


class Header:
    """A row read as headings: which of a job's columns it names, and where."""

    def __init__(self, row: Row, columns: Sequence[Column]) -> None:
        self.row = row
        self.columns = columns
        self.positions: dict[str, int] = {}
        headings = [_words(cell) for cell in row.cells]
        for column in columns:
            ranks = [(column.rank(words), at) for at, words in enumerate(headings)]
            if found := [(rank, at) for rank, at in ranks if rank is not None]:
                self.positions[column.key] = min(found)[1]
        supplied = {column.supplies for column in columns if column.key in self.positions}
        self.missing = sorted({column.supplies for column in columns} - supplied - {""})

    def check(self, report: Report) -> None:
        if self.missing:
            raise self._refusal(f"The header has no column for {' or '.join(self.missing)}.")
        for column in self.columns:
            if column.key not in self.positions:
                continue
            heading = self.row.cells[self.positions[column.key]]
            if self.row.cells.count(heading) > 1:
                report.caveat(self.row, f"Only the first column named {quote(heading)} was read.")
            unit, quantity = _words(heading)[-1], column.quantity
            if quantity and unit in UNITS - quantity.spellings:
                raise self._refusal(
                    f"The column {quote(heading)} is not in {quantity.unit}. "
                    f"Convert it to whole {quantity.unit}."
                )

    def _refusal(self, cause: str) -> Unreadable:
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
