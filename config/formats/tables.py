"""Finding a job's columns in a table: by a known heading, or else by asking."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count
from operator import itemgetter

from config.formats.headings import (
    ANY_UNIT,
    column_letter,
    column_names,
    heading_words,
    match_keys,
    split_wordings,
    wording_keys,
)
from config.formats.limits import MAX_HEADER_CELLS
from config.formats.numbers import FOREIGN_UNITS, UNITS, Quantity
from config.formats.problems import Report, Row, Unreadable
from config.formats.rows import TAB
from config.formats.text import quote

_COMPLETIONS = "completion time, 完成時間, 完成时间"
TIMESTAMPS = (
    "timestamp, submitted at, submitted on, submit date, date submitted, submission date, "
    "submission time, recorded date, 時間戳記, 时间戳记, 时间戳, 提交時間, 提交时间, 提交答卷时间, "
    "填寫時間, 填写时间, 填答時間, タイムスタンプ, 타임스탬프, zeitstempel, horodateur, "
    + _COMPLETIONS
)
"""The headings that mark a form's export."""
_EMAILS = "email, 電子郵件, 电子邮件"
_TOTAL = re.compile(
    r"(?:(?:(?:grand |sub[- ]?)?totals?|averages?)(?: .*)?|overall|sum|avg|mean|median"
    r"|gesamt|summe|durchschnitt|totale|totaal|moyenne|promedio|합계|평균|[總总][數数]"
    r"|[合總总小共] ?[計计]|[總总加][和總总]|平 ?均[值數数]?)"
    r"(?: (?:weight|guests|hp))?[ .:：]*+(?:[(（].*)?",
    re.IGNORECASE,
)
TOTAL_ROW = "This row is a total or an average. Remove it or, if it is a record, change its name."
_MOST_NAMED = 12


def is_total(cell: str) -> bool:
    return _TOTAL.fullmatch(cell) is not None


@dataclass(frozen=True)
class Column:
    """A column that a job reads. Each list of wordings has commas between them."""

    key: str
    headings: str
    supplies: str = ""
    """What a table lacks without it. Columns that supply the same thing are alternatives."""
    quantity: Quantity | None = None
    label: str = ""
    """Its name in a menu. A column with none is never offered or asked about."""
    vague_headings: str = ""
    """These count only in a table that has none of `headings`."""
    key_words: str = ""
    """What a form's question must hold to stand for it, the surest first."""
    not_with: str = ""
    """Words that give a question another meaning."""
    aside: bool = False
    """Whether a row that holds nothing else is no record. Such columns come last."""
    is_wanted: Callable[["Header"], bool] = lambda header: True
    """Whether it is read unasked, given the columns before it."""

    def find_key_words(self, headings: Mapping[int, set[str]]) -> set[int]:
        """Return the positions of the headings that hold this column's key words."""
        misleading = split_wordings(self.not_with)
        for wording in split_wordings(self.key_words):
            found = set()
            for at, words in headings.items():
                if words.issuperset(wording) and not any(map(words.issuperset, misleading)):
                    found.add(at)
            if found:
                return found
        return set()

    def has_wrong_unit(self, words: list[str]) -> bool:
        if not self.quantity or FOREIGN_UNITS.isdisjoint(words):
            return False
        return words[-1] in FOREIGN_UNITS or self.quantity.spellings.isdisjoint(words)


