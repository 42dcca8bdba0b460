"""START/END sets, bare guest lines or a table, to episodes of guests."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from config.formats.dates import DateColumn
from config.formats.layouts import Document, Layout, skip_title
from config.formats.numbers import is_name_and_numbers, query_third_number, split_fields
from config.formats.problems import Report, Row
from config.formats.tables import Column
from config.formats.text import BadValue, as_name, fold, quote, read_name
from talkshow import rules

_NEARLY_THE_SAME = "its number, date or spelling differs from an earlier one of that name."


class _Guest(NamedTuple):
    name: str
    days: int
    starting_weight: int


class ParsedGuest(_Guest):
    """Programs unpack and compare the three fields, so the note rides beside them."""

    note: str | None = None
    """None when the file has no column for it."""


@dataclass(slots=True)
class ParsedEpisode:
    title: str = ""
    show_date: date | None = None
    rows: list[Row] = field(default_factory=list)
    guests: list[ParsedGuest] = field(default_factory=list)


def parse(document: Document, report: Report) -> list[ParsedEpisode]:
    rows = list(document.rows)
    episodes = list(_table(rows, report) if document.header else _sets(rows, report))
    for episode in episodes:
        episode.guests = list(_guests(episode.rows, report))
        episode.rows.clear()
    return [episode for episode in episodes if episode.guests]


def _is(marker: str, row: Row) -> bool:
    return len(row.cells) == 1 and row.cells[0].upper() == marker


def _is_guest(row: Row) -> bool:
    return is_name_and_numbers(split_fields(row))


def _sets(rows: list[Row], report: Report) -> Iterator[ParsedEpisode]:
    first = next((at for at, row in enumerate(rows) if _is("START", row)), None)
    if first is None:
        yield ParsedEpisode(rows=rows)
        return
    for row in rows[:first]:
        skip_title(row, "the first START", report, is_record=_is_guest(row))
    start, episode = None, ParsedEpisode()
    for row in rows[first:]:
        if _is("START", row):
            if start:
                report.error(start, f"This START has no END before the next, on line {row.line}.")
            start, episode = row, ParsedEpisode()
            yield episode
        elif not start:
            report.bad_line(row, "This stands outside any set. Put guests between START and END.")
        elif _is("END", row):
            if not episode.rows:
                report.error(start, "This set is empty. Add a guest, or remove its START and END.")
            start = None
        else:
            episode.rows.append(row)
    if start:
        report.error(start, "This START has no END. The file may be cut off.")


class _Lookalikes:
    """Warns of a new episode that may be an earlier one, mistyped."""

    def __init__(self) -> None:
        self._numbers: defaultdict[str, set[str]] = defaultdict(set)

    def check(self, row: Row, title: str, number: str, report: Report) -> None:
        # Only two numbers that differ tell episodes of one name apart beyond doubt.
        taken = self._numbers["".join(filter(str.isalnum, fold(title)))]
        digits = "".join(filter(str.isdecimal, number))
        if title and taken and (not digits or taken & {digits, ""}):
            report.warn(row, f"{quote(title)} starts a new episode: {_NEARLY_THE_SAME}")
        taken.add(digits)


def _table(rows: list[Row], report: Report) -> Iterator[ParsedEpisode]:
    """An episode's rows belong together wherever they stand, unless their dates differ."""
    dates = DateColumn(row.cells[-1] for row in rows)
    episodes: dict[tuple[str, str, date | None], ParsedEpisode] = {}
    lookalikes = _Lookalikes()
    above: tuple[str, str, date | None] = "", "", None
    for row in rows:
        *guest, label, title, day = row.cells
        number = fold(label).lstrip("0") or label
        try:
            title = title and read_name(title, "episode")
            show_date = dates.read(day) if day else None
        except BadValue as error:
            report.bad_line(row, error)
            continue
        # Merged cells leave all but their first row empty.
        if above[1] and not title and number in ("", above[0]) and show_date in (None, above[2]):
            report.warn(row, f"No episode is given, so this guest joins {quote(above[1])}.")
            number, title, show_date = above
        # Under None stands the latest episode of each name, for the rows that give no date.
        key = above = number, title, show_date
        any_date = number, title, None
        if key in episodes:
            episode = episodes[key]
        elif any_date in episodes and not episodes[any_date].show_date:
            episode = episodes[key] = episodes[any_date]
            episode.show_date = show_date
        else:
            episode = ParsedEpisode(title or (label and as_name(f"Episode {label}")), show_date)
            episodes[key] = episodes[any_date] = episode
            lookalikes.check(row, title, number, report)
            yield episode
        episode.rows.append(Row(row.line, row.text, guest))


def _guests(rows: list[Row], report: Report) -> Iterator[ParsedGuest]:
    names: set[str] = set()
    weights: dict[int, str] = {}
    for row in rows:
        report.count_record(row)
        try:
            guest = _guest(row)
            rules._check_joining(guest.name, names)
        except BadValue as error:
            report.bad_line(row, error)
            continue
        names.add(guest.name)
        query_third_number(row, guest.name, report)
        rival = weights.setdefault(guest.starting_weight - guest.days, guest.name)
        if rival != guest.name:
            report.warn(row, f"{guest.name} ties with {rival} on show day; entry order decides.")
        yield guest


def _guest(row: Row) -> ParsedGuest:
    if _is("END", row):
        raise BadValue("This END has no START. Add one above the set's first guest.")
    fields = split_fields(row)
    if len(fields) != 3:
        raise BadValue("Give a name, days on the diet and a starting weight, as in “Maple 30 250”.")
    name = read_name(fields[0])
    days, starting_weight = rules.DAYS.read(fields[1]), rules.STARTING_WEIGHT.read(fields[2])
    rules.check_show_day_weight(days, starting_weight)
    return ParsedGuest(name, days, starting_weight)


def _has_sets(rows: Sequence[Row]) -> bool:
    return any(_is("START", row) for row in rows)


LAYOUT = Layout(
    holds="guests",
    belongs="the talk show (running_order)",
    columns=[
        Column(
            "name",
            "name, guest, guest name, full name, first name, dieter, dieter name",
            supplies="the name",
        ),
        Column(
            "days",
            "days on diet, days, diet days, days dieting, days dieted, days on plan, "
            "number of days, no of days, num days",
            supplies="the days on the diet",
            quantity=rules.DAYS,
        ),
        Column(
            "starting_weight",
            "starting weight, start weight, initial weight, original weight, weight at start, "
            "weight before diet, weight before diet started, weight at start of diet, "
            "pre-diet weight, weight before, starting wt, start wt, weight",
            supplies="the starting weight",
            quantity=rules.STARTING_WEIGHT,
        ),
        Column("episode_number", "episode number, episode no, episode id"),
        Column("episode", "episode, episode title, episode name, show, show title, data set, set"),
        Column("show_date", "show date, date of show, episode date, air date, taping date, date"),
    ],
    parse=parse,
    is_record=_is_guest,
    is_marked=_has_sets,
)
