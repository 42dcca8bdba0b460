import pytest
from django.contrib.auth.models import Group, User
from django.test import Client

from config.accounts.signing_in import welcome_link
from tests.factories import UserFactory
from tests.helpers import words
from tests.site import PASSWORD

NEW = {"username": "colleague", "password1": PASSWORD, "password2": PASSWORD}


def sign_in(user, password=PASSWORD, **headers):
    data = {"username": user.username, "password": password}
    return Client(**headers).post("/accounts/login/", data).status_code


@pytest.mark.parametrize("url", ["/accounts/login/", "/admin/login/"])
def test_with_no_account_sign_in_says_how_to_make_one(db, client, url):
    assert "createsuperuser" in words(client.get(url))
    UserFactory()
    assert "createsuperuser" not in words(client.get(url))


def test_the_first_account_link_works_once(db, client):
    link = welcome_link()
    assert client.post("/accounts/welcome/guess/", NEW).status_code == 404
    assert client.post(link, NEW, follow=True).context["user"].is_superuser
    User.objects.all().delete()
    assert Client().post(link, NEW).status_code == 404


def test_the_link_dies_when_an_account_is_made_another_way(db, client):
    link = welcome_link()
    UserFactory()
    assert client.post(link, NEW).status_code == 404
    assert welcome_link() is None


@pytest.mark.parametrize(("role", "admin_status"), [("Producers", 200), ("Viewers", 302)])
def test_adding_a_colleague_takes_one_screen(admin_client, role, admin_status):
    data = NEW | {"groups": Group.objects.get(name=role).pk}
    assert admin_client.post("/admin/auth/user/add/", data).url == "/admin/auth/user/"
    colleague = Client()
    colleague.post("/accounts/login/", {"username": "colleague", "password": PASSWORD})
    assert colleague.get("/talkshow/").status_code == 200
    assert colleague.get("/admin/talkshow/episode/").status_code == admin_status


def test_anyone_can_change_their_password(db, client):
    client.force_login(user := UserFactory(role="Viewers"))
    new = "fig-lantern-tide"
    client.post(
        "/accounts/password/",
        {"old_password": PASSWORD, "new_password1": new, "new_password2": new},
    )
    assert (sign_in(user), sign_in(user, new)) == (200, 302)


def test_failures_lock_out_one_name_from_one_address(db):
    user = UserFactory()
    for n in range(5):
        sign_in(user, "wrong", HTTP_X_FORWARDED_FOR=f"127.0.1.{n}")
    assert sign_in(user) == 429
    assert sign_in(user, REMOTE_ADDR="127.0.0.2") == 302
    assert sign_in(UserFactory()) == 302


def test_behind_a_proxy_the_address_is_the_one_that_it_appended(db, settings):
    settings.BEHIND_PROXY = True
    user = UserFactory()
    for n in range(5):
        sign_in(user, "wrong", HTTP_X_FORWARDED_FOR=f"127.0.1.{n}, 127.0.0.2")
    assert sign_in(user, HTTP_X_FORWARDED_FOR="127.0.0.2") == 429
    assert sign_in(user, HTTP_X_FORWARDED_FOR="127.0.0.2, 127.0.0.3") == 302
