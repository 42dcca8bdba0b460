from datetime import date

import pytest
from django.contrib.auth.models import Permission
from django.forms import inlineformset_factory

from talkshow.forms.grid import GridRowForm, GuestFormSet
from talkshow.models import Episode, Guest
from talkshow.rules import GUEST_FIELDS
from tests.factories import EpisodeFactory, GuestFactory, UserFactory
from tests.helpers import fields, words

ADD = "/admin/talkshow/episode/add/"
PASTE = "/admin/talkshow/episode/paste/"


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
    assert "Bo 240 − 5 = 235 lb Al 250 − 30 = 220 lb" in words(producer.get(url))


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


def test_200_guests_save_and_201_do_not(producer, url):
    episode = Episode.objects.get()
    Guest.objects.bulk_create(GuestFactory.build_batch(197, episode=episode))
    typed = {"guests-198-days": 7} | rows(("Last", 1, 99), start=199)
    assert producer.post(url, fields(producer.get(url)) | typed).status_code == 302
    assert [days for _, days, _ in stored()[198:]] == [7, 1]
    # Without the page, whose 200 rows are slow to draw.
    guests = inlineformset_factory(
        Episode, Guest, GridRowForm, GuestFormSet, fields=[*GUEST_FIELDS]
    )
    formset = guests(rows(("Extra", 1, 99)), instance=episode)
    assert not formset.is_valid()
    assert "up to 200 guests" in formset.errors[-1]["name"][0]


def test_two_guests_can_swap_names(producer, url):
    producer.post(url, fields(producer.get(url)) | {"guests-0-name": "Bo", "guests-1-name": "Al"})
    assert stored() == [("Bo", 30, 250), ("Al", 5, 240)]


def test_a_deleted_guests_name_can_be_taken(producer, url):
    producer.post(url, fields(producer.get(url)) | {"guests-0-name": "Bo", "guests-1-DELETE": "on"})
    assert stored() == [("Bo", 30, 250)]


def test_two_peoples_changes_to_different_guests_and_fields_are_both_kept(producer, url):
    GuestFactory(episode=Episode.objects.get(), name="Di")
    opened = fields(producer.get(url))
    first = {"guests-0-days": 31, "guests-1-withdrawn": "on", "guests-2-DELETE": "on"}
    producer.post(url, opened | first | rows(("Ed", 2, 88), start=3) | {"title": "May"})
    second = {"guests-0-starting_weight": 208, "guests-1-days": 6} | rows(("Cy", 1, 99), start=3)
    assert producer.post(url, opened | second | {"show_date": "2027-01-01"}).status_code == 302
    assert stored() == [("Al", 31, 208), ("Bo", 6, 240), ("Ed", 2, 88), ("Cy", 1, 99)]
    assert Guest.objects.get(withdrawn=True).name == "Bo"
    assert Episode.objects.values_list("title", "show_date").get() == ("May", date(2027, 1, 1))


def test_a_field_that_both_changed_shows_both_values_and_all_typing_stays(producer, url):
    opened = fields(producer.get(url))
    producer.post(url, opened | {"guests-0-days": 31, "guests-1-name": "Bob"})
    typed = {"guests-0-days": 32, "guests-1-days": 6} | rows(("Cy", 1, 99), start=2)
    told = producer.post(url, opened | typed)
    errors = told.context["inline_admin_formsets"][0].formset.errors
    message = "Someone else made this 31, and you made it 32. Save again to keep yours."
    assert [each for each in errors if each] == [{"days": [message]}]
    assert stored() == [("Al", 31, 250), ("Bob", 5, 240)]
    producer.post(url, fields(told))
    assert stored() == [("Al", 32, 250), ("Bob", 6, 240), ("Cy", 1, 99)]


def test_the_same_correction_by_both_is_no_conflict(producer, url):
    opened = fields(producer.get(url)) | {"guests-0-days": 31}
    assert [producer.post(url, opened | {"token": n}).status_code for n in "ab"] == [302, 302]


def test_a_move_and_a_correction_of_one_guest_are_both_kept(producer, url):
    other, guest = (
        EpisodeFactory(),
        f"/admin/talkshow/guest/{Guest.objects.earliest('pk').pk}/change/",
    )
    opened = fields(producer.get(guest))
    producer.post(guest, opened | {"episode": other.pk})
    producer.post(guest, opened | {"starting_weight": 208})
    assert other.guests.values_list("name", "starting_weight").get() == ("Al", 208)


@pytest.mark.parametrize(
    ("then", "left"),
    [({}, [("Bo", 5, 240), ("Al", 29, 250)]), ({"guests-1-DELETE": "on"}, [("Bo", 5, 240)])],
)
def test_typing_for_a_guest_removed_meanwhile_is_kept_or_dropped_as_asked(
    producer, url, then, left
):
    opened = fields(producer.get(url))
    Guest.objects.get(name="Al").delete()
    told = producer.post(url, opened | {"guests-0-days": 29})
    assert "Someone else deleted or moved this" in words(told)
    assert producer.post(url, fields(told) | then).status_code == 302
    assert stored() == left


