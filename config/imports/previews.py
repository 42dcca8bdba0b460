"""What the preview shows: the first rows as they were read, and the list that they give."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from config.formats.headings import column_letter
from config.formats.layouts import Layout
from config.formats.problems import Question, TablePreview
from config.formats.writers import Cell, Export

_TOP = 5


class MenuColumn(NamedTuple):
    """One of a table's columns, with its menu. Each of the menu's values is KEY=HEADING."""

    heading: str
    cells: list[str]
    options: dict[str, str]
    value: str
    is_asked_about: bool


class Top(NamedTuple):
    headings: list[str]
    rows: list[list[Cell]]
    total: int


def table_columns(
    table: TablePreview, layout: Layout, question: Question | None
) -> list[MenuColumn]:
    asked = question.columns if question else ()
    # A menu must not seem to have answered the question that stands above it.
    is_choice = question and question.option == "column" and question.answers
    columns = []
    for at, name in enumerate(table.names):
        if not name.isascii():  # Another encoding would spell the heading differently.
            name = column_letter(at)
        options, value = {}, ""
        for column in layout.columns:
            if column.label:
                options[f"{column.key}={name}"] = column.label
                if table.positions.get(column.key) == at and not (is_choice and at in asked):
                    value = f"{column.key}={name}"
        cells = [row[at] for row in table.rows]
        heading = table.headings[at] or column_letter(at)
        columns.append(MenuColumn(heading, cells, options, value, at in asked))
    return columns


def with_same_headings(source: str, tables: Mapping[str, TablePreview]) -> list[str]:
    """Return a file's name, then those of the other tables that have its headings."""
    sources = [source]
    if source in tables and any(tables[source].headings):
        for name, table in tables.items():
            if name != source and table.headings == tables[source].headings:
                sources.append(name)
    return sources


def lacks_column(table: TablePreview, layout: Layout) -> bool:
    """Return whether the menus leave out something that every record needs."""
    needed = {column.supplies for column in layout.columns}
    supplied = {column.supplies for column in layout.columns if column.key in table.positions}
    return any(needed - supplied)


def top_of_list(export: Export, wanted: Sequence[str]) -> Top:
    """Return the first rows of a list, under those of its headings that are wanted."""
    shown = {}
    for at, heading in enumerate(export.headings):
        if heading.partition(" (")[0] in wanted:  # A weight's heading ends in its unit.
            shown[at] = heading
    rows = []
    for row in islice(export.rows, _TOP):
        rows.append([row[at] for at in shown])
    return Top(list(shown.values()), rows, sum(map(bool, export.lines)))
