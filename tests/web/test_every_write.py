"""Walks every route that takes a POST, so that a new one can't skip the history."""

import re

import pytest
from django.db import transaction

from config.web.history.models import Change
from config.web.jobs import all_jobs
from tests.factories import EpisodeFactory, UserFactory
from tests.helpers import fields, records
from tests.routes import routes

GUEST = {"name": "Zed", "days": 3, "starting_weight": 99}
POKEMON = {"name": "Zed", "current_hp": 1, "max_hp": 2}
SELECTED = {"action": "delete_selected", "select_across": 1, "_selected_action": 1, "post": "yes"}
# For each route that writes, what to type over its form. A route that is missing fails the test.
WRITES = {
    r"(talkshow|inventory)/import/": [{"text": "Zed 3 99"}, {"text": "Zed 3 99", "into": "FIRST"}],
    r"campus/import/": [{"text": "Zed: open"}, {"text": "Zed: open", "into": "FIRST"}],
    r"\w+/(batch/)?<int:pk>/rename/": [{"title": "Zed"}],
    r"\w+/(batch/)?<int:pk>/(delete|undo|restore|dismiss)/": [{}],
    r"\w+/(batch/)?<int:pk>/(share|revoke)/": [{}],
    r".*/(withdraw|bring-back)/.*": [{}],
    r".*/<int:(guest|pokemon|notefile|mention)>/(remove|heal|faint)/": [{}],
    r"inventory/.*/pokemon/": [POKEMON],
    r"inventory/.*/pokemon/<int:pokemon>/": [POKEMON],
    r"inventory/<int:pk>/heal/": [{"all": ""}],
    r".*/guests/": [GUEST],
    r".*/signup/(accept-all|.*/accept)/": [{}],
    r".*/signup/.*/another-person/": [{"name": "Zed"}],
    r".*/guests/<int:guest>/": [GUEST],
    r".*/move/": [{"episode": "OTHER", "days": 9, "revision": "PREVIEWED"}],
    r".*/book/": [{"episode": "OTHER", "days": 9, "revision": "PREVIEWED"}],
    r"campus/<int:pk>/phrases/": [{"extra_phrases": "Zed"}],
    r"campus/<int:pk>/phrases/(add|decline)/": [{"phrase": "under-construction"}],
    r"talkshow/<int:pk>/details/": [{"title": "Zed", "new_batch": "Zed"}],
    r"campus/.*/note/": [{"place": "Zed", "comment": "under construction"}],
    r"campus/.*/mark/": [{"place": "Gym", "kind": "finished"}],
    r"campus/.*/place/rename/": [{"place": "Gym", "name": "Zed"}],
    r"campus/new/": [{"title": "Zed"}],
    r"campus/.*/unmark/": [{"place": "Gym"}],
    r"campus/.*/place/forget/": [{"name": "Gym"}],
    r"campus/.*/notes/<int:mention>/": [{"comment": "Zed"}],
    r"admin/campus/mention/add/": [{"notebook": "NOTEBOOK", "place": "Zed", "comment": "open"}],
    r"admin/campus/mention/.*/change/": [{"comment": "Zed"}],
    r"campus/.*/edit/": [{"text": "Zed: open"}],
    r"admin/campus/notefile/add/": [{"notebook": "NOTEBOOK", "name": "Zed", "text": "Zed: open"}],
    r"admin/\w+/(episode|inventory|notebook)/add/": [{"title": "Zed"}],
    r"admin/talkshow/guest/add/": [GUEST | {"episode": "EPISODE"}],
    r"admin/inventory/pokemon/add/": [POKEMON | {"inventory": "INVENTORY"}],
    r"admin/\w+/(batch|inventory|notebook)/.*/change/": [{"title": "Zed"}],
    r"admin/\w+/episode/.*/change/": [{"guests-0-days": 9, "guests-1-DELETE": "on"}],
    r"admin/\w+/(guest|pokemon|notefile)/.*/change/": [{"name": "Zed"}],
    r"admin/\w+/(batch|episode|guest|inventory|pokemon|notebook|notefile|mention)/.*/delete/": [{}],
    r"admin/\w+/(batch|episode|guest|inventory|pokemon|notebook|notefile|mention)/": [SELECTED],
}
# Accounts, and the admin's pages that answer a POST as they would a GET.
NOT_RECORDS = (
    r"accounts/.*|admin/(auth|axes)/.*|admin/(|log\w+/|password.*|jsi18n/|r/.*|.*\(\?P.*)"
    r"|admin/.*(history/|<path:object_id>/)"
    r"|.*/import/(start|<slug:pending>)/.*"  # tests/imports/ follows these steps.
    r"|.*/delete-for-good/"  # It erases the history too.
    r"|admin/talkshow/episode/paste/"  # It only reads what it is sent.
    r"|talkshow/join/.*|.*/signup/(open|close|.*/decline)/"  # Kept out of the history.
)


