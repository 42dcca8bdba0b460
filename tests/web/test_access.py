"""Walks every route, so that a new one can't go unguarded."""

import re

import pytest
from django.contrib.auth.models import Permission
from django.contrib.contenttypes.models import ContentType
from django.db.models import Q

from config.accounts.models import AccessToken
from config.accounts.roles import Access, group_for
from config.web.history.trash import move_to_trash
from config.web.jobs import all_jobs, get_job
from inventory.models import Inventory
from talkshow.models import Episode
from talkshow.signups.models import SignupLink
from tests.factories import UserFactory
from tests.helpers import words
from tests.routes import routes

PUBLIC = r"accounts/log(in|out)/|accounts/(welcome|join)/.*|admin/login/|\w+/(batch/)?shared/.*"
PUBLIC += r"|talkshow/join/.*"
OWN_ACCOUNT = r"|accounts/(password/|tokens/.*)"
READING = (
    r"(?!trash)\w+/(import/template.csv|(batch/)?list.json)?"
    r"|\w+/(batch/)?<int:pk>/(export.<str:format>|history/|now/(export.<str:format>)?|sheet/|signup/|compare/|place/|files/)?"
)
POST_ONLY = (
    r"/(restore|(un)?mark|dismiss|forget|revoke|withdraw|bring-back|remove|faint)/"
    r"|<int:pokemon>/heal/|admin/logout/|episode/paste/"
    r"|/phrases/.|/signup/(open|close|accept-all|<int:answer>/accept)/"
)
# The admin sends these on to a guarded page.
ALIASES = r"admin/(r/.*|autocomplete/|\(\?P<url>.*|.*<path:object_id>/)"


def outcome(client, method, url):
    """A redirect is not taken for entry: it is "sign in", or else where it leads."""
    response = getattr(client, method)(url)
    if response.status_code == 302:
        return "sign in" if "login/" in response.url else re.sub(r"\d+", "N", response.url)
    return {200: "in", 403: "refused", 404: "missing", 405: "wrong method"}[response.status_code]


def opening(route):
    """What a GET of this route gives someone who is let in."""
    if found := re.fullmatch(r"admin/(\w+)/(\w+)/<path:object_id>/history/", route):
        return f"/{found[1]}/{'batch/' if found[2] == 'batch' else ''}N/history/"
    if route.endswith("/undo/"):
        return "/" + route.replace("<int:pk>", "N").replace("undo", "history")
    if "<slug:pending>" in route:  # Nobody has that pending import.
        return "/" + route.partition("<")[0]
    if re.search(POST_ONLY, route):
        return "wrong method"
    return {"inventory/": "/inventory/N/", "campus/<int:pk>/line/": "/campus/N/"}.get(route, "in")


def walk(client, fill, methods, skip=r"$^"):
    return {
        (route, method): outcome(client, method, fill(route))
        for route in routes()
        if not re.fullmatch(skip, route)
        for method in methods
    }


def test_a_stranger_reaches_only_the_public_routes(client, fill):
    seen = walk(client, fill, ["get", "post"], skip=r".*logout/")
    assert len(seen) > 200
    for (route, _), got in seen.items():
        assert (got == "sign in") != bool(re.fullmatch(PUBLIC, route)), route


def test_a_viewer_only_reads(client, fill):
    client.force_login(UserFactory(role="Viewers"))
    seen = walk(
        client, fill, ["get", "post"], rf"{PUBLIC}|.*logout/|accounts/(password/|tokens/.*)"
    )
    for (route, method), got in seen.items():
        if route.startswith("admin/"):
            assert got == "sign in", route
        elif re.fullmatch(f"|{READING}", route):
            assert got == {"get": opening(route), "post": "wrong method"}[method], route
        else:
            assert got == "refused", route


