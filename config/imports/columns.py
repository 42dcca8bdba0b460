"""Choosing how a table is read: on the page, and remembered for a result's next file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.http import QueryDict

from config.formats.choices import ReadOptions
from config.formats.layouts import Layout
from config.formats.problems import TablePreview
from config.formats.reading import Reading
from config.formats.text import BadValue
from config.web.models import Result

_SAMPLES = 3


class Menu(NamedTuple):
    """The choice for one of a file's columns. Each value is KEY=HEADING."""

    heading: str
    name: str
    samples: list[str]
    options: list[tuple[str, str]]
    value: str


@dataclass(frozen=True)
class Chooser:
    table: TablePreview
    menus: list[Menu]
    shown: str
    """The menus' values if they only show a sure reading. Sent back, these choose nothing."""

    def keeping(self, values: Sequence[str]) -> "Chooser":
        """With the menus as they were sent, for a choice that was refused."""
        menus = [
            menu._replace(value=value) for menu, value in zip(self.menus, values, strict=False)
        ]
        return Chooser(self.table, menus, "")


def column_chooser(tables: Sequence[TablePreview], layout: Layout, chosen: bool) -> Chooser | None:
    """For the first table that is in doubt, or else the first."""
    if not tables:
        return None
    table = max(tables, key=lambda table: table.dates_in_doubt)
    offered = [column for column in layout.columns if column.label]
    taken = {table.positions.get(column.key): column.key for column in offered}
    menus = [
        Menu(
            heading,
            name,
            samples=[row[at] for row in table.rows if row[at]][:_SAMPLES],
            options=[(f"{column.key}={name}", column.label) for column in offered],
            value=f"{taken[at]}={name}" if at in taken else "",
        )
        for at, (heading, name) in enumerate(zip(table.headings, table.names, strict=True))
    ]
    shown = "" if chosen else "|".join(menu.value for menu in menus)
    return Chooser(table, menus, shown)


def chosen_columns(sent: QueryDict, layout: Layout) -> ReadOptions:
    """From each `column`, which holds KEY=HEADING."""
    values = sent.getlist("column")
    chosen = [value.partition("=")[::2] for value in values if value]
    if "columns_shown" not in sent:  # A script names some columns, as a command does.
        return {"columns": dict(chosen)}
    if not values or "|".join(values) == sent["columns_shown"]:
        return {}
    if sent.get("sheet") != sent.get("sheet_shown", sent.get("sheet")):
        return {}  # They were another sheet's columns.
    labels = {column.key: column.label for column in layout.columns if column.label}
    for key, label in labels.items():
        if sum(each == key for each, _ in chosen) > 1:
            raise BadValue(f"Two columns are marked “{label}”. Choose one of them.")
    # No heading finds the others, so leaving their menus alone answers no question about them.
    unread = {column.key: "" for column in layout.columns if column.label and column.headings}
    columns = unread | {key: name for key, name in chosen if key in labels}
    return {"likely_columns": columns, "headings": []}


def with_answer(options: ReadOptions, answer: str) -> ReadOptions:
    """With the column, as KEY=HEADING, that was chosen in answer to a parser's question."""
    key, _, heading = answer.partition("=")
    return options | {"columns": options.get("columns", {}) | {key: heading}} if key else options


def recall_options(result: Result | None) -> ReadOptions:
    """What was chosen for this result's earlier files, or for its parent's."""
    if not result:
        return {}
    own: ReadOptions = result.read_as
    return recall_options(result.parent) | own


def remember_options(result: Result, reading: Reading, options: ReadOptions) -> None:
    """Columns by heading where there is one, so that a choice outlives a new order of columns."""
    kept: ReadOptions = {}
    if date_order := options.get("date_order"):
        kept["date_order"] = date_order
    if encoding := options.get("likely_encoding"):
        kept["likely_encoding"] = encoding
    if sheet := options.get("sheet") or options.get("likely_sheet"):
        kept["likely_sheet"] = sheet
    chosen = options.get("likely_columns", {}) | options.get("columns", {})
    if chosen and reading.tables:
        table = reading.tables[0]
        kept["headings"] = table.headings
        kept["likely_columns"] = {
            key: table.names[table.positions[key]] if key in table.positions else ""
            for key in chosen
        }
    if kept:
        result.as_queryset().update(read_as=result.read_as | kept)
