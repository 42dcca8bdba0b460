from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, cast

from django import forms
from django.utils.text import get_text_list

from campus.parsing import LAYOUT, ParsedFile, layout_for
from campus.parsing.options import JobOptions
from campus.rules import PHRASE, read_phrases
from config.formats.layouts import Layout
from config.formats.reading import Reading
from config.formats.text import counted
from config.imports.jobs import ImportingJob
from config.web.fields import validating

if TYPE_CHECKING:
    from campus.models import Notebook
    from config.imports.plans import Mode


class _Lines(forms.Textarea):
    """A person types one value to a line, and a script repeats the field."""

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        lines = []
        for sent in data.getlist(name):
            # A value that is all blank stays, so that it is refused.
            lines += list(filter(str.strip, sent.splitlines())) or [""]
        return lines

    def format_value(self, value: list[str] | None) -> str:
        return "\n".join(value or [])


class _PhrasesField(forms.Field):
    widget = _Lines({"rows": 2})

    def to_python(self, value: list[str] | None) -> list[str]:
        with validating():
            return read_phrases(value or [])


class ImportOptionsForm(forms.Form):
    phrase = _PhrasesField(
        required=False,
        label="Extra phrases",
        help_text=f"Other words for “{PHRASE}” in your notes. One to a line.",
    )


class CampusConfig(ImportingJob["Notebook", ParsedFile]):
    name = "campus"
    verbose_name = "Campus"
    purpose = "The places that your notes say are under construction, each once, in order."
    layout = LAYOUT
    options_form = ImportOptionsForm
    options_offered = ["phrase"]
    previewed = ["Place", "Status", "Since"]
    result_name = "Notebook"
    row_name = "Mention"
    many_files = True

    def ready(self) -> None:
        import campus.importing.editing  # noqa: F401 - It connects a signal.

    def layout_for(self, job_options: Mapping[str, object]) -> Layout[ParsedFile]:
        return layout_for(cast(JobOptions, job_options))

    def options_from(self, result: "Notebook", mode: "Mode") -> dict[str, object]:
        return {"stored_phrases": result.phrases, "stored_places": result.written_places()}

    def describe_new(self, reading: Reading[ParsedFile]) -> str:
        notes = sum(len(file.entries) for file in reading.records)
        parts = [counted(len(reading.records), "file"), counted(notes, "note")]
        if phrases := reading.records[0].phrases:
            parts.append(counted(len(phrases), "extra phrase"))
        return f"notebook with {get_text_list(parts, 'and')}"