def test_a_name_added_meanwhile_is_refused_at_its_field(producer, url):
    opened = fields(producer.get(url))
    GuestFactory(episode=Episode.objects.get(), name="Cy")
    told = producer.post(url, opened | rows(("Cy", 1, 99), start=2))
    assert "Add an initial" in words(told)


def test_a_guest_on_their_own_screen_has_the_same_rules(producer, url):
    data = {"episode": Episode.objects.get().pk, "name": "Al", "days": 1, "starting_weight": 9}
    assert "Add an initial" in words(producer.post("/admin/talkshow/guest/add/", data))
    producer.post("/admin/talkshow/guest/add/", data | {"name": "Cy"})
    listed = producer.get("/admin/talkshow/guest/").context["cl"].result_list
    assert [guest.name for guest in listed] == ["Bo", "Al", "Cy"]


def test_a_guest_whom_both_delete_stays_deleted(producer, url):
    deleting = fields(producer.get(url)) | {"guests-0-DELETE": "on"}
    producer.post(url, deleting)
    producer.post(url, deleting | {"guests-1-days": 6})
    assert stored() == [("Bo", 6, 240)]


def test_typing_survives_the_episode_being_deleted(producer, url):
    opened = fields(producer.get(url))
    Episode.objects.get().delete()
    told = producer.post(url, opened | {"guests-1-days": 6})
    assert words(told).count("Someone else deleted") == 1
    assert f'action="{ADD}"' in told.text
    producer.post(ADD, fields(told))
    assert stored() == [("Al", 30, 250), ("Bo", 6, 240)]


def test_moving_a_guest_changes_both_episodes(producer, url):
    old, new = Episode.objects.get(), GuestFactory().episode
    guest = f"/admin/talkshow/guest/{old.guests.earliest('pk').pk}/change/"
    producer.post(guest, fields(producer.get(guest)) | {"episode": new.pk})
    assert Episode.objects.filter(changed_at__gt=new.changed_at).count() == 2


def test_typing_for_an_episode_in_the_trash_is_saved_with_its_restoring(producer, url):
    opened = fields(producer.get(url))
    producer.post(Episode.objects.get().url("delete"))
    told = producer.post(url, opened | {"guests-1-days": 6})
    assert "Someone moved this to the trash" in words(told)
    assert producer.post(url, fields(told) | {"_restore": ""}).url == url
    assert stored() == [("Al", 30, 250), ("Bo", 6, 240)]


def test_deleting_a_guest_whom_someone_has_changed_asks_once(producer, url):
    opened = fields(producer.get(url))
    producer.post(url, opened | {"guests-0-days": 31})
    told = producer.post(url, opened | {"guests-0-DELETE": "on"})
    assert "just changed Al (31 days from 250 lb)" in words(told)
    producer.post(url, fields(told))
    assert stored() == [("Bo", 5, 240)]


def test_ties_are_marked_and_dates_read_as_on_the_site(producer, url):
    typed = {"show_date": "2027-03-04"} | rows(("Cy", 10, 230), start=2)
    page = producer.post(url, fields(producer.get(url)) | typed, follow=True)
    tie = "220 lb Tie: entry order decides"
    assert f"235 lb Al 250 − 30 = {tie} Cy 230 − 10 = {tie}" in words(page)
    listed = words(producer.get("/admin/talkshow/guest/"))
    assert "235 lb Booked Al" in listed
    assert listed.count("220 lb Booked, in a tie") == 2
    assert "Pilot Thu 4 Mar 2027" in words(producer.get("/admin/talkshow/episode/"))


def test_a_diets_start_is_counted_to_the_date_typed_with_it(producer):
    typed = {"title": "Pilot", "show_date": "2027-03-31", "guests-0-diet_start": "2027-03-01"}
    producer.post(ADD, fields(producer.get(ADD)) | typed | rows(("Al", "", 250)))
    assert stored() == [("Al", 30, 250)]
    url = f"/admin/talkshow/episode/{Episode.objects.get().pk}/change/"
    producer.post(url, fields(producer.get(url)) | {"guests-0-diet_start": "2027-03-21"})
    assert stored() == [("Al", 10, 250)]


def test_someone_who_may_only_view_sees_the_guests_and_cannot_paste(client, url):
    user = UserFactory(is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__startswith="view_"))
    client.force_login(user)
    for page in [url, f"/admin/talkshow/guest/{Guest.objects.get(name='Al').pk}/change/"]:
        assert "220 lb" in words(client.get(page))
    assert client.post(PASTE, {"text": "Cy 1 99"}).status_code == 403


