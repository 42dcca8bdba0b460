import pytest

from talkshow.parsing.records import ParsedGuest
from tests.helpers import read, refusal


def episodes(text, **options):
    records = read("talkshow", text, **options).records
    return [(each.title, [guest.name for guest in each.guests]) for each in records]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("Al 0 200", "f:1: The number of days must be from 1 to 999"),
        ("Al 1000 2000", "f:1: The number of days must be from 1 to 999"),
        ("Al 1 10000", "f:1: The starting weight must be from 1 to 9,999"),
        ("Al 5 5", "f:1: 5 lb less 5 days leaves under 1 lb"),
        ("Al 5 12 st", "f:1: The starting weight “12 st” is not in pounds"),
        ("Al 1 9\nAl 2 9", "f:2: “Al” is already in this episode. Add an initial"),
        ("START\nEND\nSTART\nAl 1 9\nEND", "f:1: This set is empty"),
        ("START\nAl 1 9\nSTART\nBo 1 9\nEND", "f:1: This START has no END"),
        ("START\nAl 1 9\nEND\nBo 1 9", "f:4: This stands outside any set"),
        ("Al 1 9\nEND", "f:2: This END has no START"),
        ("Al 1 9\nSTART\nBo 1 9\nEND", "f:1: This reads as a record"),
        ("name,days,weight,date\nAl,1,9,1/2/2027", "f:1: Which comes first in a date"),
        ("Al 30 1 200", "f:1: This line has three numbers"),
        ("Al 3O 200\nSTART\nBo 1 9\nEND", "f:1: This reads as a record"),
        ("Al 200\nSTART\nBo 1 9\nEND", "f:1: This reads as a record"),
        ("START\n1\tAl\t1\t9\nEND", "f:2: This line has more than three columns"),
        ("episode,name,days,weight\nMon,Al,1,9\nmon.,Bo,1,8", "f:3: “mon.” may be an earlier"),
        (f"name,days,weight,note\nAl,1,9,{'x' * 501}", "f:2: The host's note has 501 characters"),
    ],
)
def test_errors(text, problem):
    assert refusal("talkshow", text).startswith(problem)


def test_an_episode_holds_200_guests():
    lines = [f"G{n} 1 {n + 2}" for n in range(201)]
    assert len(episodes("\n".join(lines[:200]))[0][1]) == 200
    assert refusal("talkshow", "\n".join(lines)).startswith("f:201: An episode holds up to 200")


def test_units_in_a_line():
    assert read("talkshow", "Al B 30 days 1,200 lbs").records[0].guests == [
        ParsedGuest("Al B", 30, 1200)
    ]


@pytest.mark.parametrize("text", ["Al 30\t1 200", "Al 30,1,200"])
def test_a_name_that_is_set_apart_may_end_in_a_number(text):
    assert episodes(text) == [("", ["Al 30"])]


@pytest.mark.parametrize("title", ["Episode 12", "Spring 2027", "Tuesday 3rd", "Made 2027-01-05"])
def test_a_title_may_hold_a_number(title):
    assert episodes(f"{title}\nSTART\nAl 1 9\nEND") == [("", ["Al"])]


def test_a_cut_off_file_can_be_taken_and_says_so():
    reading = read("talkshow", "START\nAl 1 9", skip=True)
    assert "cut off" in reading.caveats[0].cause


def test_merged_episode_cells_carry_down():
    text = "episode,name,days,weight\nMon,Al,1,9\n,Bo,1,8\nTue,Al,1,9"
    assert episodes(text) == [("Mon", ["Al", "Bo"]), ("Tue", ["Al"])]


def test_a_date_given_once_serves_its_episode():
    text = "episode,name,days,weight,date\nMon,Al,1,9,\nMon,Bo,1,8,2027-01-04\nMon,Cy,1,7,"
    (episode,) = read("talkshow", text).records
    assert (str(episode.show_date), len(episode.guests)) == ("2027-01-04", 3)


@pytest.mark.parametrize("number", ["１", "01", "1.0"])
def test_an_episode_number_is_the_same_however_its_digits_are_typed(number):
    text = f"episode no,name,days,weight\n1,Al,1,9\n{number},Bo,1,8"
    assert episodes(text) == [("Episode 1", ["Al", "Bo"])]


@pytest.mark.parametrize(("first", "second"), [("", "1"), ("n/a", "1"), ("1", "about 1")])
def test_an_unclear_number_never_splits_an_episode(first, second):
    text = "episode no,episode,name,days,weight\n{},Mon,Al,1,9\n{},Mon,Bo,1,8"
    assert refusal("talkshow", text.format(first, second)).startswith("f:3: “Mon” may be")
    assert episodes(text.format(1, 2)) == [("Mon", ["Al"]), ("Mon", ["Bo"])]


