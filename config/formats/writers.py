"""A result as text, CSV, XLSX or JSON."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from itertools import chain, islice
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from config.formats.json_rows import JSON_VERSION
from config.formats.problems import Problem, Refused
from config.formats.rows import FORMULA

if TYPE_CHECKING:
    from xlsxwriter.worksheet import Worksheet

# Spreadsheets have no earlier dates, or disagree about them.
_FIRST_DATE = date(1900, 3, 1)
MAX_SHEET_ROWS = 1_048_576
_TOO_MANY_ROWS = f"An Excel sheet holds only {MAX_SHEET_ROWS:,} rows. Download it as CSV instead."

T = TypeVar("T")
Cell = str | int | float | date | None


@dataclass(frozen=True)
class Export:
    """A result, ready for any writer. Each reads either the rows or the lines, once."""

    job: str
    title: str
    headings: Sequence[str]
    rows: Iterable[Sequence[Cell]]
    lines: Iterable[str]


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def _stream(pieces: Iterable[str]) -> Iterator[bytes]:
    return ("".join(batch).encode() for batch in batched(pieces, 2000))


def write_text(export: Export) -> Iterator[bytes]:
    return _stream(f"{line}\n" for line in export.lines)


def write_csv(export: Export) -> Iterator[bytes]:
    yield "\ufeff".encode()  # Without it, Excel assumes the local encoding.
    for batch in batched(chain([export.headings], export.rows), 2000):
        out = io.StringIO()
        csv.writer(out).writerows(map(_guarded, row) for row in batch)
        yield out.getvalue().encode()


def _guarded(cell: Cell) -> Cell:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def write_json(export: Export) -> Iterator[bytes]:
    encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
    keys = [re.sub(r"\W+", "_", heading.lower()).strip("_") for heading in export.headings]
    about = encode({"lineup": export.job, "version": JSON_VERSION, "title": export.title})
    records = (
        f"{',' if number else ''}\n  {encode(dict(zip(keys, row, strict=True)))}"
        for number, row in enumerate(export.rows)
    )
    return _stream(chain([f'{about[:-1]}, "records": ['], records, ["\n]}\n"]))


def write_xlsx(export: Export) -> Iterator[bytes]:
    from xlsxwriter import Workbook  # Only here, so that other commands don't wait for it.
    from xlsxwriter.exceptions import FileCreateError

    out = io.BytesIO()
    # XlsxWriter keeps rows in temporary files, and would leave them behind on a failure.
    with TemporaryDirectory() as folder:
        options = {"constant_memory": True, "tmpdir": folder, "default_date_format": "yyyy-mm-dd"}
        book = Workbook(out, options)
        try:
            book.set_properties({"created": datetime(2000, 1, 1)})  # Same rows, same bytes.
            sheet = book.add_worksheet(export.job.title())
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(export.headings) - 1, 22)
            for number, row in enumerate(chain([export.headings], export.rows)):
                if number == MAX_SHEET_ROWS:  # XlsxWriter would drop the rest in silence.
                    raise Refused([Problem("", None, _TOO_MANY_ROWS)], [])
                for column, value in enumerate(row):
                    _write_cell(sheet, number, column, value)
            book.close()
        except FileCreateError as error:
            raise OSError(str(error)) from error
    yield out.getvalue()


def _write_cell(sheet: "Worksheet", row: int, column: int, value: Cell) -> None:
    if isinstance(value, int | float):
        sheet.write_number(row, column, value)
    elif isinstance(value, date) and value < _FIRST_DATE:
        sheet.write_string(row, column, value.isoformat())
    elif not (value and isinstance(value, str)):
        sheet.write(row, column, value)
    elif value.startswith("<r>") and value.endswith("</r>"):
        # XlsxWriter would take this for its own markup, and write it unescaped.
        sheet.write_rich_string(row, column, value[:1], value[1:2], value[2:])
    else:
        # The reader takes one apostrophe off a guarded formula, whatever the format.
        sheet.write_string(row, column, _guarded(value) if value.startswith("'") else value)


class Writer(NamedTuple):
    label: str
    media_type: str
    write: Callable[[Export], Iterator[bytes]]


WRITERS = {
    "txt": Writer("Text", "text/plain; charset=utf-8", write_text),
    "csv": Writer("CSV", "text/csv; charset=utf-8", write_csv),
    "xlsx": Writer(
        "Excel", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", write_xlsx
    ),
    "json": Writer("JSON", "application/json", write_json),
}
