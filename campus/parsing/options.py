"""What the parser is told beside a file's text, in `Document.job_options`."""

import re
from collections.abc import Mapping, Sequence
from typing import TypedDict

from campus.rules import phrase_pattern
from config.formats.choices import ReadOptions


class JobOptions(TypedDict, total=False):
    phrase: Sequence[str] | None
    """The extra phrases that come with the import."""
    stored_phrases: Sequence[str]
    """Those that the notebook has already."""
    stored_places: Sequence[str]
    """The notebook's places, by which a chat's notes are told from its talk."""
    is_edit: bool
    """Whether this is a stored file's edited text, about which no question can be asked."""

    # A file stores these two in its `read_as`, so that its next text is read the same way.
    markdown: bool
    yearless: Mapping[str, str]
    """The day that was given to each date with no year."""


def pattern_of(options: JobOptions) -> re.Pattern[str]:
    return phrase_pattern(*options.get("stored_phrases", ()), *(options.get("phrase") or ()))


def with_options(read_as: ReadOptions, more: Mapping[str, object]) -> ReadOptions:
    """Return the choices with these job options added."""
    options = {**read_as.get("job_options", {}), **more}
    if not options:
        return read_as
    return read_as | {"job_options": options}
