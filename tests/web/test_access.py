"""Walks every route, so that a new one can't go unguarded."""

import re

import pytest
from django.contrib import admin
from django.test import Client
from django.urls import URLResolver, get_resolver

from campus.models import NoteFile
from config.accounts.signing_in import welcome_link
from config.web.jobs import all_jobs
from inventory.models import Pokemon
from talkshow.models import Batch, Guest
from tests.factories import UserFactory

PUBLIC = r"accounts/login/|accounts/welcome/.*|admin/login/|\w+/(batch/)?shared/.*"
OWN_ACCOUNT = r"|accounts/(logout|password)/"
READING = (
    r"\w+/(import/template.csv)?"
    r"|\w+/(batch/)?<int:pk>/(export.<str:format>|sheet/|compare/|place/|files/<int:file>/)?"
)
# The admin sends these on to a guarded page.
ALIASES = r"admin/(r/.*|autocomplete/|\(\?P<url>.*|.*<path:object_id>/)"


def routes(patterns=None, prefix=""):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, prefix + str(each.pattern))
        else:
            yield prefix + str(each.pattern)


@pytest.fixture
def fill(db):
    """Turns a route into the address of a record that exists."""
    link = welcome_link()
    maker = Client()
    maker.force_login(user := UserFactory(role="Producers"))
    for job in all_jobs():
        maker.post(f"/{job.label}/import/", {"text": job.example * (1 + (job.label == "talkshow"))})
    guest = Guest.objects.earliest("pk")
    results = {job.label: job.result_model.objects.earliest("pk") for job in all_jobs()}
    results["talkshow/batch"] = Batch.objects.get()
    for result in results.values():
        maker.post(result.url("share"))
        result.refresh_from_db()
    admins = {f"{m._meta.app_label}/{m._meta.model_name}": m for m in admin.site._registry}

    def address(route):
        result = next((r for key, r in reversed(results.items()) if route.startswith(key)), None)
        model = admins.get("/".join(route.split("/")[1:3]))
        values = {
            "pk": result and result.pk,
            "slug": result and result.share_token,
            "format": "csv",
            "guest": guest.pk,
            "pokemon": Pokemon.objects.earliest("pk").pk,
            "file": NoteFile.objects.get().pk,
            "token": link.split("/")[-2],
            "id": user.pk,
            "object_id": getattr(model and model.objects.order_by("pk").first(), "pk", 1),
        }
        route = re.sub(r"\^?\(\?P<\w+>[^)]*\)(/?)\$?", r"campus\1", route)
        return "/" + re.sub(r"<(?:\w+:)?(\w+)>", lambda found: str(values.get(found[1], 1)), route)

    return address


def outcome(client, method, url):
    response = getattr(client, method)(url)
    if response.streaming:
        response.getvalue()
    if response.status_code == 302 and "login/" in response.url:
        return "sign in"
    return {200: "in", 302: "in", 405: "in", 403: "refused", 404: "missing"}[response.status_code]


def walk(client, fill, methods, skip=r"$^"):
    return {
        (route, method): outcome(client, method, fill(route))
        for route in routes()
        if not re.fullmatch(skip, route)
        for method in methods
    }


def test_a_stranger_reaches_only_the_public_routes(client, fill):
    seen = walk(client, fill, ["get", "post"], skip=r"admin/logout/")
    assert len(seen) > 200
    for (route, _), got in seen.items():
        assert (got == "sign in") != bool(re.fullmatch(PUBLIC, route)), route


def test_a_viewer_only_reads(client, fill):
    client.force_login(UserFactory(role="Viewers"))
    for (route, _), got in walk(client, fill, ["get", "post"], rf"{PUBLIC}|.*logout/").items():
        if route.startswith("admin/"):
            assert got == "sign in", route
        else:
            assert got == (
                "in" if re.fullmatch(f"{OWN_ACCOUNT}|{READING}", route) else "refused"
            ), route


def test_an_account_with_no_role_reads_nothing(client, fill):
    client.force_login(UserFactory())
    seen = walk(client, fill, ["get"], rf"{PUBLIC}|{OWN_ACCOUNT}|admin/.*")
    assert set(seen.values()) == {"refused"}


def test_a_producer_edits_everything_but_accounts(fill, producer):
    closed = (
        r"admin/(auth|axes)/.*|admin/(campus/\w+|talkshow/batch)/add/"
        r"|admin/campus/(mention|flag|notefile)/.*/delete/"
    )
    for (route, _), got in walk(
        producer, fill, ["get"], f"{PUBLIC}|{ALIASES}|.*axes.*history/"
    ).items():
        assert got == ("refused" if re.fullmatch(closed, route) else "in"), route


def test_a_viewer_is_offered_no_changes(client, fill):
    client.force_login(UserFactory(role="Viewers"))
    for job in all_jobs():
        page = client.get(fill(f"{job.label}/<int:pk>/")).text
        assert page.count('method="post"') == 1  # Signing out.
        assert not re.search(r"/(import|rename|delete|share|reschedule|pokemon)/", page)
