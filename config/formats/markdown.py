"""A Markdown file as the rows that a reader of the page sees, each with its line's number."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from config.formats.problems import Report, Row
from config.formats.text import tidy

if TYPE_CHECKING:
    from config.formats.markdown_parser import MarkdownParser

# Front matter, HackMD's fences and tags, and comments as HTML and Obsidian write them.
_UNSEEN = re.compile(
    r"\A(---|\+\+\+)\n\S.*?\n\1$|^:::\w*+|^#{6} tags:[^\n]*+|<!--(?:(?!<!--).)*?-->|%%.*?%%",
    re.DOTALL | re.MULTILINE,
)
_STRUCK_OUT = re.compile(
    r"(?<!~)~~(?=[^\s~]).+?~~|<(del|s|strike)>(?:(?!<\1>).)*?</\1>", re.DOTALL | re.IGNORECASE
)
# What the library leaves: the stars of `**Gym:**closed`, highlights, callouts and tick boxes.
_LEFTOVER = re.compile(r"\*\*|==(?=\w)|(?<=\S)==|^\[(?:!\w++|[^]\w]|[xX])\][-+]?(?= |$)")
_WIKI_LINK = re.compile(r"\[\[(?:[^][|]*+\|)?([^][]++)\]\]")
# `[Gym]: 施工中` defines a link to the library, but its writer meant a note.
_NO_LINK = re.compile(r"^\[(?=[^][\n]++\]: *+(?!<?\w++://|mailto:|[#/.]))", re.MULTILINE)
_TABLE_RULE = re.compile(r"^(?=.*?\|)\|? *+:?-++:? *+(?:\| *+:?-++:? *+)*+\|? *+$")
_BORDERED_RULE = re.compile(r"^\|(?: *+:?-++:? *+\|){2,}+ *+$", re.MULTILINE)
_BAR = re.compile(r"(?<!\\)\|")


class Heading(Row):
    """A line that heads a section."""


class Wrapped(Row):
    """A line of a paragraph or of a list's item, other than its first."""


class TableRow(Row):
    """A row of a table, with a cell for each of that table's columns."""


class TableHead(TableRow):
    """The row that names a table's columns."""


def is_markdown(name: str, text: str) -> bool:
    """Return whether the file is named as Markdown, or holds a table as only Markdown draws it."""
    if name.lower().endswith((".md", ".markdown")):
        return True
    return "|" in text and _BORDERED_RULE.search(text) is not None


def read_page(text: str, report: Report) -> list[Row]:
    """Return the rows that hold any words. Raises OverLimit."""
    # Only here, so that other files don't wait for the library.
    from config.formats.markdown_parser import MarkdownParser

    report.count_markdown(text)
    parser = MarkdownParser(report)
    lines = text.split("\n")
    shown = _NO_LINK.sub(r"\\[", _blank_out(_UNSEEN, "\n".join(map(tidy, lines))))
    rows = []
    for opening, block in pairwise(parser.blocks(shown)):
        if block.type != "inline" or not block.map:
            continue
        first_kind = Heading if opening.type == "heading_open" else Row
        for number, (kind, parts) in enumerate(_lines(block.content, first_kind), block.map[0] + 1):
            cells = [part and _words(part, number, parser) for part in parts]
            while cells and not cells[-1]:
                cells.pop()
            if cells and len(parts) > 1:
                rows.append(kind(number, " | ".join(cells), cells))
            elif cells:
                rows.append(kind(number, lines[number - 1], cells))
    return rows


def _lines(block: str, kind: type[Row]) -> Iterator[tuple[type[Row], list[str]]]:
    """Yield each line's kind of row, and its cells with their markup."""
    lines = _blank_out(_STRUCK_OUT, block).split("\n")
    in_table = False
    for line, below in pairwise([*lines, ""]):
        is_head = _TABLE_RULE.match(below) is not None
        # People leave gaps between a table's rows, though Markdown ends it at the first.
        in_table = line.startswith("|") or ("|" in line and (is_head or in_table))
        if _TABLE_RULE.match(line):
            yield TableRow, []
        elif in_table:
            yield TableHead if is_head else TableRow, _BAR.split(line.removeprefix("|"))
        else:
            yield kind, [line]
            kind = Wrapped


def _words(marked_up: str, line: int, parser: "MarkdownParser") -> str:
    words = parser.words(marked_up.replace(r"\|", "|").strip(), line)
    return tidy(_LEFTOVER.sub("", _WIKI_LINK.sub(r"\1", words)).replace("<br>", " "))


def _blank_out(pattern: re.Pattern[str], text: str) -> str:
    """Remove what matches but for its line ends, so that the lines keep their numbers."""
    return pattern.sub(lambda found: "\n" * found[0].count("\n"), text)
