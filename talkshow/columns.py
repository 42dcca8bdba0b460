"""The columns of a table of guests, and the headings by which they are found."""

from config.formats.tables import Column, Header
from talkshow import rules, weights


def _grouped(part: str) -> str:
    """Form builders head a name's parts with their group, as in `Name - First Name`."""
    groups = ["name", "name:", "your name", "full name", "guest name", "guest"]
    return ", ".join(f"{group} {part}, {group} {part} name" for group in groups)


def _has_first_names(header: Header) -> bool:
    words = set(header.words_above("name"))
    return "last" not in words and bool(words & {"first", "firstname", "given", "forename"})


def _is_no_survey(header: Header) -> bool:
    """A survey's own `Start Date` and `End Date` say when it was filled in."""
    return not (["start", "date"] in header.words and ["end", "date"] in header.words)


COLUMNS = [
    Column(
        "name",
        "name, guest, full name, first name, given name, forename, dieter, your name, "
        + _grouped("first"),
        supplies="the name",
        label="Name",
        own="guest name, dieter name",
        key_words="guest name, full name, first name, name",
    ),
    Column(
        "days",
        "days on diet, days, diet days, days dieting, days dieted, days on plan, "
        "number of days, no of days, num days",
        supplies="the days on the diet",
        quantity=rules.DAYS,
        label="Days on diet",
        key_words="days diet, days",
    ),
    Column(
        "starting_weight",
        "starting weight, start weight, initial weight, original weight, weight at start, "
        "weight before diet, weight before diet started, weight at start of diet, "
        "pre-diet weight, weight before, starting wt, start wt, weight",
        supplies="the starting weight",
        quantity=weights.STARTING_WEIGHT,
        label="Starting weight",
        key_words="starting weight, weight before, weight, weigh",
        not_with="goal, target, ideal, desired, current, currently, now, today, lose, lost",
    ),
    Column(
        "diet_start",
        "diet start date, diet start, diet started, date diet started, started diet, "
        "start date of diet, on diet since, dieting since, when did you start the diet?, "
        "when did you start your diet?, date started, started, or started on, start date",
        supplies="the days on the diet",
        label="Diet start date",
        key_words="when start, when started, when begin, date start, date started, day start",
        not_with="weight, weigh",
        is_wanted=_is_no_survey,
    ),
    Column(
        "last_name",
        "last name, surname, family name, " + _grouped("last"),
        label="Last name",
        key_words="last name, surname",
        is_wanted=_has_first_names,
    ),
    Column(
        "episode_number",
        "episode number, episode no, episode id, ep, ep no, ep number",
        label="Episode number",
    ),
    Column(
        "episode",
        "episode, episode title, episode name, show, show title, data set, set",
        label="Episode",
    ),
    Column(
        "show_date",
        "show date, date of show, episode date, air date, taping date, tape date, "
        "recording date, date",
        label="Show date",
    ),
    Column("unit", "weight unit, unit, units", label="Unit of weight", aside=True),
    Column("as_of", "", label="Date that the days are as of", aside=True),
    Column(
        "note",
        "host's note, host's notes, note for host, notes for host, notes, note",
        label="Host's note",
        aside=True,
    ),
]
AT = {column.key: at for at, column in enumerate(COLUMNS)}
"""A table's row arrives with one cell for each of the columns, in their order."""
