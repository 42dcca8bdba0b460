import re

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import Group, User
from django.core.management import call_command
from django.test import Client

from config.accounts.models import AccessToken, Invitation
from config.accounts.signing_in import welcome_link
from tests.factories import UserFactory
from tests.helpers import fields, words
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


def test_a_new_password_ends_the_pause(admin_client):
    user, new = UserFactory(), "fig-lantern-tide"
    for _ in range(5):
        sign_in(user, "wrong")
    paused = AccessAttempt.objects.get().attempt_time
    assert (sign_in(user), AccessAttempt.objects.get().attempt_time) == (429, paused)
    admin_client.post(f"/admin/auth/user/{user.pk}/password/", {"password1": new, "password2": new})
    assert sign_in(user, new) == 302


def test_signing_out_on_an_ended_session_leads_nowhere_wrong(db, client):
    assert client.post("/accounts/logout/").url == "/accounts/login/"
    data = {"username": UserFactory().username, "password": PASSWORD, "next": "/accounts/logout/"}
    assert client.post("/accounts/login/", data).url == "/"


@pytest.mark.parametrize("box", ["is_active", "is_staff", "is_superuser"])
def test_the_only_owner_stays_one(admin_client, admin_user, box):
    url = f"/admin/auth/user/{admin_user.pk}/change/"
    sent = {"username": "admin", "is_active": "on", "is_staff": "on", "is_superuser": "on"}
    del sent[box]
    assert "only account that can manage" in words(admin_client.post(url, sent))
    assert admin_client.get(url.replace("change", "delete")).status_code == 403
    UserFactory(is_staff=True, is_superuser=True)
    assert admin_client.post(url, sent).status_code == 302


@pytest.mark.parametrize("was", [{"role": "Producers"}, {"is_superuser": True}])
def test_whoever_is_moved_to_viewers_loses_the_admin(admin_client, was):
    user = UserFactory(username="sam", is_staff=True, **was)
    sent = {"username": "sam", "is_active": "on", "is_staff": "on"}
    sent["groups"] = Group.objects.get(name="Viewers").pk
    admin_client.post(f"/admin/auth/user/{user.pk}/change/", sent)
    assert not User.objects.get(pk=user.pk).is_staff
    assert "sam Viewers" in words(admin_client.get("/admin/auth/user/"))


def test_the_only_owner_keeps_a_password(admin_client, admin_user):
    User.objects.create_superuser("without-a-password")
    sent = {"usable_password": "false", "unset-password": ""}
    told = admin_client.post(f"/admin/auth/user/{admin_user.pk}/password/", sent)
    assert "only account that can manage" in words(told)
    assert User.objects.get(pk=admin_user.pk).has_usable_password()


def test_an_owner_revokes_a_colleagues_tokens(admin_client):
    leaver, stayer = users = UserFactory.create_batch(2)
    for user in users:
        call_command("create_token", user.username)
    admin_client.post(
        "/admin/auth/user/", {"action": "_revoke_tokens", "_selected_action": leaver.pk}
    )
    assert (leaver.access_tokens.count(), stayer.access_tokens.count()) == (0, 1)


def test_an_owner_changes_someones_access_by_app(admin_client):
    user = UserFactory(role="Producers", is_staff=True)
    user.groups.add(own := Group.objects.create(name="Ours"))
    url = f"/admin/auth/user/{user.pk}/change/"

    def save(**changes):
        sent = fields(admin_client.get(url)) | {"groups": [each.pk for each in user.groups.all()]}
        for _ in range(2):  # As on a double click.
            assert admin_client.post(url, sent | changes).status_code == 302
        user.refresh_from_db()
        return {each.name for each in user.groups.all()} - {"Ours"}, user.is_staff

    assert save(first_name="Sam") == ({"Producers"}, True)
    assert save(talkshow="none", campus="view") == ({"Inventory: edit", "Campus: view"}, True)
    assert save(inventory="view") == ({"Inventory: view", "Campus: view"}, False)
    producers = Group.objects.get(name="Producers")
    assert save(groups=[own.pk, producers.pk]) == ({"Producers"}, True)
    assert own in user.groups.all()


def test_a_colleague_is_added_with_access_by_app(admin_client):
    admin_client.post("/admin/auth/user/add/", NEW | {"inventory": "edit"})
    user = User.objects.get(username="colleague")
    assert (user.groups.get().name, user.is_staff) == ("Inventory: edit", True)


def test_the_apps_groups_add_up_to_producers_and_viewers(db):
    def held(**names):
        return set(Group.objects.filter(**names).values_list("permissions"))

    assert held(name__endswith=": edit") == held(name="Producers")
    assert held(name__endswith=": view") == held(name="Viewers")


