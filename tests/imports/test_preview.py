"""The import page shows what it read, and asks where it is unsure."""

import re
from datetime import date, timedelta

import pytest
from django.db.models import F
from django.test import Client

from config.imports.models import PendingFile, PendingImport
from config.web.erasing import clear_expired
from inventory.models import Inventory
from talkshow.models import Episode
from tests.factories import UserFactory
from tests.helpers import download, fields, records, toast, upload, words
from tests.imports.steps import BOX, NOTES, SHOW, main_buttons, press, say_yes, start, top
from tests.samples import workbook
from tests.web.test_scripts import bearing, token_for

TWO_WEIGHTS = "Name,Days,Weight,Weight\nAl,1,200,300\nBo,1,250,260"


def send(client, url, **typed):
    return say_yes(client, start(client, url, **typed))


def text(client, url):
    return download(client, url + "export.txt").decode()


def files_step(client, page):
    return client.get(page.context["pending"].url("files"))


def test_a_clean_file_takes_two_presses_and_shows_its_list_first(producer):
    before = records()
    file = upload("Name,HP,Max HP\nOnix,9,9\nMew,1,2", "poke_genie-export_2027-01-05 (1).csv")
    page = start(producer, BOX, file=file)
    assert (top(page), main_buttons(page), records()) == (
        ["Mew 1 2", "Onix 9 9"],
        ["Import"],
        before,
    )
    assert not re.search("Encoding|Remarks|newer copy", words(page))
    assert say_yes(producer, page).url == say_yes(producer, page).url
    assert Inventory.objects.get().title == "Poke genie export 2027-01-05"
    assert not PendingFile.objects.exists()


def test_the_preview_of_each_example_starts_as_its_stored_list_does(producer, job):
    page = start(producer, f"/{job.label}/import/", text=job.example)
    url = say_yes(producer, page, name="Mine").url
    for shown, stored in zip(top(page), text(producer, url).splitlines(), strict=False):
        assert stored in shown
    assert (len(top(page)) > 1, job.result_model.objects.get().title) == (True, "Mine")


def test_remarks_come_before_storing_and_not_after(producer):
    page = start(producer, BOX, text="My box\n1\nMew 1 2")
    assert "Skipped as a title" in words(page)
    assert "Skipped" not in toast(producer, say_yes(producer, page))


def test_a_menu_redraws_the_list_and_is_remembered(producer):
    page = start(producer, BOX, text="Name,Kind,HP,Max HP\nSpot,Mew,3,4")
    page = press(producer, page, menu=["name=Name", "name=Kind", *fields(page)["menu"][2:]])
    assert (top(page), fields(page)["menu"][:2]) == (["Mew 3 4"], ["", "name=Kind"])
    url = say_yes(producer, page).url
    send(producer, BOX, into=url.split("/")[2], text="Kind,Name,HP,Max HP\nMew,Rex,1,4")
    assert text(producer, url) == "Mew 1 4\n"


def test_a_choice_that_the_preview_has_not_shown_stores_nothing(producer):
    page = start(producer, BOX, text="Name,Kind,HP,Max HP\nSpot,Mew,3,4")
    again = say_yes(producer, page, menu=["", "name=Kind", *fields(page)["menu"][2:]])
    assert (top(again), Inventory.objects.count()) == (["Mew 3 4"], 0)
    assert top(press(producer, again, reset="")) == ["Spot 3 4"]


def test_unknown_headings_and_an_encoding_are_chosen_together(producer):
    page = start(producer, BOX, file=upload("Имя,Сейчас,Всего\nМяут,1,2".encode("cp1251")))
    menu = ["name=A", "current_hp=B", "max_hp=C"]
    page = press(producer, page, menu=menu, encoding="cp1251", accept_menus="")
    assert top(page) == ["Мяут 1 2"]


