import pytest

from tests.factories import make_notebook

LISTED = "A: under construction\n"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("A: no longer under construction", 1, "deny"),
        ("A: isn’t really under construction", 1, "deny"),
        ("A: thunder constructions", 1, "inside other words"),
        (LISTED + "A: Finished!\nA: open", 2, "later called finished"),
        (LISTED + "A: not under construction", 2, "later called finished"),
        (LISTED + "a: under construction", 2, "differ only in case or spacing"),
        ("A B: under construction\nAB: under construction", 2, "differ only in case or spacing"),
        ("A: under-construction", 1, "near miss"),
        ("A: under contruction", 1, "near miss"),
        ("A under construction: roof", 1, "in its name"),
    ],
)
def test_flagged(db, text, line, cause):
    flag = make_notebook(text).flags.get()
    assert flag.line == line
    assert cause in flag.cause


@pytest.mark.parametrize(
    "text",
    [
        "A: finished\n" + LISTED,
        LISTED + "A: not finished yet\nA: unfinished\nA: will be done in May",
        LISTED + "A: under-construction",
        "A: not open, under construction",
    ],
)
def test_not_flagged(db, text):
    assert not make_notebook(text).flags.exists()
