"""A script with an access token can tell success from failure."""

import io
import re

import pytest
from django.core.management import call_command
from django.test import Client

from config.accounts.models import AccessToken
from config.web.history.models import Change
from inventory.models import Inventory
from tests.factories import InventoryFactory, PokemonFactory, UserFactory
from tests.helpers import upload
from tests.routes import routes

URL = "/inventory/import/"


def bearing(token):
    return Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {token}"})


def token_for(user):
    call_command("create_token", user.username, stdout=(out := io.StringIO()))
    return out.getvalue().removesuffix("\n")


@pytest.fixture
def user(db):
    return UserFactory(username="sam", role="Producers", is_staff=True)


@pytest.fixture
def script(user):
    return bearing(token_for(user))


def test_a_weekly_update(script):
    made = script.post(URL, {"file": upload("Mew 1 2")})
    assert (made.status_code, made.json()["counts"]) == (201, {"pokemon": 1})
    assert (Change.objects.get().who, dict(made.cookies)) == ("sam", {})
    sent = {"text": "Mew 2 2\nAbra 1 2", "into": made.json()["id"], "update": "on"}
    asked = script.post(URL, sent)
    plan = {"new": 1, "gone": 0, "changed": 1, "same": 0, "kept": 0, "conflicts": 0}
    assert (asked.status_code, asked.json()["plan"]) == (409, plan)
    done = script.post(URL, sent | {key: asked.json()[key] for key in ["confirm", "revision"]})
    assert (done.status_code, done.json()["counts"]) == (201, plan | {"pokemon": 2})
    assert script.get(done.json()["address"] + "export.txt").getvalue() == b"Abra 1 2\nMew 2 2\n"


def test_a_refusal_gives_each_problems_line(script):
    refused = script.post(URL, {"text": "Mew 1 2\nAbra 9 2", "skip_bad_lines": "0"})
    assert (refused.status_code, refused.json()["problems"][0]["line"]) == (422, 2)
    assert script.post(URL).status_code == 422
    assert script.get("/inventory/9/export.txt").json() == {"error": "Not Found"}


def test_the_list_is_paged(script):
    boxes = InventoryFactory.create_batch(101)
    last = script.get(script.get("/inventory/list.json").json()["next"]).json()
    assert (last["next"], [each["address"] for each in last["results"]]) == (
        None,
        [boxes[-1].url()],
    )


def test_a_token_has_its_owners_permissions_and_dies_with_the_account(user, script):
    viewer = bearing(token_for(UserFactory(role="Viewers")))
    assert viewer.get("/campus/list.json").status_code == 200
    refused = viewer.post(URL, {"text": "Mew 1 2"})
    assert refused.status_code == 403
    assert "needs edit access to this app" in refused.json()["error"]
    refused = bearing(token_for(UserFactory())).get("/campus/list.json")
    assert "needs view access to this app" in refused.json()["error"]
    user.is_active = False
    user.save()
    assert [each.get("/campus/list.json").status_code for each in (script, bearing("x"))] == [
        401
    ] * 2


def test_a_token_opens_no_other_route(script, fill):
    for route in routes():
        if not re.search("shared/|log(in|out)/|welcome/|join/", route):
            opens = re.search(r"^\w+/import/(template\.csv)?$|export\.|list\.json", route)
            assert script.get(fill(route)).status_code == (200 if opens else 401), route


def test_a_token_is_shown_once_stored_as_a_hash_and_revoked(producer):
    url = "/accounts/tokens/"
    text = re.search(r"lineup_[\w-]+", producer.post(url, {"name": "Weekly"}).text)[0]
    assert text not in producer.get(url).text + str(AccessToken.objects.values())
    stranger = Client()
    stranger.force_login(UserFactory())
    for client, status in [(stranger, 200), (producer, 401)]:
        client.post(f"{url}{AccessToken.objects.get().pk}/revoke/")
        assert bearing(text).get("/campus/list.json").status_code == status


def test_a_script_names_only_the_columns_that_need_it(script):
    table = "Nom,Current HP,Max HP\nMew,1,2"
    assert script.post(URL, {"text": table, "column": "name=Nom"}).status_code == 201
    refused = script.post(URL, {"text": table, "column": "name=Nome"})
    assert "There is no column “Nome”" in refused.json()["problems"][0]["cause"]


def test_a_missing_slash_is_a_failure(script):
    answer = script.post(URL.rstrip("/"), {"text": "Mew 1 2"})
    assert (answer.status_code, answer.json()) == (404, {"error": f"The address is {URL}"})


def test_a_resent_import_says_that_it_was_undone(script, producer):
    sent = {"text": "Abra 1 2", "into": (box := InventoryFactory()).pk, "token": "week 1"}
    assert script.post(URL, sent).json()["warnings"] == []
    producer.post(box.url("undo"))
    assert "Already done, then undone" in script.post(URL, sent).json()["warnings"][0]["cause"]


def test_a_script_that_must_wait_is_told_so_in_json(script):
    link = InventoryFactory(share_token="t").url("shared", "t") + "export.txt"
    answers = (script.get(link) for _ in range(500))
    refused = next(each for each in answers if each.status_code != 200)
    assert (refused.status_code, refused["Retry-After"], [*refused.json()]) == (429, "5", ["error"])


def test_an_update_that_changed_nothing_is_not_carried_out_when_sent_again(script):
    pk = script.post(URL, {"text": "Mew 1 2"}).json()["id"]
    sent = {"text": "Mew 1 2", "into": pk, "update": "on", "confirm": pk, "token": "week 1"}
    script.post(URL, sent)
    PokemonFactory(inventory=Inventory.objects.get())
    again = script.post(URL, sent).json()
    assert (again["counts"], again["warnings"][0]["cause"]) == (
        {"pokemon": 2},
        "Already done: it changed nothing.",
    )


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer ", "Baerer x", "lineup_x", "Basic eDp5"])
@pytest.mark.parametrize("cookie", ["", "sessionid=expired"])
def test_any_authorization_header_gets_json_and_never_a_redirect(db, header, cookie):
    script = Client(headers={"Authorization": header, "Cookie": cookie})
    answers = [script.post(URL), script.get("/campus/1/export.txt"), script.get(URL.rstrip("/"))]
    assert [(each.status_code, [*each.json()]) for each in answers] == [
        (401, ["error"]),
        (401, ["error"]),
        (404, ["error"]),
    ]


def test_a_browser_behind_a_proxy_with_its_own_password_still_gets_pages(producer):
    header = {"Authorization": "Basic eDp5"}
    assert "login/" in Client().get("/inventory/", headers=header).url
    assert "Choose a file" in producer.get(URL, headers=header).text


def test_an_idempotency_key_does_what_a_token_does(script):
    for key, inventories in [("week 1", 1), ("week 1", 1), ("week 2", 2)]:
        sent = script.post(URL, {"file": upload("Mew 1 2")}, headers={"Idempotency-Key": key})
        assert (sent.status_code, Inventory.objects.count()) == (201, inventories)
    script.post(URL, {"file": upload("Mew 1 2"), "token": "week 2"})
    assert Inventory.objects.count() == 2


def test_a_wrong_method_is_told_the_right_ones(script):
    answer = script.delete("/inventory/list.json")
    assert (answer.status_code, answer["Allow"]) == (405, "GET, HEAD, OPTIONS")


def test_too_many_files_are_refused_with_the_limit(script):
    answer = script.post("/campus/import/", {"file": [upload("A: b") for _ in range(101)]})
    assert (answer.status_code, "up to 100 files" in answer.json()["error"]) == (400, True)
