import pytest

from config.formats import reading
from config.formats.problems import Refused
from config.web.jobs import all_jobs, get_job
from inventory.parsing import ParsedPokemon
from talkshow.parsing.records import ParsedGuest
from tests.helpers import said
from tests.samples import workbook

MEW = [ParsedPokemon("Mew", 5, 6)]
FRENCH = "Ma boîte\nNom;PV actuels;PV max\nMew;5;6"
CHOICE = {"name": "Nom", "current_hp": "B", "max_hp": "pv MAX"}
FORMS = "ID,Start time,Completion time,Email,Name"


def read(job, *files, **options):
    uploads = [reading.Upload("f", f.encode() if isinstance(f, str) else f) for f in files]
    others = [each.layout for each in all_jobs() if each.label != job]
    return reading.read(uploads, get_job(job).layout, others=others, **options)


def refused(job, *files, **options):
    with pytest.raises(Refused) as caught:
        read(job, *files, **options)
    return caught.value


def test_unknown_headings_lead_to_a_choice():
    refusal = refused("inventory", FRENCH)
    assert "f:2: Lineup doesn't know these headings" in str(refusal)
    (table,) = refusal.tables
    assert (table.names, table.rows) == (["Nom", "PV actuels", "PV max"], [["Mew", "5", "6"]])
    assert (refusal.questions[0].option, refusal.skippable) == ("column", False)
    chosen = read("inventory", FRENCH, columns=CHOICE)
    assert chosen.records == MEW


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"nom": "A"}, "Choose among name, current_hp, max_hp, hp, cp, form, iv,"),
        ({"name": "D"}, "no column “D”. Choose among “Nom”, “PV actuels”, “PV max”."),
        ({"name": "Nom"}, "no column for the HP"),
    ],
)
def test_a_wrong_choice_says_what_is_right(columns, cause):
    assert cause in str(refused("inventory", FRENCH, columns=columns))


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("1,Mew,6,5\n", {"name": "B", "current_hp": "D", "max_hp": "C"}),
        ("Mew\t900\t5\t6\n", {"name": "A", "current_hp": "C", "max_hp": "D"}),
        ("Mew,6,5", {"current_hp": "C", "max_hp": "B"}),
        ("Name,Nickname,HP,Max\nAbra,Mew,5,6", {"name": "Nickname"}),
        ("Name,HP today,Max HP\nMew,5,6", {"current_hp": "HP today"}),
        ("Name,Max HP\nMew,6,5", {"current_hp": "C"}),
    ],
)
def test_choices(text, columns):
    assert read("inventory", text, columns=columns).records == MEW


def test_chosen_headings_make_a_header_of_what_could_be_a_note():
    text = "Ort,Kommentar\nGym,busy"
    (notes,) = read("campus", text, columns={"place": "Ort", "comment": "Kommentar"}).records
    assert [entry[:3] for entry in notes.entries] == [(2, "Gym", "busy")]


def test_a_first_row_of_words_is_not_dropped_in_silence():
    found = read(
        "campus", "Gym,north,busy\nLake,south,calm", columns={"place": "A", "comment": "C"}
    )
    assert said(found).startswith("f:1: This row was read as the header")


def test_sets_in_cells_are_no_table():
    assert read("talkshow", "START\nAl,1,9\nEND").tables == []


def test_a_remembered_choice_serves_only_the_files_that_it_fits():
    files = FRENCH, "Max,Name,HP\n6,Mew,5", "Mew 5 6"
    earlier = ["Nom", "PV actuels", "PV max"]
    assert read("inventory", *files, likely_columns=CHOICE, headings=earlier).records == MEW * 3
    letters = {"name": "A", "current_hp": "B", "max_hp": "C"}
    assert read("inventory", *files, likely_columns=letters, headings=earlier).records == MEW * 3
    full = read(
        "inventory", FRENCH, likely_columns=CHOICE, headings=earlier, columns={"current_hp": ""}
    )
    assert full.records == [ParsedPokemon("Mew", None, 6)]


def test_a_letter_that_was_remembered_without_its_headings_is_asked_again():
    letters = {"name": "A", "current_hp": "B", "max_hp": "C"}
    assert refused("inventory", FRENCH, likely_columns=letters).questions[0].option == "column"
    assert (
        read("inventory", "Name,Level,Max HP,HP\nMew,1,6,5", likely_columns=letters).records == MEW
    )
    same_text = read("inventory", FRENCH, likely_columns=letters, job_options={"is_edit": True})
    assert same_text.records == MEW


