import json
from datetime import datetime

import pytest

from inventory.parsing import ParsedPokemon
from tests.helpers import read, refusal, said
from tests.samples import workbook

MEW = [ParsedPokemon("Mew", 5, 6)]


@pytest.mark.parametrize(
    "text",
    [
        "Name,Current HP,Max HP\nMew,5,6",
        "MAX_HP;name;currentHp;Notes\n6;Mew;5;\n;;;\n",
        "sep=;\nname;hp;max hp\nMew;5,0;6,0",
        "| Name | HP (current) | HP (max) |\n|---|--:|---|\n| Mew | 5 | 6 |",
        '"Name:", "HP", "Max HP"\n"Mew", "5", "6"',
        "Mew\t5\t6",
        "Mew;5/6",
        "1,,\nMew,5,6",
    ],
)
def test_tables_that_read_cleanly(text):
    reading = read("inventory", text)
    assert (reading.records, said(reading)) == (MEW, "")


def test_a_title_is_skipped_but_a_record_above_the_header_is_not():
    assert "f:1: Skipped as a title" in said(read("inventory", "My box\nname,hp,max\nMew,5,6"))
    assert "f:1: This reads as a record" in refusal("inventory", "Abra,1,2\nname,hp,max\nMew,5,6")


def test_an_unquoted_comma_cannot_shift_a_value():
    assert "f:2: This row has 4 cells" in refusal("talkshow", "name,days,weight\nAl,1,1,200")


def test_a_stray_quote_swallows_no_rows():
    records = read("inventory", 'name,hp,max\n"Big" Al,1,2\nMew,5,6\n').records
    assert [each.name for each in records] == ['"Big" Al', "Mew"]


def test_lines_are_counted_through_cells_that_hold_line_breaks():
    assert refusal("inventory", 'name,hp,max,note\nMew,5,6,"a\nb"\nAbra,x,2').startswith("f:4:")


def test_a_missing_column_is_named():
    assert "no column for the days" in refusal("talkshow", "name,starting weight\nAl,200")


@pytest.mark.parametrize("top", ["name,hp,max\n", ""])
@pytest.mark.parametrize(
    "word", ["Total", "TOTAL:", "Average", "Total (1)", "Total HP left", "合 計", "平均"]
)
def test_a_total_is_no_record(top, word):
    text = f"{top}Mew,5,6\n{word},5,6"
    assert "This row is a total" in refusal("inventory", text)
    assert read("inventory", text, skip=True).records == MEW


@pytest.mark.parametrize(
    ("job", "text", "owner"),
    [
        ("talkshow", "1\nMew 5 6", "sort_inventory"),
        ("talkshow", "Name,HP,Weight\nMew,5,4kg", "sort_inventory"),
        ("talkshow", "Gym: open", "construction_sites"),
        ("inventory", "name,days,weight\nAl,1,200", "running_order"),
        ("campus", "START\nAl 1 200\nEND", "running_order"),
        ("campus", "name,days,weight,notes\nAl,1,200,x", "running_order"),
    ],
)
def test_another_jobs_file_is_sent_there(job, text, owner):
    assert owner in refusal(job, text, skip=True)


def test_a_workbook_says_which_sheets_it_left():
    data = workbook(Empty=[], Notes=[["hello"]], Box=[[], ["Name", "HP", "Max"], ["Mew", 5.0, "6"]])
    reading = read("inventory", data)
    assert reading.records == MEW
    assert said(reading) == "f:1: The sheet “Box” was read. Left unread: “Notes”."


def test_a_workbook_reports_its_own_row_numbers():
    rows = [["Name", "HP", "Max"], ["Two\nlines", 1, 2], [], ["Abra", 1.5, 2]]
    assert refusal("inventory", workbook(Box=rows)).startswith("f:4: The current HP “1.5”")


def test_a_workbook_has_real_dates():
    rows = [["Name", "Days", "Weight", "Date"], ["Al", 1, 200, datetime(2027, 1, 2)]]
    assert str(read("talkshow", workbook(Guests=rows)).records[0].show_date) == "2027-01-02"


def test_json_errors_have_the_line_of_their_record():
    records = [{"name": "{", "hp": "1/2"}, {"name": "Abra", "hp": "3/2"}]
    text = json.dumps({"lineup": "inventory", "version": 1, "records": records}, indent=1)
    assert refusal("inventory", text).startswith("f:9: The current HP (3)")


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ('{"lineup": "campus", "records": [', "cut off"),
        ('{"lineup": "campus", "version": 1, "records": []}', "This is empty"),
        ('// mine\n{"lineup": "campus"}', "damaged"),
        ('{"Gym": "under construction"}', "not a Lineup export"),
        ('{"a":' * 100_000, "not a Lineup export"),
        ('{"lineup": "campus", "version": 2, "records": []}', "newer Lineup"),
    ],
    ids=lambda value: value[:20],
)
def test_other_json_is_refused(text, why):
    assert why in refusal("campus", text)


def test_stray_quotes_that_pair_up_are_an_error():
    text = 'name,hp,max,note\nAbra,1,2,"says hi\nMew,5,6,x\nOnix,1,2,5 ft 10"\n'
    assert refusal("inventory", text).startswith("f:2: A quote here closes on a later line")
    assert not read("inventory", 'name,hp,max,note\nMew,5,6,"two\nlines, one cell"').caveats


def test_a_workbook_with_an_unused_template_and_a_margin():
    data = workbook(Template=[["Name", "HP", "Max"]], Box=[[], [None, "Mew", 5, 6]])
    assert read("inventory", data).records == MEW


def test_leading_blank_lines_are_counted():
    assert refusal("inventory", "\n \n\nname,hp,max\nMew,x,6").startswith("f:5:")


def test_a_further_markdown_table_is_not_read_under_the_first_ones_headings():
    first = "| Name | HP | Max |\n|---|---|---|\n| Mew | 5 | 6 |\n\n"
    assert read("inventory", first * 2).records == MEW * 2
    text = first + "| Name | Max | HP |\n|---|---|---|\n| Abra | 1 | 2 |"
    assert refusal("inventory", text, skip=True).startswith("f:5: This table's headings differ")
