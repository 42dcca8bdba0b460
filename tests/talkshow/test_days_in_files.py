"""Files that give a diet's start, or days as of a form's timestamp."""

from datetime import date

import pytest

from tests.helpers import read, refusal, said

SHOW = {"job_options": {"show_date": date(2027, 3, 14)}}
STARTS = "Name,Diet start date,Weight\n"
FORM = "Timestamp,Your name,How many days have you been on the diet?,Weight\n"
AS_OF = {"columns": {"as_of": "Timestamp"}, **SHOW}


def guests(text, **options):
    return [guest[:3] for guest in read("talkshow", text, **options).records[0].guests]


@pytest.mark.parametrize("heading", ["Diet start date", "Started", "When did you begin dieting?"])
def test_days_are_counted_from_the_start(heading):
    assert guests(f"Name,{heading},Weight\nAl,2027-03-04,200", **SHOW) == [("Al", 10, 200)]


def test_the_files_own_date_and_days_come_first():
    text = "Date,Name,Started,Weight\n2027-03-05,Al,2027-03-04,200"
    assert guests(text, **SHOW) == [("Al", 1, 200)]
    both = "Name,Days,Started,Weight\nAl,3,2027-03-04,200"
    assert guests(both) == [("Al", 3, 200)]
    assert guests(both, columns={"diet_start": "Started"}, **SHOW) == [("Al", 10, 200)]


@pytest.mark.parametrize(
    ("start", "cause"),
    [
        ("2027-03-14", "The diet must start before the show"),
        ("2020-01-01", "The diet must start from 1 to 999 days before"),
        ("", "The diet's start date is missing"),
        ("1/2/2027", "The date “1/2/2027” could be"),
    ],
)
def test_a_bad_start_is_an_error_on_its_line(start, cause):
    assert refusal("talkshow", f"{STARTS}Al,{start},200", **SHOW).startswith(f"f:2: {cause}")


def test_skipping_cannot_stand_in_for_a_show_date():
    assert "--show-date" in refusal("talkshow", STARTS + "Al,2027-03-04,200", skip=True)


def test_a_forms_days_carry_a_lasting_warning_until_it_is_settled():
    text = FORM + "2027/03/04 9:15:02 AM,Al,5,200\n2027/03/04 9:16:02 AM,Bo,0,200"
    (caveat, _) = read("talkshow", text, skip=True).caveats
    assert "as_of=Timestamp" in caveat.cause
    assert guests(text, **AS_OF) == [("Al", 15, 200), ("Bo", 10, 200)]
    assert "as_of" not in said(read("talkshow", text, skip=True, columns={"as_of": ""}))
    assert "as_of" not in said(read("talkshow", text.replace("?", " by show day?"), skip=True))


@pytest.mark.parametrize(
    ("stamp", "days"),
    [
        ("2027-03-03T16:00:00.000Z", 11),
        ("2027-03-03T15:59Z", 12),
        ("2027-03-03 11:00:00 -0500", 11),
        ("2027/03/03 11:00:00 AM GMT-5", 11),
        ("2027-03-04T00:30:00+09:00", 12),
        ("2027-03-03 23:00:00", 12),
        ("2027-03-03 10:00-11:00", 12),
    ],
)
def test_a_timestamp_with_a_zone_gives_the_sites_date(settings, stamp, days):
    settings.TIME_ZONE = "Asia/Taipei"
    assert guests(f"{FORM}{stamp},Al,1,200", **AS_OF) == [("Al", days, 200)]


def test_a_form_sent_again_keeps_the_later_answer():
    text = FORM + "x,Al,1,300\nx,Bo,1,250\nx,Al,1,200\nx,Bo,1,heavy"
    assert refusal("talkshow", text).startswith("f:2: “Al” sent the form again, on line 4.")
    assert guests(text, skip=True) == [("Bo", 1, 250), ("Al", 1, 200)]


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("2027-02-28T23:00:00.000Z", "2027-03-01T08:00:00.000Z"),
        ("3/4/2027 9:15:02", "3/4/2027 10:15:02"),
        ("2027/03/04 11:15:02 AM GMT+8", "2027/03/04 1:15:02 PM GMT+8"),
        ("28/02/2027 12:00", "01/03/2027 12:00"),
    ],
)
def test_the_later_answer_is_kept_whichever_way_the_export_runs(earlier, later):
    rows = [f"{earlier},Al,1,300\n", f"{later},Al,1,200\n"]
    for ordered in [rows, reversed(rows)]:
        assert guests(FORM + "".join(ordered), skip=True) == [("Al", 1, 200)]


@pytest.mark.parametrize(
    "top", ["Name - First Name,Name - Last Name", "Your name (First),Your name (Last)"]
)
def test_a_names_parts_under_one_word(top):
    assert guests(f"{top},Days,Weight\nAl,Fir,1,9") == [("Al Fir", 1, 9)]


def test_merged_episode_cells_are_remarked_on_once():
    text = "Episode,Name,Days,Weight\nMon,Al,1,9\n,Bo,1,8\nTue,Al,1,9\n,Bo,1,8"
    assert len(read("talkshow", text).warnings) == 1
