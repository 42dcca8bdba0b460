"""Workbooks in and out, and the rules for cells that they share with CSV."""

import io
import struct
import tempfile
import zipfile
from datetime import date, datetime
from pathlib import Path
from types import SimpleNamespace

import openpyxl
import pytest
import xlsxwriter

from config.formats.problems import Report, Unreadable
from config.formats.rows import TAB, split_rows
from config.formats.workbooks import read_workbook
from config.formats.writers import Export, write_csv, write_xlsx
from tests.helpers import read, refusal
from tests.samples import workbook

FILES = Path(__file__).with_name("files")
MERGED = "Place\tComment\nGym\tunder construction\nPool\tunder construction"


def sheets_of(data):
    sheets, _hidden = read_workbook(data, Report())
    return sheets


def zipped(parts):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return out.getvalue()


def edited(data, old, new):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert any(old in content for content in parts.values())
    return zipped({name: content.replace(old, new) for name, content in parts.items()})


def built(fill):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        fill(book)
    return out.getvalue()


def ods(*rows, manifest=""):
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": f"<manifest:manifest>{manifest}</manifest:manifest>",
            "content.xml": "<office:document-content>"
            f'<table:table table:name="Notes">{body}</table:table></office:document-content>',
        }
    )


def cell(text, more=""):
    return (
        f'<table:table-cell office:value-type="string" {more}>'
        f"<text:p>{text}</text:p></table:table-cell>"
    )


def cause(data):
    with pytest.raises(Unreadable) as caught:
        sheets_of(data)
    return str(caught.value)


def cells(text, delimiter=",", **options):
    return [row.cells for row in split_rows(text, delimiter, **options)]


def written(write, rows):
    return b"".join(write(Export("campus", "Title", ["Value"], rows, [])))


def test_xls_with_a_merged_cell():
    data = (FILES / "merged.xls").read_bytes()
    assert sheets_of(data) == {"Notes": MERGED}
    assert [entry.place for entry in read("campus", data).records[0].entries] == ["Gym", "Pool"]


def test_ods_with_a_merged_cell():
    data = ods(
        cell("Place") + cell("Comment"),
        cell("Gym") + cell("under construction", 'table:number-rows-spanned="2"'),
        cell("Pool") + "<table:covered-table-cell/>",
    )
    assert sheets_of(data) == {"Notes": MERGED}


