"""Next week's file, against the result that is already there."""

import random
from collections import Counter
from datetime import date

import pytest

from config.web.history.models import Change, LastReading
from inventory.models import Inventory
from talkshow.models import Batch, Episode, Guest
from tests.factories import PokemonFactory
from tests.helpers import button, download, records, toast, upload, words
from tests.imports.steps import press, say_yes, start
from tests.web.test_commands import run

SEASON = """Episode,Date,Name,Days,Weight
A,2027-03-01,Al,1,99
A,2027-03-01,Bo,1,98
B,2027-04-01,Cy,1,97
"""


def sent(data):
    if isinstance(data, dict):
        return {"file": [upload(text, name) for name, text in data.items()]}
    return {"file": upload(data)}


def new(client, job, data):
    return client.post(f"/{job}/import/", sent(data)).url


def ask(client, url, data, mode="update", **more):
    _, job, into = url.rstrip("/").split("/", 2)
    asked = start(client, f"/{job}/import/", into, **sent(data))
    return press(client, asked, mode=mode, **more)


def put(client, url, data, mode="update", **more):
    """Say yes to the plan, to removing most rows, and no to any other question."""
    asked = ask(client, url, data, mode, **more)
    if asked.context["plan"].questions:
        answers = {"answer-remove": "take", "answer_rest": "leave"}
        asked = press(client, asked, **answers)
    return say_yes(client, asked)


def text(client, url):
    return download(client, url + "export.txt").decode()


def test_a_weekly_export_keeps_hurt_pokemon_and_one_undo_takes_it_back(producer):
    url = new(producer, "inventory", "Name,HP\nMew,6\nMew,6\nOnix,80\nAbra,9")
    Inventory.objects.get().pokemon.filter(name="Mew")[1:2].get().delete()
    PokemonFactory(inventory=Inventory.objects.get(), name="Mew", current_hp=1, max_hp=6)
    before, file = records(), "Name,HP\nZubat,7\nMew,6\nMew,6\nAbra,9"
    asked = ask(producer, url, file)
    assert "1 new at full HP" in words(asked)
    assert "1 to remove − Onix 80/80 1 to add + Zubat 7/7 3 the same" in words(asked)
    assert records() == before
    assert say_yes(producer, asked).url == url
    assert text(producer, url) == "Mew 1 6\nMew 6 6\nZubat 7 7\nAbra 9 9\n"
    assert "imported at full HP" not in words(producer.get(url))
    assert "Nothing changed" in toast(producer, put(producer, url, file))
    producer.post(url + "undo/")
    assert records() == before


@pytest.mark.parametrize("ending", ["csv", "xlsx", "json"])
def test_a_results_own_download_gives_the_same_order(producer, job, ending):
    files = {"talkshow": SEASON, "inventory": "A 9 9\nA 1 9", "campus": job.example}
    url = new(producer, job.label, files[job.label])
    before = text(producer, url)
    put(producer, url, download(producer, f"{url}export.{ending}"))
    assert text(producer, url) == before
    # A notebook's download has only the notes that list a place, so it is a shorter file.
    assert Change.objects.count() == (2 if job.label == "campus" else 1)


@pytest.mark.parametrize("what", ["file", "result"])
def test_it_asks_again_when_either_side_has_changed(producer, what):
    url = new(producer, "inventory", "Mew 1 2")
    asked = ask(producer, url, "Abra 1 2", "replace")
    if what == "file":
        files = producer.get(asked.context["pending"].url("files"))
        press(producer, files, **sent("Onix 1 2"))
    else:
        PokemonFactory(inventory=Inventory.objects.get())
    asked = say_yes(producer, asked)
    assert ("has changed since" in words(asked), "Mew" in text(producer, url)) == (True, True)
    say_yes(producer, asked)
    assert text(producer, url) == ("Onix 1 2\n" if what == "file" else "Abra 1 2\n")


def test_the_same_replacement_after_an_edit_is_carried_out_again(producer):
    url, form = new(producer, "inventory", "Mew 1 2"), {"token": "t", "replace": "on"}
    for _ in range(2):
        form["into"] = url.split("/")[2]
        say_yes(producer, producer.post("/inventory/import/", form | {"text": "Abra 1 2"}))
        assert text(producer, url) == "Abra 1 2\n"
        producer.post(url + "heal/", {"all": ""})


