"""An import's outcome as a script is told it."""

from dataclasses import asdict

from django.http import JsonResponse

from config.formats.problems import Problem, Refused
from config.imports.outcomes import Done, Outcome
from config.imports.plans import ROWS_SHOWN, Plan
from config.web.history.idempotency import already_done
from config.web.views.scripts import result_as_json


def as_json(outcome: Outcome) -> JsonResponse:
    if isinstance(outcome, Done):
        return _stored(outcome)
    if isinstance(outcome, Refused):
        return _refused(outcome)
    plan = outcome.plan
    assert plan, "A script is never asked about a new result."
    body = {
        "plan": plan.counts,
        "rows": {group: rows[:ROWS_SHOWN] for group, rows in plan.rows.items()},
        "notes": plan.notes + plan.describe_losses(),
        "questions": [{"id": each.id, "text": each.text} for each in plan.open_questions],
        "confirm": plan.result.into_value,
        "revision": outcome.revision,
    }
    return JsonResponse(body | _edits(plan), status=409)


def _refused(refused: Refused) -> JsonResponse:
    body = {"problems": [*map(asdict, refused.errors)]}
    if refused.questions:
        body["questions"] = [*map(asdict, refused.questions)]
    return JsonResponse(body, status=422)


def _stored(done: Done) -> JsonResponse:
    result, plan = done.result, done.plan
    counts = {str(rows.model._meta.model_name): rows.count() for rows in result.contents()}
    notes = [already_done(done.change)] if done.repeated else []
    result.refresh_from_db(fields=["changed_at"])
    body = result_as_json(result)
    if plan:
        counts |= plan.counts
        notes += plan.notes + plan.describe_losses()
        body |= _edits(plan)
    warnings = [*done.caveats, *done.reading.warnings, *(Problem("", None, note) for note in notes)]
    body |= {"counts": counts, "warnings": [*map(asdict, warnings)]}
    return JsonResponse(body, status=201, headers={"Location": result.url()})


def _edits(plan: Plan) -> dict[str, object]:
    body: dict[str, object] = {}
    if plan.keep_edits:
        body |= {"kept": plan.kept[:ROWS_SHOWN], "conflicts": [*map(asdict, plan.conflicts)]}
    return body
