"""Rows that were pasted into the admin's grid, read as an import would read them."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import timedelta
from typing import cast

from django import forms

from config.formats.choices import ReadOptions
from config.formats.dates import DATE_ORDERS
from config.formats.problems import Problem, Refused, TablePreview
from config.formats.reading import Upload
from config.web.history.wording import display_value
from config.web.imports.columns import with_answer
from config.web.jobs import get_job
from talkshow.apps import TalkshowConfig
from talkshow.parsed import ParsedEpisode, ParsedGuest

_SOURCE = "Pasted text"
_NEEDS_HEADINGS = "For columns other than name, days and weight, copy their headings too."

_Answer = dict[str, object]


class PasteForm(forms.Form):
    text = forms.CharField(strip=False)
    show_date = forms.DateField(required=False)
    """The one on the screen, which may not be saved yet."""
    # The answers to the questions that `read` asks.
    date_order = forms.ChoiceField(required=False, choices=DATE_ORDERS)
    column = forms.CharField(required=False)

    def read(self) -> _Answer:
        """A question, or the guests of the lines that can be read and the faults of the others."""
        if not self.is_valid():
            return _refusal(
                *(f"{self[name].label}: {self.errors[name][0]}" for name in self.errors)
            )
        upload = Upload(_SOURCE, self.cleaned_data["text"].encode())
        job = cast(TalkshowConfig, get_job("talkshow"))
        try:
            reading = job.read(
                [upload], encoding="utf-8", skip_bad_lines=True, may_name=(), **self._options()
            )
        except Refused as refused:
            if refused.question and refused.question.option == "show_date":
                return _refusal(f"{refused.question.reason} Type the show date, and paste again.")
            hints = [Problem(_SOURCE, None, _NEEDS_HEADINGS)]
            return self._date_question(refused.tables) or _answer(
                ParsedEpisode(), refused.errors + hints
            )
        if reading.question:
            return _question(reading.question.text, "column", dict(reading.question.columns))
        episode, *others = reading.records
        if others:
            return _refusal(
                f"These rows are {len(reading.records)} episodes. "
                "Paste one episode's rows, or import them all."
            )
        problems = reading.caveats + reading.warnings
        show_date = self.cleaned_data["show_date"]
        if show_date and episode.show_date != show_date and not episode.from_dates:
            cause = (
                f"These rows are for a show on {display_value(episode.show_date)}. "
                f"Check that their days are right for {display_value(show_date)}."
            )
            problems.insert(0, Problem(_SOURCE, None, cause))
        return self._date_question(reading.tables) or _answer(episode, problems)

    def _options(self) -> ReadOptions:
        sent = self.cleaned_data
        options = ReadOptions(
            job_options={"show_date": sent["show_date"]}, date_order=sent["date_order"]
        )
        return with_answer(options, sent["column"])

    def _date_question(self, tables: Sequence[TablePreview]) -> _Answer | None:
        if self.cleaned_data["date_order"] or not any(each.dates_in_doubt for each in tables):
            return None
        return _question("Which comes first in a date such as 1/5/2027?", "date_order", DATE_ORDERS)


def _question(text: str, field: str, answers: dict[str, str]) -> _Answer:
    return {"question": text, "field": field, "answers": answers}


def _refusal(*causes: str) -> _Answer:
    return _answer(ParsedEpisode(), [Problem(_SOURCE, None, cause) for cause in causes])


def _answer(episode: ParsedEpisode, problems: Sequence[Problem]) -> _Answer:
    return {
        "episode": {"title": episode.title, "show_date": episode.show_date},
        "guests": [_cells(guest, episode) for guest in episode.guests],
        "problems": [asdict(problem) for problem in problems],
    }


def _cells(guest: ParsedGuest, episode: ParsedEpisode) -> dict[str, object]:
    cells: dict[str, object] = guest._asdict() | {"note": guest.note or ""}
    if episode.from_dates and episode.show_date:
        # A start stays right if the show's date is changed before saving, and days would not.
        cells["diet_start"] = episode.show_date - timedelta(days=guest.days)
        del cells["days"]
    return cells