@pytest.mark.parametrize(
    ("text", "guests", "problems"),
    [
        ("Al Li\t30\t250\r\nBo\t5\t240\r\n", [("Al Li", 30, "250", ""), ("Bo", 5, "240", "")], []),
        ("Weight\tName\tNotes\tDays\n250 lb\tAl\tShy\t30", [("Al", 30, "250", "Shy")], []),
        (
            "Name\tDiet start date\tWeight\nAl\t2027-03-01\t250",
            [("Al", "250", "", "2027-03-01")],
            [],
        ),
        ("Name\tDays\tWeight\tStatus\nAl\t3\t9\tCancelled", [("Al", 3, "9", "", True)], []),
        ("Al 30 250\nBo 0 240", [("Al", 30, "250", "")], [(2, "from 1 to 999", "Bo 0 240")]),
        ("START\nAl 1 9\nEND\nSTART\nBo 1 9\nEND", [], [(None, "2 episodes", "")]),
        (
            "Name\tDays\tWeight\tShow date\nAl\t30\t250\t2027-04-07",
            [("Al", 30, "250", "")],
            [(None, "for a show on 7 April 2027", "")],
        ),
    ],
)
def test_pasted_rows_are_read_as_an_import_and_not_stored(producer, text, guests, problems):
    answer = producer.post(PASTE, {"text": text, "show_date": "2027-03-31"}).json()
    assert [tuple(guest.values()) for guest in answer["guests"]] == guests
    for got, (line, cause, quoted) in zip(answer["problems"], problems, strict=True):
        assert (got["line"], got["text"]) == (line, quoted)
        assert cause in got["cause"]
    assert not Episode.objects.exists()


@pytest.mark.parametrize(
    ("text", "field", "answer", "start"),
    [
        ("Name\tDiet start\tWeight\nAl\t2/1/2027\t250", "date_order", "day", "2027-01-02"),
        (
            "Timestamp\tName\tDays\tWeight\n2027-03-11 10:00\tAl\t10\t250\n2027-03-30\tBo\t10\t245",
            "column",
            "as_of=Timestamp",
            "2027-03-01",
        ),
    ],
)
def test_a_doubt_about_pasted_dates_is_asked_about(producer, text, field, answer, start):
    sent = {"text": text, "show_date": "2027-03-31"}
    asked = producer.post(PASTE, sent).json()
    assert (asked["field"], answer in asked["answers"]) == (field, True)
    assert producer.post(PASTE, sent | {field: answer}).json()["guests"][0]["diet_start"] == start


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        ("Who\tSince\tMass\nAl\t2027-03-01\t250", ["Who", "Since, as the start", "Mass"]),
        ("Al\t2027-03-01\t250", ["A", "B, as the start", "C"]),
    ],
)
def test_pasted_columns_that_no_heading_names_are_asked_for(producer, text, choices):
    sent = {"text": text, "show_date": "2027-03-31"}
    for choice in choices:
        answers = producer.post(PASTE, sent).json()["answers"]
        sent["column"] = {words: value for value, words in answers.items()}[choice]
    (guest,) = producer.post(PASTE, sent).json()["guests"]
    assert (guest["name"], guest["diet_start"]) == ("Al", "2027-03-01")


def test_a_paste_under_the_grids_own_headings_mixes_days_and_starts(producer):
    text = "Name\tDays on the diet\tOr started on\tWeight\nAl\t3\t\t95\nBo\t\t2027-03-01\t200 lb"
    sent = {"text": text, "show_date": "2027-03-31", "unit": "kg"}
    assert producer.post(PASTE, sent).json()["guests"] == [
        {"name": "Al", "days": 3, "starting_weight": "95", "note": ""},
        {"name": "Bo", "diet_start": "2027-03-01", "starting_weight": "200 lb", "note": ""},
    ]


def test_withdrawing_a_guest_whom_a_colleague_has_moved_says_where_they_are(producer, url):
    opened = fields(producer.get(url))
    Guest.objects.filter(name="Al").update(episode=EpisodeFactory(title="Finale"))
    told = producer.post(url, opened | {"guests-0-withdrawn": "on"})
    assert "moved Al to “Finale”, where they are still booked" in words(told)
    assert producer.post(url, fields(told)).status_code == 302


def test_pasted_starts_ask_for_the_show_date(producer):
    answer = producer.post(PASTE, {"text": "Name\tStarted\tWeight\nAl\t2027-03-01\t250"}).json()
    assert answer["problems"][0]["cause"].endswith("Type the show date, and paste again.")


def test_namesakes_are_told_apart_before_they_are_deleted(producer, url):
    GuestFactory(name="Al", days=1, starting_weight=99, episode__title="Finale")
    listed = "/admin/talkshow/guest/"
    pks = list(Guest.objects.values_list("pk", flat=True))
    asked = words(producer.post(listed, {"action": "delete_selected", "_selected_action": pks}))
    assert "Al (30 days from 250 lb), in Pilot (changed" in asked
    assert "Al (1 day from 99 lb), in Finale (changed" in asked
