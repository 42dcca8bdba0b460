"""Which episode each row of a table belongs to."""

from collections.abc import Iterator, Sequence
from datetime import date
from heapq import merge
from operator import attrgetter, itemgetter

from config.formats.dates import DateColumn
from config.formats.layouts import Document
from config.formats.limits import MAX_NAME_LENGTH
from config.formats.problems import Report, Row
from config.formats.tables import Header
from config.formats.text import BadValue, as_name, fold, quote, read_name
from talkshow.columns import AT
from talkshow.parsed import ParsedEpisode

_EpisodeKey = tuple[str, str, date | None]
"""An episode's number, title and date."""
_episode_cells = itemgetter(AT["episode_number"], AT["episode"], AT["show_date"])


def group_rows(
    rows: list[Row], header: Header, document: Document, report: Report
) -> list[ParsedEpisode]:
    """An episode's rows belong together wherever they stand, unless their dates differ."""
    found: list[ParsedEpisode] = []
    episodes: dict[_EpisodeKey, ParsedEpisode] = {}
    titles_seen: set[tuple[str, str | None]] = set()
    key: _EpisodeKey = ("", "", None)
    is_split = False
    for row, label, title, show_date in _with_episodes(rows, header, document, report):
        number = fold(label)[:MAX_NAME_LENGTH].lstrip("0") or label
        number_above, title_above, date_above = key
        if _continues((number, title, show_date), key):
            if not title and (title_above or (any(key) and not any(_episode_cells(row.cells)))):
                report.warn_once(row, "Where no episode is given, a guest joins the one above.")
        elif (number or title) and not date_above and _continues((number, title, None), key):
            key = (number_above, title_above, show_date)
        else:
            key = (number, title, show_date)
        if key not in episodes:
            number, title, show_date = key
            # Under no date stands the latest episode of each name, for the rows that give none.
            undated = (number, title, None)
            latest = episodes.get(undated)
            if latest and not latest.show_date:
                latest.show_date = show_date
            else:
                is_split |= latest is not None
                latest = ParsedEpisode(title or (label and as_name(f"Episode {label}")), show_date)
                found.append(latest)
                if title:
                    _warn_of_lookalike(row, title, number, titles_seen, report)
            episodes[key] = episodes[undated] = latest
        episodes[key].rows.append(row)
    is_guessed = header.words_above("show_date") == ["date"] and "show_date" not in header.chosen
    if is_split and is_guessed:
        at = header.positions["show_date"]
        text = f"{header.describe(at)} would split the guests into episodes. Is it the show date?"
        answers = {f"show_date={header.headings[at]}": "Yes", "show_date=": "No, leave it out"}
        report.ask(header.row, text, "column", answers, [at])
    return found


def _with_episodes(
    rows: list[Row], header: Header, document: Document, report: Report
) -> Iterator[tuple[Row, str, str, date | None]]:
    """Each row whose episode can be read, with that episode's number, title and date."""
    dates = DateColumn(
        (row.cells[AT["show_date"]] for row in rows), document.date_order, document.zone
    )
    header.dates_in_doubt = dates.in_doubt
    spilled = {row.line for row in header.spilled}
    lost = None  # The row above, if it starts an episode that can't be read.
    for row in merge(rows, header.spilled, key=attrgetter("line")):
        cells = _episode_cells(row.cells)
        if row.line in spilled:
            lost = row if any(cells) else lost
            continue
        label, title, day = cells
        try:
            title = title and read_name(title, "episode")
            show_date = dates.read(day) if day else None
        except BadValue as error:
            report.bad_line(row, error)
            lost = row
            continue
        # A row that names its episode in full stands by itself, whatever became of the one above.
        if lost and cells != (above := _episode_cells(lost.cells)) and _continues(cells, above):
            report.bad_line(row, f"This continues line {lost.line}, whose episode can't be read.")
            continue
        lost = None
        yield row, label[:MAX_NAME_LENGTH].removesuffix(".0"), title, show_date


def _warn_of_lookalike(
    row: Row, title: str, number: str, seen: set[tuple[str, str | None]], report: Report
) -> None:
    """A new episode may be an earlier one, mistyped, unless both have numbers and they differ."""
    name = "".join(filter(str.isalnum, fold(title)[:MAX_NAME_LENGTH]))
    digits = "".join(filter(str.isdecimal, number))
    # None stands for any number, and "" for an episode that has none.
    if (name, digits or None) in seen or (name, "") in seen:
        cause = "its number, date or spelling differs from an earlier one of that name."
        report.warn(row, f"{quote(title)} starts a new episode: {cause}")
    seen.update([(name, digits), (name, None)])


def _continues(cells: Sequence[object], above: Sequence[object]) -> bool:
    """Whether each cell is blank or repeats the one above, as under a merged cell."""
    return all(not cell or cell == earlier for cell, earlier in zip(cells, above, strict=True))
