import pytest

from inventory.parsing import ParsedPokemon
from tests.helpers import read, refusal, said


@pytest.mark.parametrize(
    ("text", "pokemon"),
    [
        ("Type: Null 35/120", ("Type: Null", 35, 120)),
        ("Mew 35 / 120 HP", ("Mew", 35, 120)),
        ("15/15/14 5 6", ("15/15/14", 5, 6)),
        ("007 0 1,000", ("007", 0, 1000)),
        ("Name,HP remaining,HP (total)\nMew,5,6", ("Mew", 5, 6)),
        ("Name,Max HP\nMew,5/6", ("Mew", 5, 6)),
        ("名稱,目前HP,最大HP\nMew,5,6", ("Mew", 5, 6)),
        ("宝可梦,当前血量,血量上限\nMew,5,6", ("Mew", 5, 6)),
        ("None 0 0", ("None", 0, 0)),
        ("Name,Current HP,HP\nMew,5,6", ("Mew", 5, 6)),
        ("Name,Current HP\nMew,5/6", ("Mew", 5, 6)),
        ("Name,HP,Max HP\nMew,5/6,6", ("Mew", 5, 6)),
    ],
)
def test_lines_that_read_cleanly(text, pokemon):
    reading = read("inventory", text)
    assert (reading.records, said(reading)) == ([ParsedPokemon(*pokemon)], "")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("Mew -1 5", "f:1: The current HP must be from 0 to 1,000"),
        ("Mew 1 1001", "f:1: The max HP must be from 0 to 1,000"),
        ("Name,HP today,Max HP\nMew,5,6", "f:1: What does “HP today” hold?"),
        ("Mew 5 14O", "f:1: The max HP “14O” is not a number"),
        ("Mew 5 14kg", "f:1: The max HP “14kg” is not in hit points"),
        ("Mew 500 5 6", "f:1: This line has three numbers"),
        ("Mew 5 14O\n1\nAbra 1 2", "f:1: This reads as a record"),
        ("Mew 6 5", "f:1: The current HP (6) is above"),
        ("3\nMew 1 2", "f:1: The count is 3, but the list has 1 line"),
        ("Mew 1 2\n3\nAbra 1 2", "f:2: Give a name"),
        ("Name,Current HP\nMew,5", "f:2: The max HP is missing"),
        ("Index,Name,Form,Gender,CP,HP\n1,Mew,,,10,", "f:2: The max HP is missing"),
        ("Name,HP,Max HP\nMew,5/6,9", "f:2: The current HP “5/6” is not a number"),
    ],
)
def test_errors(text, problem):
    assert refusal("inventory", text).startswith(problem)


def test_more_lines_than_the_count_are_all_read():
    reading = read("inventory", "My box\n1\nMew 1 2\nAbra 1 2")
    assert len(reading.records) == 2
    assert [each.line for each in reading.warnings] == [1, 2]


def test_a_scanners_export_says_what_it_assumed_and_skipped():
    reading = read("inventory", "Ancestor?,Name,HP,HP max?\n0,Mew,55,0\n1,Abra,4,0\n1,Onix,4,1")
    assert reading.records == [ParsedPokemon("Mew", None, 55)]
    assert "1 Pokémon imported at full HP" in reading.caveats[0].cause
    assert "Skipped 2 rows" in reading.caveats[1].cause


def test_only_imported_pokemon_count_as_full():
    reading = read("inventory", "Name,HP\nMew,55\nAbra,x\nOnix,1/2", skip=True)
    assert [each.current_hp is None for each in reading.records] == [True, False]
    assert [(each.cause[:9], each.kind) for each in reading.caveats] == [
        ("1 Pokémon", "full-hp"),
        ("Skipped: ", "missing"),
    ]


def test_cp_and_form():
    records = read("inventory", 'Name,HP,CP,Form\nMew,5,"1,740",Alola\nAbra,5,?,').records
    assert [(each.cp, each.form) for each in records] == [(1740, "Alola"), (None, None)]
    calcy = read("inventory", "Ancestor?,Name,HP,CP,Form,Level\n0,Mew,5,10,2042,3")
    assert (calcy.records[0].form, calcy.warnings) == (None, [])


def test_list_markers_are_dropped():
    reading = read("inventory", "3\n1. Mew 1 2\n- Abra 1/2\n* 1 2")
    assert [each.name for each in reading.records] == ["Mew", "Abra", "*"]


@pytest.mark.parametrize("text", ["Eevee 35 120, Mew 1 2", "Eevee 35/120 Mew 1/2"])
def test_two_on_a_line_are_an_error(text):
    assert "holds a whole record" in refusal("inventory", text)


@pytest.mark.parametrize(
    ("cell", "kilograms"),
    [("1.234", 1.234), ("6,05 kg", 6.05), ("500g", 0.5), ("1,234", None), ("5 lb", None)],
)
def test_weights(cell, kilograms):
    assert read("inventory", f"Name;HP;Weight\nMew;5;{cell}").records[0].weight == kilograms