def test_an_account_with_no_role_reads_nothing(client, fill):
    client.force_login(UserFactory())
    seen = walk(client, fill, ["get"], rf"{PUBLIC}|{OWN_ACCOUNT}|admin/.*")
    assert set(seen.values()) == {"refused"}


def test_a_producer_edits_everything_but_accounts_and_erases_nothing(fill, producer):
    closed = (
        r"accounts/invite/.*|admin/(auth|axes)/.*|admin/talkshow/batch/add/"
        r"|.*/delete-for-good/"
    )
    for (route, _), got in walk(
        producer, fill, ["get"], f"{PUBLIC}|{ALIASES}|.*axes.*history/"
    ).items():
        if re.fullmatch(closed, route):
            assert got == "refused", route
        else:
            assert got == opening(route), route


def having(job, access):
    return UserFactory(role=group_for(job, access).name, is_staff=access == Access.EDIT)


@pytest.mark.parametrize("access", [Access.VIEW, Access.EDIT])
def test_an_app_that_someone_lacks_is_absent(client, fill, job, access):
    others = [each for each in all_jobs() if each != job]
    for other in others:
        other.result_model.objects.create(title="Unseen")
        move_to_trash(other.result_model.objects.latest("pk"))
        for model in other.result_models:
            model._base_manager.update(title="Unseen")
    signs = [sign for each in others for sign in [f"/{each.label}/", each.verbose_name]]
    theirs = rf"(admin/)?({'|'.join(each.label for each in others)})/.*"
    client.force_login(having(job, access))

    opened = set()
    for route in routes():
        if re.fullmatch(f"{PUBLIC}|{ALIASES}|.*logout/|.*axes.*history/", route):
            continue
        if re.fullmatch(theirs, route):
            if access == Access.VIEW:
                continue  # An editor has all of a viewer's permissions, and is refused here.
            for method in ["post"] if re.search(POST_ONLY, route) else ["get", "post"]:
                assert outcome(client, method, fill(route)) in {"refused", "sign in"}, route
        elif (page := client.get(fill(route), follow=True)).status_code == 200:
            text = page.getvalue().decode().replace(fill(route), "")  # Sign-in repeats it.
            assert not re.findall("|".join(["Unseen", *signs]), text), route
            opened.add(page.request["PATH_INFO"])
    assert {"/", fill(f"{job.label}/<int:pk>/")} <= opened
    assert ({"/admin/", "/trash/", f"/{job.label}/import/"} <= opened) == (access == Access.EDIT)


def test_the_admins_side_doors_are_closed_to_another_apps_editor(client, fill):
    client.force_login(having(get_job("inventory"), Access.EDIT))
    assert client.get("/admin/talkshow/").status_code == 404
    asked = {"app_label": "talkshow", "model_name": "guest", "field_name": "episode"}
    assert client.get("/admin/autocomplete/", asked).status_code == 403
    link, _ = SignupLink.objects.get_or_create(episode=Episode.objects.earliest("pk"))
    for record, status in [(link, 403), (link.episode, 403), (Inventory.objects.get(), 302)]:
        kind = ContentType.objects.get_for_model(record)
        assert client.get(f"/admin/r/{kind.pk}/{record.pk}/").status_code == status


def test_a_token_reaches_only_its_owners_apps(client, fill, job):
    token = AccessToken(user=having(job, Access.VIEW), name="Script").issue()
    for each in all_jobs():
        for end in ["list.json", "<int:pk>/export.csv"]:
            got = client.get(fill(f"{each.label}/{end}"), HTTP_AUTHORIZATION=f"Bearer {token}")
            assert got.status_code == (200 if each == job else 403)


def test_a_refused_file_points_only_to_an_app_that_its_sender_has(db, client):
    client.force_login(user := having(get_job("inventory"), Access.EDIT))
    sent = {"text": "Name,Days,Starting weight\nAl,30,250"}
    told = words(client.post("/inventory/import/", sent))
    assert "This doesn't look like Pokémon." in told
    assert not re.search("guests|talk show", told)
    user.groups.add(group_for(get_job("talkshow"), Access.VIEW))
    assert "It belongs in the talk show" in words(client.post("/inventory/import/", sent))


