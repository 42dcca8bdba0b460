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
from xml.parsers import expat
from zipfile import ZipFile

from config.formats import limits
from config.formats.decoding import wrong_kind
from config.formats.problems import Report, Unreadable
from config.formats.rows import TAB
from config.formats.text import quote

_Merge = tuple[tuple[int, int], tuple[int, int]]

_COLUMNS_READ = 256
_DAMAGED = "This workbook is damaged or cut off. Save it again as XLSX."
_PASSWORD = "This workbook is protected by a password. Save a copy without one."
_LIMIT = (
    f"the limit of {limits.MAX_WORKBOOK_MEMORY // limits.MEGABYTE} MB of memory or "
    f"{limits.MAX_WORKBOOK_SECONDS} seconds for reading one import's workbooks"
)
_ADVICE = (
    "Delete any stray value far below or beside the table (Ctrl+End finds it), "
    "or save the sheet as CSV."
)
# A part of the file, and the ending under which calamine reads it or what else it is.
_ENDINGS = {
    "workbook.xml": ".xlsx",
    "workbook.bin": ".xlsb",
    "application/vnd.oasis.opendocument.spreadsheet": ".ods",
    "Workbook": ".xls",
    "Book": ".xls",
}
_OTHER_KINDS = {
    "word/document.xml": "a Word document",
    "WordDocument": "a Word document",
    "ppt/presentation.xml": "a PowerPoint file",
    "PowerPoint Document": "a PowerPoint file",
    "content.xml": "an OpenDocument file that is no spreadsheet",
    "Index/Document.iwa": "a Numbers or Pages file",
}


def is_zip(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def is_workbook(data: bytes) -> bool:
    """Whether the file is in a container that workbooks use: ZIP, or the older OLE."""
    return is_zip(data) or data.startswith(b"\xd0\xcf\x11\xe0")


def read_workbook(data: bytes, report: Report) -> tuple[dict[str, str], set[str]]:
    """The sheets, and the names of the hidden ones."""
    if (seconds := math.ceil(limits.MAX_WORKBOOK_SECONDS - report.workbook_seconds)) <= 0:
        raise Unreadable(f"The workbooks before this one reached {_LIMIT}. Add it afterwards.")
    with TemporaryDirectory() as folder:
        # calamine tells why it can't open a file only when an ending names the format.
        path = Path(folder, "book" + _ending(data))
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
            case {"sheet": name, "text": text}:
                sheets[name] = text
            case {"hidden": name}:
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


def _ending(data: bytes) -> str:
    if is_zip(data):
        parts = _zip_parts(data)
    else:
        # An OLE directory entry is 128 bytes, and opens with its name.
        entries = {data[at : at + 64].partition(b"\0\0\0")[0] for at in range(0, len(data), 128)}
        parts = {entry.replace(b"\0", b"").decode("latin-1") for entry in entries}
    if parts & {"EncryptedPackage", "encrypted-package"}:
        raise Unreadable(_PASSWORD)
    for part, ending in _ENDINGS.items():
        if part in parts:
            return ending
    for part, kind in _OTHER_KINDS.items():
        if part in parts:
            raise wrong_kind(kind)
    if is_zip(data):
        raise wrong_kind("a ZIP archive")
    raise Unreadable("This Office file is not a workbook, or is cut off. Save it again as XLSX.")


def _zip_parts(data: bytes) -> set[str]:
    """The names in an archive, and the media type that OpenDocument declares."""
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            size = sum(part.file_size for part in archive.infolist())
            parts = {name.replace("\\", "/").removeprefix("xl/") for name in archive.namelist()}
            if "mimetype" in parts:
                with archive.open("mimetype") as declared:
                    parts.add(declared.read(100).decode().removesuffix("-template"))
    except Exception as error:  # A damaged archive fails in many ways.
        raise Unreadable(_DAMAGED) from error
    if size > limits.MAX_UNPACKED and parts & _ENDINGS.keys():
        limit = f"{limits.MAX_UNPACKED // limits.MEGABYTE} MB"
        raise Unreadable(
            f"This workbook unpacks to more than the limit of {limit}. Save the sheet as CSV."
        )
    return parts


def _child(path: Path, seconds: int) -> None:
    """Print what `read_workbook` needs, a line of JSON at a time."""
    memory = limits.MAX_WORKBOOK_MEMORY
    with suppress(ImportError, ValueError):  # Windows has none; macOS refuses the last.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    from python_calamine import PasswordError

    # Without the start-up, which would count against many small workbooks.
    started = time.process_time()
    refusal = ""
    try:
        for message in _messages(path):
            _send(message)
    except MemoryError:
        sys.exit(2)
    except Unreadable as error:
        refusal = str(error)
    except PasswordError:
        refusal = _PASSWORD
    except BaseException as error:  # A panic in calamine is no Exception.
        if "Cell limit exceeded" in str(error):  # calamine won't try to allocate so many.
            sys.exit(2)
        refusal = _DAMAGED
    _send({"seconds": time.process_time() - started, "refusal": refusal})


def _send(message: object) -> None:
    sys.stdout.buffer.write(json.dumps(message, ensure_ascii=False).encode() + b"\n")
    sys.stdout.flush()


def _messages(path: Path) -> Iterator[dict[str, str]]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_path(path)
    listed = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    if len(listed) > limits.MAX_SHEETS:
        raise Unreadable(
            f"This workbook is over the limit of {limits.MAX_SHEETS:,} sheets. "
            "Save the sheet as CSV."
        )
    spans = _ods_merges(path) if path.suffix == ".ods" else {}
    cells = 0
    room = limits.MAX_BYTES
    for each in sorted(listed, key=lambda each: each.visible != SheetVisibleEnum.Visible):
        yield {"loading": each.name}
        if each.visible != SheetVisibleEnum.Visible:
            yield {"hidden": each.name}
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
                yield {"sheet": each.name, "text": text}
        del sheet  # Before the next one loads.


def _ods_merges(path: Path) -> dict[str, list[_Merge]]:
    """Each sheet's cells that span rows, which calamine doesn't give for this format."""
    merges: dict[str, list[_Merge]] = {}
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
    with ZipFile(path) as archive, archive.open("content.xml") as content:
        parser.ParseFile(content)
    return merges


def _as_text(rows: Iterator[Sequence[object]], margin: int, merges: list[_Merge], room: int) -> str:
    """`rows` run from the sheet's first row, and leave out `margin` empty columns."""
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
        return value.date().isoformat()
    text = " ".join(str(value).splitlines())
    # Here `="007"` is the text itself, so it is guarded from the reader of rows.
    return f"'{text}" if text.startswith('="') else text


if __name__ == "__main__":
    _child(Path(sys.argv[1]), int(sys.argv[2]))
