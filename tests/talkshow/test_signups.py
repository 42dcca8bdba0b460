import re
from datetime import date, timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from config.web.erasing import clear_expired, delete_for_good
from config.web.history.models import Change
from config.web.history.trash import move_to_trash
from talkshow import rules
from talkshow.models import Batch, Guest
from talkshow.signups.models import Answer, SignupLink
from tests.factories import AnswerFactory, EpisodeFactory, GuestFactory, UserFactory
from tests.helpers import fields, toast, words


@pytest.fixture
def episode(db):
    return EpisodeFactory(title="Spring", show_date=date(2027, 4, 16))


@pytest.fixture
def link(producer, episode):
    return link_on(producer.post(episode.url("signup-open"), follow=True))


def link_on(page):
    return re.search(r'value="http://testserver([^"]+)"', page.text)[1]


def send(link, name="Maple", weight=250, start="2027-03-17", *, sent=None, **request):
    form = {"name": name, "starting_weight": weight, "diet_start": start} | (sent or {})
    return Client(enforce_csrf_checks=True).post(link, form, **request)


def decide(client, episode, verb, at=-1, **sent):
    answer = list(Answer.objects.order_by("pk"))[at]
    return toast(client, client.post(episode.url(verb, episode.pk, answer.pk), sent))


def shown(client, episode):
    page = client.get(episode.url("signup")).text
    return re.findall(r'name="shown" value="(\w+)"', page)


def undo_latest(client, episode):
    client.post(episode.url("undo"), {"change": Change.objects.latest("pk").pk})


def guests():
    return list(Guest.objects.order_by("pk").values_list("name", "days", "starting_weight"))


def waiting():
    return list(Answer.objects.waiting().order_by("pk").values_list("name", flat=True))


def test_an_answer_waits_until_it_is_accepted_and_again_after_an_undo(producer, episode, link):
    form = Client().get(link)
    assert "Spring The show is on Friday 16 April 2027" in words(form)
    assert "staff will see your weight" in words(form)
    assert (form["Referrer-Policy"], form["X-Robots-Tag"]) == ("no-referrer", "noindex, nofollow")
    assert "no-store" in form["Cache-Control"]
    changes = Change.objects.count()
    assert "Thank you" in words(send(link, follow=True))
    assert (guests(), Change.objects.count()) == ([], changes)
    assert "1 sign-up answer waiting" in words(producer.get(episode.url()))
    assert "1 sign-up answer waiting for Spring" in words(producer.get("/"))

    assert decide(producer, episode, "accept") == "Accepted the answer from Maple."
    assert (guests(), waiting()) == ([("Maple", 30, 250)], [])
    assert "already" in decide(producer, episode, "decline")
    undo_latest(producer, episode)
    assert (guests(), waiting()) == ([], ["Maple"])
    undo_latest(producer, episode)
    assert (guests(), waiting()) == ([("Maple", 30, 250)], [])


def test_days_are_counted_on_accepting(producer, episode, link):
    send(link)
    episode.reschedule(date(2027, 4, 23))
    decide(producer, episode, "accept")
    assert guests() == [("Maple", 37, 250)]


@pytest.mark.parametrize(
    ("day", "why"),
    [
        (date(2027, 3, 1), "must start before the show on 1 March 2027"),
        (date(2028, 3, 17), "250 lb less 366 days"),
        (None, "no longer has a date"),
    ],
)
def test_an_answer_that_no_longer_fits_says_why(producer, episode, link, day, why):
    send(link)
    episode.show_date = day
    episode.save()
    assert why in words(producer.get(episode.url("signup")))
    assert why in decide(producer, episode, "accept")
    assert (guests(), waiting()) == ([], ["Maple"])


def test_a_show_with_no_date_asks_for_days(producer, episode, link):
    episode.show_date = None
    episode.save()
    assert set(fields(Client().get(link))) == {"token", "unit", "name", "days", "starting_weight"}
    send(link, sent={"days": 12})
    decide(producer, episode, "accept")
    assert guests() == [("Maple", 12, 250)]


@pytest.mark.parametrize(
    ("sent", "said"),
    [
        ({"name": "\u200b"}, "type your name"),
        ({"name": "A\x07"}, "type your name"),
        ({"diet_start": "2027-04-16"}, "must be before the show"),
        ({"diet_start": "1980-01-01"}, "no more than 999 days"),
        ({"diet_start": "3/4/2027"}, "choose the first day"),
        ({"starting_weight": "heavy"}, "from 1 to 9,999 lb"),
        ({"starting_weight": "30"}, "at least 31 lb for 30 days"),
    ],
)
def test_a_bad_value_is_explained_and_kept(link, sent, said):
    page = send(link, sent=sent)
    assert said in words(page)
    assert sent.items() <= fields(page).items()
    assert waiting() == []


