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
        ("A: x; y; B: z", [("A", "x; y"), ("B", "z")]),
        ("甲、乙：開放、安靜。丙：施工中。", [("甲、乙", "開放、安靜"), ("丙", "施工中。")]),
        ("24/7 Store: x\n一教：y\n(a) B: z", [("24/7 Store", "x"), ("一教", "y"), ("(a) B", "z")]),
        ("101-2-3 Lab: x", [("101-2-3 Lab", "x")]),
        ("(1)甲：開放；(2)乙：施工中", [("甲", "開放"), ("乙", "施工中")]),
        ("1. A: x, 2. B: y\nC: x, 3. D: y", [("A", "x"), ("B", "y"), ("C", "x"), ("3. D", "y")]),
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
        (
            "Place,Comment,Extra\nA,busy,Under construction",
            "f:2: This says “under construction” in",
        ),
        ("A: open. B: under construction", "f:1: The comment on “A” holds a colon"),
        ("Lake under construction, Pool: open", "f:1: “Lake under construction, Pool” may be two"),
        ("11/14 圖書館：施工中", "f:1: “11/14” may be a date or part of the place's name"),
        ("Date,Place,Comment\nsoon,A,x", "f:2: “soon” is not a date"),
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
        ("- A: x", "f:1: The dash was kept"),
        ("Monday, sunny\nA: x", "f:1: Skipped"),
    ],
)
def test_warnings(text, warning):
    assert said(read("campus", text)).startswith(warning)


@pytest.mark.parametrize(
    "text",
    [
        "Pool: open, Lake under construction",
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
        "116/03/14 ",
        "116.3.14（日）",
        "民國116年3月14日",
        "中華民國 116 年 3 月 14 日 星期日\n",
        "2027/3/14(週日) 下午3:05 ",
        "【2027/3/14】",
        "一、2027/3/14 ",
    ],
)
def test_a_date_dates_the_notes_that_follow(lead):
    text = f"A: x\n{lead}B: y\n10:00 C: z"
    reading = read("campus", text)
    assert days(reading) == [None, date(2027, 3, 14), date(2027, 3, 14)]
    assert ([place for place, _ in entries(text)], reading.caveats) == (["A", "B", "C"], [])


@pytest.mark.parametrize("text", ["1/2/2027\nA: x", "Date,Place,Comment\n1/2/2027,A,x"])
def test_an_ambiguous_date_is_asked_about(text):
    assert "Which comes first in a date such as “1/2/2027”?" in refusal("campus", text, skip=True)
    assert days(read("campus", text, date_order="day")) == [date(2027, 2, 1)]


@pytest.mark.parametrize(
    "lead",
    [
        "一、",
        "十二、",
        "（一）",
        "(1)",
        "(1) ",
        "1、",
        "1.",
        "１．",
        "※",
        "①",
        "115/12/01",
        "12月1日",
    ],
)
def test_a_chinese_marker_or_date_needs_no_space(lead):
    assert entries(f"{lead}圖書館：施工中") == [("圖書館", "施工中")]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("new roof,Under construction", ("new roof", "under construction")),
        ("屋頂,施工中", ("屋頂", "under construction")),
        (",施工中", ("施工中", None)),
        ("under construction,Under construction", ("under construction", None)),
        ("under construction,已完工", ("under construction", "finished")),
        (",Not yet under construction", ("", "neither")),
        ("busy,Open", ("busy", None)),
    ],
)
def test_a_status_column_gives_the_state(cells, expected):
    (entry,) = read("campus", f"地點,說明,狀態\nGym,{cells}").records[0].entries
    assert (entry.comment, entry.state) == expected


def test_a_comment_has_a_limit():
    assert len(entries("A: " + "x" * 100_000)[0][1]) == 100_000
    assert "limit of 100,000 characters" in refusal("campus", "A: " + "x" * 100_001)


def test_the_senders_in_part_of_a_whatsapp_chat_are_no_places():
    text = "3/14/27, 9:00 AM - Amy: Gym: under construction\n3/14/27, 9:01 AM - Bob: ok"
    assert entries(text) == [("Gym", "under construction")]
    assert "of no place" in refusal("campus", text.replace("Gym:", "the gym is"))
    assert entries("2027-03-14 09:00 - Gym: shut") == [("Gym", "shut")]
