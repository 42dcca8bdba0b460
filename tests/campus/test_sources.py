"""Notes from where people keep them: Markdown, chats, and under headings with no year."""

from datetime import date

import pytest

from campus.models import Notebook
from config.formats.problems import Refused
from config.formats.reading import Upload
from config.formats.text import BadValue
from config.web.jobs import get_job
from tests.campus.presses import edit, send, text
from tests.helpers import download, said, upload


def read(written, name="notes.txt"):
    return get_job("campus").read([Upload(name, written.encode())])


def notes(reading):
    return [entry[:3] for entry in reading.records[0].entries]


def days(reading):
    return [str(entry.day) for entry in reading.records[0].entries]


def imported(client, written, name):
    client.post("/campus/import/", {"file": upload(written, name)})
    return Notebook.objects.get()


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (
            "# Walk\n\n- **A:** x\n    - _B_: `y`\n\n---\n> C: z",
            [(3, "A", "x"), (4, "B", "y"), (7, "C", "z")],
        ),
        ("[A](https://a.example/a,b:c): x, [[b|B]]: y", [(1, "A", "x"), (1, "B", "y")]),
        ("[A][1]: x\n\n[1]: https://a.example\n[B]: shut", [(1, "A", "x"), (4, "[B]", "shut")]),
        ("Walk\n====\n\u3000\n## A: x &amp; y", [(4, "A", "x & y")]),
        (
            "---\ntags: a\n---\nA: x\n<!--\nB: y\n-->\nC: z %% D: w %%",
            [(4, "A", "x"), (8, "C", "z")],
        ),
        ("- ~~A: under\n  construction~~\n- B: ~~x~~ y", [(3, "B", "y")]),
        ("- A: x\n  y, B: z\n  C: w", [(1, "A", "x y"), (1, "B", "z"), (3, "C", "w")]),
        ("- 圖書館：東側施\n  工中", [(1, "圖書館", "東側施工中")]),
        ("**圖書館：**施工中", [(1, "圖書館", "施工中")]),
        ("hall_a_1: 2 * 3 <b>", [(1, "hall_a_1", "2 * 3 <b>")]),
        ("| Place | Comment |\n|--|--|\n| **A** | *x* |", [(3, "A", "x")]),
    ],
)
def test_markup_is_no_part_of_a_note(written, expected):
    reading = read(written, "Walk.MD")
    assert (notes(reading), reading.caveats) == (expected, [])


def test_lines_and_tables_alternate_in_markdown():
    written = """\
## 2026-11-03
- A: under construction

| Place | Comment | Date |
|--|--|--|
| B | x | 2026-11-01 |
| C | y |
**D**: under construction

Status | Building
--|--
z | E
"""
    reading = read(written, "a.md")
    assert [note[:2] for note in notes(reading)] == list(
        zip([2, 6, 7, 8, 12], "ABCDE", strict=True)
    )
    assert days(reading) == ["2026-11-03", "2026-11-01", *["2026-11-03"] * 3]
    assert reading.caveats == []


def test_a_markdown_table_goes_on_after_a_blank_line():
    written = "| Place | Comment |\n|--|--|\n| A | x |\n\n| B | under construction |"
    assert notes(read(written, "a.md")) == [(3, "A", "x"), (5, "B", "under construction")]


def test_a_markdown_table_with_unknown_headings_is_an_error():
    written = "| Place | Comment |\n|--|--|\n| A | x |\n\n| East | Seen |\n|--|--|\n| B | y: z |"
    with pytest.raises(Refused, match=":5: Lineup doesn't know this table's headings"):
        read(written, "a.md")


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
def test_a_row_with_a_cell_too_many_is_counted_as_it_is_seen(name):
    with pytest.raises(Refused, match=":3: This row has 3 cells but the header has 2"):
        read("| Place | Comment |\n|--|--|\n| A | x | y |", name)


def test_an_escaped_bar_stays_in_its_cell():
    written = "| Place | Comment |\n|--|--|\n| [[gym\\|Gym]] | `a\\|b` \\| under construction |"
    assert notes(read(written, "a.md")) == [(3, "Gym", "a|b | under construction")]


def test_only_a_markdown_file_has_markup():
    assert notes(read("**A**: x")) == [(1, "**A**", "x")]


def test_what_markdown_cannot_settle_is_an_error():
    with pytest.raises(Refused, match=":1: This says “under construction” of no place"):
        read("# Under construction\nA: x", "a.md")


WIDE_TABLE = "|a" * 256 + "|\n" + "|-" * 256 + "|\n" + "|x\n" * 256 + "\n"


def test_wide_tables_of_short_rows_are_refused():
    with pytest.raises(Refused, match="headings"):
        read(WIDE_TABLE * 10, "a.md")


