"""What a person says about how to read a table, laid over what was found."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TypedDict

from config.formats import layouts
from config.formats.headings import MAX_HEADING_LENGTH, column_names, locate_column
from config.formats.layouts import Document, Fit, Heads, Layout, Shape
from config.formats.problems import TOP, Report, Row, Unreadable
from config.formats.rows import TAB
from config.formats.tables import Header
from config.formats.text import quote, shorten, tidy

_MOST_COMPARED = 100
_MOST_LISTED = 30


class ReadOptions(TypedDict, total=False):
    """A person's choices. Each `likely_` one is passed over for a file that it doesn't fit."""

    columns: dict[str, str]
    """From a column's key to a heading, a letter, or "" for none."""
    likely_columns: dict[str, str]
    headings: list[str]
    """Those of the earlier file for which `likely_columns` were chosen, if they are known."""
    likely_encoding: str
    """This is used where the encoding would have to be guessed."""
    sheet: str
    likely_sheet: str
    date_order: str
    """Whether the "day" or the "month" comes first, where the dates don't settle it."""
    by_file: Mapping[str, "ReadOptions"]
    """Choices for one file alone, by its name. They outrank the others."""
    job_options: Mapping[str, object]
    """The job's own, which go to its parser. For a stored text that is read again, `is_edit`
    says so, and `markdown` says that it is Markdown, whatever its name."""


def chosen_shape(heads: Heads, layout: Layout, options: ReadOptions) -> Shape:
    """Return how to read a file: as chosen where it can be, and else as found."""
    found = layouts.find_shape(heads, layout)
    columns = options.get("columns") or {}
    remembered = options.get("likely_columns") or {}
    likely = {}
    for column in layout.columns:
        name = remembered.get(column.key)
        if name == "" or (name and name not in columns.values()):
            likely[column.key] = name
    if likely and not (found.header and _is_stale(likely, found.header, options)):
        shape = _apply(likely | columns, found, heads, layout)
        if shape and shape.fit == Fit.HEADER:
            return shape
    if columns:
        return _apply(columns, found, heads, layout) or found
    return found


def _is_stale(likely: Mapping[str, str], header: Header, options: ReadOptions) -> bool:
    """Return whether a column was chosen by its letter, under other or unknown headings."""
    by_heading = set(likely.values()) <= {"", *header.row.cells}
    if by_heading or options.get("job_options", {}).get("is_edit"):
        return False
    headings = [shorten(each, MAX_HEADING_LENGTH) for each in header.headings[:_MOST_COMPARED]]
    return headings != options.get("headings", [])[:_MOST_COMPARED]


def table_header(shape: Shape, heads: Heads, layout: Layout) -> Header | None:
    """Return a table's header. One with none gets an empty one over the columns' fixed order."""
    rows = heads[shape.delimiter]
    width = record_width = 0
    for row in rows:
        width = max(width, len(row.cells))
        if layout.is_record(row):
            record_width = max(record_width, len(row.cells))
    if shape.header or width < 2 or shape.fit == Fit.MARKED:
        return shape.header
    keys = [column.key for column in layout.columns if column.supplies]
    header = Header(Row(0, "", [""] * width), layout.columns, rows)
    header.positions = dict(zip(keys, range(record_width), strict=False))
    return header


def _possible_headers(
    names: Mapping[str, str], found: Shape, heads: Heads, layout: Layout
) -> Iterator[tuple[str, Header]]:
    """Yield the header that was found, then each row with a chosen heading, with its delimiter."""
    header = table_header(found, heads, layout)
    if not header and found.fit != Fit.MARKED and layouts.is_tabbed(*layouts.find_grid(heads)):
        found = Shape(Fit.NONE, TAB)
        header = table_header(found, heads, layout)
    if header:
        yield found.delimiter, header
    wanted = {tidy(name).casefold() for name in names.values() if name}
    for delimiter, rows in heads.items():
        for at, row in enumerate(rows):
            has_heading = len(row.cells) > 1 and wanted.intersection(map(str.casefold, row.cells))
            if has_heading and not layouts.is_amid_text(rows, at, delimiter, layout):
                yield delimiter, Header(row, (), rows[at + 1 :])


def _apply(names: Mapping[str, str], found: Shape, heads: Heads, layout: Layout) -> Shape | None:
    """Return the table as chosen, or None if the file is no table or lacks a named column."""
    for delimiter, top in _possible_headers(names, found, heads, layout):
        if _lacking(names, top.headings):
            continue
        chosen = {key: locate_column(tidy(name), top.headings) for key, name in names.items()}
        if not top.row.line:  # With no header, the other columns keep their fixed order.
            for key, at in top.positions.items():
                if at not in chosen.values():
                    chosen.setdefault(key, at)
        # A chosen column counts as headed, so that its cells aren't taken for a spill.
        width = len(top.row.cells)
        for position in filter(None, chosen.values()):
            width = max(width, position + 1)
        row = replace(top.row, cells=top.headings[:width])
        header = Header(row, layout.columns, top.below, layout.exports, chosen)
        return layouts.table_shape(delimiter, header)
    return None


def _lacking(names: Mapping[str, str], headings: list[str]) -> str:
    """Return the first of the chosen names that is no column's, or "" if there is none."""
    for name in map(tidy, names.values()):
        if name and locate_column(name, headings) is None:
            return name
    return ""


def check_chosen(
    columns: Mapping[str, str], header: Header | None, layout: Layout, report: Report
) -> None:
    """Say what became of chosen columns that `chosen_shape` couldn't simply follow."""
    if not columns:
        return
    if unknown := columns.keys() - {column.key for column in layout.columns}:
        keys = ", ".join(column.key for column in layout.columns if column.label)
        raise Unreadable(f"{quote(min(unknown))} is not a column's key. Choose among {keys}.")
    if not header:
        if any(columns.values()):
            report.warn(TOP, "This is not a table, so the chosen columns don't apply.")
    elif not header.chosen:
        valid = ", ".join(map(quote, column_names(header.headings, _MOST_LISTED)))
        if len(header.headings) > _MOST_LISTED:
            valid += ", …"
        lacking = quote(_lacking(columns, header.headings))
        raise header.refusal(f"There is no column {lacking}. Choose among {valid}.")
    # Letters don't say whether a first row of unknown words is a header or a record.
    elif (
        header.row.line
        and set(columns.values()).isdisjoint(header.row.cells)
        and not Header(header.row, layout.columns).positions
    ):
        report.warn(header.row, "This row was read as the header.")


def choices_made(document: Document) -> ReadOptions:
    """Return the options with which `read` reads this file the same way again."""
    made: ReadOptions = {}
    if document.date_order:
        made["date_order"] = document.date_order
    header = document.header
    if header and header.chosen:
        names = column_names(header.headings, header.width)
        made["likely_columns"] = dict.fromkeys(header.chosen, "")
        for key in header.chosen.keys() & header.positions.keys():
            made["likely_columns"][key] = names[header.positions[key]]
    return made