def test_a_season_with_more_rows_keeps_its_episodes_and_withdrawals(producer):
    url = new(producer, "talkshow", SEASON)
    Guest.objects.filter(name__in=["Al", "Bo"]).update(withdrawn=True)
    before, pks = download(producer, url + "export.json"), set(Episode.objects.values_list("pk"))
    rows = ["A,2027-03-02,Al,2,99", "A,2027-03-02,Bo,2,98", "B,2027-04-01,Di,1,96"]
    put(producer, url, "\n".join(["Episode,Date,Name,Days,Weight", *rows, "C,2027-05-01,Ed,1,95"]))
    guests = Guest.objects.order_by("pk").values_list("episode__title", "name", "days", "withdrawn")
    assert list(guests) == [
        ("A", "Al", 2, True),
        ("A", "Bo", 2, True),
        ("B", "Di", 1, False),
        ("C", "Ed", 1, False),
    ]
    assert pks < set(Episode.objects.values_list("pk"))
    assert Episode.objects.get(title="A").show_date == date(2027, 3, 2)
    producer.post(url + "undo/")
    assert download(producer, url + "export.json") == before


def test_untitled_sets_pair_off_in_order(producer):
    sets = "START\nAl 1 9\nEND\nSTART\nBo 1 9\nEND\n"
    url = new(producer, "talkshow", sets)
    put(producer, url, sets + "START\nCy 1 9\nEND")
    assert (text(producer, url), Episode.objects.count()) == ("Al\n\nBo\n\nCy\n", 3)


def test_one_episode_takes_its_part_of_a_season_and_keeps_its_rules(producer):
    new(producer, "talkshow", SEASON)
    url = Episode.objects.get(title="B").url()
    put(producer, url, SEASON + "B,2027-04-01,Di,1,200")
    assert text(producer, url) == "Di\nCy\n"
    assert "already in this episode" in words(ask(producer, url, "Cy 1 9", "add"))
    assert "none has the title" in words(ask(producer, url, "START\nA 1 9\nEND\n" * 2))


def test_importing_a_newer_copy_as_new_offers_to_update(producer, job):
    url, page = new(producer, job.label, job.example), f"/{job.label}/import/"
    newer = job.example.replace("Lake", "Pond").replace("212", "1").replace("176", "177")
    asked = start(producer, page, **sent(newer))
    assert "a newer copy of Upload" in words(asked)
    assert say_yes(producer, press(producer, asked, **button(asked, "update"))).url == url
    assert say_yes(producer, start(producer, page, **sent(newer))).url != url
    assert new(producer, job.label, job.example) != url  # A script isn't asked.


def test_a_script_updates_with_confirm(producer):
    url = new(producer, "talkshow", SEASON)
    into = f"batch/{Batch.objects.get().pk}"
    data = {"text": SEASON.replace("Bo", "Di"), "into": into, "update": "on"}
    assert producer.post("/talkshow/import/", data).status_code == 200
    assert producer.post("/talkshow/import/", data | {"confirm": into}).url == url
    assert text(producer, url) == "Al\nDi\n\nCy\n"


def test_commands_add_update_replace_and_rehearse(db, tmp_path):
    def command(content, *flags):
        (tmp_path / "f").write_text(content)
        return run("sort_inventory", *flags, tmp_path / "f")

    into = "--into", command("Mew 1 2", "--save")[2].split()[-1]
    assert command("Abra 3 4", *into)[1] == "Mew 1 2\nAbra 3 4\n"
    _, out, err = command("Mew 2 2", *into, "--update", "--no-keep-edits", "--dry-run")
    assert (out, Change.objects.count()) == ("", 2)
    assert "0 new, 1 gone, 1 changed, 0 the same\nGone: Abra 3/4\nChanged: Mew 1/2 → 2/2" in err
    assert command("Mew 2 2", *into, "--update")[1] == "Abra 3 4\nMew 2 2\n"
    assert command("Mew 2 2", *into, "--update", "--no-keep-edits")[1] == "Mew 2 2\n"
    columns = ["--column", "name=Nom", "--column", "current_hp=B", "--column", "max_hp=C"]
    assert command("Nom,PV,Tot\nOnix,1,9", *into, "--replace", *columns)[1] == "Onix 1 9\n"
    assert command("Tot,PV,Nom\n9,2,Onix", *into, "--update")[1] == "Onix 2 9\n"


