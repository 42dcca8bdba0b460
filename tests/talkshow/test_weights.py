"""Weights with decimals, and in kilograms."""

import json

import pytest
from django.core.management import call_command

from config.web.history.models import Change
from talkshow.importing.storing import store
from talkshow.models import Episode, Guest
from talkshow.signups.models import Answer, SignupLink
from tests.factories import EpisodeFactory, GuestFactory
from tests.helpers import change_details, download, fields, read, refusal, said, words

pytestmark = pytest.mark.django_db
KILOS = "Name,Days,Weight (kg)\nAl,30,90.1\nBo,30,90.2"


def imported(text):
    return store(read("talkshow", text))


def order(result):
    return list(result.guests.in_running_order().values_list("name", flat=True))


def test_decimals_that_tie_keep_their_entry_order():
    for text in ["Al 10 210.4\nBo 1 201.4", "Al 1 201.4\nBo 10 210.4", "Al 1 128.3\nBo 2 129.3"]:
        assert "ties with Al" in said(read("talkshow", text))
        episode = imported(text)
        assert order(episode) == ["Al", "Bo"]
        assert episode.guests.values("show_day_weight").distinct().count() == 1


@pytest.mark.parametrize(
    "text",
    [
        KILOS,
        "Name,Days,Weight (公斤)\nAl,30,90.1\nBo,30,90.2",
        "Name,Days,Weight,Unit\nAl,30,90.1,kg\nBo,30,90.2,KG",
        "Al 30 90,1 kg\nBo 30 90.2公斤",
    ],
)
def test_kilograms_read_back_as_typed(producer, text):
    episode = imported(text)
    assert (episode.unit, order(episode)) == ("kg", ["Bo", "Al"])
    page = words(producer.get(episode.url()))
    assert "Bo 90.2 kg 30 days 76.59 kg" in page
    assert "Tie" not in page


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Al 3 5000kg", "The starting weight must be from 0.46 to 4,535 kg, not 5,000."),
        ("Name,Days,Your weight in lb or kg?\nAl,3,95", "could be in either unit"),
        ("Name,Days,Weight,Unit\nAl,3,15,stone", "The unit must be lb or kg"),
        ("Al 3.5 200", "not a whole number"),
    ],
)
def test_a_bad_number_says_why(text, cause):
    assert cause in refusal("talkshow", text)


@pytest.mark.parametrize("ending", ["csv", "json", "xlsx"])
@pytest.mark.parametrize("first", ["lb", "kg"])
def test_a_download_imports_again_unchanged(producer, ending, first):
    season = imported(
        "Episode,Show date,Name,Days,Diet start,Weight\nOne,2027-03-14,Al,3,,250\n"
        "One,,Bo,,2027-03-01,95.25 kg\nOne,,Cy,3,,110.125\nTwo,,Di,3,,80 kg"
    )
    season.episodes.filter(title="One").update(unit=first)
    copy = imported(download(producer, f"{season.url()}export.{ending}"))
    values = ["name", "days", "diet_start", "starting_weight", "episode__unit"]
    assert set(copy.guests.values_list(*values)) == set(season.guests.values_list(*values))


def test_whole_pounds_stay_integers(producer):
    text = download(producer, imported("Al 30 250").url() + "export.json")
    (record,) = json.loads(text, parse_float=str)["records"]
    assert (record["starting_weight_lb"], record["show_day_weight_lb"]) == (250, 220)


def test_the_editor_takes_the_unit_that_it_showed(producer):
    episode = imported(KILOS)
    url = episode.url("edit", episode.pk, episode.guests.get(name="Al").pk)
    opened = fields(producer.get(url))
    assert opened["starting_weight"] == "90.1"
    change_details(producer, episode, unit="lb")
    assert fields(producer.get(url))["starting_weight"] == "90.1 kg"
    producer.post(url, opened | {"starting_weight": "95.5"})
    assert Change.objects.latest("pk").summary == "Al: starting weight 90.1 kg → 95.5 kg"
    told = producer.post(url, opened | {"starting_weight": "96"})
    assert "Someone else made this 95.5 kg, and you made it 96 kg." in words(told)


