"""What a reader has to say about a file, line by line."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from config.formats import limits
from config.formats.text import counted, printable, shorten

# The kinds of problem. Their values are stored with results and sent to scripts, so they are fixed.
MISSING = "missing"
"""Records are left out of the result."""
ASSUMED = "full-hp"
"""A value was assumed, because the file doesn't give it."""
ONCE = "once"
"""Reading the stored text again would not find this problem."""


@dataclass(slots=True)
class Row:
    """A line or table row as written, with its tidied cells. A line of text is one cell."""

    line: int
    text: str
    cells: Sequence[str]


TOP = Row(1, "", [])
"""The row at which a problem of a whole file is reported."""


@dataclass(frozen=True)
class Problem:
    source: str
    line: int | None
    cause: str
    text: str = ""
    kind: str = ""
    """MISSING, ASSUMED, ONCE or empty."""

    def __str__(self) -> str:
        where = f"{self.source}:{self.line}" if self.line else self.source
        return f"{where}: {self.cause}"


@dataclass(frozen=True)
class TablePreview:
    """How one file was read as a table, for a person to check and change."""

    source: str
    headings: list[str]
    names: list[str]
    """What selects each column in `ReadOptions`."""
    rows: list[list[str]]
    positions: dict[str, int]
    dates_in_doubt: bool
    """Day-first or month-first matters, and the dates don't settle it."""


@dataclass(frozen=True)
class Opening:
    """How a file starts once it is text, for a person to check its encoding or its sheet."""

    lines: list[str]
    sheets: Sequence[str]
    sheet: str


@dataclass(frozen=True)
class Question:
    """A doubt that could change the list. Nothing is stored until it has an answer."""

    source: str
    line: int
    text: str
    """Plain words for a page, which name no flag."""
    columns: Sequence[int]
    """The positions of the table's columns that it is about."""
    option: str
    """The field that answers it: `column`, `sheet`, `date_order`, or one of the job's options."""
    answers: Mapping[str, str]
    """From each value of that field to its label. It is empty where the value is typed."""

    def as_problem(self) -> Problem:
        """Return the question as a command or a script is told it, with the way to answer."""
        flag = "--" + self.option.replace("_", "-")
        ways = []
        for value, label in self.answers.items():
            ways.append(f"{flag} {shlex.quote(value)} ({label})")
        if self.option == "column":
            flag += " KEY=HEADING"
        how = " or ".join(ways) or flag
        cause = f"{self.text} Give {how}. In a script, the field is {self.option}."
        return Problem(self.source, self.line, printable(cause))


def cite_line(text: str) -> str:
    """Return a line as a problem quotes it."""
    return shorten(text.strip(), 200)


class Unreadable(Exception):
    """Nothing more can be read from this file, even by skipping lines."""

    def __init__(self, cause: str, line: int = 1, text: str = "") -> None:
        super().__init__(cause)
        self.line = line
        self.text = cite_line(text)


class OverLimit(Unreadable):
    """The file may well hold records, but the import has too much to read."""


@dataclass(eq=False)
class Refused(Exception):
    """The input has errors or open questions, so none of it may be stored."""

    errors: list[Problem]
    caveats: list[Problem]
    tables: Sequence[TablePreview] = ()
    encoding_in_doubt: bool = False
    skippable: bool = False
    """Whether skipping bad lines would let the input through."""
    over_limit: bool = False
    questions: Sequence[Question] = ()
    """Each is also among the errors, as its `as_problem()`."""
    openings: Mapping[str, Opening] = field(default_factory=dict)

    def __str__(self) -> str:
        return "\n".join(map(str, self.caveats + self.errors))


class ProblemList:
    """Keeps the first problems and counts the rest."""

    def __init__(self) -> None:
        self._kept: list[Problem] = []
        self._count = 0
        self._kind_of_rest = ""

    def __len__(self) -> int:
        return self._count

    def add(self, source: str, row: Row, cause: str, kind: str = "") -> None:
        self._count += 1
        if self._count <= limits.MAX_PROBLEMS_LISTED or kind == ASSUMED:
            self._kept.append(Problem(source, row.line, cause, cite_line(row.text), kind))
        elif kind:
            self._kind_of_rest = kind

    def listed(self) -> list[Problem]:
        """Return the problems by file and line, and then one that counts the rest."""
        sources = list(dict.fromkeys(problem.source for problem in self._kept))
        problems = sorted(self._kept, key=lambda each: (sources.index(each.source), each.line))
        if rest := self._count - len(problems):
            cause = f"And {counted(rest, 'more line')}."
            problems.append(Problem(sources[-1], None, cause, kind=self._kind_of_rest))
        return problems


