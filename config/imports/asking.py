"""Which row is which, where a person's answers decide it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from config.imports.plans import Plan, PlanQuestion
from config.web.history.tracked import Tracked

_MOST_ASKED = 3
"""A new episode or file is put beside at most this many stored ones."""

_Asked = Sequence[tuple[PlanQuestion, int, Sequence[int]]]
"""Each question comes with a stored row's id, and the positions of a file's row and its twins."""


def pair_by_answers(asked: _Asked) -> dict[int, int]:
    """Return the file's position for each id that a yes pairs, and mark what that settles."""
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


def _reopen_contradictions(yeses: _Asked) -> None:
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


def pair_by_rank(
    plan: Plan[Any, Any],
    model: type[Tracked],
    alike: Mapping[int, Mapping[int, tuple[int, ...]]],
    last: Mapping[int, object],
    stored: Mapping[int, object],
    in_file: Sequence[object],
) -> dict[int, int]:
    """Ask which stored episode or file each new one is, and return the position for each id.

    For each position in the file, `alike` ranks the ids of those that it could be. The questions
    quote each one's `str()`.
    """
    asked = []
    for at, ranks in sorted(alike.items()):
        for pk in sorted(ranks, key=lambda pk: (ranks[pk], pk), reverse=True)[:_MOST_ASKED]:
            words = str(stored[pk]) if pk in stored else f"{last[pk]}, removed"
            question = plan.ask_if_same(model, pk, words, str(in_file[at]))
            asked.append((question, pk, [at]))
    pairs = pair_by_answers(asked)
    # An open question counts as a yes for now, so that those about its rows are asked too.
    for question, pk, (at,) in asked:
        if question.answer is None and pk not in pairs and at not in pairs.values():
            pairs[pk] = at
    return pairs
