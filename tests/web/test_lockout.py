from tests.factories import UserFactory
from tests.helpers import fields
from tests.site import PASSWORD


def test_a_form_that_waits_for_a_sign_in_outlasts_a_lockout(db, client):
    user, colleague = UserFactory.create_batch(2)
    page = client.post("/campus/new/", {"title": "Walks"}, headers={"Accept": "text/html"})
    for _ in range(5):
        sent = fields(page) | {"username": user.username, "password": "wrong"}
        page = client.post("/accounts/login/", sent)
    assert page.status_code == 429
    page = client.post("/accounts/login/", fields(page))
    assert not page.context["form"].errors
    sent = fields(page) | {"username": colleague.username, "password": PASSWORD}
    page = client.post("/accounts/login/", sent)
    assert 'action="/campus/new/"' in page.text
    assert fields(page)["title"] == "Walks"