def test_a_new_unit_in_the_grid_is_that_of_new_guests_alone(producer):
    url = f"/admin/talkshow/episode/{GuestFactory(name='Al').episode.pk}/change/"
    typed = {"guests-1-name": "Bo", "guests-1-days": 10, "guests-1-starting_weight": 95}
    page = producer.post(url, fields(producer.get(url)) | typed | {"unit": "kg"}, follow=True)
    assert "Bo 95 − 4.54 = 90.46 kg" in words(page)
    assert Guest.objects.get(name="Al").starting_weight == 250


def test_a_guest_signs_up_in_the_episodes_unit(producer):
    episode = EpisodeFactory(unit="kg")
    url = SignupLink.objects.create(episode=episode).get_absolute_url()
    assert "Your starting weight, in kilograms" in words(producer.get(url))
    producer.post(url, {"name": "Al", "days": 10, "starting_weight": "95.5"})
    producer.post(episode.url("accept", episode.pk, Answer.objects.get().pk))
    assert "Al 95.5 kg" in words(producer.get(episode.url()))


def test_an_update_brings_the_files_unit_unless_a_person_chose_one(producer):
    episode = imported("Al 30 250")
    update = {"into": episode.pk, "update": "on", "confirm": episode.pk}
    producer.post("/talkshow/import/", update | {"text": KILOS})
    assert Episode.objects.get().unit == "kg"
    change_details(producer, episode, unit="lb")
    producer.post("/talkshow/import/", update | {"text": KILOS.replace("90.1", "91")})
    assert (Episode.objects.get().unit, order(episode)) == ("lb", ["Al", "Bo"])


@pytest.mark.parametrize("text", [KILOS, "Episode,Name,Days,Weight\nA,Al,3,90 kg\nB,Bo,3,200"])
def test_bare_weights_among_kilograms_are_asked_about_once(producer, text):
    result = imported(text)
    sent = {"into": result.into_value, "confirm": result.into_value, "text": "Cy 10 88"}
    page = producer.post("/talkshow/import/", sent)
    assert "Are the weights in pounds or kilograms?" in words(page)
    assert not Guest.objects.filter(name="Cy").exists()
    producer.post("/talkshow/import/", sent | {"unit": "kg"})
    producer.post("/talkshow/import/", sent | {"text": "Di 10 88"})
    added = Guest.objects.filter(name__in=["Cy", "Di"])
    assert [round(guest.starting_weight) for guest in added] == [194, 194]


def test_a_command_names_the_option_for_the_unit(tmp_path, capsys):
    file = tmp_path / "guests.txt"
    file.write_text("Cy 10 88")
    command = ["running_order", str(file), "--into", imported(KILOS).url()]
    with pytest.raises(SystemExit):
        call_command(*command)
    assert "--unit lb (Pounds) or --unit kg" in capsys.readouterr().err
    call_command(*command, "--unit", "lb")
    assert Guest.objects.get(name="Cy").starting_weight == 88


def test_the_headings_unit_is_the_episodes():
    assert imported(KILOS + "\nCy,3,210.4 lb").unit == "kg"


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("200 lb", "starting weight 90.1 kg → 200 lb"),
        ("10", "at least 14.07 kg for 30 days"),
        ("abc", "from 0.46 to 4,535 kg"),
    ],
)
def test_the_editor_of_a_kilogram_episode_names_units(producer, typed, told):
    episode = imported(KILOS)
    url = episode.url("edit", episode.pk, episode.guests.get(name="Al").pk)
    sent = fields(producer.get(url)) | {"starting_weight": typed}
    assert told in words(producer.post(url, sent, follow=True))


def test_the_sign_up_form_gives_the_least_weight_in_kilograms(client):
    url = SignupLink.objects.create(episode=EpisodeFactory(unit="kg")).get_absolute_url()
    page = client.post(url, {"name": "Al", "days": 31, "starting_weight": "10"})
    assert "at least 14.52 kg for 31 days" in words(page)
