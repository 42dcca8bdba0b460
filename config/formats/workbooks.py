"""Workbooks to tab-separated text, one line for each row, within bounded memory and time.

calamine allocates the rectangle up to a sheet's farthest value, copies a shared string into every
cell that uses it, and aborts when memory runs out. No look at a file foresees all that in four
formats, so this module runs itself as a child process, under limits set before anything loads.
"""

import csv
import io
import json
import math
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, TYPE_CHECKING
from xml.parsers import expat
from zipfile import ZipFile

from config.formats import limits
from config.formats.problems import Report, Unreadable
from config.formats.rows import TAB
from config.formats.text import quote

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

_Merge = tuple[tuple[int, int], tuple[int, int]]
_Merges = dict[str, list[_Merge]]

_COLUMNS_READ = 256
_UNREADABLE = (
    "This is not a workbook that Lineup can read. It may be damaged or cut off, be protected by a "
    "password, or be another kind of file, such as a Word document or a ZIP archive. "
    "Save it as XLSX or CSV with no password, or paste its text."
)
_LIMIT = (
    f"the limit of {limits.MAX_WORKBOOK_MEMORY // limits.MEGABYTE} MB of memory or "
    f"{limits.MAX_WORKBOOK_SECONDS} seconds for reading one import's workbooks"
)
_ADVICE = (
    "Delete any stray value far below or beside the table (Ctrl+End finds it), "
    "or save the sheet as CSV."
)
_ZIP = b"PK\x03\x04"
_OLE = b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    """Return whether the file is in a container that workbooks use: ZIP, or the older OLE."""
    return data.startswith((_ZIP, _OLE))


def read_workbook(data: bytes, report: Report) -> tuple[dict[str, str], set[str]]:
    """Return each sheet's text by its name, and the names of the hidden ones."""
    if (seconds := math.ceil(limits.MAX_WORKBOOK_SECONDS - report.workbook_seconds)) <= 0:
        raise Unreadable(f"The workbooks before this one reached {_LIMIT}. Add it afterwards.")
    with TemporaryDirectory() as folder:
        path = Path(folder, "book.xls" if data.startswith(_OLE) else "book")
        path.write_bytes(data)
        try:
            child = subprocess.run(
                [sys.executable, "-m", __name__, str(path), str(seconds)],
                cwd=Path(__file__).parents[2],
                capture_output=True,
                timeout=limits.MAX_WORKBOOK_WAIT,
            )
        except subprocess.TimeoutExpired:
            report.workbook_seconds += seconds
            raise Unreadable(f"This workbook is over {_LIMIT}. {_ADVICE}") from None
    sheets = {}
    hidden = set()
    loading = "This workbook"
    # A line that has no end was cut off with the child.
    for line in child.stdout.split(b"\n")[:-1]:
        match json.loads(line):
            case {"loading": name}:
                loading = f"The sheet {quote(name)}"
            case {"sheet": name, "text": text, "is_hidden": is_hidden}:
                sheets[name] = text
                if is_hidden:
                    hidden.add(name)
            case {"seconds": spent, "refusal": refusal}:
                report.workbook_seconds += spent
                if refusal:
                    raise Unreadable(refusal)
    if child.returncode == 1:  # Python itself failed, which is no fault of the file.
        raise RuntimeError(child.stderr.decode(errors="replace"))
    if child.returncode:
        report.workbook_seconds += seconds
        raise Unreadable(f"{loading} is over {_LIMIT}. {_ADVICE}")
    return sheets, hidden


def _child(path: Path, seconds: int) -> None:
    """Print what `read_workbook` needs, a line of JSON at a time."""
    memory = limits.MAX_WORKBOOK_MEMORY
    with suppress(ImportError, ValueError):  # Windows has none; macOS refuses the last.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    from python_calamine import CalamineWorkbook

    # Without the start-up, which would count against many small workbooks.
    started = time.process_time()
    refusal = ""
    try:
        spans = {} if path.suffix else _inspect_archive(path)
        _send_sheets(CalamineWorkbook.from_path(path), spans)
    except MemoryError:
        sys.exit(2)
    except Unreadable as error:
        refusal = str(error)
    except BaseException as error:  # A panic in calamine is no Exception.
        if "Cell limit exceeded" in str(error):  # calamine won't try to allocate so many.
            sys.exit(2)
        refusal = _UNREADABLE
    _send(seconds=time.process_time() - started, refusal=refusal)


