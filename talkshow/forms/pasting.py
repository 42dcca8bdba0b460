"""Rows that were pasted into the admin's grid, read as an import would read them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import cast

from django import forms

from config.formats.choices import ReadOptions
from config.formats.dates import DATE_ORDERS
from config.formats.problems import Problem, Refused, TablePreview
from config.formats.reading import Upload
from config.imports.jobs import importing_job
from config.imports.steps import PASTED, columns_from
from config.web.history.wording import display_value
from talkshow.apps import TalkshowConfig
from talkshow.parsing.records import ParsedEpisode, ParsedGuest
from talkshow.rules import weights

_NEEDS_HEADINGS = "For columns other than name, days and weight, copy their headings too."

_NEEDED = {
    "the names": {"name": "{}"},
    "the days on the diet, or its start": {"days": "{}, as days", "diet_start": "{}, as the start"},
    "the starting weights": {"starting_weight": "{}"},
}
"""What every guest needs, with the keys of the columns that give it and the words for a choice."""

_Reply = dict[str, object]


class PasteForm(forms.Form):
    text = forms.CharField(strip=False)
    show_date = forms.DateField(required=False)
    """The one on the screen, which may not be saved yet."""
    unit = forms.ChoiceField(required=False, choices=weights.UNITS)
    is_empty = forms.BooleanField(required=False)
    """Whether the grid has no guests yet, so that it can take the rows' unit."""
    # The answers to the questions that `read` asks.
    date_order = forms.ChoiceField(required=False, choices=DATE_ORDERS)
    column = forms.CharField(required=False)
    """Each choice so far, on a line of its own."""

    def read(self) -> _Reply:
        """Return a question, or the guests of the good lines and the faults of the others."""
        if not self.is_valid():
            causes = [f"{field.label}: {field.errors[0]}" for field in self if field.errors]
            return _refusal(*causes)
        upload = Upload(PASTED, self.cleaned_data["text"].encode())
        job = cast(TalkshowConfig, importing_job("talkshow"))
        try:
            reading = job.read(
                [upload], encoding="utf-8", skip_bad_lines=True, may_name=(), **self._options()
            )
        except Refused as refused:
            return self._after_refusal(refused)
        episode, *others = reading.records
        if others:
            return _refusal(
                f"These rows are {len(reading.records)} episodes. "
                "Paste one episode's rows, or import them all."
            )
        problems = reading.caveats + reading.warnings
        show_date = self.cleaned_data["show_date"]
        has_days = not all(guest.diet_start for guest in episode.guests)
        if show_date and episode.show_date != show_date and has_days:
            cause = (
                f"These rows are for a show on {display_value(episode.show_date)}. "
                f"Check that their days are right for {display_value(show_date)}."
            )
            problems.insert(0, Problem(PASTED, None, cause))
        if not self.cleaned_data["is_empty"]:
            episode.unit = self.cleaned_data["unit"] or "lb"
        return _reply(episode, problems)

    def _after_refusal(self, refused: Refused) -> _Reply:
        if not refused.questions:
            hint = Problem(PASTED, None, _NEEDS_HEADINGS)
            faults = _reply(ParsedEpisode(), [*refused.errors, hint])
            return self._column_question(refused.tables) or faults
        asked = refused.questions[0]
        if asked.option == "show_date":
            return _refusal(f"{asked.text} Type the show date, and paste again.")
        if asked.option != "column":
            return _question(asked.text, asked.option, asked.answers)
        if asked.answers:
            return self._ask_for_column(asked.text, asked.answers)
        return self._column_question(refused.tables) or _refusal(
            "These rows need a name, days or a start, and a starting weight."
        )

    def _options(self) -> ReadOptions:
        sent = self.cleaned_data
        return ReadOptions(
            job_options={"show_date": sent["show_date"], "unit": sent["unit"] or "lb"},
            date_order=sent["date_order"],
            columns=columns_from(sent["column"].splitlines()),
        )

    def _column_question(self, tables: Sequence[TablePreview]) -> _Reply | None:
        """Ask for the first column that the headings don't name."""
        for table in tables:
            taken = set(table.positions.values())
            free = [name for at, name in enumerate(table.names) if at not in taken]
            for what, keys in _NEEDED.items():
                if not free or keys.keys() & table.positions.keys():
                    continue
                answers = {}
                for key, words in keys.items():
                    for name in free:
                        answers[f"{key}={name}"] = words.format(name)
                return self._ask_for_column(f"Which column has {what}?", answers)
        return None

    def _ask_for_column(self, text: str, answers: Mapping[str, str]) -> _Reply:
        earlier = self.cleaned_data["column"]
        choices = {f"{earlier}\n{answer}".strip(): words for answer, words in answers.items()}
        return _question(text, "column", choices)


def _question(text: str, field: str, answers: Mapping[str, str]) -> _Reply:
    return {"question": text, "field": field, "answers": answers}


def _refusal(*causes: str) -> _Reply:
    return _reply(ParsedEpisode(), [Problem(PASTED, None, cause) for cause in causes])


def _reply(episode: ParsedEpisode, problems: Sequence[Problem]) -> _Reply:
    return {
        "episode": {"title": episode.title, "show_date": episode.show_date},
        "unit": episode.unit,
        "guests": [_cells(guest, episode) for guest in episode.guests],
        "problems": [asdict(problem) for problem in problems],
    }


def _cells(guest: ParsedGuest, episode: ParsedEpisode) -> dict[str, object]:
    cells: dict[str, object] = guest._asdict() | {"note": guest.note or ""}
    cells["starting_weight"] = weights.as_given(guest.starting_weight, episode.unit or "lb")
    del cells["days" if guest.diet_start else "diet_start"]
    if not guest.withdrawn:
        del cells["withdrawn"]
    return cells
