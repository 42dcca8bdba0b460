"""A table's days up to the show: as written, from the diet's start, or as of another date."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date, timedelta
from typing import cast

from config.formats.dates import DateColumn
from config.formats.headings import column_names
from config.formats.layouts import Document
from config.formats.problems import Report, Row
from config.formats.tables import Header
from config.formats.text import BadValue, quote
from talkshow import rules
from talkshow.columns import AT
from talkshow.parsed import ParsedEpisode


class DayColumns:
    def __init__(self, rows: Sequence[Row], header: Header, document: Document) -> None:
        self._header = header
        self._options = document.job_options
        self._dates = {
            key: DateColumn(
                (row.cells[AT[key]] for row in rows), document.date_order, document.zone
            )
            for key in ["diet_start", "as_of"]
            if key in header.positions
        }
        self._names_the_diet = "diet_start" in header.chosen or bool(
            {"diet", "dieting"} & set(header.words_above("diet_start"))
        )
        self._counted_from = [key for key in self._dates if any(self._uses(key, r) for r in rows)]
        header.dates_in_doubt |= any(self._dates[key].in_doubt for key in self._counted_from)

    def _uses(self, key: str, row: Row) -> bool:
        """Whether the row's days must be worked out from this column."""
        if key == "as_of":
            return key in self._dates
        if not row.cells[AT[key]]:
            return key in self._dates and "days" not in self._header.positions
        return key in self._header.chosen or not row.cells[AT["days"]]

    def check(self, report: Report) -> None:
        """Warn where the headings leave it open what the days are counted to."""
        header = self._header
        at = header.timestamp
        is_settled = (
            self._counted_from or "as_of" in header.chosen or "show" in header.words_above("days")
        )
        if at is None or is_settled:
            return
        column, name = header.describe(at), column_names(header.headings, at + 1)[at]
        report.ask(
            header.row,
            f"Are the days as of when each guest answered, which {column} gives?",
            "column",
            {
                f"as_of={name}": "Yes, add the days until the show",
                "as_of=": "No, they count up to the show",
            },
            [at],
        )

    def settle_show_dates(self, episodes: Sequence[ParsedEpisode], report: Report) -> None:
        """Days that are worked out need one: the file's, the stored episode's, or the one given."""
        if not self._counted_from:
            return
        given = cast(date | None, self._options.get("show_date"))
        by_title = cast(Mapping[str, date], self._options.get("stored_dates", {}))
        only = None if episodes[1:] else cast(date | None, self._options.get("stored_date"))
        for episode in episodes:
            if episode.show_date or not self._needs_date(episode):
                continue
            episode.show_date = only or by_title.get(episode.title) or given
            if not episode.show_date:
                self._ask_for_show_date(episode, report)
                return
            if given and given != episode.show_date:
                report.warn_once(
                    self._header.row,
                    f"An episode that has a date in Lineup keeps it, in place of {given}.",
                )

    def _needs_date(self, episode: ParsedEpisode) -> bool:
        return any(self._uses(key, row) for key in self._counted_from for row in episode.rows)

    def _ask_for_show_date(self, episode: ParsedEpisode, report: Report) -> None:
        column = self._header.describe(self._header.positions[self._counted_from[0]])
        show = quote(episode.title) if episode.title else "the show"
        reason = f"Days are counted from {column} up to {show}, and the file has no date for that."
        report.ask(self._header.row, f"{reason} What is the show date?", "show_date")

    def read(self, row: Row, show_date: date | None, report: Report) -> tuple[int, date | None]:
        """Return the days on the diet by show day, and its start if the row tells."""
        written = row.cells[AT["days"]]
        if show_date and self._uses("diet_start", row):
            start = self._date(row, "diet_start", "diet's start date")
            return rules.days_since(start, show_date), start
        if not (show_date and self._uses("as_of", row)):
            days = rules.DAYS.read(written)
            return self._with_start(days, row, show_date, report)
        as_of = self._date(row, "as_of", "date that the days are as of")
        # Someone who starts on the day that they answer has no days so far.
        days = rules.days_by(show_date, 0 if written == "0" else rules.DAYS.read(written), as_of)
        try:
            return rules.DAYS.check(days), show_date - timedelta(days)
        except BadValue as error:
            raise BadValue(f"Counted from {as_of} to the show on {show_date}: {error}") from error

    def _with_start(
        self, days: int, row: Row, show_date: date | None, report: Report
    ) -> tuple[int, date | None]:
        """Settle a row that has days and a start. A start wins if its heading names the diet."""
        if not (text := row.cells[AT["diet_start"]]):
            return days, None
        column = self._header.describe(self._header.positions["diet_start"])
        with suppress(BadValue):
            start = self._dates["diet_start"].read(text)
            counted = (show_date - start).days if show_date else None
            if counted == days or (self._names_the_diet and not show_date):
                return days, start
            if self._names_the_diet and counted and rules.DAYS.allows(counted):
                report.warn_once(row, f"Where the days don't fit {column}, that date was read.")
                return counted, start
        report.warn_once(row, f"Where {column} doesn't fit the days, the days were read.")
        return days, None

    def _date(self, row: Row, key: str, label: str) -> date:
        if not (text := row.cells[AT[key]]):
            raise BadValue(f"The {label} is missing.")
        return self._dates[key].read(text)
