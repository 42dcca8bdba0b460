"""The unit of a file's weights that name none, which is remembered for a result's next file."""

from config.imports.plans import Plan
from config.web.history.recording import Draft
from talkshow.importing import updating
from talkshow.models import Batch, Episode
from talkshow.parsing.records import ParsedEpisode


def stored_unit(result: Episode | Batch) -> str | None:
    """Return the unit that was chosen last, or else pounds. None means that it must be asked."""
    if chosen := result.read_as.get("job_options", {}).get("unit"):
        return str(chosen)
    episodes = result.episodes.all() if isinstance(result, Batch) else result.as_queryset()
    return None if episodes.filter(unit="kg").exists() else "lb"


def fill_plan(plan: Plan[Episode | Batch, ParsedEpisode]) -> None:
    """Plan an update that also remembers the unit, if one was chosen."""
    updating.fill_plan(plan)
    result, write = plan.result, plan.write
    unit = plan.reading.records[0].unit_chosen

    def write_and_remember(change: Draft) -> None:
        write(change)
        result.read_as |= {"job_options": {"unit": unit}}
        result.as_queryset().update(read_as=result.read_as)

    if unit:
        plan.write = write_and_remember
