"""The rows of a Markdown file, as the words that a reader of it sees."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from operator import attrgetter

from config.formats.layouts import Document
from config.formats.problems import Report, Row
from config.formats.rows import PLAIN, split_rows
from config.formats.tables import Column, Header
from config.formats.text import tidy

# It stands for a cell's own bar, written `\|`, while the row is split.
_BAR = "&#124;"
_WIKI_LINK = re.compile(r"\[\[(?:[^][|]*+\|)?([^][]++)\]\]")
# A rule, an empty bullet or a link's address. `[Gym]: 施工中` defines a link too, but is a note.
_NO_WORDS = re.compile(r"[-=*_+>\d.) ]*+|\[[^]]++\]: *+<?\w++://.*")


class Heading(Row):
    """It may hold a date or a note, but needn't."""


class TableRow(Row):
    """It has a cell for each of the job's columns."""


def markdown_rows(document: Document, columns: Sequence[Column], report: Report) -> Iterator[Row]:
    # Only here, so that other files don't wait for the library.
    from campus.parsing.markdown_parser import MarkdownParser

    report.count_markdown(document.text)
    parser = MarkdownParser(report)
    tidied = list(map(tidy, document.text.split("\n")))
    blocks = parser.blocks("\n".join(tidied))
    lines = {
        number: (line, opening.type == "heading_open")
        for opening, block in pairwise(blocks)
        if opening.type in ("heading_open", "paragraph_open") and block.map
        for number, line in enumerate(block.content.split("\n"), block.map[0] + 1)
    }
    tables = [each.map for each in blocks if each.type == "table_open" and each.map]
    for start, end in tables:  # To Markdown, a note just below a table is one of its rows.
        lines |= {at + 1: (tidied[at], False) for at in range(start, end)}
    for row in _text_and_tables(document, tables, columns, report):
        if "~~" in row.text:
            report.caveat(row, "Check this: the words that are struck out were read like the rest.")
        if len(row.cells) > 1:
            cells = [_without_leftovers(parser.words(cell, row.line)) for cell in row.cells]
            yield replace(row, cells=cells)
        elif row.line in lines:
            line, is_heading = lines[row.line]
            if words := _without_leftovers(parser.words(line, row.line)):
                yield (Heading if is_heading else Row)(row.line, row.text, [words])
        elif not _NO_WORDS.fullmatch(row.cells[0]):
            yield row


def _text_and_tables(
    document: Document, tables: list[list[int]], columns: Sequence[Column], report: Report
) -> Iterable[Row]:
    """The shared reader takes a file for text or for one table, and Markdown mixes them."""
    text = {row.line: row for row in split_rows(document.text, PLAIN)}
    all_lines = len(text)
    in_tables: list[Row] = []
    header = document.header  # It has the columns that a person chose.
    stops = [*(start for start, _ in tables[1:]), max(text, default=0)]
    for (start, end), stop in zip(tables, stops, strict=False):
        below = (text[at] for at in range(start + 1, stop + 1) if at in text)
        # People leave gaps between a table's rows, though Markdown ends it at the first.
        lines = [
            row
            for row in below
            if row.text.startswith("|") or ("|" in row.text and row.line <= end)
        ]
        rows = [
            Row(line.line, line.text, [cell.replace(_BAR, "|") for cell in row.cells])
            for line in lines
            for row in split_rows(line.text.replace(r"\|", _BAR), "|", lenient=True)
        ]
        if document.header and rows and document.header.row.line == rows[0].line:
            header = document.header
        elif rows and not (own := Header(rows[0], columns, rows[1:])).missing:
            header = own
        elif rows and header:
            cause = "Check this: these headings are unknown, so another table's were used."
            report.caveat(rows[0], cause)
        if header:
            body = header.body(iter(rows[1:]), "|", report)
            in_tables += (TableRow(row.line, row.text, row.cells) for row in body)
            for line in lines:
                del text[line.line]
    if len(text) == all_lines:  # No table has headings that are known.
        return document.rows
    return sorted([*text.values(), *in_tables], key=attrgetter("line"))


def _without_leftovers(text: str) -> str:
    # Markdown leaves the stars of `**Gym:**closed`, where no space follows them.
    return tidy(_WIKI_LINK.sub(r"\1", text).replace("**", ""))
