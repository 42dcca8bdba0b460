"""What a file would change in a stored result, worked out before anything is written."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, Generic, Literal

from typing_extensions import TypeVar

from config.formats.problems import ASSUMED, MISSING, Problem
from config.formats.reading import Reading
from config.formats.text import BadValue, counted, quote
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
_MOST_ASKED = 3
"""A new episode or file is put beside at most this many stored ones."""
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


def pair_by_answers(asked: Sequence[tuple[PlanQuestion, int, Sequence[int]]]) -> dict[int, int]:
    """Return the file's position for each id that a yes pairs, and mark what that settles.

    Each question comes with the stored row's id, and the positions of the file's row and its twins.
    """
    pairs: dict[int, int] = {}
    used: set[int] = set()
    for alone in [True, False]:  # An answer to one question outranks an answer to all the rest.
        yeses = []
        for question, pk, positions in asked:
            if question.answer and question.is_answered_alone == alone:
                if pk in pairs or used.issuperset(positions):
                    question.is_moot = True
                else:
                    yeses.append((question, pk, positions))
        _reopen_contradictions(yeses)
        for question, pk, positions in yeses:
            free = [position for position in positions if position not in used]
            if question.answer and free:
                pairs[pk] = free[0]
                used.add(free[0])
            elif question.answer:
                question.is_moot = True
    for question, pk, positions in asked:
        if not question.answer and (pk in pairs or used.issuperset(positions)):
            question.is_moot = True
    return pairs


def _reopen_contradictions(yeses: Sequence[tuple[PlanQuestion, int, Sequence[int]]]) -> None:
    """Take away the answers that would make one row the same as two different ones."""
    of_stored = Counter(pk for _, pk, _ in yeses)
    of_file: defaultdict[int, list[str]] = defaultdict(list)
    for question, _, positions in yeses:
        of_file[positions[0]].append(question.stored)
    for question, pk, positions in yeses:
        rivals = of_file[positions[0]]
        if of_stored[pk] > 1 or (len(rivals) > len(positions) and len(set(rivals)) > 1):
            question.answer = None
            question.prompt += " Only one of the questions about this row can have a yes."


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
        id = f"{model._meta.model_name}-{pk}-{sha256(in_file.encode()).hexdigest()[:6]}"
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
        losses = []
        if self.gone:
            losses.append(f"remove {len(self.gone):,}")
        if self.lost:
            losses.append(f"take back {counted(len(self.lost), 'edit')}")
        if not losses:
            return self.mode.title()
        return ", ".join([self.mode.title(), *losses[:-1], f"and {losses[-1]}"])

    @property
    def caveats(self) -> list[Problem]:
        """An update keeps the stored values that the file lacks, so it assumes none."""
        untrue = ASSUMED if self.mode == "update" else None
        return [each for each in self.reading.caveats if each.kind != untrue]

    def describe_losses(self) -> list[str]:
        """Return a sentence for each edit that is taken back, for where nobody sees the plan."""
        return [f"This takes back someone's work on {row}." for row in self.lost[:ROWS_SHOWN]]

    def carry_out(self) -> None:
        """Write it. Call this under the lock that the plan was made under."""
        if self.open_questions:
            raise BadValue(self.open_questions[0].text)
        result = self.result
        with changing(result) as change:
            self.write(change)
            stored = result.problems
            staying = [each for each in stored if self.mode == "add" or each.source in self.spared]
            caveats = staying + self.caveats
            if not self.changes_anything and _left_out(caveats) == _left_out(stored):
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


def pair_by_rank(
    plan: Plan[Any, Any],
    model: type[Tracked],
    alike: Mapping[int, Mapping[int, tuple[int, ...]]],
    describe_stored: Callable[[int], str],
    describe_in_file: Callable[[int], str],
) -> dict[int, int]:
    """Ask which stored episode or file each new one is, and return the position for each id.

    For each position in the file, `alike` ranks the ids of those that it could be.
    """
    asked = []
    for at, ranks in sorted(alike.items()):
        for pk in sorted(ranks, key=lambda pk: (ranks[pk], pk), reverse=True)[:_MOST_ASKED]:
            question = plan.ask_if_same(model, pk, describe_stored(pk), describe_in_file(at))
            asked.append((question, pk, [at]))
    pairs = pair_by_answers(asked)
    # An open question counts as a yes for now, so that those about its rows are asked too.
    for question, pk, (at,) in asked:
        if question.answer is None and pk not in pairs and at not in pairs.values():
            pairs[pk] = at
    return pairs


def _left_out(caveats: list[Problem]) -> list[str]:
    return [each.text for each in caveats if each.kind == MISSING]