def test_a_question_comes_with_its_cells_and_one_press_answers_it(producer):
    page = start(producer, SHOW, text=TWO_WEIGHTS)
    assert ("Weight 200 250 Weight 300 260" in words(page), main_buttons(page)) == (True, [])
    assert press(producer, page, confirm="").status_code == 200
    page = press(producer, page, answer="column:starting_weight=D")
    assert top(page) == ["1 Al 299", "2 Bo 259"]


def test_a_script_gets_the_question_and_its_answers(db):
    script = bearing(token_for(UserFactory(role="Producers")))
    asked = script.post(SHOW, {"text": TWO_WEIGHTS})
    (question,) = asked.json()["questions"]
    assert (asked.status_code, Episode.objects.count()) == (422, 0)
    answer = {question["option"]: next(iter(question["answers"]))}
    assert script.post(SHOW, {"text": TWO_WEIGHTS} | answer).status_code == 201


def test_bad_lines_can_be_skipped(producer):
    page = start(producer, BOX, text="Mew 1 2\nAbra 9 1")
    assert main_buttons(page) == ["Skip these lines"]
    page = press(producer, page, answer="skip_bad_lines:on")
    assert (top(page), "line 2 Skipped" in words(page)) == (["Mew 1 2"], True)


def test_dates_can_be_said_to_be_month_first(producer):
    file = upload("Episode,Show date,Name,Days,Weight\nA,1/5/2027,Al,1,9\nB,1/12/2027,Bo,1,9")
    asked = start(producer, SHOW, file=file)
    assert "Month first" in words(asked)
    say_yes(producer, press(producer, asked, answer="date_order:month"))
    assert Episode.objects.get(title="B").show_date == date(2027, 1, 12)


def test_another_sheet_does_not_take_over_the_chosen_columns(producer):
    book = workbook(
        Old=[["Kind", "HP", "Max HP"], ["Mew", 1, 2]], New=[["Name", "HP"], ["Abra", 3]]
    )
    page = press(producer, start(producer, BOX, file=upload(book)), sheet="Old")
    page = press(producer, page, menu=["name=Kind", "current_hp=HP", "max_hp=Max HP"])
    assert top(page) == ["Mew 1 2"]
    assert top(press(producer, page, sheet="New")) == ["Abra 3 3"]


def test_going_back_finds_the_file(producer):
    page = start(producer, BOX, file=upload("Mew 1 2", "one.txt"))
    assert "Not yet imported: one.txt" in words(producer.get(BOX))
    assert top(press(producer, files_step(producer, page))) == ["Mew 1 2"]
    assert top(press(producer, files_step(producer, page), text="Abra 1 2")) == ["Abra 1 2"]
    page = press(producer, files_step(producer, page), file=upload("Onix 1 2", "two.txt"))
    assert (top(page), page.context["title"]) == (["Onix 1 2"], "Two")


def test_a_pending_import_is_its_uploaders_alone_for_a_day(producer):
    address = start(producer, BOX, text="Mew 1 2").context["pending"].url()
    colleague = Client()
    colleague.force_login(UserFactory(role="Producers"))
    assert "no longer kept" in toast(colleague, colleague.get(address))
    PendingImport.objects.update(created_at=F("created_at") - timedelta(hours=23))
    assert "no longer kept" in toast(producer, producer.get(address))
    clear_expired()
    assert not PendingFile.objects.exists()


def test_a_file_outlives_the_result_that_it_was_for(producer):
    url = send(producer, BOX, text="Mew 1 2").url
    plan = start(producer, BOX, url.split("/")[2], text="Abra 1 2")
    producer.post(url + "delete/")
    page = say_yes(producer, plan)
    assert ("may have been deleted" in words(page), top(page)) == (True, ["Abra 1 2"])


def test_mending_one_file_keeps_the_others_and_their_order(producer):
    texts = {"a": "A: under construction", "b": "under construction", "c": "C: under construction"}
    page = start(producer, NOTES, file=[upload(text, name) for name, text in texts.items()])
    page = press(producer, files_step(producer, page), earlier=2, file=upload("X: y", "extra"))
    page = press(producer, page, drop=3)
    mended = upload("B: under construction", "b")
    page = press(producer, page, file=mended, text="D: under construction")
    assert text(producer, say_yes(producer, page).url) == "A\nC\nB\nD\n"


