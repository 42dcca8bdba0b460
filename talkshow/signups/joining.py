"""The public page, where a guest sends an answer."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from config.accounts.signing_in import client_address
from config.formats.text import BadValue
from config.web.history.recording import changing
from talkshow.signups.forms import JoinForm
from talkshow.signups.models import SENDER_KEPT_FOR, Answer, SignupLink

MAX_WAITING = 500
MAX_FROM_ONE_ADDRESS = 60
"""For one episode in a day. A few dozen guests may share the studio's Wi-Fi."""


# The link is the only authority, and no cookie adds to it, so there is no request to forge.
@csrf_exempt
@login_not_required
@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest, token: str) -> HttpResponse:
    try:
        response = _respond(request, _open_link(token))
    except SignupLink.DoesNotExist:
        response = _page(request, "join_closed", status=404)
    response["Referrer-Policy"] = "no-referrer"
    response["X-Robots-Tag"] = "noindex, nofollow"
    return response


def _open_link(token: str) -> SignupLink:
    return SignupLink.objects.select_related("episode").get(token=token, episode__deleted_at=None)


def _page(request: HttpRequest, name: str, status: int = 200, **context: object) -> HttpResponse:
    return render(request, f"talkshow/{name}.html", {"shared": True, **context}, status=status)


def _respond(request: HttpRequest, link: SignupLink) -> HttpResponse:
    episode = link.episode
    show = {"title": episode.title, "date": episode.show_date}
    if request.method != "POST" and "sent" in request.GET:
        return _page(request, "join_thanks", show=show)
    sent = request.POST if request.method == "POST" else None
    form = JoinForm(sent, show_date=episode.show_date, unit=episode.unit)
    if not form.is_valid():
        return _page(request, "join", show=show, form=form)
    sender = _hash(link, client_address(request))
    answer = Answer(episode=episode, sender=sender, **form.cleaned_data)
    if press := request.POST.get("token"):
        answer.request_key = _hash(link, [press, form.cleaned_data])
    try:
        _store(answer, link)
    except BadValue as error:
        form.add_error(None, str(error))
        return _page(request, "join", status=429, show=show, form=form)
    return redirect(f"{link.get_absolute_url()}?sent")


def _hash(link: SignupLink, value: object) -> str:
    return salted_hmac(link.token, repr(value), algorithm="sha256").hexdigest()


def _store(answer: Answer, link: SignupLink) -> None:
    # First without the lock, so that a refusal waits for no writer and holds none up.
    if not _should_store(answer):
        return
    with changing() as change:
        change.lock_app(type(link.episode))
        _open_link(link.token)  # It may have ended just now.
        if _should_store(answer):
            answer.save()


def _should_store(answer: Answer) -> bool:
    """Return False for a second press, and raise BadValue past a limit."""
    answers = Answer.objects.filter(episode=answer.episode)
    if answer.request_key and answers.filter(request_key=answer.request_key).exists():
        return False
    if answers.waiting().count() >= MAX_WAITING:
        raise BadValue(
            "Sorry, the show can't take more answers just now, so yours wasn't sent. "
            "Please try again later, or tell whoever gave you this link."
        )
    recent = answers.filter(sender=answer.sender, sent_at__gt=timezone.now() - SENDER_KEPT_FOR)
    if recent.count() >= MAX_FROM_ONE_ADDRESS:
        raise BadValue(
            "Sorry, too many answers have come from your network, so yours wasn't sent. "
            "Please try again on mobile data, or tomorrow."
        )
    return True
