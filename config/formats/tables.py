"""Finding a job's columns in a table."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, compress, count
from operator import itemgetter

from config.formats.headings import column_letter, heading_words, match_keys, split_wordings
from config.formats.numbers import FOREIGN_UNITS, KILOGRAMS, UNITS, Quantity
from config.formats.problems import Report, Row, Unreadable
from config.formats.rows import TAB
from config.formats.text import quote

_TOTALS = {"total", "totals", "sum", "grand total"}
# Two ranks that come after every known wording.
_QUESTION = 1000
_RESPONDENT = 2000
# Microsoft Forms puts whoever was signed in under this `Name`, and that may be the staff.
_RESPONDENT_HEADINGS = [["completion", "time"], ["email"], ["name"]]
_TIMESTAMPS = split_wordings(
    "timestamp, completion time, submitted at, submission date, submission time"
)
_MOST_NAMED = 12
_MOST_SEARCHED = 1000


def _heading_keys(words: list[str]) -> list[str]:
    """A heading's keys as written and, if it ends in a unit, without that."""
    has_unit = len(words) > 1 and words[-1] in UNITS
    return match_keys(words) + (match_keys(words[:-1]) if has_unit else [])


@dataclass(frozen=True)
class Column:
    """A column that a job reads, and the headings by which it is found."""

    key: str
    headings: str
    """The usual wordings, between commas, the likeliest first."""
    supplies: str = ""
    """What a table lacks without it. Columns that supply the same thing are alternatives."""
    quantity: Quantity | None = None
    label: str = ""
    """Its name in a menu. A column with none is never offered."""
    own: str = ""
    """The job's own wordings, which beat even the likeliest."""
    key_words: str = ""
    """What a form's question must hold to stand for it, between commas, the surest first."""
    aside: bool = False
    """Whether a row that holds nothing else is no record. Such columns come last."""
    is_wanted: Callable[["Header"], bool] = lambda header: True
    """Whether it is read unasked, given the columns before it."""
    not_with: str = ""
    """Words that give a question another meaning, between commas."""

    @cached_property
    def ranks(self) -> dict[str, int]:
        """Each wording's place in the order of likelihood, under its `match_keys`."""
        ranks: dict[str, int] = {}
        for rank, words in enumerate(split_wordings(self.own) + split_wordings(self.headings)):
            for key in match_keys(words):
                ranks.setdefault(key, rank)
        return ranks

    def rank(self, words: list[str]) -> int | None:
        """How likely a heading is to mean this column, from 0 up. None if it doesn't."""
        keys = _heading_keys(words) if self.quantity else match_keys(words)
        return next((self.ranks[key] for key in keys if key in self.ranks), None)

    def find_question(self, questions: Mapping[int, list[str]]) -> int | None:
        """The position of the only one of these questions that holds this column's key words."""
        misleading = split_wordings(self.not_with)
        for wording in split_wordings(self.key_words):
            holders = [at for at, words in questions.items() if set(wording).issubset(words)]
            if len(holders) != 1:
                continue
            if not any(set(words).issubset(questions[holders[0]]) for words in misleading):
                return holders[0]
        return None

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
        stamps = (at for at, words in enumerate(self.words) if words in _TIMESTAMPS)
        self.timestamp = next(stamps, None)
        """The position of the column that marks a form's export."""
        if self.timestamp is not None:
            # Microsoft Forms numbers a question that repeats one of its own headings: `Name2`.
            self.words = [heading_words(cell.rstrip("0123456789")) for cell in row.cells]
        self._candidates: dict[str, dict[int, int]] = {}
        """For each column's key, the positions that may be it, and their ranks."""
        self._find_columns()
        supplied = {column.supplies for column in columns if column.key in self.positions}
        self.missing = [column for column in columns if column.supplies not in {"", *supplied}]

    @cached_property
    def headings(self) -> list[str]:
        """As written, with an empty one for each further column that the first rows have."""
        width = max((len(row.cells) for row in self.below), default=0)
        return [*self.row.cells] + [""] * (width - len(self.row.cells))

    @cached_property
    def is_known_export(self) -> bool:
        marks = map(split_wordings, self._exports)
        return any(all(words in self.words for words in mark) for mark in marks)

    @cached_property
    def _filled(self) -> set[int]:
        return {at for row in self.below for at in compress(count(), row.cells)}

    @cached_property
    def _in_lower_case(self) -> list[str]:
        """Kept, since a very wide header may serve thousands of a Markdown file's tables."""
        return [cell.lower() for cell in self.row.cells]

    def _find_columns(self) -> None:
        # Indexed, since a header may have thousands of cells.
        index: defaultdict[str, list[int]] = defaultdict(list)
        questions = {}
        wordings = (each for column in self.columns for each in split_wordings(column.key_words))
        key_words = set(chain.from_iterable(wordings))
        for at, words in enumerate(self.words[:_MOST_SEARCHED]):
            for key in set(_heading_keys(words)):
                index[key].append(at)
            is_question = (self.timestamp is not None or "?" in words) and ":" not in words
            if is_question and not key_words.isdisjoint(words):
                questions[at] = words
        for column in self.columns:
            if column.key in self.chosen or not column.is_wanted(self):
                continue
            taken = set(self.positions.values())
            found = self._candidates[column.key] = {}
            for key in column.ranks.keys() & index.keys():
                for at in index[key]:
                    if at not in taken and (rank := column.rank(self.words[at])) is not None:
                        is_respondent = self.words[at - 2 : at + 1] == _RESPONDENT_HEADINGS
                        found[at] = _RESPONDENT if is_respondent else rank
            free = {at: questions[at] for at in questions.keys() - taken - found.keys()}
            if free and (question := column.find_question(free)) is not None:
                found[question] = _QUESTION
            if found:
                best = min(sorted(found), key=partial(self._preference, column))
                self.positions[column.key] = best

    def _preference(self, column: Column, at: int) -> tuple[bool, int, bool, bool]:
        """Sorts a column's candidates: with values first, then by rank, then by unit."""
        rank = self._candidates[column.key][at]
        words = self.words[at]
        is_metric = not KILOGRAMS.isdisjoint(words)
        return at not in self._filled, rank, column.has_wrong_unit(words), is_metric

    def words_above(self, key: str) -> list[str]:
        """The words of the heading that was taken for this column, if any was."""
        return self.words[self.positions[key]] if key in self.positions else []

    def describe(self, at: int) -> str:
        """A column as a message names it."""
        has_heading = at < len(self.row.cells) and self.row.cells[at]
        return quote(self.row.cells[at]) if has_heading else f"column {column_letter(at)}"

    def unread(self) -> Iterator[tuple[str, list[str]]]:
        """Each heading that names none of the job's columns, as written and as words."""
        for at, heading in enumerate(self.row.cells):
            if at not in self.positions.values():
                yield heading, self.words[at]

    def check(self, report: Report) -> None:
        """Refuse a header that lacks a column or names a wrong unit, and warn of any guess."""
        if self.missing:
            lacking = self.missing[0]
            cause = "The header has" if self.row.text else "With no header, there is"
            if len(self.positions) < 2 and not self.chosen:
                cause = "Lineup doesn't know these headings, so it has"
            report.ask(
                self.row, f"{cause} no column for {lacking.supplies}. Which is it?", "column"
            )
            return
        asked = []
        for column in self.columns:
            if (at := self.positions.get(column.key)) is None:
                continue
            if column.quantity and column.has_wrong_unit(self.words[at]):
                unit = column.quantity.unit
                raise self.refusal(f"The column {self.describe(at)} is not in {unit}. Convert it.")
            if column.key not in self.chosen and not self.is_known_export:
                self._check_rivals(column, at, report)
                if self._candidates[column.key][at] == _QUESTION:
                    asked.append(f"{self.describe(at)} as {column.label}")
        if asked:
            report.warn(self.row, f"Questions were read by their key words: {', '.join(asked)}.")

    def _check_rivals(self, column: Column, at: int, report: Report) -> None:
        """Warn when an unread column with values might as well have been taken."""
        found = self._candidates[column.key]
        unread = self._filled.intersection(range(len(self.words))) - set(self.positions.values())
        rivals = unread & found.keys()
        preference = self._preference(column, at)
        equals = [other for other in rivals if self._preference(column, other) == preference]
        # `Weight` beside `Weight when booked`: only the usual wording is beyond such doubt.
        usual = len(split_wordings(column.own))
        if usual < found[at] < _QUESTION:
            words = set(self.words[at])
            equals += [other for other in unread - rivals if words < set(self.words[other])]
        if found[at] == usual:
            beaten = [other for other in rivals if found[other] == _RESPONDENT]
        else:
            beaten = [other for other in rivals if found[other] != _QUESTION]
        if equals or beaten:
            rival = self.describe(min(equals or beaten))
            report.caveat(
                self.row,
                f"The column {self.describe(at)} was read, and {rival} was not. "
                "If that is the wrong one, choose the columns.",
            )

    def refusal(self, cause: str) -> Unreadable:
        return Unreadable(cause, self.row.line or 1, self.row.text)

    def body(self, rows: Iterator[Row], delimiter: str, report: Report) -> Iterator[Row]:
        """The rows below the header, with one cell for each of the job's columns, in order."""
        # A column that the table lacks is read from an empty cell at the row's end.
        places = [self.positions.get(column.key, -1) for column in self.columns]
        arrange = itemgetter(*places)
        reach = max(places)
        width = self.width
        needed = sum(not column.aside for column in self.columns)
        repeat = self._in_lower_case
        filled: set[int] = set()
        has_spare = not self.is_known_export and len({*places} - {-1}) < width
        last = self.row
        for last in rows:
            size = len(last.cells)
            cells = [*last.cells, ""]
            picked = arrange(cells) if size > reach else [cells[min(at, size)] for at in places]
            row = Row(last.line, last.text, picked)
            # An unquoted `1,200` spills into a cell with no heading. Tabs don't spill by accident.
            if size > width and delimiter != TAB:
                self.spilled.append(Row(row.line, "", picked))
                report.bad_line(
                    row,
                    f"This row has {size} cells but the header has {width}. Put quotes "
                    f"around a value that holds {quote(delimiter)}, or give the column a heading.",
                )
                continue
            if cells[0].lower() == repeat[0] and [cell.lower() for cell in last.cells] == repeat:
                report.warn_once(row, "The header is repeated here. Its repeats were skipped.")
                continue
            if has_spare or size > width:
                filled.update(compress(count(), cells))
            if picked[0] or any(picked[:needed]):
                yield row
            else:
                report.caveat(row, "Skipped: this row has nothing in the columns that are needed.")
        if _TOTALS.intersection(cell.lower().rstrip(":") for cell in last.cells[:2]):
            report.caveat(last, "This looks like a row of totals. If it is one, remove it.")
        if unread := sorted(filled.difference(places)):
            names = ", ".join(map(self.describe, unread[:_MOST_NAMED]))
            rest = f" and {len(unread) - _MOST_NAMED:,} more" if unread[_MOST_NAMED:] else ""
            report.warn(Row(self.row.line or 1, "", []), f"Columns left unread: {names}{rest}.")