def with_a_token():
    """Return a new viewer, and a function that tells whether their token still works."""
    user = UserFactory(role="Viewers")
    headers = {"Authorization": f"Bearer {AccessToken(user=user, name='Script').issue()}"}
    return user, lambda: Client().get("/campus/list.json", headers=headers).status_code == 200


@pytest.mark.parametrize("tick", [{}, {"keep_tokens": "off"}, {"keep_tokens": "on"}])
@pytest.mark.parametrize("way", ["own page", "admin", "disabled", "reset link"])
def test_a_new_password_ends_tokens_unless_a_tick_keeps_them(admin_client, client, way, tick):
    user, token_works = with_a_token()
    _, other_token_works = with_a_token()
    new = "fig-lantern-tide"
    typed = {"new_password1": new, "new_password2": new}
    url = f"/admin/auth/user/{user.pk}/password/"
    if way == "own page":
        client.force_login(user)
        url, sent = "/accounts/password/", typed | {"old_password": PASSWORD}
    elif way == "admin":
        client, sent = admin_client, {"password1": new, "password2": new}
    elif way == "disabled":
        client, sent = admin_client, {"usable_password": "false", "unset-password": ""}
    else:
        client, url, sent = admin_client, "/accounts/invite/reset/", {"user": user.pk}
    page = client.get(url)
    assert 'name="keep_tokens"' in page.text
    assert "keep_tokens" not in fields(page)
    answer = client.post(url, sent | tick)
    if way == "reset link":
        answer = Client().post(re.search(r"/accounts/join/[\w-]+/", answer.text)[0], typed)
    assert answer.status_code == 302
    assert (token_works(), other_token_works()) == (tick == {"keep_tokens": "on"}, True)


def test_changepassword_ends_tokens(db, monkeypatch):
    user, token_works = with_a_token()
    monkeypatch.setattr("getpass.getpass", lambda prompt: "fig-lantern-tide")
    call_command("changepassword", user.username)
    assert not token_works()


def test_a_hash_upgrade_at_sign_in_is_no_new_password(db, settings):
    user, token_works = with_a_token()
    older = "django.contrib.auth.hashers.PBKDF2SHA1PasswordHasher"
    settings.PASSWORD_HASHERS = [*settings.PASSWORD_HASHERS, older]
    User.objects.update(password=make_password(PASSWORD, hasher="pbkdf2_sha1"))
    assert sign_in(user) == 302
    assert not User.objects.get().password.startswith("pbkdf2_sha1")
    assert token_works()


@pytest.mark.parametrize("way", ["admin", "save", "update"])
def test_what_deactivating_ended_stays_ended(admin_client, admin_user, client, way):
    user, token_works = with_a_token()
    client.force_login(user)
    link = f"/accounts/join/{Invitation(user=user, made_by=admin_user).issue()}/"

    def working():
        return [token_works(), *(client.get(url).status_code == 200 for url in ["/", link])]

    url = f"/admin/auth/user/{user.pk}/change/"
    unticked = {"username": user.username, "groups": user.groups.get().pk}
    admin_client.post(url, unticked | {"is_active": "on"})
    assert working() == [True, True, True]
    if way == "admin":
        assert admin_client.post(url, unticked).status_code == 302
    elif way == "save":
        user.is_active = False
        user.save(update_fields=["is_active"])
    else:
        User.objects.filter(pk=user.pk).update(is_active=False)
    assert admin_client.post(url, unticked | {"is_active": "on"}).url == "/admin/auth/user/"
    assert working() == [False, False, False]
    assert (sign_in(user), admin_client.get("/").status_code) == (302, 200)


def test_an_owner_is_told_why_a_bulk_delete_spares_them(admin_client, admin_user):
    other = UserFactory()
    sent = {"action": "delete_selected", "_selected_action": [admin_user.pk, other.pk]}
    told = words(admin_client.post("/admin/auth/user/", sent, follow=True))
    assert "Nothing was deleted: you can't delete your own account." in told
    admin_client.post("/admin/auth/user/", sent | {"_selected_action": other.pk, "post": "yes"})
    assert User.objects.get() == admin_user


def test_only_its_owner_revokes_a_token_and_only_by_a_post(producer):
    page = producer.post("/accounts/tokens/", {"name": "Weekly"}).text
    address = re.search(r'action="([^"]*/revoke/)"', page)[1]
    stranger = Client()
    stranger.force_login(UserFactory())
    stranger.post(address)
    assert producer.get(address).status_code == 405
    assert AccessToken.objects.exists()
    assert "The token is revoked" in words(producer.post(address, follow=True))
    assert not AccessToken.objects.exists()
