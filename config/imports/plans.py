"""What a file would change in a stored result, worked out before anything is written."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Generic, Literal

from typing_extensions import TypeVar

from config.formats.problems import ASSUMED, MISSING, Problem
from config.formats.reading import Reading
from config.formats.text import BadValue, counted, digest, quote
from config.web.history.recording import Draft, changing
from config.web.history.tracked import Tracked, count_of
from config.web.models import Member, Result, as_json

Mode = Literal["add", "update", "replace"]
_Result = TypeVar("_Result", bound=Result, default=Result)
_Record = TypeVar("_Record", default=object)

REMOVE = "remove"
"""The id of the question whether to remove most of a result's rows."""
ROWS_SHOWN = 2000
MAX_QUESTIONS = 1000
_USUAL = ["new", "gone", "changed", "same"]
_LABELS = {"same": "the same", "conflicts": "changed by both", "held": "held back"}


@dataclass(frozen=True)
class Conflict:
    """A value that both a person and the file changed."""

    id: str
    """What to send as `take`, for the file's value."""
    row: str
    field: str
    stored: str
    in_file: str
    changed: str
    """By whom, and when."""
    taken: bool

    def __str__(self) -> str:
        outcome = "The file's is taken" if self.taken else "Lineup's stays"
        return (
            f"Both changed the {self.field} of {self.row}: Lineup has {self.stored}, changed "
            f"{self.changed}, and the file has {self.in_file}. {outcome}."
        )


@dataclass
class PlanQuestion:
    """Something that only a person can tell. Nothing is stored while it has no answer."""

    id: str
    """What to send as `take` for yes, or as `leave` for no."""
    prompt: str
    yes: str
    no: str
    answer: bool | None
    stored: str = ""
    in_file: str = ""
    is_moot: bool = False
    """Whether another answer has settled it, by giving one of its two rows to another."""
    is_answered_alone: bool = False
    """Whether its answer was given for it alone, which outranks one given for all the rest."""

    @property
    def text(self) -> str:
        if not self.stored:
            return self.prompt
        return f"{self.prompt} Lineup has “{self.stored}”, and the file has “{self.in_file}”."