@pytest.mark.parametrize(
    ("written", "limit"),
    [
        pytest.param("![[](" * 180_000, "on markup", id="open brackets"),
        pytest.param("[" * 20_000, "on markup", id="nested brackets"),
        pytest.param("[](" * 32 + "a" * 9_000, "on markup", id="open addresses"),
        pytest.param("![" * 15 + "a" * 20_000 + "](b)" * 15, "on markup", id="nested images"),
        pytest.param("> # h\nx\n" * 1_000, "on markup", id="open quotations"),
        pytest.param(f"B: {'x' * 50_000}\n" * 20, "of 1,000,000 characters", id="characters"),
        pytest.param("\n" * 100_000, "of 100,000 lines", id="lines"),
    ],
)
def test_markdown_past_a_limit_is_refused(written, limit):
    with pytest.raises(Refused, match=f"over the limit {limit}") as refusal:
        read(f"A: x\n\n{written}", "a.md")
    assert not refusal.value.skippable


def test_a_links_definition_does_not_take_in_the_notes_below_it():
    reading = read('[1]: https://a.example\n"\n**A**: x\n"', "a.md")
    assert notes(reading) == [(3, "A", 'x "')]


def test_too_much_markup_is_refused_on_its_line():
    with pytest.raises(Refused, match=r"a\.md:2: This Markdown is over the limit on markup"):
        read("A: x\n" + "[" * 20_000 + "\nB: y", "a.md")


@pytest.mark.parametrize(
    "written", ["A: " + "x" * 90_000, "A: x" + "\n" * 9_000, "A: " + "[" * 900]
)
def test_the_files_of_an_import_share_the_limits_on_markdown(written):
    assert len(notes(read(written, "a.md"))) == 1
    with pytest.raises(Refused, match="over the limit"):
        get_job("campus").read([Upload("a.md", written.encode())] * 12)


@pytest.mark.parametrize(
    "line", ["- **Hall 12**: [shut](https://a.example)", "| **Hall 12** | shut | 2026-11-01 |"]
)
def test_ordinary_markdown_needs_no_spare_steps(monkeypatch, line):
    monkeypatch.setattr("config.formats.limits.SPARE_MARKDOWN_STEPS", 0)
    header = "| Place | Comment | Date |\n|--|--|--|\n" if "|" in line else ""
    reading = read(header + f"{line}\n" * 500, "a.md")
    assert [note[1:3] for note in notes(reading)] == [("Hall 12", "shut")] * 500


def test_stored_markdown_past_a_limit_keeps_its_notes(producer, monkeypatch):
    notebook = imported(producer, "*A*: under construction\n", "a.md")
    monkeypatch.setattr("config.formats.limits.MAX_MARKDOWN_LENGTH", 10)
    file = notebook.files.get()
    file.name = "b.md"
    file.save()
    assert producer.get(file.get_absolute_url()).status_code == 200
    file.text += "*B*: under construction\n"
    with pytest.raises(BadValue, match="over the limit of 10 characters"):
        file.save()
    assert text(producer, notebook) == ["A"]


def test_a_file_stays_markdown_through_edits_and_updates(producer):
    lines = "**A**: under construction\nLake: calm\nPond: calm\nInn: open\n"
    notebook = imported(producer, lines, "a.md")
    edit(producer, notebook, text=f"*B*: under construction\n{lines}")
    send(producer, notebook, f"{lines}`C`: under construction\n", "a.md", keep_edits="on")
    assert text(producer, notebook) == ["B", "A", "C"]


@pytest.mark.parametrize(
    ("title", "heading", "time"),
    [
        (
            "[LINE] Chat history in Estates\nSaved on: 20/03/2026, 09:00",
            "Sat, 14/03/2026",
            "9:05 AM",
        ),
        ("[LINE] 總務處的聊天記錄\n儲存日期： 2026/03/20 09:00", "2026/03/14（六）", "上午09:05"),
        ("\n", "2026.03.14 Saturday", "09:05"),
    ],
)
def test_a_chat_gives_the_notes_in_its_messages(title, heading, time):
    messages = ["Hello, all", "2026/01/01", "A: x", '"B: 施工中\n\nA: 施工中 ""z"""', "PS: lunch?"]
    chat = "".join(f"{time}\tFront desk\t{each}\n" for each in messages)
    reading = read(f"{title}\n\n{heading}\n{chat}")
    assert notes(reading) == [(7, "A", "x"), (8, "B", "施工中"), (10, "A", '施工中 "z"')]
    assert (days(reading), reading.caveats) == (["2026-03-14"] * 3, [])


def test_a_quote_left_open_does_not_take_in_the_next_day():
    chat = '2026/03/14\n09:00\tKai\t"Hello\n\n2026/03/15\n09:00\tKai\tA: 施工中'
    assert days(read(chat)) == ["2026-03-15"]


