import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from config.formats.problems import Refused
from config.formats.reading import Upload
from config.formats.reading import read as read_with
from config.formats.text import tidy
from config.formats.writers import WRITERS
from config.web.jobs import get_job
from tests.helpers import read
from tests.samples import workbook

every_job = pytest.mark.parametrize("job", ["talkshow", "inventory", "campus"])


def exported(job, data, ending):
    with transaction.atomic():
        result = get_job(job).store(read(job, data, skip=True), "Same")
        written = b"".join(WRITERS[ending].write(get_job(job).export(result)))
        transaction.set_rollback(True)
    return written


PIECES = [
    "START\n",
    "END\n",
    "\n",
    "\r",
    " ",
    "\t",
    ",",
    ";",
    "|",
    '"',
    ":",
    "/",
    "'",
    "\0",
    "1",
    "20",
]
PIECES += [
    "Al 1 20\n",
    "name,days,weight,date\n",
    "name,hp\n",
    "place,comment\n",
    "sep=",
    "é",
    "٣",
    "²",
]
PIECES += ["a: under construction", '{"lineup":1,"records":[{', '"name":"\\ud800"', "}]}", "1e99"]
PIECES += ["• ", "1. ", "2027-03-14", "1/2/27", "10:30", "x,y,z\n", "your name?,"]
noise = st.lists(st.sampled_from(PIECES), max_size=25).map(lambda pieces: "".join(pieces).encode())
BOOK = workbook(Box=[["name", "hp"], ["Mew", "1/2"]])
damaged_books = st.builds(
    lambda at, patch: BOOK[:at] + patch + BOOK[at + len(patch) :],
    st.integers(0, len(BOOK)),
    st.binary(max_size=4),
)


@every_job
@settings(max_examples=150)
@given(data=st.binary() | noise)
def test_any_bytes_give_a_result_or_a_problem(db, job, data):
    check_result_or_problem(job, data)


# Fewer, since each workbook is read by a process of its own.
@settings(max_examples=30)
@given(data=damaged_books)
def test_a_damaged_workbook_gives_a_result_or_a_problem(db, data):
    check_result_or_problem("inventory", data)


def check_result_or_problem(job, data):
    try:
        outcome = exported(job, data, "json")
    except Refused as refusal:
        outcome = str(refusal).encode()
    assert outcome.startswith((b'{"lineup"', b"f:"))


awkward = [
    "=1+1",
    "-Annex",
    "'=1",
    "''@a",
    "#N/A",
    "007",
    "None",
    "END",
    "a,b",
    '"q"',
    "a|b;c",
    "1/2",
]
names = st.sampled_from(awkward) | st.text(
    st.characters(categories=["L", "N", "P", "Zs"]), min_size=1, max_size=12
).map(tidy).filter(bool)


@st.composite
def tables(draw, job, always=()):
    drawn = list(dict.fromkeys([*always, *draw(st.lists(names, min_size=1, max_size=6))]))
    small, large = st.integers(1, 3), st.integers(4, 6)
    if job == "talkshow":
        top = ["name", "days", "weight", "episode"]
        rows = [[name, draw(small), draw(large), draw(st.sampled_from(drawn))] for name in drawn]
    elif job == "inventory":
        top, rows = ["name", "hp", "max"], [[name, draw(small), draw(large)] for name in drawn]
    else:
        top, rows = ["place", "comment"], [[name, f"{name} under construction"] for name in drawn]
    quoted = (
        ",".join('"' + str(cell).replace('"', '""') + '"' for cell in row) for row in [top, *rows]
    )
    return "\n".join(quoted)


@every_job
@settings(max_examples=20)
@given(data=st.data(), ending=st.sampled_from(["csv", "json"]))
def test_export_then_import_changes_nothing(db, job, ending, data):
    check_round_trip(job, data.draw(tables(job)), ending)


@every_job
@settings(max_examples=3)
@given(data=st.data())
def test_a_workbook_then_import_changes_nothing(db, job, data):
    check_round_trip(job, data.draw(tables(job, always=awkward)), "xlsx")


def check_round_trip(job, original, ending):
    again = exported(job, original, ending)
    assert exported(job, again, "txt") == exported(job, original, "txt")
    if job == "inventory":
        assert exported(job, again, "json") == exported(job, original, "json")


@every_job
@given(
    line_end=st.sampled_from(["\n", "\r\n", "\r", "\n\n", " \n", "\u2028", "\t\r\n"]),
    space=st.sampled_from([" ", "\u00a0", "\u200b ", "\t"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
    last=st.booleans(),
)
@settings(max_examples=30)
def test_line_ends_marks_and_spacing_change_nothing(db, job, line_end, space, encoding, last):
    text = get_job(job).example.replace("Mr. Mime", "Mime")
    varied = (text if last else text.rstrip()).replace(" ", space).replace("\n", line_end)
    assert exported(job, varied.encode(encoding), "txt") == exported(job, text, "txt")


NEEDED = {
    "talkshow": ["name", "days", "starting_weight"],
    "inventory": ["name", "current_hp", "max_hp"],
    "campus": ["place", "comment"],
}


def flat(job, reading):
    if job == "talkshow":
        return [guest[:3] for episode in reading.records for guest in episode.guests]
    if job == "campus":
        return [entry[1:3] for entry in reading.records[0].entries]
    return [pokemon[:3] for pokemon in reading.records]


@every_job
@settings(max_examples=60)
@given(data=st.data(), delimiter=st.sampled_from(",;\t"), has_header=st.booleans())
def test_chosen_columns_are_read_wherever_they_stand(job, data, delimiter, has_header):
    words = st.text("abcXYZé甲'\"", max_size=8).map("Q{}".format)
    drawn = data.draw(st.lists(words, min_size=1, max_size=6))
    rows = [
        (f"{name} {n}", "busy") if job == "campus" else (f"{name}{n}", n, n + 50)
        for n, name in enumerate(drawn, 1)
    ]
    width = len(rows[0]) + 2
    order = data.draw(st.permutations(range(width)))
    top = data.draw(st.permutations(["Nom", "Wert", "Wert", "甲", "B"]))[:width]
    lines = [top] * has_header + [[(*row, 7, 8)[at] for at in order] for row in rows]
    text = "\n".join(
        delimiter.join('"' + str(cell).replace('"', '""') + '"' for cell in line) for line in lines
    )
    uploads, layout = [Upload("f", text.encode())], get_job(job).layout
    with pytest.raises(Refused) as caught:
        read_with(uploads, layout)
    (table,) = caught.value.tables
    places = {key: order.index(at) for at, key in enumerate(NEEDED[job])}
    reading = read_with(uploads, layout, columns={k: table.names[at] for k, at in places.items()})
    assert flat(job, reading) == rows
    assert caught.value.questions[0].option == "column"
    assert reading.tables[0].positions == places


@every_job
@settings(max_examples=200)
@given(data=noise, picks=st.lists(st.sampled_from(["", "A", "b", "C", "name", "x", "ZZ"])))
def test_any_choice_gives_a_result_or_a_problem_and_a_table_that_can_be_drawn(job, data, picks):
    layout = get_job(job).layout
    columns = dict(zip((column.key for column in layout.columns), picks, strict=False))
    try:
        outcome = read_with([Upload("f", data)], layout, columns=columns)
    except Refused as refusal:
        outcome = refusal
    for table in outcome.tables:
        width = len(table.headings)
        assert {len(set(table.names)), *map(len, table.rows)} == {width}
        assert all(at < width for at in table.positions.values())
