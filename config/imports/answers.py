"""An import's outcome as a script is told it."""

from dataclasses import asdict

from django.http import JsonResponse

from config.formats.problems import Problem, Refused
from config.imports.forms import confirm_value
from config.imports.outcomes import Done, NeedsConfirmation, Outcome
from config.imports.plans import ROWS_SHOWN, Plan
from config.web.history.idempotency import already_done
from config.web.views.scripts import result_as_json


def as_json(outcome: Outcome) -> JsonResponse:
    match outcome:
        case Refused():
            return JsonResponse({"problems": [*map(asdict, outcome.errors)]}, status=422)
        case NeedsConfirmation(plan=Plan() as plan):
            body = {
                "plan": plan.counts,
                "rows": {group: rows[:ROWS_SHOWN] for group, rows in plan.rows.items()},
                "notes": plan.notes + plan.describe_losses(),
                "questions": [{"id": each.id, "text": each.text} for each in plan.open_questions],
                "confirm": confirm_value(plan),
                "revision": outcome.revision,
            }
            return JsonResponse(body | _edits(plan), status=409)
        case Done():
            return _stored(outcome)
        case _:
            return as_json(Refused([Problem("", None, "This needs a choice on the page.")], []))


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
