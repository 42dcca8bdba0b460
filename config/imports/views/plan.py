"""The last step for a stored result, which shows what would change in it."""

from contextlib import suppress

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from config.formats.problems import Refused
from config.imports.steps import Import, Outcome
from config.imports.views.base import PendingView

_MODES = {
    "update": "Update: only what changed",
    "add": "Add: every row",
    "replace": "Replace: remove everything first",
}


class PlanView(PendingView):
    def get(self, request: HttpRequest) -> HttpResponse:
        chosen = self.chosen_import()
        try:
            if chosen.into:
                return self.draw_plan(chosen, outcome=chosen.run())
        except Refused as refused:
            if not refused.errors[0].source:  # The preview shows a fault that is in a file.
                return self.draw_plan(chosen, refusal=refused)
        return self.leave_for(self.pending.url())

    def post(self, request: HttpRequest) -> HttpResponse:
        pending, sent = self.pending, request.POST
        shown = self.chosen_import()
        if "as_new" in sent:
            pending.choose_target("")
            pending.save_choices()
            return self.leave_for(pending.url())

        # The form holds every answer that still counts.
        pending.choose_target(pending.into, sent.get("mode", "add"))
        pending.choices["keep_edits"] = sent.get("keep_edits", "on")
        pending.choices.setlist("take", sent.getlist("take"))
        for name, answer in sent.items():
            if name.startswith("answer-") and answer in ("take", "leave"):
                pending.choices.appendlist(str(answer), name.removeprefix("answer-"))
        if "answer_rest" in sent:
            with suppress(Refused):
                self._answer_rest(sent["answer_rest"] == "take")
        pending.save_choices()
        if "confirm" in sent:
            return self.store(lambda outcome: self._was_shown(outcome, shown))
        return redirect(request.path)

    def _was_shown(self, outcome: Outcome, shown: Import) -> bool:
        """Return whether this is the plan on the screen. Another answer makes another plan."""
        if not outcome.plan:
            return False
        for question in outcome.plan.questions:
            answered_alike = shown.take if question.answer else shown.leave
            if not question.is_moot and question.id not in answered_alike:
                return False
        return self.has_seen(outcome)

    def _answer_rest(self, answer: bool) -> None:
        chosen = self.chosen_import()
        chosen.other_answers = answer
        if plan := chosen.run().plan:
            for each in plan.questions:
                if each.answer is not None and not (each.is_answered_alone or each.is_moot):
                    self.pending.choices.appendlist("take" if each.answer else "leave", each.id)

    def draw_plan(
        self, chosen: Import, outcome: Outcome | None = None, refusal: Refused | None = None
    ) -> HttpResponse:
        plan = outcome and outcome.plan
        context = {"chosen": chosen, "target": chosen.into, "modes": _MODES, "refusal": refusal}
        if not plan:
            return self.draw("imports/plan.html", **context)
        groups = [
            ("gone", "−", "to remove", plan.gone),
            ("new", "+", "to add", plan.new),
            ("changed", "~", "to change", plan.changed),
            ("kept", "✎", "kept as edited", plan.kept),
            ("held", "…", "held back", plan.held),
            ("same", "=", "the same", plan.same),
        ]
        return self.draw(
            "imports/plan.html",
            outcome=outcome,
            plan=plan,
            groups=[group for group in groups if group[-1]],
            forbidden=not self.may_write(type(plan.result), plan.mode),
            **context,
        )
