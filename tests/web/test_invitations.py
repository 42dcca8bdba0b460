import re
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.models import Group, User
from django.db.models import F
from django.test import Client

from config.accounts.models import AccessToken, Invitation
from tests.factories import UserFactory
from tests.helpers import fields, words

INVITE, RESET = "/accounts/invite/", "/accounts/invite/reset/"
SECRET = "fig-lantern-tide"
JOINING = {"username": "sam", "password1": SECRET, "password2": SECRET}
RESETTING = {"new_password1": SECRET, "new_password2": SECRET}


def link_in(page):
    return re.search(r"/accounts/join/[\w-]+/", page.text)[0]


def invite(owner, **access):
    return link_in(owner.post(INVITE, {"name": "Sam"} | (access or {"inventory": "edit"})))


@pytest.mark.parametrize(("access", "is_staff"), [("view", False), ("edit", True)])
def test_an_invitation_makes_one_account_with_the_chosen_apps(
    admin_client, client, access, is_staff
):
    link = invite(admin_client, talkshow="none", inventory=access, campus="view")
    assert Client().get(link).status_code == 200  # A chat program's preview.
    assert "too short" in words(client.post(link, JOINING | {"password1": "ab", "password2": "ab"}))
    user = client.post(link, JOINING, follow=True).context["user"]
    assert {each.name for each in user.groups.all()} == {f"Inventory: {access}", "Campus: view"}
    assert (user.username, user.is_staff, user.is_superuser) == ("sam", is_staff, False)
    assert Client().post(link, JOINING | {"username": "another"}).status_code == 404


def test_a_second_press_signs_in(admin_client):
    def press_twice(link, typed):
        sent = fields(Client().get(link)) | typed
        return [Client().post(link, sent, follow=True).context["user"].username for _ in range(2)]

    assert press_twice(invite(admin_client), JOINING) == ["sam", "sam"]
    link = link_in(admin_client.post(RESET, {"user": UserFactory(username="kim").pk}))
    assert press_twice(link, RESETTING) == ["kim", "kim"]


def test_neither_a_link_nor_a_password_sent_to_a_dead_one_is_stored(admin_client, client):
    token = invite(admin_client).split("/")[-2]
    assert token not in str(Invitation.objects.values().get()) + admin_client.get(INVITE).text
    assert client.post("/accounts/join/mistyped/", JOINING | RESETTING).status_code == 404
    assert SECRET not in AccessAttempt.objects.get().post_data


def test_a_link_lasts_a_week(admin_client, client):
    link = invite(admin_client)
    for passed, status in [(timedelta(days=6, hours=23), 200), (timedelta(hours=1), 404)]:
        Invitation.objects.update(expires_at=F("expires_at") - passed)
        assert client.get(link).status_code == status
    assert client.post(link, JOINING).status_code == 404
    assert "Revoke" not in words(admin_client.get(INVITE))


def test_an_owner_revokes_a_link(admin_client, client):
    link = invite(admin_client)
    page = admin_client.get(INVITE)
    assert "Sam Inventory: edit · from admin" in words(page)
    revoke = re.search(r'action="([^"]*/revoke/)"', page.text)[1]
    assert "The link is revoked" in words(admin_client.post(revoke, follow=True))
    assert "already been used or revoked" in words(admin_client.post(revoke, follow=True))
    assert client.post(link, JOINING).status_code == 404


def test_a_new_link_for_the_same_person_replaces_the_old(admin_client, client):
    first = invite(admin_client)
    page = admin_client.post(INVITE, {"name": "Sam", "campus": "view"})
    assert "replaces the earlier link for Sam" in words(page)
    assert [client.get(link).status_code for link in [first, link_in(page)]] == [404, 200]


@pytest.mark.parametrize("lost", ["is_active", "is_staff", "is_superuser"])
def test_a_link_needs_its_maker_to_be_an_owner_still(admin_client, client, lost):
    link = invite(admin_client)
    User.objects.update(**{lost: False})
    assert client.post(link, JOINING).status_code == 404
    assert not AccessAttempt.objects.exists()


def test_an_invitation_needs_an_app_and_outlives_a_deleted_group(admin_client, client):
    assert "at least one app" in words(admin_client.post(INVITE, {"name": "Sam"}))
    Group.objects.get(name="Campus: view").delete()
    client.post(invite(admin_client, campus="view"), JOINING)
    assert client.get("/campus/").status_code == 200


@pytest.mark.parametrize(
    ("address", "warned"), [("", True), ("http://localhost:8000", True), ("http://a.test", False)]
)
def test_the_page_says_when_only_this_computer_can_open_a_link(
    admin_client, settings, address, warned
):
    settings.PUBLIC_URL = address
    page = admin_client.post(INVITE, {"name": "Sam", "campus": "view"})
    assert ("only on this computer" in words(page)) == warned
    assert f"{address}/accounts/join/" in page.text


@pytest.mark.parametrize("kept", [False, True])
def test_a_reset_ends_sessions_and_by_default_tokens(admin_client, client, kept):
    client.force_login(user := UserFactory(role="Viewers"))
    AccessToken(user=user, name="Script").issue()
    sent = {"user": user.pk}
    link = link_in(admin_client.post(RESET, sent | ({"keep_tokens": "on"} if kept else {})))
    assert ("tokens will be revoked" in words(Client().get(link))) != kept
    assert client.get("/").status_code == 200

    assert Client().post(link, RESETTING, follow=True).context["user"] == user
    assert User.objects.get(pk=user.pk).check_password(SECRET)
    assert client.get("/").status_code == 302
    assert user.access_tokens.exists() == kept
    assert user.groups.get().name == "Viewers"
    assert Client().get(link).status_code == 404


@pytest.mark.parametrize(
    "since", [lambda user: user.set_password("another"), lambda user: setattr(user, "is_active", 0)]
)
def test_a_reset_link_dies_with_a_new_password_or_the_account(admin_client, client, since):
    user = UserFactory()
    link = link_in(admin_client.post(RESET, {"user": user.pk}))
    since(user)
    user.save()
    assert client.post(link, RESETTING).status_code == 404


@pytest.mark.parametrize("box", ["is_active", "is_staff", "is_superuser"])
def test_a_link_stays_dead_when_its_maker_is_an_owner_again(admin_client, admin_user, client, box):
    link = invite(admin_client)
    admin_user.save()
    assert client.get(link).status_code == 200
    for ticked in [False, True]:
        setattr(admin_user, box, ticked)
        admin_user.save()
    assert client.get(link).status_code == 404


def test_only_owners_make_or_revoke_links(producer):
    for url in [INVITE, RESET, f"{INVITE}1/revoke/"]:
        assert producer.post(url, {"name": "Sam", "campus": "edit"}).status_code == 403
