"""A POST makes one change, once, however often it is sent, and the answer says what it was."""

from collections.abc import Callable
from typing import TypeVar

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect

from config.formats.text import digest
from config.ops.middleware import Handler
from config.web.history.models import Change, Receipt
from config.web.history.recording import CannotChange, changing

_Response = TypeVar("_Response", bound=HttpResponseBase)


def idempotency_key(get_response: Handler) -> Handler:
    """A middleware that lets the header `Idempotency-Key` stand for the field `token`."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        key = request.headers.get("Idempotency-Key")
        if key and request.method == "POST" and not request.POST.get("token"):
            sent = request.POST.copy()
            sent["token"] = key
            request.POST = sent  # type: ignore[assignment]
        return get_response(request)

    return middleware


def idempotent(
    request: HttpRequest,
    handle: Callable[[], _Response],
    after_refusal: Callable[[], HttpResponseRedirect] | None = None,
) -> _Response | HttpResponseRedirect:
    """Run `handle` as the user's change. Sent again, its form leads where it did the first time.

    If `handle` raises CannotChange, `after_refusal` gives the response.
    """
    if request.method != "POST":
        return handle()
    key = _request_key(request)
    messages_before = len(messages.get_messages(request))
    response: _Response | HttpResponseRedirect
    with transaction.atomic():
        receipt = Receipt.claim(key) if key else None
        if receipt and receipt.destination:
            announce(request, receipt.change, already_done(receipt.change))
            return HttpResponseRedirect(receipt.destination)
        try:
            with changing(who=request.user.get_username()) as draft:
                response = handle()
            made = next(iter(draft.made.values()), None)
        except CannotChange as refusal:
            if not after_refusal:
                raise
            messages.info(request, str(refusal))
            response = after_refusal()
            made = None
        address = response.get("Location")
        is_passed_on = response.status_code == 307  # A second press must be passed on too.
        if receipt and (draft.recorded or address) and not is_passed_on:
            receipt.settle(address or request.path, draft.recorded, made)
    if draft.recorded:
        announce(request, draft.recorded, f"{draft.recorded}.")
    elif address and len(messages.get_messages(request)) == messages_before:
        messages.info(request, "Nothing needed changing.")
    return response


def _request_key(request: HttpRequest) -> str:
    """Return a key for this form with these contents, or "" for a script that sends no token."""
    if not request.POST.get("token"):
        return ""
    sent = sorted(item for item in request.POST.lists() if item[0] != "csrfmiddlewaretoken")
    return digest([request.user.pk, request.path, sent])


def already_done(change: Change | None) -> str:
    if not change:
        return "Already done: it changed nothing."
    undone = ", then undone" if Change.objects.filter(undoes=change).exists() else ""
    return f"Already done{undone}: {change}."


def announce(request: HttpRequest, change: Change | None, text: str) -> None:
    """Tell the user `text`, with an Undo button if they may undo the change."""
    if not change:
        messages.info(request, text)
    elif change.allows_undo(request.user):
        messages.success(request, text, extra_tags=str(change.pk))
    else:
        messages.success(request, text)
