"""A form that is drawn again with what was sent says so, for the script that guards typing."""

import pytest

from tests.factories import UserFactory
from tests.helpers import fields

TEXTS = {"inventory": "Mew 1 9", "talkshow": "Al 1 300", "campus": "Gym: under construction"}


@pytest.mark.parametrize(
    ("label", "address", "typed"),
    [
        ("inventory", "/inventory/{result}/pokemon/", {"name": "Abra"}),
        ("inventory", "/inventory/{result}/rename/", {"title": "x" * 999}),
        ("inventory", "/inventory/import/start/", {"text": "Mew\0"}),
        ("inventory", "/admin/inventory/pokemon/add/", {"name": "Abra"}),
        ("talkshow", "/talkshow/{result}/guests/", {"name": "Bo"}),
        ("talkshow", "/admin/talkshow/episode/{result}/change/", {"guests-0-days": "0"}),
        ("talkshow", "/admin/auth/user/add/", {"username": "no password"}),
        ("talkshow", "/accounts/tokens/", {"name": "x" * 999}),
        ("campus", "/campus/{result}/note/", {"place": "Lab"}),
    ],
)
def test_only_a_refused_form_is_marked_unsaved(db, client, label, address, typed):
    client.force_login(UserFactory(is_staff=True, is_superuser=True))
    made = client.post(f"/{label}/import/", {"text": TEXTS[label]}, follow=True)
    address = address.format(result=made.context["result"].pk)
    fresh = client.get(address)
    assert fresh.status_code == 200
    assert "data-unsaved" not in fresh.text
    assert "data-unsaved" in client.post(address, fields(fresh) | typed).text
