import pytest

from tests.helpers import read, refusal, said


def entries(text):
    return [entry[1:] for entry in read("campus", text).records[0].entries]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A: x, y, B: z,", [("A", "x, y"), ("B", "z")]),
        ("A: x\nSite, notes\nB: y, C: z", [("A", "x"), ("B", "y"), ("C", "z")]),
        ("A, B: x", [("A, B", "x")]),
        ("A: see https://a.example at 10:30", [("A", "see https://a.example at 10:30")]),
        ("Room 1: 2 doors", [("Room 1", "2 doors")]),
        ("A: note: x", [("A", "note: x")]),
        ("Place: name, Comment: notes", [("Place", "name"), ("Comment", "notes")]),
        ("A  B: x  y", [("A  B", "x  y")]),
        ("A\tunder construction: roof", [("A", "under construction: roof")]),
        ("Exported: today\nStatus,Building\nopen,A", [("A", "open")]),
    ],
)
def test_entries(text, expected):
    assert entries(text) == expected


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("Just a walk", "f:1: There are no notes"),
        ("A: x\n: under construction", "f:2: The place's name is missing"),
        (
            "A: x\nB is UNDER construction at 10:30",
            "f:2: This says “under construction” of no place",
        ),
    ],
)
def test_errors(text, problem):
    assert refusal("campus", text).startswith(problem)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("Place,Comment,Extra\nA,busy,Under construction", "f:2: This row says"),
        ("Monday, sunny\nA: x", "f:1: Skipped"),
        ("A,under construction\nB,open", "f:1: There is no header"),
        ("A: open. B: under construction", "f:1: Check this: the comment on “A” holds a colon"),
    ],
)
def test_warnings(text, warning):
    assert said(read("campus", text)).startswith(warning)
