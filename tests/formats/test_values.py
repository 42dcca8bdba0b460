from datetime import date
from zoneinfo import ZoneInfo

import pytest

from config.formats.dates import DateColumn
from config.formats.text import BadValue
from talkshow.rules import weights


@pytest.mark.parametrize(
    "text", ["110", "0110", "110.0", "110,0", "110 lbs", "110LB.", "１１０", "1.1E+02"]
)
def test_ways_to_write_110(text):
    assert weights.read(text, "lb")[0] == 110


@pytest.mark.parametrize("text", ["1,200", "1 200", "1'200", "1,200.00", "1.200,0"])
def test_ways_to_write_1200(text):
    assert weights.read(text, "lb")[0] == 1200


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("12 st", "not in pounds"),
        ("1.200", "thousands or a fraction"),
        ("1.000", "thousands or a fraction"),
        ("-5", "from 1 to 9,999 lb, not -5"),
        ("10000", "from 1 to 9,999"),
        ("5²", "not a number"),
        ("1_0", "not a number"),
        ("NaN", "not a number"),
        ("9" * 5000, "not a number"),
        ("", "missing"),
    ],
)
def test_a_bad_number_says_why(text, why):
    with pytest.raises(BadValue, match=why):
        weights.read(text, "lb")


@pytest.mark.parametrize(
    "text",
    [
        "2027-03-14",
        "2027/3/14",
        "2027-03-14T20:00:00",
        "14.03.27",
        "3/14/2027",
        "Sun, March 14th, 2027",
    ],
)
def test_ways_to_write_a_date(text):
    assert DateColumn([text]).read(text) == date(2027, 3, 14)


def test_the_column_settles_day_or_month_first():
    assert DateColumn(["1/2/2027", "13/2/2027"]).read("1/2/2027") == date(2027, 2, 1)
    assert DateColumn(["1/2/2027", "2/13/2027"]).read("1/2/2027") == date(2027, 1, 2)
    assert DateColumn(["2/2/2027"]).read("2/2/2027") == date(2027, 2, 2)


@pytest.mark.parametrize("others", [[], ["2027-03-14"], ["13/2/2027", "2/13/2027"]])
def test_an_unsettled_date_is_refused(others):
    with pytest.raises(BadValue, match="2027-01-02 or 2027-02-01"):
        DateColumn(["1/2/2027", *others]).read("1/2/2027")


def test_a_given_order_serves_only_where_the_column_is_silent():
    silent = DateColumn(["1/2/2027"], "month")
    assert (silent.read("1/2/2027"), silent.in_doubt) == (date(2027, 1, 2), True)
    settled = DateColumn(["1/2/2027", "13/2/2027"], "month")
    assert (settled.read("1/2/2027"), settled.in_doubt) == (date(2027, 2, 1), False)


@pytest.mark.parametrize("text", ["5", "Monday", "2027-02-30", "1/2/345", "March 14", "a b c"])
def test_what_is_no_date(text):
    with pytest.raises(BadValue, match="needs a year" if text == "March 14" else "is not a date"):
        DateColumn([text]).read(text)


def test_moments_with_offsets_compare_as_instants():
    texts = ["2027-03-13T17:00:00Z", "2027-03-14T02:00:00Z", "2027-03-13 9:30:00 PM GMT-5:30"]
    column = DateColumn(texts, zone=ZoneInfo("Asia/Taipei"))
    moments = [f"{column.read_moment(text):%d %H:%M}" for text in texts]
    assert moments == ["14 01:00", "14 10:00", "14 11:00"]
