"""What the preview's form does to a pending import's choices."""

from django.http import QueryDict

from config.formats.choices import ReadOptions
from config.imports.jobs import ImportingJob
from config.imports.steps import columns_from

_ABOUT_THE_FILE = ["column", "sheet", "date_order", "encoding", "skip_bad_lines"]
_EACH_FILES_OWN = ["column", "sheet", "encoding"]
"""Where there are several files, the choices hold these as `FIELD/FILE`."""


def answer_fields(job: ImportingJob) -> set[str]:
    """Return the fields that settle a doubt about the files at hand."""
    return {*_ABOUT_THE_FILE, *job.options_form.base_fields}.difference(job.options_offered)


def forget_reading(choices: QueryDict, job: ImportingJob) -> None:
    for name in list(choices):
        if name.partition("/")[0] in answer_fields(job):
            del choices[name]


def choices_for(choices: QueryDict, source: str) -> QueryDict:
    """Return a copy of the choices as they apply to one file."""
    own = choices.copy()
    for name in _EACH_FILES_OWN:
        if f"{name}/{source}" in choices:
            own.setlist(name, choices.getlist(f"{name}/{source}"))
    return own


def keep_choices(choices: QueryDict, own: QueryDict, sources: list[str]) -> None:
    """Take back one file's choices. It is the first of `sources`, which share their headings."""
    for name, values in own.lists():
        if sources and name in _EACH_FILES_OWN:
            for source in sources if name == "column" else sources[:1]:
                choices.setlist(f"{name}/{source}", values)
        elif "/" not in name:
            choices.setlist(name, values)


def options_by_file(choices: QueryDict) -> dict[str, ReadOptions]:
    by_file: dict[str, ReadOptions] = {}
    for key, values in choices.lists():
        name, _, source = key.partition("/")
        if not (source and values):
            continue
        own = by_file.setdefault(source, {})
        if name == "column":
            own["columns"] = columns_from(values)
        elif name == "sheet":
            own["sheet"] = values[-1]
        else:
            own["likely_encoding"] = values[-1]
    return by_file


def choose_reading(choices: QueryDict, sent: QueryDict, job: ImportingJob) -> None:
    """Apply the preview's form. A field that it doesn't show stays as it is."""
    sheet = choices.get("sheet", "")
    columns = columns_from(choices.getlist("column"))
    # Only a menu that was changed is a choice, so that no other answers a question unasked.
    picked = []
    for old, new in zip(sent.getlist("menu_shown"), sent.getlist("menu"), strict=False):
        if old != new or "accept_menus" in sent:
            columns |= dict.fromkeys(columns_from([old]), "")
            picked.append(new)

    for name in ["name", *_ABOUT_THE_FILE, *job.options_form.base_fields]:
        if name in sent:
            choices.setlist(name, [value for value in sent.getlist(name) if value.strip()])
    # A button's own name could clash with a menu's, so its value names the field.
    name, _, value = sent.get("answer", "").partition(":")
    if name == "column":
        picked.append(value)
    elif name in answer_fields(job):
        choices[name] = value

    columns |= columns_from(picked)
    if sheet != choices.get("sheet", ""):
        columns = {}  # They were another sheet's.
    choices.setlist("column", [f"{key}={heading}" for key, heading in columns.items()])
