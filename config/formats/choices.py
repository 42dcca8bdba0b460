"""What a person says about how to read a table, laid over what was found."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TypedDict

from config.formats import layouts
from config.formats.headings import MAX_HEADING_LENGTH, column_names, locate_column
from config.formats.layouts import Document, Fit, Heads, Layout, Shape
from config.formats.problems import Report, Row, Unreadable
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
    job_options: Mapping[str, object]
    """The job's own, which go to its parser as they are."""


def chosen_shape(heads: Heads, layout: Layout, options: ReadOptions) -> Shape:
    """How to read a file: as chosen where it can be, and else as found."""
    found = layouts.find_shape(heads, layout)
    columns = options.get("columns") or {}
    keys = {column.key for column in layout.columns}
    likely = {
        key: name
        for key, name in (options.get("likely_columns") or {}).items()
        if key in keys and not (name and name in columns.values())
    }
    if likely and not (found.header and _is_stale(likely, found.header, options)):
        shape = _apply(likely | columns, found, heads, layout)
        if shape and shape.fit == Fit.HEADER:
            return shape
    if columns:
        return _apply(columns, found, heads, layout) or found
    return found


def _is_stale(likely: Mapping[str, str], header: Header, options: ReadOptions) -> bool:
    """Return whether a column was chosen by its letter, for a file with other headings."""
    if not (earlier := options.get("headings")):
        return False
    by_letter = any(name and name not in header.row.cells for name in likely.values())
    headings = [shorten(each, MAX_HEADING_LENGTH) for each in header.headings[:_MOST_COMPARED]]
    return by_letter and headings != earlier[:_MOST_COMPARED]


def table_header(shape: Shape, heads: Heads, layout: Layout) -> Header | None:
    """A table's header. For a table with none, an empty one over the columns' fixed order."""
    rows = heads[shape.delimiter]
    width = max((len(row.cells) for row in rows), default=0)
    if shape.header or width < 2 or shape.fit == Fit.MARKED:
        return shape.header
    record_width = max((len(row.cells) for row in rows if layout.is_record(row)), default=0)
    keys = [column.key for column in layout.columns if column.supplies][:record_width]
    header = Header(Row(0, "", [""] * width), layout.columns, rows)
    header.positions = {key: at for at, key in enumerate(keys)}
    return header


def _possible_headers(
    names: Mapping[str, str], found: Shape, heads: Heads, layout: Layout
) -> Iterator[tuple[str, Header]]:
    """Each with its delimiter: the header that was found, then any row with a chosen heading."""
    header = table_header(found, heads, layout)
    if not header and found.fit != Fit.MARKED and layouts.is_tabbed(*layouts.find_grid(heads)):
        found = Shape(Fit.NONE, TAB)
        header = table_header(found, heads, layout)
    if header:
        yield found.delimiter, header
    wanted = {name.casefold() for name in names.values() if name}
    for delimiter, rows in heads.items():
        for at, row in enumerate(rows):
            has_heading = len(row.cells) > 1 and wanted.intersection(map(str.casefold, row.cells))
            if has_heading and not layouts.is_amid_text(rows, at, delimiter, layout):
                yield delimiter, Header(row, (), rows[at + 1 :])


def _apply(names: Mapping[str, str], found: Shape, heads: Heads, layout: Layout) -> Shape | None:
    """The table as chosen. None if the file is no table, or lacks a column that is named."""
    names = {key: tidy(name) for key, name in names.items()}
    for delimiter, top in _possible_headers(names, found, heads, layout):
        chosen = {key: locate_column(name, top.headings) for key, name in names.items()}
        if any(name and chosen[key] is None for key, name in names.items()):
            continue
        if not top.row.line:  # With no header, the other columns keep their fixed order.
            kept = {key: at for key, at in top.positions.items() if at not in chosen.values()}
            chosen = {**kept, **chosen}
        # A chosen column counts as headed, so that its cells aren't taken for a spill.
        reach = max((at + 1 for at in chosen.values() if at is not None), default=0)
        row = replace(top.row, cells=top.headings[: max(reach, len(top.row.cells))])
        header = Header(row, layout.columns, top.below, layout.exports, chosen)
        return Shape(Fit.PART_OF_HEADER if header.missing else Fit.HEADER, delimiter, header)
    return None


def check_chosen(
    columns: Mapping[str, str], header: Header | None, layout: Layout, report: Report
) -> None:
    """Say what became of chosen columns that `chosen_shape` couldn't simply follow."""
    if unknown := columns.keys() - {column.key for column in layout.columns}:
        keys = ", ".join(column.key for column in layout.columns if column.label)
        raise Unreadable(f"{quote(min(unknown))} is not a column's key. Choose among {keys}.")
    if not header:
        if any(columns.values()):
            report.warn(Row(1, "", []), "This is not a table, so the chosen columns don't apply.")
    elif not header.chosen:
        raise header.refusal(_no_such_column(columns, header.headings))
    # Letters don't say whether a first row of unknown words is a header or a record.
    elif (
        header.row.line
        and set(columns.values()).isdisjoint(header.row.cells)
        and not Header(header.row, layout.columns).positions
    ):
        report.warn(header.row, "This row was read as the header.")


def _no_such_column(columns: Mapping[str, str], headings: list[str]) -> str:
    lacking = (n for n in columns.values() if n and locate_column(tidy(n), headings) is None)
    valid = ", ".join(map(quote, column_names(headings, _MOST_LISTED)))
    more = ", …" if len(headings) > _MOST_LISTED else ""
    return f"There is no column {quote(next(lacking, ''))}. Choose among {valid}{more}."


def choices_made(document: Document) -> ReadOptions:
    """The options with which `read` reads this file the same way again."""
    made: ReadOptions = {"date_order": document.date_order} if document.date_order else {}
    if (header := document.header) and header.chosen:
        names = column_names(header.headings, max(header.positions.values(), default=0) + 1)
        chosen = {key: "" if at is None else names[at] for key, at in header.chosen.items()}
        made["likely_columns"] = chosen
    return made