@pytest.mark.parametrize("seed", range(4))
def test_an_update_gives_the_files_pokemon_and_a_second_one_changes_nothing(producer, seed):
    rng = random.Random(seed)

    def box():
        rows = [
            (rng.choice("AB"), rng.randint(0, 2), rng.randint(2, 3))
            for _ in range(rng.randint(1, 12))
        ]
        return "".join(f"{name} {hp} {top}\n" for name, hp, top in rows)

    url = new(producer, "inventory", box())
    for file in [box(), box()]:
        put(producer, url, file)
        assert Counter(text(producer, url).splitlines()) == Counter(file.splitlines())
        before = records()
        put(producer, url, file)
        assert records() == before


def test_an_update_that_changes_no_row_still_tells_of_skipped_lines(producer):
    url = new(producer, "inventory", "Mew 1 2")
    sent = {"into": url.split("/")[2], "update": "on", "skip_bad_lines": "on"}
    for content, warned in [("Mew 1 2\nOnix x 9", True), ("Mew 1 2", False)]:
        producer.post("/inventory/import/", sent | {"text": content})
        assert Inventory.objects.get().lacks_records == warned


def test_untitled_guests_never_take_over_a_titled_episode(producer):
    url = new(producer, "talkshow", SEASON)
    said = words(ask(producer, url, "Di 1 90"))
    assert ("1 to add + New episode: Di" in said, "to remove" in said) == (True, False)


def test_episodes_that_an_update_leaves_out_are_named(producer):
    url = new(producer, "talkshow", SEASON.replace("B,2027-04-01,Cy,1,97", ""))
    assert "Left out: 1 other episode" in words(ask(producer, url, SEASON))


def test_files_of_one_name_are_told_apart_by_their_folders(db, tmp_path):
    def notes(folder, place):
        (tmp_path / folder).mkdir(exist_ok=True)
        (path := tmp_path / folder / "notes.txt").write_text(
            f"{place}: under construction, Lake: calm, Inn: open"
        )
        return path

    url = run("construction_sites", notes("mon", "Gym"), notes("tue", "Lab"), "--save")[2].split()[
        -1
    ]
    _, out, _ = run("construction_sites", notes("tue", "Zoo"), "--into", url, "--update")
    assert out.split() == ["Gym", "Zoo"]


def test_undoing_an_update_never_hides_later_work_on_an_episode_that_it_added(producer):
    put(producer, url := new(producer, "talkshow", SEASON), SEASON + "C,2027-05-01,Di,1,96")
    update = Change.objects.latest("pk")
    late = {"name": "Late", "days": 3, "starting_weight": 200}
    producer.post(Episode.objects.get(title="C").url("add"), late)
    said = toast(producer, producer.post(url + "undo/", {"change": update.pk}))
    assert "Nothing was undone, because of a later change" in said
    assert text(producer, url).endswith("Late\nDi\n")


def test_a_withdrawn_guests_days_move_with_the_date(producer):
    url = new(producer, "talkshow", SEASON)
    Guest.objects.filter(name="Bo").update(withdrawn=True)
    asked = ask(producer, url, "Episode,Date,Name,Days,Weight\nA,2027-03-11,Al,11,99")
    say_yes(producer, press(producer, asked, answer_rest="take"))
    assert Guest.objects.values_list("days", "withdrawn").get(name="Bo") == (11, True)


def keeping(client, url, data, mode="update"):
    _, job, into = url.rstrip("/").split("/", 2)
    form = {"into": into, "confirm": into, mode: "on", "keep_edits": "on"}
    client.post(f"/{job}/import/", form | sent(data))


def test_a_removed_episode_stays_out_after_a_file_that_lacked_it(producer):
    url = new(producer, "talkshow", SEASON)
    producer.post(Episode.objects.get(title="B").url("delete"))
    for file in [SEASON.replace("B,2027-04-01,Cy,1,97", ""), SEASON]:
        keeping(producer, url, file)
    assert text(producer, url) == "Al\nBo\n"


def test_an_episode_that_a_release_replaced_was_not_removed_by_a_person(producer):
    url = new(producer, "talkshow", SEASON)
    keeping(producer, url, SEASON.replace("B,2027-04-01,Cy", "C,2027-05-01,Di"), "replace")
    LastReading.objects.all().delete()
    keeping(producer, url, SEASON)
    assert "Cy" in text(producer, url)