def test_a_correction_shows_both_values_and_changes_only_the_numbers(producer, episode, link):
    GuestFactory(episode=episode, name="José", days=5, starting_weight=300, note="Runs")
    send(link, " JOSE ")
    page = words(producer.get(episode.url("signup")))
    assert re.search(
        "Already a guest 5 days from 300 lb.* Possible correction 30 days from 250 lb", page
    )
    assert decide(producer, episode, "accept") == "Accepted a correction from José."
    assert (guests(), Guest.objects.get().note) == ([("José", 30, 250)], "Runs")
    undo_latest(producer, episode)
    assert (guests(), waiting()) == ([("José", 5, 300)], ["JOSE"])


def test_a_name_that_fits_two_guests_corrects_neither(producer, episode, link):
    for name in ["José", "Jose"]:
        GuestFactory(episode=episode, name=name)
    send(link, "JOSE", 200)
    assert "Several guests" in decide(producer, episode, "accept")
    send(link, "Jose", 200)
    decide(producer, episode, "accept")
    assert guests() == [("José", 30, 250), ("Jose", 30, 200)]


def test_accepting_one_answer_leaves_its_namesakes_waiting(producer, episode, link):
    for name, weight in [("maple", 250), ("Maple", 260), ("MAPLE", 270)]:
        send(link, name, weight)
    decide(producer, episode, "accept", 1)
    assert (guests(), waiting()) == ([("Maple", 30, 260)], ["maple", "MAPLE"])
    page = words(producer.get(episode.url("signup")))
    assert re.search("maple Older than the answer accepted .* MAPLE Possible correction", page)


@pytest.mark.parametrize("booked", [False, True])
@pytest.mark.parametrize(
    ("first", "second", "kept"),
    [
        ("María López", "maria lopez", "María López"),
        ("maria lopez", "María López", "María López"),
        ("Maria Lopez", "maría lópez", "Maria Lopez"),
        ("McDonald", "Mcdonald", "McDonald"),
        ("Sam", "SAM", "Sam"),
    ],
)
def test_a_correction_keeps_the_better_spelling(
    producer, episode, link, booked, first, second, kept
):
    send(link, first)
    if booked:
        decide(producer, episode, "accept")
    send(link, second, 200)
    assert re.search('<option value="(.*?)"', producer.get(episode.url("signup")).text)[1] == kept
    decide(producer, episode, "accept")
    assert guests() == [(kept, 30, 200)]


def test_the_producer_may_choose_the_other_spelling(producer, episode, link):
    GuestFactory(episode=episode, name="Mcdonald")
    send(link, "McDonald", 200)
    assert "still waits" in decide(producer, episode, "accept", spelling="Oak")
    decide(producer, episode, "accept", spelling="McDonald")
    assert guests() == [("McDonald", 30, 200)]


def test_another_person_needs_a_name_of_their_own(producer, episode, link):
    GuestFactory(episode=episode, name="Sam", starting_weight=300)
    send(link, "Oak")
    send(link, "sam", 150)
    url = episode.url("another-person", episode.pk, Answer.objects.latest("pk").pk)
    assert url in producer.get(episode.url("signup")).text
    form = fields(producer.get(url))
    for name, said in [("sam", "called “Sam”"), ("OAK", "called “Oak”"), (" ", "required")]:
        assert said in words(producer.post(url, form | {"name": name}))
    for _ in range(2):
        producer.post(url, form | {"name": "Sam B"})
    assert (guests(), waiting()) == ([("Sam", 30, 300), ("Sam B", 30, 150)], ["Oak"])
    assert "already" in decide(producer, episode, "another-person", name="Sam C")
    undo_latest(producer, episode)
    assert (guests(), waiting()) == ([("Sam", 30, 300)], ["Oak", "sam"])


def test_another_person_does_not_overfill_an_episode(producer, episode, link):
    Guest.objects.bulk_create(GuestFactory.build_batch(rules.MAX_GUESTS, episode=episode))
    answer = AnswerFactory(episode=episode, name=Guest.objects.first().name)
    page = producer.post(episode.url("another-person", episode.pk, answer.pk), {"name": "Zed"})
    assert (rules.EPISODE_FULL in words(page), waiting()) == (True, [answer.name])


def test_an_answer_never_overwrites_a_guest_that_the_page_did_not_show(producer, episode, link):
    send(link)
    (seen,) = shown(producer, episode)
    GuestFactory(episode=episode, name="Maple", starting_weight=300)
    assert "Someone else" in decide(producer, episode, "accept", shown=seen)
    producer.post(episode.url("accept-all"), {"shown": seen})
    assert (guests(), waiting()) == ([("Maple", 30, 300)], ["Maple"])