def test_a_message_on_a_place_that_the_notebook_has_counts(producer):
    notebook = imported(producer, "Gym: 施工中", "a.txt")
    chat = upload("09:00\tKai\tGym: 已完工\n09:01\tKai\tPS: lunch?", "chat.txt")
    producer.post("/campus/import/", {"file": chat, "into": notebook.pk})
    assert sorted(notebook.mentions.values_list("comment", flat=True)) == ["已完工", "施工中"]
    assert not notebook.mentions.under_construction_now()


def test_an_edit_with_a_doubtful_date_keeps_the_notes(db):
    notebook = get_job("campus").store(read("A: 施工中\n"))
    file = notebook.files.get()
    file.text += "1/2/2026\nB: 施工中"
    file.save()
    assert [note.place for note in notebook.mentions.construction_sites()] == ["A", "B"]


@pytest.mark.parametrize("ending", ["csv", "xlsx", "json"])
@pytest.mark.parametrize("page", ["list", "now", "shared"])
def test_every_download_imports_to_the_same_lists(producer, page, ending):
    def lists(notebook):
        now = notebook.mentions.under_construction_now()
        listed = notebook.mentions.construction_sites()
        return [note.place for note in listed], [site["place"] for site in now]

    job = get_job("campus")
    notebook = job.store(read("A: 施工中, B: repairs, C: repairs, D: 施工中, E: 施工中, F: open"))
    notebook.extra_phrases = "repairs"
    notebook.save()
    notebook.finish("C")
    notebook.finish("D")
    notebook.rule_out("E")
    producer.post(notebook.url("share"))
    notebook.refresh_from_db()
    urls = {
        "list": notebook.url(),
        "now": notebook.url("now"),
        "shared": notebook.url("shared", notebook.share_token),
    }
    data = download(producer, f"{urls[page]}export.{ending}")
    again = job.store(job.read([Upload(f"a.{ending}", data)]))
    assert lists(again) == (["A", "B"] if page == "now" else list("ABCDE"), ["A", "B"])


@pytest.mark.parametrize("written", ["09:15\tA:\tx", "Time\tPlace\tComment\n09:15\tA\tx"])
def test_a_log_with_no_senders_is_no_chat(written):
    assert [note[1:] for note in notes(read(written))] == [("A", "x")]


@pytest.mark.parametrize(
    "page", ["<p>A: x", '<span class="a">A</span>: x', "Walk\n<li>A: x</li>", "<b>A</b>: x<br>"]
)
def test_html_is_refused(page):
    with pytest.raises(Refused, match="a web page"):
        read(page)


@pytest.mark.parametrize("note", ["<b>A</b>: x", "A: a < b", "A: it shows </div>", "<P block>: x"])
def test_a_note_may_hold_a_tag(note):
    assert notes(read(note)) == [(1, *note.split(": "))]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Nov 9\nA: x\n## Tuesday, 5th January\nB: y", ["2026-11-09", "2027-01-05"]),
        ("1月6日（二）\nA: x\nFeb 29:\nB: y", ["2026-01-06", "2024-02-29"]),
        ("2020-12-30\nA: x\nJan 2\nB: y", ["2020-12-30", "2021-01-02"]),
        ("Nov 9\nA: x\n2020-11-16\nB: y", ["2020-11-09", "2020-11-16"]),
    ],
)
def test_a_heading_with_no_year_dates_its_notes(time_machine, written, expected):
    time_machine.move_to(date(2027, 1, 5))
    reading = read(written)
    assert (days(reading), reading.caveats) == (expected, [])
    assert "has no year, so its notes were dated 20" in said(reading)


def test_a_place_may_be_named_like_a_day():
    assert notes(read("May 4 Hall: x\nMay 4: y")) == [(1, "May 4 Hall", "x"), (2, "May 4", "y")]


def test_a_year_once_given_stays(db, time_machine):
    time_machine.move_to(date(2027, 1, 5))
    file = get_job("campus").store(read("Nov 9\nA: x\n")).files.get()
    time_machine.move_to(date(2028, 1, 5))
    file.text += "Jan 4\nB: y"
    file.save()
    assert [str(note.day) for note in file.mentions.order_by("position")] == [
        "2026-11-09",
        "2028-01-04",
    ]


def test_the_future_begins_at_the_sites_midnight(settings, time_machine):
    time_machine.move_to("2027-01-05 16:30 +0000")
    assert "notes.txt:1: Notes are dated 2027-01-06, in the future" in said(
        read("2027-01-06\nA: x")
    )
    settings.TIME_ZONE = "Asia/Taipei"
    assert said(read("2027-01-06\nA: x")) == ""


def test_a_stamp_with_an_offset_is_dated_in_the_sites_zone(settings):
    settings.TIME_ZONE = "Asia/Taipei"
    reading = read("Timestamp,Place,Comment\n2026/03/14 7:15:00 AM GMT+8,A,x")
    assert days(reading) == ["2026-03-14"]
