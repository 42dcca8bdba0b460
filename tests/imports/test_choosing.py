"""The import page shows what it read, and asks where it is unsure."""

import re
from datetime import date, timedelta

import pytest
from django.db.models import F
from django.test import Client

from config.web.erasing import clear_expired
from config.web.kept_files import KeptFile
from inventory.models import Inventory
from talkshow.models import Batch, Episode
from tests.factories import EpisodeFactory, UserFactory
from tests.helpers import button, download, fields, toast, upload, words
from tests.samples import workbook

BOX, SHOW, NOTES = "/inventory/import/", "/talkshow/import/", "/campus/import/"
SIGN_UP = "Date,Name,Days,Weight\n2027-01-20,Al,1,99\n2027-01-21,Bo,1,98"


def send(client, url, page=None, **typed):
    """Fills in a step, and says yes to the plan if that is what comes next."""
    answer = client.post(url, fields(page or client.get(url)) | {"show": "plan"} | typed)
    if answer.status_code == 200 and 'name="confirm"' in answer.text:
        return client.post(url, fields(answer) | button(answer, "confirm"))
    return answer


def text(client, url):
    return download(client, url + "export.txt").decode()


def reread(client, url):
    return client.get(re.search(r'href="([^"]*\?again=\d+)', client.get(url).text)[1])


def test_a_clean_table_goes_straight_in_and_no_encoding_is_asked_for(producer):
    assert "Encoding" not in words(producer.get(BOX))
    assert send(producer, BOX, file=upload("Name,HP,Max HP\nMew,1,2")).status_code == 302


def test_unknown_headings_show_the_first_rows_with_a_choice(producer):
    asked = send(producer, BOX, file=upload("Nom,PV,Total\nMew,1,2"))
    assert re.search("Nom Mew .* PV 1 .* Total 2", words(asked))
    twice = send(producer, BOX, asked, column=["name=Nom", "max_hp=PV", "max_hp=Total"])
    assert "Two columns are marked “Max HP”" in words(twice)
    done = send(producer, BOX, asked, column=["name=Nom", "current_hp=PV", "max_hp=Total"])
    assert text(producer, done.url) == "Mew 1 2\n"


def test_a_doubtful_column_is_asked_about_and_can_be_changed_afterwards(producer):
    asked = send(producer, SHOW, file=upload(SIGN_UP))
    assert ("What is in each column" in words(asked), Episode.objects.count()) == (True, 0)
    url = send(producer, SHOW, asked).url
    assert text(producer, url) == "Al\n\nBo\n"
    again = reread(producer, url)
    url = send(producer, SHOW, again, column=["", *fields(again)["column"][1:]]).url
    assert (text(producer, url), Batch.objects.count()) == ("Al\nBo\n", 0)


def test_reading_again_keeps_the_address_and_takes_back_only_that_import(producer):
    url = send(producer, BOX, text="Onix 1 2").url
    into = url.split("/")[2]
    send(producer, BOX, file=upload("Name,Kind,HP,Max HP\nSpot,Mew,3,4"), into=into, mode="add")
    for choice, name in [(["", "name=Kind"], "Mew"), (["name=Name", ""], "Spot")]:
        again = reread(producer, url)
        assert send(producer, BOX, again, column=choice + fields(again)["column"][2:]).url == url
        assert text(producer, url) == f"Onix 1 2\n{name} 3 4\n"


def test_dates_can_be_said_to_be_month_first(producer):
    file = upload("Episode,Show date,Name,Days,Weight\nA,1/5/2027,Al,1,9\nB,1/12/2027,Bo,1,9")
    asked = send(producer, SHOW, file=file)
    assert "Month first" in words(asked)
    send(producer, SHOW, asked, date_order="month")
    assert Episode.objects.get(title="B").show_date == date(2027, 1, 12)


def test_another_sheet_can_be_chosen(producer):
    head = ["Name", "HP", "Max HP"]
    book = workbook(Old=[head, ["Mew", 1, 2]], New=[head[::-1], [4, 3, "Abra"]])
    url = send(producer, BOX, file=upload(book)).url
    send(producer, BOX, reread(producer, url), sheet="New")
    assert text(producer, url) == "Abra 3 4\n"


