"""An import's outcome, in the JSON that a script gets."""

from dataclasses import asdict

from django.http import JsonResponse

from config.formats.problems import Problem, Refused
from config.imports.plans import ROWS_SHOWN, Plan
from config.imports.steps import Outcome
from config.web.history.idempotency import already_done
from config.web.models import Result, as_json
from config.web.views.scripts import result_as_json


def refusal_answer(refused: Refused) -> JsonResponse:
    body = {"problems": as_json(refused.errors)}
    if refused.questions:
        body["questions"] = [asdict(question) for question in refused.questions]
    return JsonResponse(body, status=422)


def plan_answer(plan: Plan, revision: str) -> JsonResponse:
    body = {
        "plan": plan.counts,
        "rows": {group: rows[:ROWS_SHOWN] for group, rows in plan.rows.items()},
        "notes": plan.notes_and_losses,
        "questions": [{"id": each.id, "text": each.text} for each in plan.open_questions],
        "confirm": plan.result.into_value,
        "revision": revision,
    }
    return JsonResponse(body | _edits(plan), status=409)


def stored_answer(result: Result, outcome: Outcome) -> JsonResponse:
    result.refresh_from_db(fields=["changed_at"])
    body = result_as_json(result)
    counts = {str(rows.model._meta.model_name): rows.count() for rows in result.contents()}
    notes = []
    if outcome.repeated:
        notes = [already_done(outcome.change)]
    if outcome.plan:
        counts |= outcome.plan.counts
        notes = outcome.plan.notes_and_losses
        body |= _edits(outcome.plan)
    warnings = outcome.remarks + [Problem("", None, note) for note in notes]
    body |= {"counts": counts, "warnings": as_json(warnings)}
    return JsonResponse(body, status=201, headers={"Location": result.url()})


def _edits(plan: Plan) -> dict[str, object]:
    if not plan.keep_edits:
        return {}
    return {"kept": plan.kept[:ROWS_SHOWN], "conflicts": [asdict(each) for each in plan.conflicts]}