def test_accept_all_takes_what_was_shown_as_one_change(producer, episode, link):
    for name in ["Maple", "Oak", "Elm"]:
        send(link, name)
    seen = shown(producer, episode)
    send(link, "Oak", 999)
    send(link, "Fir")
    said = toast(producer, producer.post(episode.url("accept-all"), {"shown": seen}))
    assert "Accepted 2 sign-up answers" in said
    assert (guests(), waiting()) == ([("Maple", 30, 250), ("Elm", 30, 250)], ["Oak", "Oak", "Fir"])
    undo_latest(producer, episode)
    assert (guests(), len(waiting())) == ([], 5)


def test_accept_all_overwrites_and_merges_nobody(producer, episode, link):
    GuestFactory(episode=episode, name="Maple")
    for name, weight in [("Sam", 300), ("sam", 150), ("MAPLE", 999), ("Oak", 200), ("Elm", 210)]:
        send(link, name, weight)
    assert "Accept all but 3" in words(producer.get(episode.url("signup")))
    producer.post(episode.url("accept-all"), {"shown": shown(producer, episode)})
    assert guests() == [("Maple", 30, 250), ("Oak", 30, 200), ("Elm", 30, 210)]
    assert waiting() == ["Sam", "sam", "MAPLE"]


def test_declining_asks_first(producer, episode, link):
    send(link)
    url = episode.url("decline", episode.pk, Answer.objects.get().pk)
    page = producer.get(episode.url("signup")).text
    assert (f'href="{url}"' in page, f'action="{url}"' in page) == (True, False)
    assert "Decline “Maple”? 30 days from 250 lb" in words(producer.get(url))
    assert waiting() == ["Maple"]
    producer.post(url)
    assert waiting() == []
    assert "already" in toast(producer, producer.get(url))


def test_the_producer_sees_the_title_that_the_link_will_show(producer, episode):
    assert "Visitors see only Spring, 16 Apr" in words(producer.get(episode.url("signup")))


def test_accept_all_stops_at_a_full_episode(producer, episode):
    Guest.objects.bulk_create(GuestFactory.build_batch(rules.MAX_GUESTS - 1, episode=episode))
    _, second = AnswerFactory.create_batch(2, episode=episode)
    page = producer.post(
        episode.url("accept-all"), {"shown": shown(producer, episode)}, follow=True
    )
    assert rules.EPISODE_FULL in words(page)
    assert (len(guests()), waiting()) == (rules.MAX_GUESTS, [second.name])


def test_the_public_page_is_the_same_whether_or_not_a_name_is_taken(episode, link):
    def seen():
        pages = [Client().get(link), send(link, weight=3), send(link, follow=True)]
        return [(re.sub(r'"token" value="\S+', "", p.text), dict(p.headers)) for p in pages]

    free = seen()
    GuestFactory(episode=episode, name="Maple")
    for (before, old), (after, new) in zip(free, seen(), strict=True):
        assert (before, old | {"Expires": ""}) == (after, new | {"Expires": ""})


def test_a_double_press_sends_once(link):
    token = {"token": fields(Client().get(link))["token"]}
    assert [send(link, sent=token).status_code for _ in range(2)] == [302, 302]
    send(link, "Oak", sent=token)  # Back, and a second person on the same phone.
    assert waiting() == ["Maple", "Oak"]


def test_one_address_sends_sixty_a_day(link, settings):
    settings.BEHIND_PROXY = True

    def send_from(forwarded):
        return send(link, headers={"X-Forwarded-For": forwarded})

    assert {send_from("192.0.2.1").status_code for _ in range(60)} == {302}
    refused = send_from("192.0.2.9, 192.0.2.1")
    assert (refused.status_code, fields(refused)["name"]) == (429, "Maple")
    assert send_from("192.0.2.2").status_code == 302
    assert "192.0.2" not in str(list(Answer.objects.values()))
    Answer.objects.update(sent_at=timezone.now() - timedelta(days=1))
    assert send_from("192.0.2.1").status_code == 302
    clear_expired()
    assert (len(waiting()), Answer.objects.exclude(sender="").count()) == (62, 1)


@pytest.mark.parametrize("header", ["REMOTE_ADDR", "HTTP_X_FORWARDED_FOR"])
def test_an_ipv6_network_counts_as_one_address(link, settings, monkeypatch, header):
    settings.BEHIND_PROXY = True
    monkeypatch.setattr("talkshow.signups.joining.MAX_FROM_ONE_ADDRESS", 1)
    expected = {
        "2001:db8:0:1::1": 302,
        "2001:db8:0:1:ffff::2": 429,
        "2001:db8:0:2::1": 302,
        "::ffff:192.0.2.1": 302,
        "::ffff:192.0.2.2": 302,
        "192.0.2.2": 429,
    }
    assert {each: send(link, **{header: each}).status_code for each in expected} == expected


