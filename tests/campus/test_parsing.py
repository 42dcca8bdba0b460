from datetime import date

import pytest

from tests.helpers import read, refusal, said


def entries(text):
    return [entry[1:3] for entry in read("campus", text).records[0].entries]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A: x, y, B: z,", [("A", "x, y"), ("B", "z")]),
        ("A: x\nSite, notes\nB: y, C: z", [("A", "x"), ("B", "y"), ("C", "z")]),
        ("A, B: x", [("A, B", "x")]),
        ("A: see https://a.example at 10:30", [("A", "see https://a.example at 10:30")]),
        ("Room 1: 2 doors", [("Room 1", "2 doors")]),
        ("A: x, Room 101:2nd floor", [("A", "x"), ("Room 101", "2nd floor")]),
        ("Room 101:20 desks", [("Room 101", "20 desks")]),
        ("A: x, at 9:05:30", [("A", "x, at 9:05:30")]),
        ("•\tA: x\n2)\tB: y", [("A", "x"), ("B", "y")]),
        ("* [x] A: x\n☐ B: y", [("A", "x"), ("B", "y")]),
        ("- A: x\na) B: y", [("- A", "x"), ("a) B", "y")]),
        ("9:15 am - A: x\n[10:40] B: y\n- 11:00 C: z", [("A", "x"), ("B", "y"), ("C", "z")]),
        ("09:15\tA: x", [("A", "x")]),
        ("10:30: x\n7 Eleven: y", [("10:30", "x"), ("7 Eleven", "y")]),
        ("Place, Comment\nA: x, B: y", [("A", "x"), ("B", "y")]),
        ('Place,Comment\n"A: a","x: y"', [("A: a", "x: y")]),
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
        ("- A: x", "f:1: The dash was kept"),
        ("Monday, sunny\nA: x", "f:1: Skipped"),
        ("A,under construction\nB,open", "f:1: There is no header"),
        ("A: open. B: under construction", "f:1: Check this: the comment on “A” holds a colon"),
    ],
)
def test_warnings(text, warning):
    assert said(read("campus", text)).startswith(warning)


@pytest.mark.parametrize(
    "text",
    [
        "Pool: open, Lake under construction",
        "Lake under construction, Pool: open",
        "A: open. B: under construction",
        "Place,Comment\nA,",
    ],
)
def test_doubts_that_last(text):
    (caveat,) = read("campus", text).caveats
    assert (caveat.cause[:11], caveat.kind) == ("Check this:", "")


def days(reading):
    return [entry.day for entry in reading.records[0].entries]


@pytest.mark.parametrize(
    "lead",
    [
        "2027-03-14\n",
        "## Sunday, March 14th, 2027\n",
        "14.03.2027:\n",
        "• 14 Mar 2027 09:15 ",
        "2027/3/14 - ",
    ],
)
def test_a_date_dates_the_notes_that_follow(lead):
    text = f"A: x\n{lead}B: y\n10:00 C: z"
    reading = read("campus", text)
    assert days(reading) == [None, date(2027, 3, 14), date(2027, 3, 14)]
    assert ([place for place, _ in entries(text)], reading.caveats) == (["A", "B", "C"], [])


@pytest.mark.parametrize("text", ["1/2/2027\nA: x", "Date,Place,Comment\n1/2/2027,A,x"])
def test_an_ambiguous_date_is_not_guessed(text):
    reading = read("campus", text)
    assert (days(reading), reading.caveats) == ([None], [])
    assert "day-first or month-first" in said(reading)


def test_a_comment_has_a_limit():
    assert len(entries("A: " + "x" * 100_000)[0][1]) == 100_000
    assert "limit of 100,000 characters" in refusal("campus", "A: " + "x" * 100_001)
