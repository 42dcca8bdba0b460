"""XLSX workbooks to tab-separated text, one line for each row, within bounded memory."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator
from datetime import datetime
from zipfile import ZipFile

from config.formats.decoding import wrong_kind
from config.formats.limits import MAX_BYTES, MEGABYTE, TOO_LARGE
from config.formats.problems import Unreadable
from config.formats.rows import TAB

MAX_UNPACKED = 6 * MAX_BYTES
# openpyxl keeps something of every row and every string, and all that lies between two of them.
_MAX_ROWS = 400_000
_MAX_STRINGS = 1_000_000
_MAX_STRETCH = 2 * MEGABYTE
_ROW = re.compile(rb"<(?:\w+:)?row[ >/]")
_STRING = re.compile(rb"<(?:\w+:)?si[ >/]")
_INDENT = re.compile(r"^\t*+(?=.)", re.MULTILINE)
_LAST_ROW = 1_048_576
_COLUMNS_READ = 256

_OTHER_KINDS = {
    "word/document.xml": "a Word document",
    "ppt/presentation.xml": "a PowerPoint file",
    "content.xml": "an OpenDocument file",
    "Index/Document.iwa": "a Numbers or Pages file",
}


def is_zip(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def read_sheets(data: bytes) -> dict[str, str]:
    """The text of each sheet that holds any, by name. Hidden sheets come last."""
    # Imported here: it would add a third to the start-up time of every command.
    from openpyxl import load_workbook

    try:
        with ZipFile(io.BytesIO(data)) as archive:
            _inspect(archive)
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            sheets, room = {}, MAX_BYTES
            for sheet in sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible"):
                sheet.reset_dimensions()  # Many writers declare a wrong size.
                if text := _as_text(sheet.values, room):
                    sheets[sheet.title] = text
                    room -= len(text)
            return sheets
    except Unreadable:
        raise
    except Exception as error:  # A damaged workbook fails in any of zip, XML and openpyxl.
        raise Unreadable("This workbook is damaged or cut off. Save it again as XLSX.") from error


def _inspect(archive: ZipFile) -> None:
    names = archive.namelist()
    if not any(name.startswith("xl/") and name.endswith("workbook.xml") for name in names):
        kinds = (kind for part, kind in _OTHER_KINDS.items() if part in names)
        raise wrong_kind(next(kinds, "a ZIP archive"))
    too_large = Unreadable(
        "This workbook unpacks to more than the limit allows "
        f"({MAX_UNPACKED // MEGABYTE} MB, or {_MAX_ROWS:,} rows with the empty, formatted ones). "
        "Save the sheet as CSV."
    )
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
        raise too_large
    rows = strings = 0
    for name in names:
        if not name.endswith((".xml", ".rels")) or re.search("calcChain|pivot|drawing", name):
            continue
        with archive.open(name) as part:
            while chunk := part.read(_MAX_STRETCH):
                before = rows + strings
                rows += len(_ROW.findall(chunk))
                strings += len(_STRING.findall(chunk))
                unbroken = len(chunk) == _MAX_STRETCH and rows + strings == before
                if unbroken or rows > _MAX_ROWS or strings > _MAX_STRINGS:
                    raise too_large


def _as_text(rows: Iterable[tuple[object, ...]], room: int) -> str:
    out = io.StringIO()
    writer = csv.writer(out, delimiter=TAB, lineterminator="\n")
    for number, row in enumerate(rows, 1):
        cells = list(_cells(row[:_COLUMNS_READ])) if row else []
        if number > _LAST_ROW or out.tell() + sum(map(len, cells)) > room:
            raise Unreadable(TOO_LARGE, number)
        writer.writerow(cells if any(cells) else [])
    text = out.getvalue().rstrip("\n")
    margin = min((len(found[0]) for found in _INDENT.finditer(text)), default=0)
    return re.sub(rf"(?m)^\t{{{margin}}}", "", text) if margin else text


def _cells(values: tuple[object, ...]) -> Iterator[str]:
    for value in values:
        match value:
            case None:
                yield ""
            case float():
                yield f"{value:.15g}"  # As many digits as a spreadsheet shows.
            case datetime():
                yield value.date().isoformat()
            case _:
                yield " ".join(str(value).splitlines())
