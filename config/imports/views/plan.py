"""The last step for a stored result: what would change in it."""

from dataclasses import replace

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from config.formats.problems import Refused
from config.imports.choosing import choose_plan, choose_target
from config.imports.outcomes import ImportRequest, NeedsConfirmation, Outcome
from config.imports.plans import ROWS_SHOWN, Plan
from config.imports.steps import run_import
from config.imports.views.base import PendingView

_ROWS_UNFOLDED = 20
_MODES = {
    "update": "Update: bring in what has changed",
    "add": "Add: keep everything, and add every row of the file",
    "replace": "Replace: remove everything first",
}


class PlanView(PendingView):
    def get(self, request: HttpRequest) -> HttpResponse:
        asked = self.import_request()
        if asked.into:
            outcome = run_import(asked)
            if has_plan(outcome):
                return self.draw_plan(asked, outcome)
        return self.leave_for(self.pending.url())

    def post(self, request: HttpRequest) -> HttpResponse:
        shown = self.import_request()
        choices = self.pending.choices
        choose_plan(choices, request.POST)
        if "as_new" in request.POST:
            choose_target(choices, "")
        self.pending.save_choices(choices)
        if "as_new" in request.POST:
            return self.leave_for(self.pending.url())
        if "confirm" in request.POST:
            return self.store(lambda question: self._was_shown(question, shown))
        if rest := request.POST.get("answer_rest"):
            self._answer_rest(rest == "take")
        return HttpResponseRedirect(request.path)

    def _was_shown(self, question: NeedsConfirmation, shown: ImportRequest) -> bool:
        """Return whether this is the plan on the screen. Another answer makes another plan."""
        for each in question.plan.questions if question.plan else []:
            if not each.is_moot and each.id not in (shown.take if each.answer else shown.leave):
                return False
        return self.has_seen(question)

    def _answer_rest(self, answer: bool) -> None:
        outcome = run_import(replace(self.import_request(), other_answers=answer))
        if isinstance(outcome, NeedsConfirmation) and outcome.plan:
            choices = self.pending.choices
            for each in outcome.plan.questions:
                if each.answer is not None and not (each.is_answered_alone or each.is_moot):
                    choices.appendlist("take" if each.answer else "leave", each.id)
            self.pending.save_choices(choices)

    def draw_plan(self, asked: ImportRequest, outcome: Outcome) -> HttpResponse:
        assert asked.into
        context: dict[str, object] = {"asked": asked, "modes": _MODES}
        if isinstance(outcome, NeedsConfirmation) and outcome.plan:
            context["plan"] = outcome.plan
            context["diff"] = _diff(outcome.plan)
            context["revision"] = outcome.revision
            context["remarks"] = outcome.plan.caveats + outcome.reading.warnings
            context["forbidden"] = not self.may_write(asked.into, asked.mode)
        else:
            context["refusal"] = outcome
        return self.draw("imports/plan.html", target=asked.into, **context)


def has_plan(outcome: Outcome) -> bool:
    """Return whether the files were read, so that what is left is about where they go."""
    return not (isinstance(outcome, Refused) and outcome.errors[0].source)


def _diff(plan: Plan) -> list[dict[str, object]]:
    """Return the plan's rows in groups, with removals first. Those are never folded."""
    groups: list[dict[str, object]] = []
    for kind, sign, label, rows in [
        ("gone", "−", "to remove", plan.gone),
        ("new", "+", "to add", plan.new),
        ("changed", "~", "to change", plan.changed),
        ("kept", "✎", "kept as edited", plan.kept),
        ("held", "…", "held back", plan.held),
        ("same", "=", "the same", plan.same),
    ]:
        if rows:
            groups.append(
                {
                    "kind": kind,
                    "sign": sign,
                    "label": label,
                    "count": len(rows),
                    "rows": rows[:ROWS_SHOWN],
                    "open": kind != "same" and len(rows) <= _ROWS_UNFOLDED,
                }
            )
    return groups
