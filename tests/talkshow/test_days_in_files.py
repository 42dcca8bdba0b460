"""Files that give a diet's start, or days as of a form's timestamp."""

from datetime import date, datetime

import pytest

from tests.helpers import read, refusal, said
from tests.samples import workbook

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
    settled = {"columns": {"as_of": ""}}
    said = refusal("talkshow", text, **settled)
    assert said.startswith("f:2: “Al” sent the form again, on line 4.")
    assert guests(text, skip=True, **settled) == [("Bo", 1, 250), ("Al", 1, 200)]


@pytest.mark.parametrize("as_of", ["", "Timestamp"])
def test_a_workbooks_times_tell_the_later_answer(as_of):
    rows = [[datetime(2027, 3, 4, hour), "Al", 1, 200 + hour] for hour in (9, 15, 11)]
    book = workbook(Answers=[["Timestamp", "Name", "Days", "Weight"], *rows])
    assert guests(book, skip=True, columns={"as_of": as_of}, **SHOW)[0][2] == 215


@pytest.mark.parametrize(("weight", "is_asked"), [(195, True), (150, False)])
def test_a_forms_days_are_asked_about_only_if_the_order_depends_on_them(weight, is_asked):
    text = f"{FORM}2027-03-01,Al,5,200\n2027-03-11,Bo,5,{weight}"
    if is_asked:
        assert "--column as_of=Timestamp" in refusal("talkshow", text)
    else:
        assert "The order is the same either way" in said(read("talkshow", text))


@pytest.mark.parametrize("show", [SHOW, {}])
def test_days_that_disagree_with_a_start_are_asked_about(show):
    text = "Name,Days,Start date,Weight\nAl,10,2027-03-04,200\nBo,3,2027-03-01,200"
    asked = refusal("talkshow", text, skip=True, **show)
    assert asked.startswith("f:3: For a show on 2027-03-14, “Days” and “Start date” disagree")
    assert guests(text, columns={"days": "Days"}, **show)[1] == ("Bo", 3, 200)
    assert guests(text, columns={"diet_start": "Start date"}, **SHOW)[1] == ("Bo", 13, 200)
    both = {"days": "Days", "diet_start": "Start date"}
    assert "--column diet_start= " in refusal("talkshow", text, columns=both, **show)


@pytest.mark.parametrize("dates", ["Start Date,End Date", "StartDate,EndDate"])
def test_a_surveys_own_start_date_is_not_the_diets(dates):
    row = "\n2027-03-01,2027-03-01,Al,200,2027-03-04"
    assert "no column for the days" in refusal("talkshow", f"{dates},Name,Weight,X{row}", **SHOW)
    assert guests(f"{dates},Name,Weight,Diet start{row}", **SHOW) == [("Al", 10, 200)]


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("2027-02-28T23:00:00.000Z", "2027-03-01T08:00:00.000Z"),
        ("3/4/2027 9:15:02", "3/4/2027 10:15:02"),
        ("2027/03/04 11:15:02 AM GMT+8", "2027/03/04 1:15:02 PM GMT+8"),
        ("2027/03/04 上午 11:15:02", "2027/03/04 下午 1:15:02"),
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
