"""A notebook's last reading: each file as it last came, whatever people have done to it since."""

from collections.abc import Mapping
from typing import NamedTuple

from campus.models import Notebook
from config.web.history.models import LastReading
from config.web.history.recording import Draft


class LastFile(NamedTuple):
    name: str = ""
    text: str = ""
    """This is empty for a file that was made by hand."""


def remember(change: Draft, notebook: Notebook, files: Mapping[int, LastFile]) -> None:
    change.readings[notebook.key] = [(pk, *file) for pk, file in sorted(files.items())]


def last_files(notebook: Notebook) -> dict[int, LastFile]:
    """By id, also for those that have been removed since."""
    if reading := LastReading.of([notebook.key]).get(notebook.key):
        return {pk: LastFile(name, text) for pk, name, text in reading.unpack()}
    return {}
