"""What a file would change in a stored result, worked out before anything is written."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Generic, Literal, Protocol

from typing_extensions import TypeVar

from config.formats.problems import ASSUMED, MISSING, Problem
from config.formats.reading import Reading
from config.formats.text import BadValue, fold, quote, to_number
from config.web.history.recording import Draft, changing
from config.web.history.tracked import Tracked, count_of
from config.web.history.wording import display_field, field_label
from config.web.imports.edits import who_changed
from config.web.imports.merging import Merge, Row, differing
from config.web.models import Member, Result, as_json

Mode = Literal["add", "update", "replace"]
_Result = TypeVar("_Result", bound=Result, default=Result)
_Record = TypeVar("_Record", default=object)

ROWS_SHOWN = 2000
_USUAL = ["new", "gone", "changed", "same"]


class _Named(Protocol):
    @property
    def name(self) -> str: ...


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


@dataclass(frozen=True)
class Offer:
    """Another way to take the file, which only a person can choose."""

    id: str
    """What to send as `take`, to choose it."""
    doubt: str
    label: str
    taken: bool


@dataclass
class Plan(Generic[_Result, _Record]):
    """A job's `fill_plan` adds the rows, each in words, and says how to write them."""

    result: _Result
    row_model: type[Member]
    reading: Reading[_Record]
    mode: Mode
    keep_edits: bool = False
    take: Collection[str] = ()
    """The ids of the conflicts that the file wins, and of the offers that are chosen."""

    write: Callable[[Draft], object] = lambda change: None
    gone: list[str] = field(default_factory=list)
    new: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    same: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    """What stays unlike the file, because someone changed it."""
    conflicts: list[Conflict] = field(default_factory=list)
    offers: list[Offer] = field(default_factory=list)
    lines: dict[str, list[str]] = field(
        default_factory=lambda: {"gone": [], "new": [], "changed": []}
    )
    """What is gone, new and changed within the rows. It is shown with them, but not counted."""
    lost: list[str] = field(default_factory=list)
    """People's changes that it takes back."""
    notes: list[str] = field(default_factory=list)
    """What the counts don't tell, such as a part of the file that isn't taken."""
    also: str = ""
    """What it changes of the result itself, as the history is to say it after the rows."""
    spared: Collection[str] = ()
    """The files that an update leaves alone, whose warnings therefore stay."""

    def __str__(self) -> str:
        labels = {"same": "the same", "conflicts": "changed by both"}
        counts = {group: count for group, count in self.counts.items() if count or group in _USUAL}
        return ", ".join(f"{count:,} {labels.get(group, group)}" for group, count in counts.items())

    @property
    def rows(self) -> dict[str, list[str]]:
        rows = {"new": self.new, "gone": self.gone, "changed": self.changed, "same": self.same}
        return rows | {"kept": self.kept} if self.keep_edits else rows

    @property
    def counts(self) -> dict[str, int]:
        counts = {group: len(rows) for group, rows in self.rows.items()}
        return counts | {"conflicts": len(self.conflicts)} if self.keep_edits else counts

    @property
    def changes_anything(self) -> bool:
        return bool(self.new or self.gone or self.changed or self.also)

    @property
    def has_anything_to_decide(self) -> bool:
        return self.changes_anything or bool(self.conflicts)

    @property
    def question(self) -> str:
        title = quote(self.result.title)
        if self.mode == "add":
            return f"Add {count_of(self.row_model, len(self.new))} to {title}?"
        if self.mode == "update":
            return f"Update {title}: {self}?"
        gone = count_of(self.row_model, len(self.gone))
        return f"Replace the {gone} in {title} with the {len(self.new):,} just read?"

    @property
    def caveats(self) -> list[Problem]:
        """An update keeps the stored values that the file lacks, so it assumes none."""
        untrue = ASSUMED if self.mode == "update" else None
        return [each for each in self.reading.caveats if each.kind != untrue]

    def check_take(self) -> None:
        known = {each.id for each in self.conflicts} | {each.id for each in self.offers}
        if unknown := [id for id in self.take if id not in known]:
            raise BadValue(f"The plan has no conflict or offer {quote(unknown[0])} to take.")

    def describe_losses(self) -> list[str]:
        """Return a sentence for each edit that is taken back, for where nobody sees the plan."""
        return [f"This takes back someone's work on {row}." for row in self.lost[:ROWS_SHOWN]]

    def on_skipped_lines(self, *sides: Mapping[int, _Named]) -> set[int]:
        """The ids of the rows that may be on a skipped line, and so aren't removed."""
        skipped = {fold(name) for name in self.reading.skipped}
        if self.mode != "update" or not skipped:
            return set()
        if "" in skipped:
            self.notes.append(
                "Nothing is removed, because Lineup can't tell what a skipped line names."
            )
            return {pk for rows in sides for pk in rows}
        names = {pk: row.name for rows in sides for pk, row in rows.items()}
        # A line that lacks a value may have lost the end of its name to the values.
        starts = {name.split()[0] for name in skipped - set(map(fold, names.values()))}
        return {
            pk
            for pk, name in names.items()
            if fold(name) in skipped or fold(name).split()[0] in starts
        }

    def taken(self, model: type[Tracked]) -> set[tuple[int, str]]:
        """`take`, as `merge_rows` wants it."""
        ids = (each.split("-") for each in self.take if each.count("-") == 2)
        return {(to_number(pk), name) for kind, pk, name in ids if kind == model._meta.model_name}

    def add_merge(
        self,
        model: type[Tracked],
        merge: Merge[Row],
        last: Mapping[int, Row],
        stored: Mapping[int, Row],
        describe: Callable[[Row], str],
        describe_change: Callable[[Row, Row], str],
    ) -> None:
        """Put a comparison into words."""
        in_conflict = {pk for pk, _ in merge.conflicts}
        self.gone += [describe(stored[pk]) for pk in merge.gone]
        self.new += map(describe, merge.new)
        for pk, row in merge.rows.items():
            if row != stored[pk]:
                self.changed.append(describe_change(stored[pk], row))
            elif pk in merge.read and pk not in merge.kept and pk not in in_conflict:
                self.same.append(describe(row))
        for pk, edit in merge.kept.items():
            row = merge.rows.get(pk) or last[pk]
            words = f"{describe(row)}: {edit} in Lineup"
            if pk in merge.dropped:
                words += "; the file has dropped it"
            elif edit == "changed":
                read = merge.read[pk]
                names = [name for name in differing(row, read) if getattr(read, name) is not None]
                words += f"; the file has {_describe_values(model, read, names)}"
            self.kept.append(words)
        for pk, edit in merge.lost.items():
            row = stored.get(pk) or last[pk]
            words = f"{describe(row)}: {edit} in Lineup"
            if edit == "changed":
                words += f", which has {_describe_values(model, row, merge.lost_fields[pk])}"
            self.lost.append(words)

        changes = who_changed(self.result, model, merge.conflicts) if merge.conflicts else {}
        for pk, name in merge.conflicts:
            change = changes.get((pk, name))
            id = f"{model._meta.model_name}-{pk}-{name}"
            conflict = Conflict(
                id=id,
                row=describe(stored[pk]),
                field=field_label(model, name),
                stored=display_field(model, name, getattr(stored[pk], name)),
                in_file=display_field(model, name, getattr(merge.read[pk], name)),
                changed=change.by_and_when if change else "earlier",
                taken=id in self.take,
            )
            self.conflicts.append(conflict)

    def carry_out(self) -> None:
        """Call it under the lock that the plan was made under."""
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


def _describe_values(model: type[Tracked], row: object, names: list[str]) -> str:
    return ", ".join(
        f"{field_label(model, name)} {display_field(model, name, getattr(row, name))}"
        for name in names
    )


def _left_out(caveats: list[Problem]) -> list[str]:
    return [each.text for each in caveats if each.kind == MISSING]