def test_too_many_files_are_refused_with_the_limit(producer):
    files = [upload("A: b", str(n)) for n in range(101)]
    assert "up to 100 files" in words(producer.post(NOTES, {"file": files}))


def test_a_visitor_is_warned_only_of_missing_records_until_an_editor_dismisses_it(producer):
    for rows, warned in [("Mew,6", False), ("Abra,6\nOnix,x", True)]:
        url = producer.post(BOX, {"text": f"Name,HP\n{rows}", "skip_bad_lines": "on"}).url
        assert "start at full HP" in words(producer.get(url))
        assert "at full HP" not in words(producer.get(url))
        producer.post(url + "share/")
        link = (box := Inventory.objects.latest("pk")).url("shared", box.share_token)
        assert ("incomplete" in words(Client().get(link))) == warned
    producer.post(url + "dismiss/", fields(producer.get(url)))
    assert "incomplete" not in words(Client().get(link))
    assert "warning" not in words(producer.get(url)).replace("Dismissed 1 warning", "")


def test_pastes_get_names_that_differ_and_adding_says_how_many(producer):
    for each in ["Mew 1 2", "Abra 1 2"]:
        url = send(producer, BOX, text=each).url
    assert Inventory.objects.latest("pk").title == "Pasted text 2"
    page = producer.get(BOX, {"into": url.split("/")[2], "add": ""})
    added = say_yes(producer, press(producer, page, text="A 1 2\nB 1 2"))
    assert toast(producer, added) == "Added 2 Pokémon from a file."


def test_a_long_line_is_cut_short_on_the_notes_page(producer):
    url = send(producer, NOTES, text="A: b\n" + "'" * 30_000).url
    link = re.search(r'href="([^"]*files/\d+/)', producer.get(url + "files/").text)[1]
    assert len(producer.get(link).text) < 20_000


@pytest.mark.parametrize("rows", [[["Name", "HP"], ["Mew", 6]], [["Mew 1 6"]]])
def test_a_script_that_names_no_such_sheet_is_refused(producer, rows):
    book = workbook(Old=rows, New=rows)
    told = producer.post(BOX, {"file": upload(book), "sheet": "Newer"})
    assert ("has no sheet “Newer”" in words(told), Inventory.objects.count()) == (True, 0)


def test_an_episode_is_read_as_its_batch_was(producer):
    season = "Episode,Air date,Name,Days,Weight\nA,1/5/2027,Al,1,99\nB,1/6/2027,Bo,1,99"
    producer.post(SHOW, {"text": season, "date_order": "month"})
    pk = Episode.objects.get(title="A").pk
    producer.post(
        SHOW, {"text": season.replace("1/5", "1/4"), "into": pk, "update": 1, "confirm": pk}
    )
    assert Episode.objects.get(pk=pk).show_date == date(2027, 1, 4)


def test_missing_records_head_the_warnings(producer):
    url = producer.post(BOX, {"text": "Name,HP\nMew,5\nAbra,x", "skip_bad_lines": "on"}).url
    assert "1 warning. Skipped: The max HP" in words(producer.get(url))


def test_back_from_a_suggested_update_offers_both_ways_again(producer):
    pk = send(producer, BOX, text="Mew 1 2\nAbra 1 2").url.split("/")[2]
    page = start(producer, BOX, text="Mew 2 2\nAbra 1 2")
    plan = press(producer, page, update=pk)
    assert main_buttons(plan) == ["Update"]
    back = producer.get(plan.context["pending"].url())
    assert "See what would change Import as new" in words(back)
    say_yes(producer, back)
    assert Inventory.objects.count() == 2


def test_another_file_forgets_a_suggested_target(producer):
    pk = send(producer, BOX, text="Mew 1 2").url.split("/")[2]
    plan = press(producer, start(producer, BOX, text="Mew 2 2"), update=pk)
    assert main_buttons(press(producer, files_step(producer, plan), text="Abra 1 2")) == ["Import"]


