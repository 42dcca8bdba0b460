import json
import tracemalloc
import unicodedata

import pytest

from config.formats.json_rows import is_json
from config.formats.limits import MAX_BYTES, MAX_LINES, MAX_RECORDS, MAX_ROW_CELLS, MEGABYTE
from config.formats.problems import Refused, Unreadable
from config.formats.rows import split_rows
from config.formats.text import fold, tidy
from config.formats.writers import Export, write_xlsx
from tests.helpers import read, refusal


def test_the_first_hundred_errors_are_listed_and_the_rest_counted():
    lines = refusal("inventory", "Mew 9 1\n" * 130).splitlines()
    assert len(lines) == 101
    assert lines[99].startswith("f:100:")
    assert lines[100] == "f: And 30 more lines."


def test_skipping_cannot_leave_nothing():
    assert "no Pokémon" in refusal("inventory", "Mew 9 1\n", skip=True)


def test_one_byte_too_many():
    assert "25 MB" in refusal("campus", b" " * (MAX_BYTES + 1))


def test_the_record_limit_is_exact():
    line = "a: b," * MAX_RECORDS
    assert len(read("campus", line).records[0].entries) == MAX_RECORDS
    assert "250,000 records" in refusal("campus", line + "a: b", skip=True)


def test_a_name_may_have_100_characters():
    assert read("inventory", "é" * 100 + " 1 2").records[0].name == "é" * 100
    assert "101 characters" in refusal("inventory", "é" * 101 + " 1 2")


def test_a_long_comment_line_is_passed_over_once():
    # With backtracking, these would run for hours.
    assert not is_json("#" + " " * 5_000_000 + "\nMew 1 2")
    assert is_json("#" + " " * 5_000_000 + '\n{"lineup": 1}')


def test_blank_lines_have_a_limit():
    assert "1,500,000 lines" in refusal("inventory", "Mew 1 2" + "\r\n" * (MAX_LINES + 1))


def test_the_files_of_an_import_share_its_limits(monkeypatch):
    text = "Gym: open" + "\n" * (MAX_LINES // 2 + 1)
    assert refusal("campus", text, copies=2).startswith("f (2):1: This is over the limit of 1,500,")
    monkeypatch.setattr("config.formats.limits.MAX_ROWS", 3)
    assert refusal("campus", "Gym: open\nLab: open", copies=2).startswith("f (2):2: This is over")


@pytest.mark.parametrize("cell", ["ab", '"ab"'])
def test_a_row_is_refused_for_its_width_before_its_cells_are_built(cell):
    (widest,) = split_rows(",".join([cell] * MAX_ROW_CELLS), ",")
    assert len(widest.cells) == MAX_ROW_CELLS
    text = "name,hp\n" + f"{cell}," * 1_000_000
    tracemalloc.start()
    try:
        with pytest.raises(Unreadable, match="100,000 cells") as caught:
            list(split_rows(text, ","))
        assert tracemalloc.get_traced_memory()[1] < 55 * MEGABYTE
    finally:
        tracemalloc.stop()
    assert caught.value.line == 2


@pytest.mark.parametrize(
    ("records", "limit"),
    [
        ("{}," * 300_000 + "cut off", "250,000 records"),
        ("[]," * 1_300_000, "2,500,000 values"),
        (json.dumps(dict.fromkeys(range(51))), "50 different keys"),
    ],
    ids=["objects", "lists", "keys"],
)
def test_json_is_refused_before_it_is_all_built(records, limit):
    assert limit in refusal("campus", f'{{"lineup": "campus", "records": [{records}]}}')


def test_folding_spells_out_no_phrase():
    assert len(fold("\ufdfa\ufdfb" * 10)) == 20
    assert fold("\ufdfa") != fold("\ufdfb")
    assert fold("Oﬃce Ｂ Łódź") == "office b lodz"


@pytest.mark.parametrize(
    ("change", "marks"), [(tidy, "\u0315\u0316"), (tidy, "\u0f73\u0f71"), (fold, "\uff9e\u05b0")]
)
def test_a_run_of_marks_is_normalised_in_short_stretches(monkeypatch, change, marks):
    lengths, normalize = [], unicodedata.normalize

    def watched(form, text):
        lengths.append(len(text))
        return normalize(form, text)

    monkeypatch.setattr(unicodedata, "normalize", watched)
    change("a" + marks * 450)
    assert max(lengths) <= 100


def test_an_xlsx_download_is_refused_rather_than_cut(monkeypatch):
    monkeypatch.setattr("config.formats.writers.MAX_SHEET_ROWS", 3)
    assert list(write_xlsx(Export("campus", "", ["Place"], [["Gym"]] * 2, [])))
    with pytest.raises(Refused, match="Download it as CSV"):
        list(write_xlsx(Export("campus", "", ["Place"], [["Gym"]] * 3, [])))


def test_the_header_is_sought_below_only_so_many_cells():
    title, table = ",".join("x" * 500) + "\n", "Name,HP,Max\nMew,5,6"
    assert read("inventory", title * 2 + table).records
    assert "Which column" in refusal("inventory", title * 3 + table)
