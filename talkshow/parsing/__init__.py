"""START/END sets, bare guest lines or a table, to episodes of guests."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date

from config.formats.headings import heading_words
from config.formats.layouts import Document, Layout, skip_title
from config.formats.lines import check_name, is_name_and_numbers, may_be_record, split_fields
from config.formats.markers import without_markers
from config.formats.numbers import read_number
from config.formats.problems import MISSING, TOP, Report, Row
from config.formats.tables import Header
from config.formats.text import BadValue, printable, quote, read_name
from talkshow import rules
from talkshow.parsing.columns import AT, COLUMNS
from talkshow.parsing.days import DayColumns
from talkshow.parsing.episodes import group_rows
from talkshow.parsing.form_exports import GuestLine, find_timestamps
from talkshow.parsing.records import ParsedEpisode, ParsedGuest
from talkshow.parsing.statuses import read_statuses
from talkshow.rules import weights


class _UnitNeeded(Exception):
    """A weight names no unit, and only a person can tell which it is in."""


def parse(document: Document, report: Report) -> list[ParsedEpisode]:
    """Return the file's episodes. The option `show_date` dates those that the file doesn't.

    The option `unit` is that of weights for which the file names none. Failing that, `stored_unit`
    is, and if that is None, such a weight raises a question.
    """
    options = document.job_options
    chosen = options.get("unit")
    unit = chosen or options.get("stored_unit", "lb")
    given = options.get("show_date")
    try:
        if document.header:
            episodes = _table(document, document.header, unit, given, report)
        else:
            episodes = _lines(document, unit, report)
    except _UnitNeeded:
        text = (
            "Are the weights in pounds or kilograms? The file has weights with no unit, "
            "and it goes where weights are in kilograms."
        )
        report.ask(TOP, text, "unit", weights.UNITS)
        return []
    for episode in episodes:
        episode.unit_chosen = chosen
        episode.show_date = episode.show_date or given
        episode.rows.clear()
    return [episode for episode in episodes if episode.guests]


def _lines(document: Document, unit: str | None, report: Report) -> list[ParsedEpisode]:
    rows = list(without_markers(document.rows, _is_guest))
    has_sets = _has_sets(rows)
    episodes = list(_sets(rows, report)) if has_sets else [ParsedEpisode(rows=rows)]
    for episode in episodes:
        _admit(episode, _line_guests(episode, unit, has_sets, report), report)
    return episodes


def _is_marker(marker: str, row: Row) -> bool:
    return len(row.cells) == 1 and row.cells[0].upper() == marker


def _is_guest(row: Row) -> bool:
    return is_name_and_numbers(split_fields(row))


def _sets(rows: list[Row], report: Report) -> Iterator[ParsedEpisode]:
    """Yield an episode for each set."""
    start = None  # The START of the set that is open.
    episode = None
    for row in rows:
        if _is_marker("START", row):
            if start:
                report.error(start, f"This START has no END before the next, on line {row.line}.")
            start = row
            episode = ParsedEpisode()
            yield episode
        elif not episode:
            skip_title(row, "the first START", report, is_record=may_be_record(row))
        elif not start:
            report.bad_line(row, "This stands outside any set. Put guests between START and END.")
        elif _is_marker("END", row):
            if not episode.rows:
                report.error(start, "This set is empty. Add a guest, or remove its START and END.")
            start = None
        else:
            episode.rows.append(row)
    if start:
        report.error(start, "This START has no END. The file may be cut off.", MISSING)


def _table(
    document: Document, header: Header, unit: str | None, given: date | None, report: Report
) -> list[ParsedEpisode]:
    rows = list(document.rows)
    episodes = group_rows(rows, header, document, report)
    days = DayColumns(rows, header, document, report)
    days.settle(episodes)
    if report.questions:
        return []
    statuses = read_statuses(rows, header, report)
    timestamps = find_timestamps(rows, header, document)
    if named := weights.units_named(header.words_above("starting_weight")):
        unit = min(named) if len(named) == 1 else ""
    for episode in episodes:
        show_date = episode.show_date or given
        found = list(_table_guests(episode, show_date, days, statuses, unit, report))
        if timestamps:
            found = timestamps.latest_answers(found, report)
            timestamps.check_days(found, show_date, report)
        _admit(episode, found, report)
        if named and unit:
            episode.unit = unit
    return episodes


def _table_guests(
    episode: ParsedEpisode,
    show_date: date | None,
    days: DayColumns,
    statuses: Mapping[str, bool],
    unit: str | None,
    report: Report,
) -> Iterator[GuestLine]:
    for row in episode.rows:
        report.count_record(row)
        name = f"{row.cells[AT['name']]} {row.cells[AT['last_name']]}".strip()
        try:
            name = read_name(name)
            count, start = days.read(row, show_date)
            weight = _weight(episode, row.cells[AT["starting_weight"]], unit, _row_unit(row))
            rules.check_show_day_weight(count, weight, episode.unit)
            note = _note(row.cells[AT["note"]])
        except BadValue as error:
            report.bad_line(row, error, name=name)
            continue
        withdrawn = statuses.get(row.cells[AT["status"]])
        yield row, ParsedGuest(name, count, weight, note, start, withdrawn)


def _note(text: str) -> str | None:
    if len(text) > rules.MAX_NOTE_LENGTH:
        raise BadValue(
            f"The host's note has {len(text):,} characters. Shorten it to {rules.MAX_NOTE_LENGTH}."
        )
    return printable(text) or None


def _row_unit(row: Row) -> str:
    if not (text := row.cells[AT["unit"]]):
        return ""
    named = weights.units_named(heading_words(text))
    if len(named) != 1:
        raise BadValue(f"The unit must be lb or kg, not {quote(text)}.")
    return named.pop()


def _line_guests(
    episode: ParsedEpisode, unit: str | None, is_set: bool, report: Report
) -> Iterator[GuestLine]:
    for row in episode.rows:
        report.count_record(row)
        fields = split_fields(row)
        if _is_marker("END", row):
            report.bad_line(row, "This END has no START. Add one above the set's first guest.")
            continue
        if len(fields) != 3:
            cause = "Give a name, days on the diet and a starting weight, as in “Maple 30 250”."
            report.bad_line(row, cause)
            continue
        name, days, weight = fields
        name = name.rstrip(":： ")
        try:
            guest = ParsedGuest(
                read_name(name), rules.DAYS.read(days), _weight(episode, weight, unit)
            )
            check_name(row, name, is_marked=is_set)
            rules.check_show_day_weight(guest.days, guest.starting_weight, episode.unit)
            yield row, guest
        except BadValue as error:
            report.bad_line(row, error, name=name)


def _weight(episode: ParsedEpisode, text: str, usual: str | None, of_row: str = "") -> float:
    """Read a guest's weight, and give the episode the unit that its weights are in."""
    if usual is None and not (of_row or read_number(text, weights.STARTING_WEIGHT)[1]):
        raise _UnitNeeded
    pounds, unit = weights.read(text, of_row or usual or "")
    if episode.unit not in (None, unit):
        unit = usual or "lb"
    episode.unit = unit
    return pounds


def _admit(episode: ParsedEpisode, found: Iterable[GuestLine], report: Report) -> None:
    """Give the episode those of the guests whom it can hold."""
    names: set[str] = set()
    by_weight: dict[float, str] = {}
    for row, guest in found:
        try:
            rules.check_joining(guest.name, names)
        except BadValue as error:
            report.bad_line(row, error, name=guest.name)
            continue
        names.add(guest.name)
        episode.guests.append(guest)
        if guest.withdrawn:
            continue
        weight = rules.show_day_weight(guest.days, guest.starting_weight)
        rival = by_weight.setdefault(weight, guest.name)
        if rival != guest.name:
            report.warn(row, f"{guest.name} ties with {rival} on show day; entry order decides.")


def _has_sets(rows: Sequence[Row]) -> bool:
    return any(_is_marker("START", row) for row in rows)


LAYOUT = Layout(
    holds="guests",
    belongs="the talk show (running_order)",
    columns=COLUMNS,
    exports=["episode number, position, episode, show date, name"],
    parse=parse,
    is_record=_is_guest,
    is_marked=_has_sets,
)
