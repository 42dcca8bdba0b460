"""Lines that hold a name and two numbers, as a guest's and a Pokémon's do."""

import re
from collections.abc import Sequence

from config.formats.headings import heading_words, split_wordings
from config.formats.numbers import UNITS, looks_numeric
from config.formats.problems import Row
from config.formats.rows import TAB
from config.formats.tables import TOTAL_ROW, is_total
from config.formats.text import BadValue, quote, tidy

_INNER_RECORD = re.compile(
    r"\S \d++(?: days?)?(?: ?/ ?| )\d++(?: ?(?:lbs?|kg|hp))?[,;|，；、 ]++\D", re.IGNORECASE
)
_NUMBER_OR_TYPO = re.compile(r"(?!20\d\d$)-?\d[\w.,]*+(?:/\w++)?", re.ASCII)
# Not April, May, June or August, which are names too.
_TITLE_WORDS = (
    "episode, ep, season, series, show, taping, week, part, page, set, list, box, guests, "
    "pokemon, inventory, version, monday, tuesday, wednesday, thursday, friday, saturday, sunday, "
    "january, february, march, july, september, october, november, december, 第, 名單, 名单"
)


def split_fields(row: Row) -> Sequence[str]:
    """Return a table row's cells, or a line's name and last two fields, each with its unit."""
    if len(row.cells) > 1:
        return row.cells
    rest = row.cells[0]
    numbers: list[str] = []
    while len(numbers) < 2 and " " in rest:
        rest, last = rest.rsplit(None, 1)
        if last.lower().rstrip(".") in UNITS and " " in rest:
            rest, number = rest.rsplit(None, 1)
            last = f"{number} {last}"
        numbers.insert(0, last)
    return [rest, *numbers]


def is_name_and_numbers(fields: Sequence[str]) -> bool:
    return len(fields) == 3 and looks_numeric(fields[1]) and looks_numeric(fields[2])


def may_be_record(row: Row) -> bool:
    """Return whether a line that stands where a title may is a record, if only a mistyped one."""
    fields = split_fields(row)
    if is_name_and_numbers(fields):
        return True
    words = set(heading_words(" ".join(fields)))
    if ":" in words or any(map(words.issuperset, split_wordings(_TITLE_WORDS))):
        return False
    return any(_NUMBER_OR_TYPO.fullmatch(field.partition(" ")[0]) for field in fields[1:])


def check_name(row: Row, name: str, *, is_marked: bool) -> None:
    """Refuse a name, in a file with no header, that may hold more or less than a name.

    `is_marked` says that the file has START or a count, under which `Total` is a valid name.
    """
    is_line = len(row.cells) == 1
    if not (is_marked and is_line and name.isascii()) and is_total(name):
        raise BadValue(TOTAL_ROW)
    if " " not in name:
        return
    if _INNER_RECORD.search(name):
        raise BadValue(f"The name {quote(name)} holds a whole record. Give each its own line.")
    if not is_line:
        return
    cells = row.text.strip().split(TAB)
    if len(cells) > 3 and not any(name in tidy(cell) for cell in cells):
        raise BadValue("This line has more than three columns. Remove the others.")
    is_set_apart = any(tidy(cell).endswith(name) for cell in cells[:-1])
    words = name.split()
    if (words[0].isdecimal() or words[-1].isdecimal()) and not is_set_apart:
        raise BadValue(
            f"This line has three numbers. Remove one or, if the name is {quote(name)}, "
            "put a tab after it, or give the list as a table."
        )