def _send(**message: object) -> None:
    sys.stdout.buffer.write(json.dumps(message, ensure_ascii=False).encode() + b"\n")
    sys.stdout.flush()


def _send_sheets(book: "CalamineWorkbook", spans: _Merges) -> None:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    listed = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    if len(listed) > limits.MAX_SHEETS:
        raise Unreadable(
            f"This workbook is over the limit of {limits.MAX_SHEETS:,} sheets. "
            "Save the sheet as CSV."
        )
    cells = 0
    room = limits.MAX_BYTES
    for each in sorted(listed, key=lambda each: each.visible != SheetVisibleEnum.Visible):
        _send(loading=each.name)
        sheet = book.get_sheet_by_name(each.name)
        if sheet.start and sheet.end:
            cells += (sheet.end[0] + 1) * sheet.width
            if cells > limits.MAX_WORKBOOK_CELLS:
                raise Unreadable(
                    f"The sheet {quote(each.name)} reaches row {sheet.end[0] + 1:,} and column "
                    f"{sheet.end[1] + 1:,}, which takes the workbook over the limit of "
                    f"{limits.MAX_WORKBOOK_CELLS:,} cells, empty ones included. {_ADVICE}"
                )
            merges = sheet.merged_cell_ranges or spans.get(each.name, [])
            if text := _as_text(sheet.iter_rows(), sheet.start[1], merges, room):
                room -= len(text)
                _send(
                    sheet=each.name, text=text, is_hidden=each.visible != SheetVisibleEnum.Visible
                )
        del sheet  # Before the next one loads.


def _inspect_archive(path: Path) -> _Merges:
    """Refuse an archive that unpacks to too much, and return its merged cells if it is an ODS."""
    with ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > limits.MAX_UNPACKED:
            limit = f"{limits.MAX_UNPACKED // limits.MEGABYTE} MB"
            raise Unreadable(
                f"This workbook unpacks to more than the limit of {limit}. Save the sheet as CSV."
            )
        if "content.xml" not in archive.namelist():
            return {}
        with archive.open("content.xml") as content:
            return _ods_merges(content)


def _ods_merges(content: IO[bytes]) -> _Merges:
    """Return each sheet's cells that span rows, which calamine doesn't give for this format."""
    merges: _Merges = {}
    name = ""
    row = next_row = column = 0

    def opened(tag: str, attributes: dict[str, str]) -> None:
        nonlocal name, row, next_row, column
        if tag == "table:table":
            name, next_row = attributes.get("table:name", ""), 0
        elif tag == "table:table-row":
            row, column = next_row, 0
            next_row += int(attributes.get("table:number-rows-repeated", 1))
        elif tag in {"table:table-cell", "table:covered-table-cell"}:
            if below := int(attributes.get("table:number-rows-spanned", 1)) - 1:
                merges.setdefault(name, []).append(((row, column), (row + below, column)))
            column += int(attributes.get("table:number-columns-repeated", 1))

    parser = expat.ParserCreate()
    parser.StartElementHandler = opened
    parser.ParseFile(content)
    return merges


def _as_text(rows: Iterator[Sequence[object]], margin: int, merges: list[_Merge], room: int) -> str:
    """Return a sheet as text. `rows` run from its first row, and lack `margin` empty columns."""
    starts: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, _) in merges:
        starts.setdefault(top, []).append((left - margin, bottom))
    spanning: dict[int, tuple[int, str]] = {}
    out = io.StringIO()
    writer = csv.writer(out, delimiter=TAB, lineterminator="\n")
    for number, row in enumerate(rows):
        # A row with nothing of its own stays empty, or a tall record would be read twice.
        if row.count("") == len(row):
            out.write("\n")
            continue
        cells = list(map(_cell, row[:_COLUMNS_READ]))
        for column, (bottom, value) in spanning.items():
            if number <= bottom:
                cells[column] = cells[column] or value
        for column, bottom in starts.get(number, []):
            if 0 <= column < len(cells):
                spanning[column] = bottom, cells[column]
        writer.writerow(cells)
        if out.tell() > room:
            raise Unreadable(limits.TOO_LARGE)
    text = out.getvalue().rstrip("\n")
    return "" if text.isspace() else text


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # As many digits as a spreadsheet shows.
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    text = " ".join(str(value).splitlines())
    # Here `="007"` is the text itself, so it is guarded from the reader of rows.
    return f"'{text}" if text.startswith('="') else text


if __name__ == "__main__":
    _child(Path(sys.argv[1]), int(sys.argv[2]))