class Report:
    """Collects the problems of one import, which may span several files."""

    def __init__(self, skip_bad_lines: bool = False) -> None:
        self.skip_bad_lines = skip_bad_lines
        self.source = ""
        """The name of the file that is being read."""
        self.errors = ProblemList()
        self.caveats = ProblemList()
        self.warnings = ProblemList()
        self.questions: list[Question] = []
        self.skipped: set[str] = set()
        self.encoding_in_doubt = False
        self._said: set[tuple[str, str]] = set()
        # The files share each limit, or a hundred of them would cost a hundred times as much.
        self._records = self._rows = self._lines = self._bytes = 0
        self._markdown_length = self._markdown_lines = self._markdown_steps = 0
        self.workbook_seconds = 0.0

    def error(self, row: Row, cause: str, kind: str = "", name: str = "") -> None:
        """Refuse the import, unless the user chose to go on without what is wrong."""
        if not name.strip() or printable(name) != name:
            name = ""
        if kind == MISSING:
            self.skipped.add(name)
        self.errors.add(self.source, row, cause, kind if self.skip_bad_lines else "")

    def bad_line(self, row: Row, cause: object, name: str = "") -> None:
        """Report an error that costs this line, and the record of this name, if it is skipped."""
        if self.skip_bad_lines:
            cause = f"Skipped: {cause}"
        self.error(row, str(cause), MISSING, name)

    def ask(
        self,
        row: Row,
        text: str,
        option: str,
        answers: Mapping[str, str] | None = None,
        columns: Sequence[int] = (),
    ) -> None:
        """Refuse the import until `option` settles a doubt. Skipping bad lines doesn't help.

        The parser may go on, or return no records. A file is asked the same thing only once.
        """
        if self.is_first_time(text):
            line = row.line or 1
            self.questions.append(Question(self.source, line, text, columns, option, answers or {}))

    def caveat(self, row: Row, cause: str, kind: str = "") -> None:
        """Warn that the result is incomplete or guessed. This stays with the result."""
        self.caveats.add(self.source, row, cause, kind)

    def warn(self, row: Row, cause: str) -> None:
        self.warnings.add(self.source, row, cause)

    def warn_once(self, row: Row, cause: str) -> None:
        if self.is_first_time(cause):
            self.warn(row, cause)

    def is_first_time(self, topic: str) -> bool:
        """Return whether this topic has yet to come up for this file, and note that it has."""
        is_first = (self.source, topic) not in self._said
        self._said.add((self.source, topic))
        return is_first

    def count_record(self, row: Row) -> None:
        self._records += 1
        if self._records > limits.MAX_RECORDS:
            raise OverLimit(limits.TOO_MANY, row.line)

    def count_row(self, row: Row) -> None:
        self._rows += 1
        if self._rows > limits.MAX_ROWS:
            raise OverLimit(limits.TOO_MANY, row.line)

    def count_bytes(self, size: int) -> None:
        self._bytes += size
        if self._bytes > limits.MAX_BYTES:
            raise OverLimit(limits.TOO_LARGE)

    def count_lines(self, text: str) -> None:
        self._lines += text.count("\n")
        if self._lines > limits.MAX_LINES:
            raise OverLimit(
                f"This is over the limit of {limits.MAX_LINES:,} lines for one import, blank ones "
                "included. Remove the blank lines, or import less at a time."
            )

    def count_markdown(self, text: str) -> None:
        self._markdown_length += len(text)
        if self._markdown_length > limits.MAX_MARKDOWN_LENGTH:
            raise OverLimit(
                f"This is over the limit of {limits.MAX_MARKDOWN_LENGTH:,} characters of Markdown "
                "for one import. Import less at a time."
            )
        self._markdown_lines += text.count("\n")
        if self._markdown_lines > limits.MAX_MARKDOWN_LINES:
            raise OverLimit(
                f"This is over the limit of {limits.MAX_MARKDOWN_LINES:,} lines of Markdown "
                "for one import, blank ones included. Import less at a time."
            )

    def count_markdown_steps(self, steps: int, line: int) -> None:
        self._markdown_steps += steps
        if self._markdown_steps > limits.SPARE_MARKDOWN_STEPS + self._markdown_length:
            raise OverLimit(
                "This Markdown is over the limit on markup for one import. Look here for brackets "
                "that never close, or import less at once.",
                line,
            )
