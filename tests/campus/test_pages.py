import pytest
from django.db.models import F

from campus.models import Notebook
from tests.factories import make_notebook
from tests.helpers import download, fields, upload, words


@pytest.fixture
def notebook(db):
    return make_notebook(
        "Gym: open, Café: <b>Under Construction</b>\n"
        "Gym: roof under construction\nLab: under-construction, Café: reopened"
    )


def test_each_place_is_a_line_with_the_comment_that_lists_it(producer, notebook):
    response = producer.get(notebook.url())
    page = words(response)
    assert "&lt;b&gt;<mark>Under Construction</mark>&lt;/b&gt;" in response.text
    assert "5 notes on 3 places, 2 listed" in page
    assert page.index("Notes on Lab say “under-construction”.") < page.index("Gym roof under")


def test_a_line_opens_to_the_latest_notes_by_date_and_its_page_has_them_all(producer):
    text = "2026-01-02\n<i>A&B: under construction\n2025-12-30\n" + "<i>A&B: busy\n" * 8
    notebook, name = make_notebook(text), {"name": "<i>A&B"}
    listing = producer.get(notebook.url()).text
    assert ("place/?name=%3Ci%3EA%26B" in listing, "<i>" in listing) == (True, False)
    latest = words(producer.get(notebook.url("place-notes"), name))
    assert latest.startswith("The latest 6 of 9 notes: 30 Dec 2025 busy notes.txt, line 7")
    assert latest.endswith("2 Jan 2026 under construction notes.txt, line 2")
    page = words(producer.get(notebook.url("place"), name))
    assert ("Under construction · 9 notes" in page, page.count("busy")) == (True, 8)


@pytest.mark.parametrize("view", ["", "now/"])
def test_no_match_is_a_result_that_names_the_phrases(producer, view):
    notebook = make_notebook("Gym: open, Lake: 施工中")
    producer.post(notebook.url("add-phrase"), {"phrase": "shut"})
    page = words(producer.get(notebook.url() + view))
    assert "2 notes on 2 places, none listed" in page
    assert page.index("say “施工中”") < page.index("No note says “under construction” or “shut”.")
    assert download(producer, notebook.url() + "export.txt") == b""


def test_the_files_have_a_page_of_their_own(producer, notebook):
    assert "notes.txt" not in words(producer.get(notebook.url()))
    assert notebook.files.get().get_absolute_url() in producer.get(notebook.url("files")).text


@pytest.mark.parametrize(("query", "found"), [("CAFE", "Café\n"), ("roof", "Gym\n"), ("lab", "")])
def test_search(producer, notebook, query, found):
    sites = producer.get(notebook.url(), {"q": query}).context["sites"]
    assert [site["place"] for site in sites] == found.split()
    assert download(producer, f"{notebook.url()}export.txt?q={query}").decode() == found


def test_several_files_are_read_in_the_order_given(producer):
    files = [upload("Z: under construction", "z.txt"), upload("A,under construction", "a.csv")]
    url = producer.post("/campus/import/", {"file": files, "text": "M: under construction"}).url
    assert download(producer, url + "export.txt") == b"Z\nA\nM\n"


def test_evidence_leads_to_its_line_in_the_original(producer):
    notebook = make_notebook("A walk\n" + "A: x\n" * 600 + "B: under construction")
    link = notebook.mentions.construction_sites().get().get_absolute_url()
    assert 'id="line-602"' in producer.get(link.partition("#")[0]).text
    assert "1 A walk" in words(producer.get(notebook.files.get().get_absolute_url()))


def test_renaming_and_deleting(producer, notebook):
    producer.post(
        notebook.url("rename"), fields(producer.get(notebook.url("rename"))) | {"title": "May"}
    )
    assert "May 5 notes" in words(producer.get("/campus/?q=may"))
    assert "1 file and 5 notes" in words(producer.get(notebook.url("delete")))
    producer.post(notebook.url("delete"))
    assert not Notebook.objects.exists()


def test_the_list_of_sites_keeps_annotations(notebook):
    sites = notebook.mentions.annotate(twice=F("line") * 2).construction_sites()
    assert list(sites.values_list("place", "twice")) == [("Café", 2), ("Gym", 4)]


def test_the_admin_shows_the_same_list(producer, notebook):
    assert "Café Gym 2 places" in words(
        producer.get(f"/admin/campus/notebook/{notebook.pk}/change/")
    )
    for query, places in [("", ["Café", "Gym"]), ("&q=reopened", [])]:
        url = f"/admin/campus/mention/?notebook__id__exact={notebook.pk}&show=sites{query}"
        assert [each.place for each in producer.get(url).context["cl"].result_list] == places


def test_a_found_site_keeps_its_number_and_print_has_every_site(producer):
    notebook = make_notebook("\n".join(f"Hall {n}x: under construction" for n in range(1, 1201)))
    pages = [producer.get(notebook.url(), {"page": n}).context["sites"] for n in [1, 2]]
    assert [row["place"] for row in pages[0] + pages[1]] == [f"Hall {n}x" for n in range(1, 201)]
    assert 'value="777"' in producer.get(notebook.url(), {"q": "777"}).text
    assert "Hall 1200x" in producer.get(notebook.url(), {"print": 1}).text
