"""The first release stored no dates, so its upgrade reads them from the notes' text."""

from importlib import import_module

import pytest
import time_machine

days_by_line = import_module("campus.migrations.0005_dates").days_by_line


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A: x\n2026-11-02\nB: x\n\nC: x", {1: None, 3: "2026-11-02", 5: "2026-11-02"}),
        ("## Monday, March 3rd, 2025\r\nA: x", {2: "2025-03-03"}),
        ("[2026-11-03T10:00] A: x\n2.14.03: x", {1: "2026-11-03", 2: "2026-11-03"}),
        ("1/2/2026\nA: x\n13/2/2026\nB: x", {2: "2026-02-01", 4: "2026-02-13"}),
        ("1/2/2026\nA: x\n2026年3月4日\nB: x", {2: None, 4: "2026-03-04"}),
        ("Dec 30\nA: x\nMay 4 Hall: x", {2: "2025-12-30", 3: "2025-12-30"}),
        ('Place,Comment,Date\nA,"x\ny",2026-11-20\nB,x,', {2: "2026-11-20", 4: None}),
    ],
)
@time_machine.travel("2026-12-25")
def test_a_note_takes_the_date_written_for_it(text, expected):
    days = days_by_line(text, list(expected))
    assert {line: day and str(day) for line, day in days.items()} == expected