@pytest.mark.parametrize("column", ["date", "episode no"])
def test_a_merged_title_carries_down_beside_a_repeated_column(column):
    value = "2027-01-02" if column == "date" else "1"
    text = f"episode,{column},name,days,weight\nPilot,{value},Al,1,9\n,{value},Bo,1,8"
    assert episodes(text) == [("Pilot", ["Al", "Bo"])]


@pytest.mark.parametrize(("column", "first", "second"), [("ep", 1, 2), ("episode", "A", "B")])
def test_a_blank_continues_the_episode_above(column, first, second):
    text = f"{column},air date,name,days,weight\n{first},2027-01-02,Al,1,9\n,,Bo,1,8\n"
    text += f"{second},,Cy,1,9\n,,Di,1,8\n,2027-01-09,Ed,1,9\n,,Flo,1,8"
    assert [names for _, names in episodes(text)] == [["Al", "Bo"], ["Cy", "Di"], ["Ed", "Flo"]]


@pytest.mark.parametrize("start", ["B,TBD,Cy,1,9", "B,2027-01-09,Cy,1,1,200"])
def test_guests_of_a_skipped_episode_join_no_other(start):
    text = f"episode,air date,name,days,weight\nA,,Al,1,9\n{start}\n,,Di,1,8\nC,,Ed,1,9\n,,Flo,1,8"
    assert episodes(text, skip=True) == [("A", ["Al"]), ("C", ["Ed", "Flo"])]
    assert [each.line for each in read("talkshow", text, skip=True).caveats] == [3, 4]


@pytest.mark.parametrize(
    ("top", "name"),
    [
        ("First name,Surname", "Al Fir"),
        ("What is your first name?,And your last name?", "Al Fir"),
        ("Full name,Last name", "Al"),
    ],
)
def test_first_and_last_names_join(top, name):
    assert episodes(f"{top},days,weight\nAl,Fir,1,9") == [("", [name])]


def test_the_hosts_note():
    text = f"name,days,weight,Host's note\nAl,1,9,{'x' * 500}\nBo,1,8\n,,,a footer"
    reading = read("talkshow", text)
    assert [len(guest.note or "") for guest in reading.records[0].guests] == [500, 0]
    assert read("talkshow", "name,days,weight\nAl,1,9").records[0].guests[0].note is None


def test_a_question_about_another_weight_is_not_taken_for_the_starting_one():
    head = "Timestamp,Your name,Days on diet,What is your goal weight?"
    assert "no column for the starting weight" in refusal("talkshow", head + "\nx,Al,30,220")
    (episode,) = read("talkshow", head + ",What was your starting weight?\nx,Al,30,220,250").records
    assert episode.guests == [ParsedGuest("Al", 30, 250)]


@pytest.mark.parametrize(
    ("heading", "gone", "booked"),
    [
        ("Status", "Cancelled (ill)", "Confirmed"),
        ("RSVP", "declined", ""),
        ("Attending?", "No", "Yes"),
        ("Withdrawn", "x", "no"),
        ("狀態", "已取消", "已確認"),
        ("状态", "不参加", "参加"),
    ],
)
def test_a_status_column_withdraws_guests(heading, gone, booked):
    text = f"Name,Days,Weight,{heading}\nAl,1,9,{gone}\nBo,1,9,{booked}"
    reading = read("talkshow", text)
    assert [guest.withdrawn for guest in reading.records[0].guests] == [True, False]
    assert not reading.warnings  # Only guests who appear can tie.


def test_an_unknown_status_is_asked_about():
    text = "Name,Days,Weight,Status\nAl,1,9,Withdrawn\nBo,1,8,On hold"
    assert refusal("talkshow", text).startswith("f:3: Lineup doesn't know the status “On hold”")
    assert "the status “On hold”" in refusal("talkshow", text, columns={"status": "Status"})
    (episode,) = read("talkshow", text, columns={"status": ""}).records
    assert [guest.withdrawn for guest in episode.guests] == [None, None]


@pytest.mark.parametrize(
    ("heading", "cell", "withdrawn"),
    [
        ("狀態", "報名取消", True),
        ("Attending", "0", True),
        ("Attending", "1", False),
        ("Withdrawn", "N/A", False),
        ("Withdrawn", "✓", True),
        ("Withdrawn", "2027-03-01", True),
    ],
)
def test_a_status_that_is_sure(heading, cell, withdrawn):
    (episode,) = read("talkshow", f"Name,Days,Weight,{heading}\nAl,1,90,{cell}").records
    assert episode.guests[0].withdrawn is withdrawn


@pytest.mark.parametrize(
    ("heading", "cell"), [("Status", "Confirmed then cancelled"), ("Withdrawn", "ask her agent")]
)
def test_a_status_that_is_not_sure_is_asked_about(heading, cell):
    text = f"Name,Days,Weight,{heading}\nAl,1,90,{cell}"
    assert f"doesn't know the status “{cell}”" in refusal("talkshow", text)
