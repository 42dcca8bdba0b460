"""What the form of each step does to a pending import's choices."""

from collections.abc import Sequence

from django.http import QueryDict

from config.imports.forms import columns_from
from config.imports.jobs import ImportingJob

_ANSWER = "answer-"
_ABOUT_THE_FILE = ["column", "sheet", "date_order", "encoding", "skip_bad_lines"]


def answer_fields(job: ImportingJob) -> list[str]:
    """Return the fields that settle a doubt about the files at hand."""
    asked = [name for name in job.options_form.base_fields if name not in job.options_offered]
    return [*_ABOUT_THE_FILE, *asked]


def forget_reading(choices: QueryDict, job: ImportingJob) -> None:
    for name in answer_fields(job):
        choices.pop(name, None)


def choose_reading(choices: QueryDict, sent: QueryDict, job: ImportingJob) -> None:
    """Apply the preview's form. A field that it doesn't show stays as it is."""
    sheet = choices.get("sheet", "")
    columns = columns_from(choices.getlist("column"))
    _apply_menus(columns, sent.getlist("menu_shown"), sent.getlist("menu"))
    if "accept_menus" in sent:
        columns |= columns_from(sent.getlist("menu"))

    for name in ["name", *answer_fields(job), *job.options_offered]:
        if name in sent:
            choices.setlist(name, [value for value in sent.getlist(name) if value.strip()])
    # A button's own name could clash with a menu's, so its value names the field.
    name, _, value = sent.get("answer", "").partition(":")
    if name == "column":
        columns |= columns_from([value])
    elif name in answer_fields(job):
        choices[name] = value

    if sheet != choices.get("sheet", ""):
        columns = {}  # They were another sheet's.
    choices.setlist("column", [f"{key}={heading}" for key, heading in columns.items()])
    if "reset" in sent:
        forget_reading(choices, job)


def _apply_menus(columns: dict[str, str], shown: Sequence[str], picked: Sequence[str]) -> None:
    """Only a menu that was changed is a choice, so that no other answers a question unasked."""
    changed = [(old, new) for old, new in zip(shown, picked, strict=False) if old != new]
    for key in columns_from([old for old, _ in changed]):
        columns[key] = ""
    columns.update(columns_from([new for _, new in changed]))


def choose_target(choices: QueryDict, into: str, mode: str = "add") -> None:
    """Send the files into a stored result, or with an empty `into` make a new one."""
    for name in ["update", "replace"]:
        choices.pop(name, None)
        if into and name == mode:
            choices[name] = "on"
    choices["into"] = into


def choose_plan(choices: QueryDict, sent: QueryDict) -> None:
    """Apply the plan's form, which holds every answer that still counts."""
    choose_target(choices, choices.get("into", ""), sent.get("mode", "add"))
    choices["keep_edits"] = sent.get("keep_edits", "on")
    choices.setlist("take", list(sent.getlist("take")))
    choices.setlist("leave", [])
    for name in sent:
        if name.startswith(_ANSWER) and sent[name] in ("take", "leave"):
            choices.appendlist(str(sent[name]), name.removeprefix(_ANSWER))
