from datetime import date

import pytest

from talkshow.models import Episode, Guest
from tests.factories import GuestFactory
from tests.helpers import fields, words

ADD = "/admin/talkshow/episode/add/"


def rows(*guests, start=0):
    return {
        f"guests-{number}-{field}": value
        for number, guest in enumerate(guests, start)
        for field, value in zip(["name", "days", "starting_weight"], guest, strict=True)
    }


def add(client, *guests):
    data = fields(client.get(ADD)) | {"title": "Pilot", "guests-TOTAL_FORMS": len(guests)}
    return client.post(ADD, data | rows(*guests), follow=True)


@pytest.fixture
def url(producer):
    return add(producer, ("Al", 30, 250), ("Bo", 5, 240)).redirect_chain[-1][0]


def stored():
    return list(Guest.objects.order_by("pk").values_list("name", "days", "starting_weight"))


def test_saving_shows_the_running_order_on_the_same_screen(producer, url):
    assert url.endswith("/change/")
    assert "1 Bo 240 − 5 = 235 lb 2 Al 250 − 30 = 220 lb" in words(producer.get(url))


@pytest.mark.parametrize(
    ("guest", "field", "message"),
    [
        (("Bo", 0, 200), "days", "must be from 1 to 999"),
        (("Bo", -3, 200), "days", "must be from 1 to 999"),
        (("Bo", "x", 200), "days", "whole number"),
        (("Bo", 1, 10**12), "starting_weight", "must be from 1 to 9,999"),
        (("Bo", 200, 200), "starting_weight", "under 1 lb"),
        (("Jose\u0301\u200b", 1, 200), "name", "Add an initial"),
        (("\u200b", 1, 200), "name", "missing"),
    ],
)
def test_a_bad_value_is_refused_at_its_field(producer, guest, field, message):
    response = add(producer, ("José", 1, 100), guest)
    errors = response.context["inline_admin_formsets"][0].formset.errors[1]
    assert list(errors) == [field]
    assert message in errors[field][0]
    assert not Episode.objects.exists()


def test_200_guests_save_and_201_do_not(producer):
    guests = [(f"G{n}", 1, 100 + n) for n in range(201)]
    assert "up to 200 guests" in words(add(producer, *guests))
    page = add(producer, *guests[:200])
    url = page.redirect_chain[-1][0]
    assert producer.post(url, fields(page) | {"guests-199-days": 7}).status_code == 302
    assert stored()[-1] == ("G199", 7, 299)


def test_two_guests_can_swap_names(producer, url):
    producer.post(url, fields(producer.get(url)) | {"guests-0-name": "Bo", "guests-1-name": "Al"})
    assert stored() == [("Bo", 30, 250), ("Al", 5, 240)]


def test_a_deleted_guests_name_can_be_taken(producer, url):
    producer.post(url, fields(producer.get(url)) | {"guests-0-name": "Bo", "guests-1-DELETE": "on"})
    assert stored() == [("Bo", 30, 250)]
    assert "\\t" not in producer.get(url.replace("change", "history")).text


def test_correcting_the_date_changes_nothing_else(producer, url):
    before = stored()
    for day in ["2027-01-01", "2027-02-01"]:
        producer.post(url, fields(producer.get(url)) | {"show_date": day})
    assert (Episode.objects.get().show_date, stored()) == (date(2027, 2, 1), before)


def test_the_second_to_save_is_told_and_keeps_their_typing(producer, url):
    opened = fields(producer.get(url))
    producer.post(url, opened | {"guests-0-days": 31})
    told = producer.post(url, opened | {"guests-1-days": 6} | rows(("Cy", 1, 99), start=2))
    assert "Someone else saved this" in words(told)
    assert "Al (31 days from 250 lb)" in words(told)
    assert stored() == [("Al", 31, 250), ("Bo", 5, 240)]
    producer.post(url, fields(told))
    assert stored() == [("Al", 30, 250), ("Bo", 6, 240), ("Cy", 1, 99)]


def test_typing_survives_a_guest_removed_meanwhile(producer, url):
    opened = fields(producer.get(url))
    Guest.objects.get(name="Al").delete()
    told = producer.post(url, opened | {"guests-1-days": 6})
    assert "Someone else saved this" in words(told)
    producer.post(url, fields(told))
    assert stored() == [("Bo", 6, 240), ("Al", 30, 250)]


def test_a_name_added_meanwhile_is_refused_at_its_field(producer, url):
    opened = fields(producer.get(url))
    GuestFactory(episode=Episode.objects.get(), name="Cy")
    told = producer.post(url, opened | rows(("Cy", 1, 99), start=2))
    assert "Add an initial" in words(producer.post(url, fields(told)))


def test_a_guest_on_their_own_screen_has_the_same_rules(producer, url):
    data = {"episode": Episode.objects.get().pk, "name": "Al", "days": 1, "starting_weight": 9}
    assert "Add an initial" in words(producer.post("/admin/talkshow/guest/add/", data))
    producer.post("/admin/talkshow/guest/add/", data | {"name": "Cy"})
    listed = producer.get("/admin/talkshow/guest/").context["cl"].result_list
    assert [guest.name for guest in listed] == ["Bo", "Al", "Cy"]


def test_a_guest_whom_both_delete_stays_deleted(producer, url):
    deleting = fields(producer.get(url)) | {"guests-0-DELETE": "on"}
    producer.post(url, deleting)
    told = producer.post(url, deleting | {"guests-1-days": 6})
    producer.post(url, fields(told))
    assert stored() == [("Bo", 6, 240)]


def test_typing_survives_the_episode_being_deleted(producer, url):
    opened = fields(producer.get(url))
    Episode.objects.all().delete()
    told = producer.post(url, opened | {"guests-1-days": 6})
    assert "Someone else deleted this" in words(told)
    assert f'action="{ADD}"' in told.text
    producer.post(ADD, fields(told))
    assert stored() == [("Al", 30, 250), ("Bo", 6, 240)]


def test_moving_a_guest_changes_both_episodes(producer, url):
    old, new = Episode.objects.get(), GuestFactory().episode
    guest = f"/admin/talkshow/guest/{old.guests.earliest('pk').pk}/change/"
    producer.post(guest, fields(producer.get(guest)) | {"episode": new.pk})
    assert Episode.objects.filter(changed_at__gt=new.changed_at).count() == 2
