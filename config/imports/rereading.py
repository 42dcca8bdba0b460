"""“Change how this was read”: the files of an earlier import, through the import page again."""

from dataclasses import replace

from config.formats.reading import Reading
from config.formats.text import BadValue, quote
from config.imports.outcomes import ImportRequest
from config.web.history.models import Change
from config.web.history.recording import changing
from config.web.history.trash import move_to_trash
from config.web.history.undo import CannotUndo, undo
from config.web.kept_files import KeptFile
from config.web.permissions import allowed_actions

_MAX_NAMED = 10


def make_way_for_rereading(request: ImportRequest, reading: Reading) -> ImportRequest:
    """Take back the earlier import, unless the new one replaces everything anyway."""
    user, into = request.user, request.into
    file = user and KeptFile.objects.of(user).filter(change=request.again).defer("data").first()
    if not (user and into and file and file.change and file.result == into.key):
        raise BadValue("This file has been read again since. Go back to the result to see how.")

    if request.mode != "replace":
        try:
            with changing(who=user.get_username(), alone=True):
                undo(file.change)
        except CannotUndo as error:
            raise BadValue(f"The earlier reading can't be taken back. {error}") from error
        into.refresh_from_db()
        return request

    models = request.job.result_models
    needed_model = models[0] if len(reading.records) > 1 else models[-1]
    if not file.form["made"] or isinstance(into, needed_model):
        return request
    # The one result that this file made has turned out to be several, or several to be one.
    later = Change.objects.to(into.key).filter(pk__gt=file.change.pk).standing()
    if later or not allowed_actions(user, type(into))["delete"]:
        raise BadValue(
            f"Read so, this can't go into {quote(into.title)}, which has been worked on or "
            "shared, or isn't yours to delete. Import the file as new instead."
        )
    move_to_trash(into)
    return replace(request, into=None, title=into.title)


def lost_work(request: ImportRequest) -> list[str]:
    """Reading again replaces the rows, and the plan can't show all that was done to them."""
    if not (request.again and request.into and request.mode == "replace"):
        return []
    later = Change.objects.to(request.into.key).filter(pk__gt=request.again).defer("steps")
    standing = later.filter(pk__in=later.standing()).order_by("pk")
    on_rows = {request.job.row_model.permission(verb) for verb in ["add", "change", "delete"]}
    lost = [str(change) for change in standing if on_rows.intersection(change.needs)]
    if not lost:
        return []
    more = "; and more" if len(lost) > _MAX_NAMED else ""
    return [f"Reading it again drops what was done since: {'; '.join(lost[:_MAX_NAMED])}{more}."]
