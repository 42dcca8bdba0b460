from collections import Counter
from typing import TYPE_CHECKING

from django import forms

from config.formats.reading import Reading
from config.formats.text import counted
from config.imports.jobs import ImportingJob
from talkshow.parsing import LAYOUT
from talkshow.parsing.records import ParsedEpisode
from talkshow.rules import weights

if TYPE_CHECKING:
    from config.imports.plans import Mode
    from talkshow.models import Batch, Episode


class ImportOptionsForm(forms.Form):
    show_date = forms.DateField(
        input_formats=["%Y-%m-%d"],  # Django's own would take 1/5/2027 for January.
        required=False,
        widget=forms.DateInput({"type": "date"}),
        help_text="The day of the show, where the file gives none.",
        error_messages={"invalid": "Write the show date as year-month-day, such as 2027-03-14."},
    )
    unit = forms.ChoiceField(
        choices=weights.UNITS,
        required=False,
        widget=forms.RadioSelect,
        help_text="The unit, lb or kg, of weights that have none in the file.",
        error_messages={"invalid_choice": "The unit must be lb or kg."},
    )


class TalkshowConfig(ImportingJob["Episode | Batch", ParsedEpisode]):
    name = "talkshow"
    verbose_name = "Talk show"
    purpose = (
        "The order in which to introduce an episode's dieting guests, heaviest on show day first."
    )
    layout = LAYOUT
    options_form = ImportOptionsForm
    previewed = ["Position", "Name", "Show-day weight", "Unit"]
    result_name = "Episode"
    row_name = "Guest"

    def options_from(self, result: "Episode | Batch", mode: "Mode") -> dict[str, object]:
        from talkshow.importing.storing import stored_options  # It needs the models.

        return stored_options(result, mode)

    def describe_new(self, reading: Reading[ParsedEpisode]) -> str:
        episodes = reading.records
        withdrawn: Counter[bool] = Counter()
        for episode in episodes:
            withdrawn.update(bool(guest.withdrawn) for guest in episode.guests)
        guests = counted(withdrawn[False], "guest")
        if withdrawn[True]:
            guests += f" (and {withdrawn[True]:,} withdrawn)"
        if len(episodes) > 1:
            return f"season with {counted(len(episodes), 'episode')} and {guests}"
        if day := episodes[0].show_date:
            return f"episode with {guests}, for {day.day} {day:%B %Y}"
        return f"episode with {guests}"

    def title_for(self, reading: Reading[ParsedEpisode]) -> str:
        if len(reading.records) > 1:
            return reading.title
        return reading.records[0].title or reading.title
