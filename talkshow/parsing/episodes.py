"""Which episode each row of a table belongs to."""

from collections.abc import Iterator, Sequence
from datetime import date
from heapq import merge
from itertools import product
from operator import attrgetter, itemgetter
from typing import NamedTuple

from config.formats.layouts import Document
from config.formats.limits import MAX_NAME_LENGTH
from config.formats.problems import Report, Row
from config.formats.tables import Header
from config.formats.text import BadValue, as_name, fold, quote, read_name
from talkshow.parsing.columns import AT
from talkshow.parsing.days import date_column
from talkshow.parsing.records import ParsedEpisode

_episode_cells = itemgetter(AT["episode_number"], AT["episode"], AT["show_date"])


class _Key(NamedTuple):
    """What a row says of its episode."""

    number: str = ""
    title: str = ""
    show_date: date | None = None

    def undated(self) -> "_Key":
        return _Key(self.number, self.title)


def group_rows(
    rows: list[Row], header: Header, document: Document, report: Report
) -> list[ParsedEpisode]:
    """Return the episodes. One's rows belong together wherever they stand, unless dates differ."""
    found: list[ParsedEpisode] = []
    # An undated key leads to the latest episode of its name, for the rows that give no date.
    episodes: dict[_Key, ParsedEpisode] = {}
    titles = _Titles()
    key = _Key()
    is_split = False
    for row, label, title, show_date in _with_episodes(rows, header, document, report):
        number = fold(label)[:MAX_NAME_LENGTH].lstrip("0") or label
        key = _completed(_Key(number, title, show_date), key)
        if any(key) and not any(_episode_cells(row.cells)):
            report.warn_once(row, "Where no episode is given, a guest joins the one above.")
        if key not in episodes:
            latest = episodes.get(key.undated())
            if not latest and key.title and titles.has_lookalike(key):
                report.bad_line(
                    row,
                    f"{quote(key.title)} may be an earlier episode, with another spelling or "
                    "number. Write the two alike, or give each a number of its own.",
                    name=row.cells[AT["name"]],
                )
                continue
            if latest and not latest.show_date:
                latest.show_date = key.show_date
            else:
                is_split |= latest is not None
                name = key.title or (label and as_name(f"Episode {label}"))
                latest = ParsedEpisode(name, key.show_date)
                found.append(latest)
            episodes[key] = episodes[key.undated()] = latest
        episodes[key].rows.append(row)
    if is_split:
        _ask_about_bare_date(header, report)
    return found


def _completed(key: _Key, above: _Key) -> _Key:
    """Return a row's key, with its blanks filled from the row above if it continues that one."""
    if _continues(key, above):
        return above
    is_named = key.number or key.title
    if is_named and not above.show_date and _continues(key.undated(), above):
        return above._replace(show_date=key.show_date)
    return key


def _ask_about_bare_date(header: Header, report: Report) -> None:
    """Ask before a column headed just `Date` is taken to part episodes."""
    is_bare = header.words_above("show_date") in (["date"], ["日", "期"])
    if is_bare and "show_date" not in header.chosen:
        at = header.positions["show_date"]
        text = f"{header.describe(at)} would split the guests into episodes. Is it the show date?"
        answers = {header.choice("show_date", at): "Yes", "show_date=": "No, leave it out"}
        report.ask(header.row, text, "column", answers, [at])


def _with_episodes(
    rows: list[Row], header: Header, document: Document, report: Report
) -> Iterator[tuple[Row, str, str, date | None]]:
    """Yield each row whose episode can be read, with that episode's number, title and date."""
    dates = date_column(rows, "show_date", header, document, report)
    if dates.in_doubt and not document.date_order:
        return
    spilled = {row.line for row in header.spilled}
    lost = None  # The row above, if it starts an episode that can't be read.
    for row in merge(rows, header.spilled, key=attrgetter("line")):
        cells = _episode_cells(row.cells)
        if row.line in spilled:
            if any(cells):
                lost = row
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
        above = _episode_cells((lost or row).cells)
        if lost and cells != above and _continues(cells, above):
            report.bad_line(row, f"This continues line {lost.line}, whose episode can't be read.")
            continue
        lost = None
        yield row, label[:MAX_NAME_LENGTH].removesuffix(".0"), title, show_date


class _Titles:
    """A new episode may be an earlier one, mistyped, unless their numbers or their dates differ."""

    def __init__(self) -> None:
        self._seen: set[tuple[str, str | None, str | None]] = set()
        """None stands for any number or date, and "" for an episode that has none."""

    def has_lookalike(self, key: _Key) -> bool:
        """Return whether an earlier episode may be this one. If not, this one is remembered."""
        number, title, show_date = key
        name = "".join(filter(str.isalnum, fold(title))) or title
        digits = "".join(filter(str.isdecimal, number))
        day = str(show_date or "")
        if self._seen.intersection(product([name], [digits or None, ""], [day or None, ""])):
            return True
        self._seen.update(product([name], [digits, None], [day, None]))
        return False


def _continues(cells: Sequence[object], above: Sequence[object]) -> bool:
    """Return whether each cell is blank or repeats the one above, as under a merged cell."""
    return all(not cell or cell == earlier for cell, earlier in zip(cells, above, strict=True))