AREAS = [f"{where}{job.label}/" for job in all_jobs() for where in ["", "admin/"]]


def test_every_pattern_names_a_route():
    for pattern in WRITES:
        assert any(re.fullmatch(pattern, route) for route in routes()), pattern


def area_of(route):
    return next((area for area in AREAS if route.startswith(area)), "elsewhere")


@pytest.mark.parametrize("area", [*AREAS, "elsewhere"])
def test_every_write_is_one_entry_by_its_user_and_can_be_undone(client, fill, area):
    client.force_login(UserFactory(is_staff=True, is_superuser=True))
    client.post(fill("admin/talkshow/episode/<path:object_id>/change/"), dated(client, fill))
    ids = {
        "EPISODE": fill("talkshow/<int:pk>"),
        "NOTEBOOK": fill("campus/<int:pk>"),
        "OTHER": EpisodeFactory().pk,
        "INVENTORY": fill("inventory/<int:pk>"),
    }
    for route in routes():
        if area_of(route) != area or re.fullmatch(NOT_RECORDS, route):
            continue
        url = fill(route)
        if not (pattern := next((each for each in WRITES if re.fullmatch(each, route)), None)):
            assert client.post(url).status_code in (403, 405), f"add {route} to WRITES"
            continue
        ids["FIRST"] = fill(route.replace("import/", "<int:pk>"))
        for typed in WRITES[pattern]:
            typed = {key: str(ids.get(value, value)).split("/")[-1] for key, value in typed.items()}
            with transaction.atomic():
                check_write(client, url, typed)
                transaction.set_rollback(True)


def dated(client, fill):
    form = client.get(fill("admin/talkshow/episode/<path:object_id>/change/"))
    return fields(form) | {"show_date": "2027-01-01"}


def check_write(client, url, typed):
    if url.endswith("/restore/"):
        client.post(url.replace("restore", "delete"))
    if url.endswith("/share/"):
        client.post(url.replace("share", "revoke"))
    if "/bring-back/" in url:
        client.post(url.replace("bring-back", "withdraw"))
    if url.endswith("/unmark/"):
        client.post(url.replace("unmark", "mark"), typed | {"kind": "finished"})
    if url.endswith("/forget/"):
        client.post(url.replace("forget", "rename"), {"place": "Gym", "name": "Zed"})
    if url.endswith("/faint/"):
        client.post(url.replace("faint", "heal"))
    if url.endswith("/dismiss/"):
        for model in (model for job in all_jobs() for model in job.result_models):
            model.objects.update(caveats=[{"source": "f", "line": 1, "cause": "Skipped"}])
    before, last = records(), Change.objects.latest("pk").pk
    if "revision" in typed:
        typed["revision"] = client.post(url, typed).context["form"].revision
    client.get("/")  # This shows the waiting messages, whose Undo buttons have fields too.
    page = client.get(url)
    form = fields(page)
    if "/signup/" in url:
        form = fields(client.get(url.partition("signup/")[0] + "signup/"))
    is_import = url.endswith("/import/")  # Its page starts a pending import, which is stored once.
    is_selection = typed == {k: str(v) for k, v in SELECTED.items()}
    if page.status_code == 200 and not (is_import or is_selection):
        assert "token" in form, f"the form at {url} lacks its token"
    # A press that reaches the server twice.
    sent = {**form, "token": "once", **typed}
    assert [client.post(url, sent).status_code for _ in range(2)] == [302, 302], url
    assert records() != before, url
    (change,) = Change.objects.filter(pk__gt=last)
    assert change.who.startswith("user"), url
    client.post(change.undo_url, {"change": change.pk, "revive": "on"})
    for model, rows in records().items():
        # Undoing a new result leaves it in the trash.
        assert rows[: len(before[model])] == before[model], url
        assert all(row["deleted_at"] or "title" not in row for row in rows[len(before[model]) :])
