"""A table's days up to the show: as written, from the diet's start, or as of another date."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta

from config.formats.dates import DATE_ORDERS, DateColumn
from config.formats.layouts import Document
from config.formats.problems import Report, Row
from config.formats.tables import Header
from config.formats.text import BadValue, quote
from talkshow import rules
from talkshow.parsing.columns import AT
from talkshow.parsing.records import ParsedEpisode


def ask_date_order(key: str, header: Header, report: Report) -> None:
    header.dates_in_doubt = True
    text = "Which comes first in a date such as 1/5/2027, the day or the month?"
    report.ask(header.row, text, "date_order", DATE_ORDERS, [header.positions[key]])


def date_column(
    rows: Sequence[Row], key: str, header: Header, document: Document, report: Report
) -> DateColumn:
    """Return a column's dates, and ask for their order if it matters and is not known."""
    dates = document.dates(row.cells[AT[key]] for row in rows)
    if dates.in_doubt and not document.date_order:
        ask_date_order(key, header, report)
    return dates


class DayColumns:
    """The columns from which a table's days on the diet are read or worked out."""

    def __init__(
        self, rows: Sequence[Row], header: Header, document: Document, report: Report
    ) -> None:
        self._header = header
        self._options = document.job_options
        self._report = report
        self._dates = {}
        for key in ["diet_start", "as_of"]:
            if key in header.positions:
                self._dates[key] = date_column(rows, key, header, document, report)
        chosen = header.chosen.keys() & {"days", "diet_start"}
        self._winner = chosen.pop() if len(chosen) == 1 else ""
        """The column that is read where a row has both: the one that a person chose."""

    def _counted_from(self, row: Row) -> str:
        """Return the key of the date from which the row's days are worked out, if they are."""
        if "days" not in self._header.positions:
            return "diet_start"
        start, days = row.cells[AT["diet_start"]], row.cells[AT["days"]]
        if start and (self._winner == "diet_start" or not days):
            return "diet_start"
        return "as_of" if "as_of" in self._dates else ""

    def settle(self, episodes: Sequence[ParsedEpisode]) -> None:
        """Give a date to each episode whose days are worked out, and ask what is in doubt."""
        if not self._dates:
            return
        given = self._options.get("show_date")
        by_title = self._options.get("stored_dates", {})
        only = self._options.get("stored_date") if len(episodes) == 1 else None
        for episode in episodes:
            show_date = episode.show_date or only or by_title.get(episode.title) or given
            if not self._winner and not self._agree(episode, show_date):
                return
            key = next(filter(None, map(self._counted_from, episode.rows)), "")
            if episode.show_date or not key:
                continue
            if not show_date:
                self._ask_for_show_date(episode, self._header.positions[key])
                return
            episode.show_date = show_date
            if given and given != show_date:
                cause = f"An episode that has a date in Lineup keeps it, in place of {given}."
                self._report.warn_once(self._header.row, cause)

    def _agree(self, episode: ParsedEpisode, show_date: date | None) -> bool:
        """Return whether all days and starts point to one show date, and ask if they don't."""
        if not show_date and self._header.is_known_export:
            return True  # Lineup itself keeps the two apart until the episode has a date.
        for row in episode.rows:
            start = self._start_beside_days(row)
            if not start or self._counted_from(row):
                continue
            with suppress(BadValue, OverflowError):
                days = rules.DAYS.read(row.cells[AT["days"]])
                show_date = show_date or start + timedelta(days)
                if (show_date - start).days != days:
                    self._ask_which_to_read(row, show_date)
                    return False
        return True

    def _ask_which_to_read(self, row: Row, show_date: date) -> None:
        header = self._header
        days, start = header.positions["days"], header.positions["diet_start"]
        values = [header.choice("days", days), header.choice("diet_start", start)]
        if "days" in header.chosen:  # Both were chosen, so one must be left out.
            values = ["diet_start=", "days="]
        self._report.ask(
            row,
            f"For a show on {show_date}, {header.describe(days)} and {header.describe(start)} "
            "disagree on this line. Which is right where a guest has both?",
            "column",
            dict(zip(values, ["The days", "The start date"], strict=True)),
            [days, start],
        )

    def _ask_for_show_date(self, episode: ParsedEpisode, at: int) -> None:
        show = quote(episode.title) if episode.title else "the show"
        text = (
            f"When is {show}? Days are counted from {self._header.describe(at)} up to the "
            "show date, and the file has none."
        )
        self._report.ask(self._header.row, text, "show_date", columns=[at])

    def read(self, row: Row, show_date: date | None) -> tuple[int, date | None]:
        """Return the days on the diet by show day, and its start if the row tells."""
        written, key = row.cells[AT["days"]], self._counted_from(row)
        if not (key and show_date):
            days, start = rules.DAYS.read(written), self._start_beside_days(row)
            fits = start and show_date and (show_date - start).days == days
            if self._winner == "days" and not fits:
                return days, None
            return days, start
        if key == "diet_start":
            start = self._date(row, key, "diet's start date")
            return rules.days_since(start, show_date), start
        as_of = self._date(row, key, "date that the days are as of")
        # Someone who starts on the day that they answer has no days so far.
        so_far = 0 if written == "0" else rules.DAYS.read(written)
        days = rules.days_by(show_date, so_far, as_of)
        try:
            return rules.DAYS.check(days), show_date - timedelta(days)
        except BadValue as error:
            raise BadValue(f"Counted from {as_of} to the show on {show_date}: {error}") from error

    def _start_beside_days(self, row: Row) -> date | None:
        """Return the row's start. Beside days, one that is no date ("last spring") is no error."""
        if text := row.cells[AT["diet_start"]]:
            with suppress(BadValue):
                return self._dates["diet_start"].read(text)
        return None

    def _date(self, row: Row, key: str, label: str) -> date:
        if not (text := row.cells[AT[key]]):
            raise BadValue(f"The {label} is missing.")
        return self._dates[key].read(text)