@pytest.mark.parametrize(
    "text",
    [
        "Name,Name,Days,Weight\n,Al,1,9",
        "Name,Days,Weight,Weight now\nAl,1,9,8",
        "Name,Days,Weight,Starting weight\nAl,1,8,9",
        f"{FORMS},Days,Weight\n1,,,a@b.example,Al,1,9",
        f"{FORMS},Name2,Days,Weight\n1,,,a@b.example,Staff,Al,1,9",
        f"{FORMS},Your first name,Days,Weight\n1,,,a@b.example,Staff,Al,1,9",
        "Timestamp,Tell us your name,Days so far,Weight now?,Starting weight?\n,Al,1,8,9",
        "来宾姓名,节食天数,初始体重（磅）,目标体重\nAl,1天,9,8",
        "時間戳記,您的姓名,請問您已節食幾天？,您節食前的體重是多少？,目前體重\n,Al,1,9,8",
    ],
)
def test_a_column_that_has_no_equal_is_read(text):
    assert read("talkshow", text).records[0].guests == [ParsedGuest("Al", 1, 9)]


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("Name,Name,Days,Weight\nBo,Al,1,9", ["name=A", "name=B"]),
        ("Name,Guest name,Days,Weight\nBo,Al,1,9", ["name=Name", "name=Guest name"]),
        (
            "Weight,Weight when booked,Name,Days\n8,9,Al,1",
            ["starting_weight=Weight", "starting_weight=Weight when booked"],
        ),
        ("體重,體重,姓名,天數\n8,9,Al,1", ["starting_weight=A", "starting_weight=B"]),
    ],
)
def test_columns_that_fit_equally_well_are_asked_about(text, answers):
    refusal = refused("talkshow", text, skip_bad_lines=True)
    (question,) = refusal.questions
    assert (question.option, question.columns, [*question.answers]) == ("column", [0, 1], answers)
    assert "--" not in question.text
    assert "--column" in refusal.errors[0].cause
    key, heading = answers[1].split("=")
    found = read("talkshow", text, columns={key: heading})
    assert found.records[0].guests == [ParsedGuest("Al", 1, 9)]


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(("job", "row"), [("talkshow", "1 Al 3 9"), ("inventory", "Mew 500 5 6")])
def test_more_cells_than_columns_and_no_header_are_asked_about(job, row, delimiter):
    refusal = refused(job, row.replace(" ", delimiter))
    assert refusal.questions[0].text.startswith("This table has 4 columns and no headings.")
    assert refusal.tables[0].rows == [row.split()]


@pytest.mark.parametrize(
    ("top", "cause"),
    [
        ("Your weight then?,Your weight in May?", "More than one column could be"),
        ("How much weight have you lost since starting?,Town", "no column for the starting"),
        ("How much do you currently weigh?,Town", "no column for the starting weight"),
        ("What was your weight in stone back then?,Town", "not in pounds"),
    ],
)
def test_a_question_that_cannot_serve(top, cause):
    assert cause in str(refused("talkshow", f"Name,Days,{top}\nAl,1,90,80"))


def test_unread_columns_are_named_however_late_their_values_start():
    text = "Name,HP,Max,Empty,Late\n" + "Mew,5,6\n" * 60 + "Mew,5,6,,x"
    assert said(read("inventory", text)) == "f:1: Columns left unread: “Late”."


@pytest.mark.parametrize("heading", ["Date", "日期"])
def test_a_bare_date_that_splits_episodes_is_asked_about(heading):
    text = f"{heading},Name,Days,Weight\n2027-03-01,Al,1,9\n2027-03-02,Bo,1,8"
    (question,) = refused("talkshow", text).questions
    assert [*question.answers] == [f"show_date={heading}", "show_date="]
    for chosen, episodes in (heading, 2), ("", 1):
        assert len(read("talkshow", text, columns={"show_date": chosen}).records) == episodes


def test_the_order_of_dates_can_be_given():
    text = "Air date,Name,Days,Weight\n1/5/2027,Al,1,9"
    refusal = refused("talkshow", text)
    assert (refusal.questions[0].option, refusal.skippable) == ("date_order", False)
    found = read("talkshow", text, date_order="month")
    assert (str(found.records[0].show_date), found.tables[0].dates_in_doubt) == ("2027-01-05", True)
    assert read("campus", "1/5/2027\nA: x", date_order="day").records[0].entries[0].day.month == 5


def test_sheets_that_fit_equally_well_are_asked_about():
    top = ["Name", "HP", "Max"]
    book = workbook(Old=[top, ["Abra", 1, 2]], New=[top, ["Mew", 5, 6]])
    (question,) = refused("inventory", book).questions
    assert (question.option, [*question.answers]) == ("sheet", ["Old", "New"])
    found = read("inventory", book, sheet="New")
    assert (found.records, found.caveats) == (MEW, [])
    found = read("inventory", book, likely_sheet="New")
    assert (found.records, found.caveats[0].kind) == (MEW, "missing")
    assert (found.openings["f"].sheets, found.openings["f"].sheet) == (["Old", "New"], "New")
    book = workbook(About=[["hello"]], Box=[top, ["Mew", 5, 6]])
    found = read("inventory", book, likely_sheet="Gone")
    assert (found.records, found.caveats[0].kind) == (MEW, "")


def test_skipping_is_offered_when_it_would_help():
    assert refused("inventory", "Mew 5 6\nAbra x 2").skippable
    assert not refused("inventory", "Mew 5 6", "Abra 3 2").skippable


def test_a_wide_table_is_shown_as_far_as_the_columns_taken():
    spare = "x," * 150
    wide = read("inventory", f"Name,HP,Max,{spare}\nMew,5,6").tables[0]
    far = read("inventory", f"Name,HP,{spare}Max\nMew,5,{spare}6").tables[0]
    assert (len(wide.names), len(far.rows[0]), far.names[26]) == (100, 153, "AA")


@pytest.mark.parametrize(
    ("job", "text"),
    [
        ("inventory", "Name,HP,Notes,Date\nMew,6,shiny,2027-03-01"),
        ("inventory", "Timestamp,Name,HP,Notes\n2027-03-01,Mew,6,shiny"),
        ("campus", "Name,Notes,Health,Form\nGym,under construction,good,hall"),
    ],
)
def test_optional_columns_do_not_make_a_table_another_jobs(job, text):
    assert len(read(job, text).records) == 1


def test_workbooks_count_towards_the_limit_as_their_text(monkeypatch):
    book = workbook(Notes=[["Place", "Comment"], *[["Gym", "x" * 1000]] * 60])
    monkeypatch.setattr("config.formats.limits.MAX_BYTES", 100_000)
    assert len(read("campus", book).records) == 1
    assert "over the limit" in str(refused("campus", book, book))