class Header:
    """A row read as headings: which of a job's columns it names, and where."""

    def __init__(
        self,
        row: Row,
        columns: Sequence[Column],
        below: Sequence[Row] = (),
        exports: Sequence[str] = (),
        chosen: Mapping[str, int | None] | None = None,
    ) -> None:
        self.row = row
        self.columns = columns
        self.below = below
        """The rest of the file's first rows."""
        self.chosen = chosen or {}
        """The positions that a person chose, by key. None leaves that column out."""
        self.positions = {key: at for key, at in self.chosen.items() if at is not None}
        self.width = len(row.cells)
        self.dates_in_doubt = False
        self.spilled: list[Row] = []
        """The rows left out of the body for having too many cells."""
        self._exports = exports
        self.words = list(map(heading_words, row.cells))
        stamps = wording_keys(TIMESTAMPS)
        self._is_form = any("".join(words) in stamps for words in self.words)
        if self._is_form:
            # Microsoft Forms numbers a question that repeats one of its own headings: `Name2`.
            self.words = [heading_words(cell.rstrip("0123456789")) for cell in row.cells]
        # Indexed, since a header may have thousands of cells.
        self._index: defaultdict[str, set[int]] = defaultdict(set)
        for at, words in enumerate(self.words[:MAX_HEADER_CELLS]):
            keys = match_keys(words)
            if len(words) > 1 and words[-1] in UNITS:
                keys += match_keys([*words[:-1], ANY_UNIT])
            for key in keys:
                self._index[key].add(at)
        self._survey_start = set()
        """A survey's own start, beside its end, says when it was filled in."""
        if self._headed("end date"):
            self._survey_start = self._headed("start date")
        self._fitting: dict[str, list[int]] = {}
        """For each key that was not chosen, the positions that fit it equally well."""
        for column in columns:
            if column.key in self.chosen or not column.is_wanted(self):
                continue
            if found := self._find(column):
                self._fitting[column.key] = found
                self.positions[column.key] = found[0]
        supplied = {column.supplies for column in columns if column.key in self.positions}
        self.missing = [column for column in columns if column.supplies not in {"", *supplied}]

    @cached_property
    def headings(self) -> list[str]:
        """The headings as written, and an empty one for each further column of the first rows."""
        width = max((len(row.cells) for row in self.below), default=0)
        return [*self.row.cells] + [""] * (width - len(self.row.cells))

    @cached_property
    def is_known_export(self) -> bool:
        marks = map(split_wordings, self._exports)
        return any(all(words in self.words for words in mark) for mark in marks)

    @cached_property
    def _in_lower_case(self) -> list[str]:
        """The headings in lower case. One wide header may serve thousands of Markdown tables."""
        return [cell.lower() for cell in self.row.cells]

    @cached_property
    def _signed_in(self) -> set[int]:
        """The positions where Microsoft Forms names whoever was signed in, who may be staff."""
        emails = self._headed(_EMAILS)
        return {at + 2 for at in self._headed(_COMPLETIONS) if at + 1 in emails}

    @cached_property
    def _unknown(self) -> dict[int, set[str]]:
        """The words of each heading that holds a key word but is no known wording."""
        known: set[int] = set()
        key_words: set[str] = set()
        for column in self.columns:
            known |= self._headed(column.headings) | self._headed(column.vague_headings)
            key_words.update(*split_wordings(column.key_words))
        unknown = {}
        for at, words in enumerate(self.words[:MAX_HEADER_CELLS]):
            if at not in known and ":" not in words and not key_words.isdisjoint(words):
                unknown[at] = set(words)
        return unknown

    def _has_values(self, at: int) -> bool:
        return any(at < len(row.cells) and row.cells[at] for row in self.below)

    def _headed(self, wordings: str, *, with_unit: bool = False) -> set[int]:
        """Return the positions of the headings that have any of these wordings."""
        found: set[int] = set()
        for key in self._index.keys() & wording_keys(wordings, with_unit):
            found |= self._index[key]
        return found

    def _find(self, column: Column) -> list[int]:
        """Return the free positions that fit the column equally well, from left to right."""
        taken = self._survey_start.union(self.positions.values())
        is_number = column.quantity is not None
        exact = self._headed(column.headings, with_unit=is_number) - taken
        vague = self._headed(column.vague_headings, with_unit=is_number)
        if column.key_words and self._unknown:
            questions = {}
            for at, words in self._unknown.items():
                # `Weight when booked` is no question, but it casts doubt on a bare `Weight`.
                if at not in taken and (self._is_form or "?" in words or (vague and is_number)):
                    questions[at] = words
            vague |= column.find_key_words(questions)
        if not (exact or vague):
            return []
        groups = [exact - self._signed_in, vague - taken, exact]
        for group in groups:
            if with_values := sorted(filter(self._has_values, group)):
                return with_values
        for group in groups:
            if group:
                return [min(group)]
        return []

    def words_above(self, key: str) -> list[str]:
        """Return the words of the heading that was taken for this column, if any was."""
        if key not in self.positions:
            return []
        return self.words[self.positions[key]]

    def describe(self, at: int) -> str:
        """Return a column as a message names it."""
        if at < len(self.row.cells) and self.row.cells[at]:
            return quote(self.row.cells[at])
        return f"column {column_letter(at)}"

    def choice(self, key: str, at: int) -> str:
        """Return the value of the option `column` that reads this position under this key."""
        return f"{key}={column_names(self.headings, at + 1)[at]}"

    def check(self, report: Report) -> bool:
        """Ask about any column that is lacking or has a rival, and return whether all are sure."""
        if self.missing:
            cause = "The header has" if self.row.text else "With no header, there is"
            if len(self.positions) < 2 and not self.chosen:
                cause = "Lineup doesn't know these headings, so it has"
            text = f"{cause} no column for {self.missing[0].supplies}. Which column is it?"
            report.ask(self.row, text, "column")
            return False
        is_sure = True
        for column in self.columns:
            if (at := self.positions.get(column.key)) is None:
                continue
            fitting = self._fitting.get(column.key, [])
            if len(fitting) > 1 and column.label and not self.is_known_export:
                self._ask_which(column, fitting[:_MOST_NAMED], report)
                is_sure = False
            elif column.quantity and column.has_wrong_unit(self.words[at]):
                unit = column.quantity.unit
                raise self.refusal(f"The column {self.describe(at)} is not in {unit}. Convert it.")
            elif fitting:
                passed_over = self._signed_in & self._headed(column.headings) - {at}
                for other in filter(self._has_values, passed_over):
                    said = f"{self.describe(other)} says who was signed in"
                    report.warn(self.row, f"{said}, so {self.describe(at)} was read in its place.")
        return is_sure

    def _ask_which(self, column: Column, fitting: list[int], report: Report) -> None:
        answers = {}
        for at in fitting:
            label = f"{self.describe(at)}, column {column_letter(at)}"
            answers[self.choice(column.key, at)] = label
        if not column.supplies:
            answers[f"{column.key}="] = "None of them"
        text = f"More than one column could be {quote(column.label)}. Which is it?"
        report.ask(self.row, text, "column", answers, fitting)

    def refusal(self, cause: str) -> Unreadable:
        return Unreadable(cause, self.row.line or 1, self.row.text)

    def body(self, rows: Iterator[Row], delimiter: str, report: Report) -> Iterator[Row]:
        """Yield the rows below the header, each with a cell for each of the job's columns."""
        # A column that the table lacks is read from an empty cell at the row's end.
        places = [self.positions.get(column.key, -1) for column in self.columns]
        arrange = itemgetter(*places)
        reach = max(places)
        used = len(set(self.positions.values()))
        needed = sum(not column.aside for column in self.columns)
        headings = self._in_lower_case
        filled: set[int] = set()
        for whole in rows:
            size = len(whole.cells)
            cells = [*whole.cells, ""]
            picked = arrange(cells) if size > reach else [cells[min(at, size)] for at in places]
            row = Row(whole.line, whole.text, picked)
            first, name = cells[0], picked[0]
            # An unquoted `1,200` spills into a cell with no heading. Tabs don't spill by accident.
            if size > self.width and delimiter != TAB:
                self.spilled.append(Row(row.line, "", picked))
                report.bad_line(
                    row,
                    f"This row has {size} cells but the header has {self.width}. Put quotes "
                    f"around a value that holds {quote(delimiter)}, or give the column a heading.",
                )
                continue
            if first.lower() == headings[0] and list(map(str.lower, whole.cells)) == headings:
                continue
            if size > self.width or (used < self.width and not self.is_known_export):
                filled.update(compress(count(), cells))
            if not self.is_known_export and (is_total(name) or (first != name and is_total(first))):
                report.bad_line(row, TOTAL_ROW, name=name or first)
            elif name or any(picked[:needed]):
                yield row
            else:
                report.caveat(row, "Skipped: this row has nothing in the columns that are needed.")
        self._warn_of_unread(sorted(filled.difference(places)), report)

    def _warn_of_unread(self, unread: list[int], report: Report) -> None:
        names = ", ".join(map(self.describe, unread[:_MOST_NAMED]))
        if len(unread) > _MOST_NAMED:
            names += f" and {len(unread) - _MOST_NAMED:,} more"
        if unread:
            report.warn(Row(self.row.line or 1, "", []), f"Columns left unread: {names}.")