@dataclass
class Plan(Generic[_Result, _Record]):
    """An app's `fill_plan` adds the rows, each in words, and says how to write them."""

    result: _Result
    row_model: type[Member]
    reading: Reading[_Record]
    mode: Mode
    keep_edits: bool = False
    take: Collection[str] = ()
    """The ids of the questions whose answer is yes, and of the conflicts that the file wins."""
    leave: Collection[str] = ()
    """The ids of the questions whose answer is no."""
    other_answers: bool | None = None
    """The answer to every other question about which row is which."""

    write: Callable[[Draft], object] = lambda change: None
    questions: list[PlanQuestion] = field(default_factory=list)
    gone: list[str] = field(default_factory=list)
    new: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    same: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    """What stays unlike the file, because someone changed it."""
    held: list[str] = field(default_factory=list)
    """What stays because a line was skipped, or because the file is only a part."""
    conflicts: list[Conflict] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)
    """People's changes that it takes back."""
    notes: list[str] = field(default_factory=list)
    """What the counts don't tell, such as a part of the file that isn't taken."""
    also: str = ""
    """What it changes of the result itself, as the history is to say it after the rows."""
    spared: Collection[str] = ()
    """The files that an update leaves alone, whose warnings therefore stay."""

    too_much_in_doubt = (
        "Too many rows that people have worked on could be others in this file for Lineup to ask "
        "about each. Import the file as new, or replace what is there."
    )

    def __str__(self) -> str:
        parts = []
        for group, count in self.counts.items():
            if count or group in _USUAL:
                parts.append(f"{count:,} {_LABELS.get(group, group)}")
        return ", ".join(parts)

    def ask(
        self, id: str, prompt: str, *, yes: str, no: str, stored: str = "", in_file: str = ""
    ) -> PlanQuestion:
        """Add a question, and return it with the answer that it has been given, if any."""
        if len(self.questions) >= MAX_QUESTIONS:
            raise BadValue(self.too_much_in_doubt)
        question = PlanQuestion(id, prompt, yes, no, None, stored, in_file)
        if id in self.take or id in self.leave:
            question.answer = id not in self.leave
            question.is_answered_alone = True
        elif id != REMOVE:
            question.answer = self.other_answers
        self.questions.append(question)
        return question

    def ask_if_same(self, model: type[Tracked], pk: int, stored: str, in_file: str) -> PlanQuestion:
        """Ask whether a stored row is this one of the file's."""
        # With the file's words in the id, an answer can't come to mean another of its rows.
        id = f"{model._meta.model_name}-{pk}-{digest(in_file)[:6]}"
        prompt = f"Is this the same {model._meta.verbose_name}?"
        return self.ask(id, prompt, yes="The same", no="Different", stored=stored, in_file=in_file)

    @property
    def open_questions(self) -> list[PlanQuestion]:
        return [each for each in self.questions if each.answer is None and not each.is_moot]

    @property
    def ids(self) -> set[str]:
        """The ids that `take` and `leave` can name. A script may answer `REMOVE` in advance."""
        questions = {question.id for question in self.questions}
        return {REMOVE} | questions | {conflict.id for conflict in self.conflicts}

    @property
    def rows(self) -> dict[str, list[str]]:
        rows = {"new": self.new, "gone": self.gone, "changed": self.changed, "same": self.same}
        if self.keep_edits:
            rows["kept"] = self.kept
        if self.held:
            rows["held"] = self.held
        return rows

    @property
    def counts(self) -> dict[str, int]:
        counts = {group: len(rows) for group, rows in self.rows.items()}
        if self.keep_edits:
            counts["conflicts"] = len(self.conflicts)
        return counts

    @property
    def changes_anything(self) -> bool:
        return bool(self.new or self.gone or self.changed or self.also)

    @property
    def has_anything_to_decide(self) -> bool:
        return self.changes_anything or bool(self.conflicts or self.questions)

    @property
    def heading(self) -> str:
        title = quote(self.result.label)
        if not self.has_anything_to_decide:
            return f"The file changes nothing in {title}"
        if self.mode == "add":
            return f"Add {count_of(self.row_model, len(self.new))} to {title}?"
        if self.mode == "update":
            return f"Update {title}?"
        return f"Replace everything in {title}?"

    @property
    def action(self) -> str:
        """The words of the button that carries it out, which name any loss."""
        if not self.has_anything_to_decide:
            return "Finish"
        removing = f"remove {len(self.gone):,}"
        taking_back = f"take back {counted(len(self.lost), 'edit')}"
        verb = self.mode.title()
        if self.gone and self.lost:
            return f"{verb}, {removing}, and {taking_back}"
        if self.gone:
            return f"{verb}, and {removing}"
        if self.lost:
            return f"{verb}, and {taking_back}"
        return verb

    @property
    def caveats(self) -> list[Problem]:
        """An update keeps the stored values that the file lacks, so it assumes none."""
        if self.mode == "update":
            return [each for each in self.reading.caveats if each.kind != ASSUMED]
        return self.reading.caveats

    @property
    def notes_and_losses(self) -> list[str]:
        return self.notes + self.losses

    @property
    def losses(self) -> list[str]:
        """A sentence for each edit that is taken back, for where nobody sees the plan."""
        return [f"This takes back someone's work on {row}." for row in self.lost[:ROWS_SHOWN]]

    def carry_out(self) -> None:
        """Write it. Call this under the lock that the plan was made under."""
        if self.open_questions:
            raise BadValue(self.open_questions[0].text)
        result = self.result
        with changing(result) as change:
            self.write(change)
            caveats = []
            for problem in result.problems:
                if self.mode == "add" or problem.source in self.spared:
                    caveats.append(problem)
            caveats += self.caveats
            if not self.changes_anything and _left_out(caveats) == _left_out(result.problems):
                return
            result.caveats = as_json(caveats)
            result.save(update_fields=["caveats"])
            new = count_of(self.row_model, len(self.new))
            change.summary = {
                "add": f"Added {new} from a file",
                "update": f"Updated from a file: {self}",
                "replace": f"Imported {new} in place of {len(self.gone):,}",
            }[self.mode]
            if self.also:
                change.summary += f"; {self.also}"


def _left_out(caveats: list[Problem]) -> list[str]:
    return [each.text for each in caveats if each.kind == MISSING]
