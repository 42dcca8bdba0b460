"""`place: comment` lines or a table, to entries."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from campus.rules import PHRASE, PHRASE_PATTERN
from config.formats.layouts import Document, Layout
from config.formats.problems import Report, Row
from config.formats.tables import Column
from config.formats.text import BadValue, quote, read_name, readable

# Not the colon of `10:30` or `https://`.
_COLON = re.compile(r"[:：](?!//)(?:(?<!\d.)|(?!\d))")


class _Entry(NamedTuple):
    line: int
    place: str
    comment: str


class ParsedEntry(_Entry):
    """Programs unpack and compare the three fields, so the date rides beside them."""

    day: date | None = None
    """The date written in the notes, if any dates this entry."""


class ParsedFile(NamedTuple):
    name: str
    text: str
    entries: list[ParsedEntry]


def parse(document: Document, report: Report) -> list[ParsedFile]:
    entries: list[ParsedEntry] = []
    is_table = document.header is not None
    for row in document.rows:
        if len(row.cells) > 1 and not is_table:
            report.warn(row, "There is no header, so the columns were read as place and comment.")
            is_table = True
        try:
            entries += [
                ParsedEntry(row.line, read_name(place, "place's name"), readable(comment))
                for place, comment in _pairs(row, report)
            ]
        except BadValue as error:
            report.bad_line(row, error)
    return [ParsedFile(report.source, document.text, entries)] if entries else []


def _pairs(row: Row, report: Report) -> Iterator[tuple[str, str]]:
    match row.cells:
        case [place, comment]:
            report.count_record(row)
            if PHRASE_PATTERN.search(row.text) and not PHRASE_PATTERN.search(f"{place} {comment}"):
                report.caveat(row, f"This row says “{PHRASE}” in a column that was not read.")
            yield place, comment
        case [line] if _COLON.search(line):
            for place, comment in _split(line):
                report.count_record(row)
                if _COLON.search(comment) and PHRASE_PATTERN.search(comment):
                    report.warn(
                        row,
                        f"Check this: the comment on {quote(place)} holds a colon. "
                        "If another place starts there, put a comma before it.",
                    )
                yield place, comment
        case [line] if PHRASE_PATTERN.search(line):
            raise BadValue(f"This says “{PHRASE}” of no place. Write it as “Place: comment”.")
        case [_]:
            report.caveat(row, "Skipped: this line has no “place: comment” entry.")
        case _:
            raise BadValue("Give two cells, a place and a comment, or add a header row.")


def _split(line: str) -> Iterator[tuple[str, str]]:
    """A name runs from the last comma before its colon. All else continues the comment."""
    colons = _COLON.finditer(line)
    seen = start = next(colons).end()
    place = line[: start - 1].lstrip(",， ")
    for colon in colons:
        comma = max(line.rfind(mark, seen, colon.start()) for mark in ",，")
        seen = colon.end()
        if comma >= 0:
            yield place.strip(), line[start:comma].strip(",， ")
            place, start = line[comma + 1 : colon.start()], seen
    yield place.strip(), line[start:].strip(",， ")


def _is_entry(row: Row) -> bool:
    has_colon = _COLON.search(row.cells[0]) is not None
    return has_colon if len(row.cells) == 1 else len(row.cells) == 2 and not has_colon


LAYOUT = Layout(
    holds="notes on places",
    belongs="the campus notes (construction_sites)",
    columns=[
        Column(
            "place",
            "place, place name, name of place, location, building, building name, site, name",
            supplies="the place",
        ),
        Column(
            "comment",
            "comment, comments, comment for place, status, note, notes, remark, remarks, "
            "description, observation",
            supplies="the comment",
        ),
    ],
    parse=parse,
    is_record=_is_entry,
    # "Exported: Monday" has an entry's shape, and skipping it costs the list nothing.
    is_title=lambda row: not PHRASE_PATTERN.search(row.text),
)