def test_someone_with_no_app_is_told_what_to_do(db, client):
    client.force_login(UserFactory())
    told = words(client.get("/"))
    assert "it has no app yet" in told
    assert not [job for job in all_jobs() if job.verbose_name in told]


def test_a_viewer_is_offered_no_changes(client, fill):
    client.force_login(UserFactory(role="Viewers"))
    for job in all_jobs():
        page = client.get(fill(f"{job.label}/<int:pk>/")).text
        forms = re.findall(r'method="post".*?</form>', page, re.S)
        assert sum("<button" in form for form in forms) == 1  # Signing out.
        assert not re.search(r"/(import|rename|delete|share|details|pokemon|trash|undo)/", page)
        assert "/undo/" not in client.get(fill(f"{job.label}/<int:pk>/history/")).text


@pytest.mark.parametrize("granted", ["inventory", "pokemon", "episode", "guest", "notebook"])
def test_whatever_an_account_is_offered_is_let_through(client, fill, granted):
    user = UserFactory()
    names = Q(codename__endswith=granted) | Q(codename__startswith="view_")
    user.user_permissions.set(Permission.objects.filter(names))
    client.force_login(user)
    pages = ["", *(f"{job.label}/<int:pk>/{end}" for job in all_jobs() for end in ["", "history/"])]
    offered = "".join(client.get(fill(route)).text for route in pages)
    for url in set(re.findall(r'href="(/(?!static/)[^"#]*)', offered)):
        page = client.get(url, follow=True)
        assert page.status_code == 200, url
        assert "login/" not in page.request["PATH_INFO"], url
    for url, change in re.findall(r'action="([^"]*undo/)".*?"change" value="(\d+)', offered, re.S):
        answer = client.post(url, {"change": change})
        assert answer.status_code == 302, url
        assert "login/" not in answer.url, url


def test_the_inventorys_own_permissions_do_not_reach_its_pokemon(client, fill):
    user = UserFactory()
    user.user_permissions.set(Permission.objects.filter(codename__endswith="_inventory"))
    client.force_login(user)
    url = fill("inventory/<int:pk>/")
    assert not re.search("Add a Pokémon|Update from|Heal", client.get(url).text)
    pk = url.split("/")[-2]
    for more in [{}, {"replace": "on", "confirm": pk}]:
        sent = {"text": "Mew 1 2", "into": pk} | more
        assert client.post("/inventory/import/", sent).status_code == 403


def test_an_episodes_permissions_do_not_reach_its_batch(client, fill):
    user = UserFactory()
    user.user_permissions.set(Permission.objects.filter(codename__regex="_(episode|guest)$"))
    client.force_login(user)
    into = fill("talkshow/batch/<int:pk>/").strip("/").partition("/")[2]
    for more in [{}, {"replace": "on", "confirm": into}]:
        sent = {"text": "Al 1 99", "into": into} | more
        assert client.post("/talkshow/import/", sent).status_code == 403


def test_an_editor_of_one_app_only_reads_another_in_the_admin(client, fill, job):
    edited = next(each for each in all_jobs() if each != job)
    client.force_login(user := having(edited, Access.EDIT))
    user.groups.add(group_for(job, Access.VIEW))
    secret = job.result_model.objects.earliest("pk").share_token
    for route in routes():
        if re.fullmatch(rf"admin/{job.label}/\w+/(.*/change/)?", route):
            page = client.get(fill(route))
            assert page.status_code == (403 if "notefile" in route else 200), route
            assert not re.search(f'{secret}|name="_save"|name="action"', page.text), route
        if re.fullmatch(rf"admin/{job.label}/.*/(add|change|delete)/", route):
            assert outcome(client, "post", fill(route)) == "refused", route