def test_a_yes_to_removing_rows_does_not_pass_to_another_file(producer):
    pk = send(producer, BOX, text="A 1 2\nB 1 2\nC 1 2\nD 1 2\nE 1 2").url.split("/")[2]
    plan = press(producer, start(producer, BOX, pk, text="A 1 2"), **{"answer-remove": "take"})
    assert main_buttons(plan) == ["Update, and remove 4"]
    assert "1 to answer" in words(press(producer, files_step(producer, plan), text="Z 1 2"))


def test_a_preview_for_a_result_that_has_gone_makes_no_new_one_unasked(producer):
    url = send(producer, BOX, text="Mew 1 2").url
    plan = start(producer, BOX, url.split("/")[2], text="Abra 1 2")
    preview = producer.get(plan.context["pending"].url())
    producer.post(url + "delete/")
    assert main_buttons(say_yes(producer, preview)) == ["Import"]
    assert not Inventory.objects.exists()


def test_abandoned_imports_make_way(producer):
    for number in range(12):
        producer.post(BOX + "start/", {"file": upload("Mew 1 2", str(number))})
    assert sorted(map(int, PendingFile.objects.values_list("name", flat=True))) == [*range(2, 12)]


def test_a_question_has_no_menu_or_button_that_seems_to_answer_it(producer):
    assert fields(start(producer, SHOW, text=TWO_WEIGHTS))["menu"][2:] == ["", ""]
    assert main_buttons(start(producer, BOX, text="Nom,PV,PV max\nMew,1,2")) == []


def test_the_preview_counts_what_it_does_not_show(producer):
    rows = [f"{name},1,200,booked" for name in "ABCDEF"]
    sheet = "\n".join(["Name,Days,Weight,Status", *rows, "Gus,1,200,withdrawn"])
    said = words(start(producer, SHOW, text=sheet))
    assert ("6 guests (and 1 withdrawn)" in said, "6 in all" in said) == (True, True)


def test_the_address_that_a_command_prints_is_the_results_own(producer, job):
    send(producer, f"/{job.label}/import/", text=job.example)
    send(producer, SHOW, text="START\nAl 1 200\nEND\nSTART\nBo 1 200\nEND")
    for model in job.result_models:
        assert job.address_of(result := model.objects.first()) == result.url()


def test_each_of_several_files_has_its_own_columns(producer):
    texts = {
        "known.csv": "Place,Comment\nGym,under construction",
        "plain.txt": "Inn: under construction",
        "one.csv": "Remark x,Spot x,Who\nunder construction,Lab,Dana",
        "alike.csv": "Remark x,Spot x,Who\nunder construction,Pool,Dana",
        "other.csv": "甲,乙,丙\nHall,Kit,under construction",
    }
    page = start(producer, NOTES, file=[upload(text, name) for name, text in texts.items()])
    alike = re.findall(r'name="source" value="(.*?)"', page.text)
    page = press(producer, page, source=alike, menu=["comment=Remark x", "place=Spot x", ""])
    page = press(producer, page, menu=["place=A", "", "comment=C"])
    assert "not a table" not in words(page)
    assert "Spot x Lab" in words(press(producer, page, shown="one.csv"))
    assert text(producer, say_yes(producer, page).url) == "Gym\nInn\nLab\nPool\nHall\n"


def test_each_of_several_files_has_its_own_encoding(producer):
    files = [
        upload("體育館: under construction", "a"),
        upload("Łąka: under construction".encode("cp1250"), "b"),
        upload("Зал: under construction".encode("cp1251"), "c"),
    ]
    page = start(producer, NOTES, file=files)
    for name, encoding in {"b": "cp1250", "c": "cp1251"}.items():
        page = press(producer, press(producer, page, shown=name), encoding=encoding)
    assert text(producer, say_yes(producer, page).url) == "體育館\nŁąka\nЗал\n"