def test_five_hundred_may_wait(episode, link):
    Answer.objects.bulk_create(AnswerFactory.build_batch(499, episode=episode))
    assert send(link).status_code == 302
    refused = send(link, "Oak")
    assert (refused.status_code, len(waiting())) == (429, 500)
    assert "yours wasn't sent" in words(refused)


def test_declining_leaves_nothing_in_a_dump(producer, episode, link):
    def dump():
        call_command("dumpdata", "talkshow", "web", stdout=(out := StringIO()))
        return out.getvalue()

    send(link)
    assert "Maple" in dump()
    assert "erased" in decide(producer, episode, "decline")
    assert "Maple" not in dump()


def test_an_accepted_answer_is_kept_only_while_it_can_be_undone(producer, episode, link):
    send(link)
    decide(producer, episode, "accept")
    for days, kept in [(29, 1), (31, 0)]:
        Answer.objects.update(sent_at=timezone.now() - timedelta(days=days))
        Change.objects.update(when=timezone.now() - timedelta(days=days))
        clear_expired()
        assert Answer.objects.count() == kept


def test_a_closed_link_never_comes_back(producer, episode, link):
    send(link)
    producer.post(episode.url("rename"), {"title": "May"})
    producer.post(episode.url("signup-close"))
    undo_latest(producer, episode)
    assert link_on(producer.post(episode.url("signup-open"), follow=True)) != link
    assert [Client().get(link).status_code, send(link, "Oak").status_code] == [404, 404]
    assert waiting() == ["Maple"]


@pytest.mark.parametrize("in_batch", [False, True])
def test_the_trash_ends_the_link_and_erasing_takes_the_answers(producer, episode, link, in_batch):
    send(link, "Elm")
    decide(producer, episode, "accept")
    send(link)
    if in_batch:
        episode.batch = Batch.objects.create(title="Season")
        episode.save()
    move_to_trash(episode.batch or episode)
    assert send(link, "Oak").status_code == 404
    assert "waiting" not in words(producer.get("/"))
    assert delete_for_good(episode.batch or episode)
    assert (Answer.objects.count(), SignupLink.objects.count()) == (0, 0)


def test_neither_link_opens_the_others_page(producer, episode, link):
    send(link)
    producer.post(episode.url("share"))
    episode.refresh_from_db()
    assert "sign-up" not in Client().get(episode.url("shared", episode.share_token)).text.lower()
    assert Client().get(episode.url("shared", link.split("/")[-2])).status_code == 404
    assert Client().get(f"/talkshow/join/{episode.share_token}/").status_code == 404


def test_a_viewer_sees_answers_but_no_link_or_buttons(episode, link):
    send(link)
    viewer = Client()
    viewer.force_login(UserFactory(role="Viewers"))
    page = viewer.get(episode.url("signup"))
    assert "Maple" in words(page)
    assert not re.search("/join/|/accept|/decline/|/another", page.text)


def test_an_answer_is_decided_only_through_its_own_episode(producer, link):
    send(link)
    other = EpisodeFactory(show_date=date(2027, 4, 16))
    for verb in ["accept", "decline"]:
        decide(producer, other, verb)
    assert (guests(), waiting()) == ([], ["Maple"])


def test_an_open_page_learns_of_answers_though_nothing_else_does(producer, episode, link):
    producer.post(episode.url("share"))
    episode.refresh_from_db()
    shared = episode.url("shared", episode.share_token)

    def poller(page, address):
        seen = re.search(r'data-seen="([^"]+)"', producer.get(page).text)[1]
        return lambda: producer.get(address, headers={"Lineup-Seen": seen})

    own = poller(episode.url(), episode.url())
    others = [poller(shared, shared), poller(episode.url("add"), episode.url())]
    assert own().status_code == 204
    send(link)
    assert "1 sign-up answer waiting" in words(own())
    assert [poll().status_code for poll in others] == [204, 204]
    own = poller(episode.url(), episode.url())
    decide(producer, episode, "decline")
    assert (own().status_code, "waiting" in words(own())) == (200, False)


def test_a_diet_may_start_between_today_and_the_show(producer, episode, link):
    today = timezone.localdate()
    episode.reschedule(today + timedelta(30))
    assert "It may be still to come" in words(Client().get(link))
    send(link, start=today + timedelta(7))
    assert "Started" not in words(producer.get(episode.url("signup")))
    decide(producer, episode, "accept")
    assert guests() == [("Maple", 23, 250)]