def test_xlsb():
    def record(kind, body=b""):
        return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + (
            bytes([len(body)]) + body
        )

    def wide(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    def link(target, kind):
        kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
        return (
            f'<Relationships><Relationship Id="r" Type="{kinds}/{kind}" Target="{target}"/>'
            "</Relationships>"
        )

    sheet = [record(148, bytes(16)), record(145), record(0, bytes(17))]
    sheet += [record(6, bytes(8) + wide("Mew")), record(146)]
    book = [record(156, bytes(8) + wide("r") + wide("Box")), record(144), record(132)]
    parts = {
        "_rels/.rels": link("xl/workbook.bin", "officeDocument"),
        "xl/workbook.bin": b"".join(book),
        "xl/_rels/workbook.bin.rels": link("worksheets/sheet1.bin", "worksheet"),
        "xl/worksheets/sheet1.bin": b"".join(sheet),
    }
    assert sheets_of(zipped(parts)) == {"Box": "Mew"}


def test_a_merged_cell_fills_rows_but_neither_columns_nor_empty_rows():
    def fill(book):
        sheet = book.add_worksheet("S")
        sheet.merge_range("C2:D2", "Title")
        sheet.merge_range("C3:C5", "Gym")
        sheet.write_column("D3", ["a", "b", None, "c"])

    assert sheets_of(built(fill)) == {"S": "\nTitle\t\nGym\ta\nGym\tb\n\n\tc"}


def test_hidden_sheets_come_last_and_hidden_rows_are_read():
    def fill(book):
        old, new = book.add_worksheet("Old"), book.add_worksheet("New")
        old.write("A1", "old")
        new.write("A1", "new")
        new.set_row(0, options={"hidden": True})
        new.activate()
        old.hide()

    assert list(sheets_of(built(fill)).items()) == [("New", "new"), ("Old", "old")]


@pytest.mark.parametrize(("visible", "name"), [(["Mew", 5, 6], "Mew"), (["Read me"], "Abra")])
def test_a_hidden_sheet_is_read_only_when_no_visible_one_fits(visible, name):
    def fill(book):
        old, new = book.add_worksheet("Old"), book.add_worksheet("New")
        old.write_row("A1", ["Name", "Current HP", "Max HP"])
        old.write_row("A2", ["Abra", 1, 2])
        new.write_row("A1", visible)
        new.activate()
        old.hide()

    assert [each.name for each in read("inventory", built(fill)).records] == [name]


def test_a_file_that_calamine_cannot_open_is_refused_with_the_possible_causes():
    xls = (FILES / "merged.xls").read_bytes()
    xlsx = workbook(Box=[["Mew", 5, 6]])
    encrypted = "<manifest:file-entry><manifest:encryption-data/></manifest:file-entry>"
    # The record after the first becomes the one that declares a password.
    locked = xls.replace(b"\xe1\0\x02\0\xb0\x04", b"\x2f\0\x02\0\x01\0", 1)
    word = xls.replace("Workbook\0\0\0\0".encode("utf-16-le"), "WordDocument".encode("utf-16-le"))
    assert "password" in cause((FILES / "password.xlsx").read_bytes())
    assert "password" in cause(locked)
    assert "password" in cause(ods(cell("x"), manifest=encrypted))
    assert "a Word document" in cause(word)
    assert "cut off" in cause(xls[:3000])
    assert "cut off" in cause(xlsx[:-100])
    assert "damaged" in cause(edited(xlsx, b"</sheetData>", b"<c"))


def test_a_far_value_is_refused_with_its_sheet_and_the_limit():
    def stray(row, column):
        def fill(book):
            sheet = book.add_worksheet("Box")
            sheet.write(0, 0, "Mew")
            sheet.write(row - 1, column - 1, "stray")

        return cause(built(fill))

    assert "“Box” reaches row 1,000,000 and column 9" in stray(1_000_000, 9)
    assert "“Box” is over the limit of 400 MB" in stray(1_000_000, 90)
    assert "“Box” is over the limit of 400 MB" in stray(1_000_000, 200)
    assert "over the limit of 400 MB" in cause((FILES / "stray.xls").read_bytes())


def test_a_long_text_that_many_cells_share_is_bounded():
    data = built(lambda book: book.add_worksheet().write_column(0, 0, ["x" * 30_000] * 20_000))
    assert "over the limit of 400 MB" in cause(data)


def test_the_workbooks_of_an_import_share_its_time(monkeypatch):
    unread = "f (2):1: The workbooks before this one reached the limit"
    assert unread in refusal("campus", (FILES / "stray.xls").read_bytes(), copies=2)
    book = workbook(Notes=[["Gym: open"]] * 20_000)  # Enough for a coarse clock to notice.
    assert len(read("campus", book, copies=2).records) == 2
    monkeypatch.setattr("config.formats.limits.MAX_WORKBOOK_SECONDS", 1e-9)
    assert unread in refusal("campus", book, copies=2)


def test_judging_the_sheets_counts_against_the_imports_time(monkeypatch):
    clock = SimpleNamespace(thread_time=iter([0, 9]).__next__)
    monkeypatch.setattr("config.formats.sheets.time", clock)
    said = refusal("campus", workbook(Notes=[["Gym: open"]]), copies=2)
    assert said.startswith("f (2):1: The workbooks before this one reached the limit")


def test_a_reader_that_outlasts_the_wait_is_ended(monkeypatch):
    monkeypatch.setattr("config.formats.limits.MAX_WORKBOOK_WAIT", 0)
    said = refusal("campus", workbook(Notes=[["Gym: open"]]), copies=2)
    assert "f:1: This workbook is over the limit" in said
    assert "f (2):1: The workbooks before this one reached the limit" in said


def test_formatting_costs_nothing():
    def fill(book):
        for number in range(40):
            book.add_worksheet().write(0, 0, number)

    far = b'<row r="1000000"><c r="Z1000000" s="0"/></row></sheetData>'
    styles = b'<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>' * 100_000 + b"</cellXfs>"
    data = edited(edited(built(fill), b"</sheetData>", far), b"</cellXfs>", styles)
    assert list(sheets_of(data).values()) == [str(number) for number in range(40)]


def test_sheets_have_a_limit():
    assert "1,000 sheets" in cause(built(lambda book: [book.add_worksheet() for _ in range(1001)]))


def test_text_stays_text_and_comes_back():
    texts = ["007", "=1+1", "{=1}", '="007"', "'=x", "＝1", "#N/A", "http://a.example", "_x000D_"]
    rows = [[text] for text in [*texts, "<r>a & b</r>"]]
    assert cells(sheets_of(written(write_xlsx, rows))["Campus"], TAB)[1:] == rows
    assert cells(written(write_csv, rows).decode())[1:] == rows


def test_numbers_and_dates_keep_their_types():
    data = written(write_xlsx, [[7], [date(2027, 3, 14)], [date(1850, 1, 1)]])
    values = [each.value for each in openpyxl.load_workbook(io.BytesIO(data)).active["A"]]
    assert values == ["Value", 7, datetime(2027, 3, 14), "1850-01-01"]


def test_a_workbook_holds_no_time_of_writing():
    data = written(write_xlsx, [["Gym"]])
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        assert {part.date_time[0] for part in archive.infolist()} == {1980}
    about = openpyxl.load_workbook(io.BytesIO(data)).properties
    assert about.created == about.modified == datetime(2000, 1, 1)


def test_a_failure_leaves_no_temporary_file(monkeypatch, tmp_path):
    def rows():
        yield ["Gym"]
        assert list(tmp_path.iterdir())
        raise ConnectionError

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(ConnectionError):
        written(write_xlsx, rows())
    assert "damaged" in cause(zipped({"xl/workbook.xml": "<"}))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("sign", "=+-@＝＋－＠")
def test_csv_guards_what_a_spreadsheet_would_run(sign):
    assert written(write_csv, [[f"{sign}1"]]).decode().endswith(f"\n'{sign}1\r\n")


def test_a_csv_cell_written_as_a_formula_of_text_is_that_text():
    assert cells('="007","=""008""",="a"&"b"') == [["007", "008", '="a"&"b"']]


@pytest.mark.parametrize("rest", ["", "\n", "\nMew,5,6\n", '\n"Mew",5,6\n'])
def test_a_quote_that_never_closes_is_an_error_on_its_line(rest):
    text = 'name,hp,max\n"Big" Al,1,2\n"Abra,1,2' + rest
    assert refusal("inventory", text).startswith("f:3: A quote opens a cell here")
    assert cells(text, lenient=True)[1:3] == [['"Big" Al', "1", "2"], ['"Abra', "1", "2"]]
