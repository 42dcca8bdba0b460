"""Chat exports as LINE saves them: a time, a tab, the sender, a tab and the message."""

import re
from collections.abc import Iterator

from config.formats.problems import Report, Row
from config.formats.rows import PLAIN, split_rows
from config.formats.text import tidy

# In `09:15 <tab> Library: <tab> closed`, the colon shows that there is no sender.
_TIME_AND_SENDER = re.compile(
    r"^(?:[上下]午|午[前後]|오[전후])? ?\d\d?:\d\d(?::\d\d)?(?:[ \u202f]?[AaPp][Mm])?"
    r"\t[^\t\n:：]*+\t",
    re.MULTILINE,
)
# The chat's name, and when it was saved.
_TITLE = re.compile(r"\[LINE\].*+\n(?:[^\d\n:：]++[:：] ?\d.*+\n)?")


class Message(Row):
    """Most are talk, and hold no note."""


def is_chat(text: str) -> bool:
    return "\t" in text and _TIME_AND_SENDER.search(text) is not None


def chat_rows(text: str, report: Report) -> Iterator[Row]:
    """The messages without their times and senders, and the date headings between them."""
    title_lines = title[0].count("\n") if (title := _TITLE.match(text)) else 0
    in_quotes = False
    for row in split_rows(text, PLAIN):
        if lead := _TIME_AND_SENDER.match(row.text):
            report.warn_once(row, "This was read as a chat. Its senders are no part of any place.")
            words = tidy(row.text[lead.end() :])
            # A message of several lines stands in quotes, and doubles those that it holds.
            in_quotes = words.startswith('"') and words.count('"') % 2 == 1
            if in_quotes:
                words = words[1:].replace('""', '"')
        elif in_quotes:
            in_quotes = row.text.count('"') % 2 == 0
            words = row.cells[0] if in_quotes else row.cells[0].removesuffix('"')
            words = words.replace('""', '"')
        else:
            if row.line > title_lines:
                yield row
            continue
        yield Message(row.line, row.text, [words.strip()])