def test_a_kept_file_is_its_uploaders_alone_for_a_day_and_goes_with_its_result(owner, producer):
    url = send(producer, BOX, file=upload("Name,HP,Max HP,Secret\nMew,1,2,hush")).url
    again, colleague = reread(producer, url), Client()
    colleague.force_login(UserFactory(role="Producers"))
    assert "again=" not in colleague.get(url).text
    assert "no longer kept" in toast(colleague, colleague.get(again.wsgi_request.get_full_path()))
    assert "hush" not in send(colleague, BOX, kept=fields(again)["kept"], show="columns").text
    producer.post(url + "delete/")
    owner.post(url + "delete-for-good/")
    assert not KeptFile.objects.exists()

    send(producer, BOX, file=upload("bad"))
    KeptFile.objects.update(created_at=F("created_at") - timedelta(hours=23))
    clear_expired()
    assert not KeptFile.objects.exists()


def test_mending_one_file_keeps_the_others_and_their_order(producer):
    texts = {"a": "A: under construction", "b": "under construction", "c": "C: under construction"}
    page = send(producer, NOTES, file=[upload(text, name) for name, text in texts.items()])
    *_, c = fields(page)["kept"].split()
    page = send(producer, NOTES, page, earlier=c)
    page = send(producer, NOTES, page, file=upload("X: y", "extra"), list="")
    page = send(producer, NOTES, page, drop=fields(page)["kept"].split()[-1])
    mended = upload("B: under construction", "b")
    url = send(producer, NOTES, page, file=mended, text="D: under construction").url
    assert text(producer, url) == "A\nC\nB\nD\n"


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
    plan = producer.post(BOX, fields(producer.get(BOX)) | {"text": "Onix 1 2", "show": "plan"})
    assert re.search(r"Pasted text 2 \(1 Pokémon, changed \d+ ", words(plan))
    added = send(producer, BOX, text="A 1 2\nB 1 2", into=url.split("/")[2], mode="add")
    assert toast(producer, added) == "Added 2 Pokémon from a file."


def test_a_long_line_is_cut_short_on_the_notes_page(producer):
    url = send(producer, NOTES, text="A: b\n" + "'" * 30_000).url
    link = re.search(r'href="([^"]*files/\d+/)', producer.get(url + "files/").text)[1]
    assert len(producer.get(link).text) < 20_000


def test_reading_again_never_deletes_a_result_that_has_been_shared(producer):
    url = send(producer, SHOW, send(producer, SHOW, file=upload(SIGN_UP))).url
    producer.post(url + "share/")
    again = reread(producer, url)
    told = send(producer, SHOW, again, column=["", *fields(again)["column"][1:]])
    assert ("Import the file as new" in words(told), Batch.objects.count()) == (True, 1)


def test_reading_again_never_deletes_a_result_that_the_file_did_not_make(producer):
    episode = EpisodeFactory(title="A")
    season = upload("Episode,Name,Days,Weight\nA,Al,1,99\nB,Bo,1,98")
    producer.post(SHOW, {"file": season, "into": episode.pk, "replace": 1, "confirm": episode.pk})
    url = send(producer, SHOW, reread(producer, episode.url())).url
    assert (url, text(producer, url), Batch.objects.count()) == (episode.url(), "Al\n", 0)


@pytest.mark.parametrize("rows", [[["Name", "HP"], ["Mew", 6]], [["Mew 1 6"]]])
def test_a_script_that_names_no_such_sheet_is_refused(producer, rows):
    book = workbook(Old=rows, New=rows)
    told = producer.post(BOX, {"file": upload(book), "sheet": "Newer"})
    assert ("has no sheet “Newer”" in words(told), Inventory.objects.count()) == (True, 0)


def test_reading_again_names_the_work_that_it_would_drop(producer):
    url = producer.post(SHOW, {"file": upload("Name,Days,Weight\nAl,1,99")}).url
    producer.post(f"{url}withdraw/{Episode.objects.get().guests.get().pk}/")
    producer.post(url + "share/")
    asked = producer.post(SHOW, fields(reread(producer, url)) | {"show": "plan"})
    assert "Reading it again drops what was done since: Withdrew Al." in words(asked)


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
