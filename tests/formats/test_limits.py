from config.formats.limits import MAX_BYTES, MAX_RECORDS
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
