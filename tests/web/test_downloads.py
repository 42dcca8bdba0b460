import io

import openpyxl
import pytest

from tests.factories import InventoryFactory, PokemonFactory
from tests.helpers import download, upload


@pytest.mark.parametrize("ending", ["csv", "xlsx", "json"])
def test_a_download_imports_to_the_same_result(producer, job, result, ending):
    data = download(producer, f"{result.url()}export.{ending}")
    url = producer.post(f"/{job.label}/import/", {"file": upload(data)}).url
    assert download(producer, url + "export.txt") == download(producer, result.url() + "export.txt")


def test_names_stay_text_in_spreadsheets(producer):
    box = InventoryFactory()
    for name in ["=1+1", "-Annex", "007"]:
        PokemonFactory(inventory=box, name=name)
    csv = download(producer, box.url() + "export.csv").decode()
    assert csv.startswith("\ufeffName,Current HP,Max HP\r\n'=1+1,35,120\r\n'-Annex,")
    sheet = openpyxl.load_workbook(io.BytesIO(download(producer, box.url() + "export.xlsx"))).active
    cells = [(cell.value, cell.data_type) for cell in sheet["A"][1:]]
    assert cells == [("=1+1", "s"), ("-Annex", "s"), ("007", "s")]


@pytest.mark.parametrize(
    ("title", "header"),
    [
        ('../a"b', 'attachment; filename="_a_b.txt"'),
        ("圖", "attachment; filename=\"inventory-7.txt\"; filename*=utf-8''%E5%9C%96.txt"),
        ("圖1", "attachment; filename=\"1-inventory-7.txt\"; filename*=utf-8''%E5%9C%961.txt"),
        ("..", 'attachment; filename="inventory-7.txt"'),
    ],
)
def test_file_names(producer, title, header):
    response = producer.get(InventoryFactory(pk=7, title=title).url() + "export.txt")
    assert response["Content-Disposition"] == header


def test_an_unknown_format(producer, result):
    response = producer.get(result.url() + "export.pdf")
    assert (response.status_code, "There is nothing here" in response.text) == (404, True)


def test_a_result_too_long_for_a_sheet_says_so(producer, monkeypatch):
    monkeypatch.setattr("config.formats.writers.MAX_SHEET_ROWS", 1)
    response = producer.get(PokemonFactory().inventory.url() + "export.xlsx")
    assert (response.status_code, response.get("Content-Disposition")) == (422, None)
    assert "Download it as CSV instead" in response.text
