import pytest

from inventory.models import Inventory, Pokemon
from tests.helpers import download, fields, upload, words
from tests.imports.steps import press, say_yes

URL = "/inventory/import/"


def test_an_empty_app_loads_its_example_in_one_click(producer, job):
    button = fields(producer.get(f"/{job.label}/"))
    page = producer.post(f"/{job.label}/import/", button, follow=True)
    assert page.context["result"].title == f"Example {job.result_name.lower()}"
    assert "Note." not in words(page)


def test_the_template_imports(producer, job):
    template = download(producer, f"/{job.label}/import/template.csv")
    assert producer.post(f"/{job.label}/import/", {"file": upload(template)}).status_code == 302


def test_the_name_defaults_to_the_files(producer):
    for name in ["", "Mine"]:
        producer.post(URL, {"file": upload("Mew 1 2", "寶可夢 box.csv"), "name": name})
    assert [each.title for each in Inventory.objects.order_by("pk")] == ["寶可夢 box", "Mine"]


def test_errors_list_every_bad_line_and_keep_the_paste(producer):
    text = "\nMew 9 1\nAbra 1 2\n<i>Onix</i>"
    response = producer.post(URL, {"text": text})
    assert "line 2 The current HP (9) is above" in words(response)
    assert "<code>&lt;i&gt;Onix&lt;/i&gt;</code>" in response.text
    assert fields(producer.get(response.context["pending"].url("files")))["text"] == text
    assert not Inventory.objects.exists()


def test_a_refused_file_is_one_click_from_another_try(producer):
    refused = producer.post(URL, {"file": upload("Мяут 1 2\nbad".encode("cp1251"), "box.txt")})
    url = say_yes(
        producer, press(producer, refused, answer="skip_bad_lines:on", encoding="cp1251")
    ).url
    assert (Pokemon.objects.get().name, Inventory.objects.get().title) == ("Мяут", "Box")
    for _ in range(2):
        assert "box.txt, line 2 Skipped" in words(producer.get(url))


def test_a_new_file_takes_the_kept_ones_place(producer):
    refused = producer.post(URL, {"file": upload("bad")})
    files = producer.get(refused.context["pending"].url("files"))
    say_yes(producer, press(producer, files, file=upload("Mew 1 2")))
    assert Pokemon.objects.get().name == "Mew"


def test_a_passing_warning_shows_once(producer):
    page = producer.post(URL, {"text": "My box\n1\nMew 1 2"}, follow=True)
    assert "line 1: Skipped as a title" in words(page)
    assert "Skipped" not in words(producer.get(Inventory.objects.get().url()))


def test_a_resent_form_imports_once(producer, job):
    url = f"/{job.label}/import/"
    form = {"token": "once", "text": job.example}
    assert producer.post(url, form).url == producer.post(url, form).url
    job.result_model.objects.get().delete()
    assert producer.post(url, form, follow=True).status_code == 200


def test_the_same_form_with_other_contents_imports_again(producer):
    form = {"token": "once"}
    for text in ["Mew 1 2", "Abra 1 2"]:
        producer.post(URL, form | {"text": text})
    assert Inventory.objects.count() == 2


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (dict, "Choose a file or paste"),
        (lambda: {"file": upload("")}, "This is empty"),
        (lambda: {"file": upload("Mew 1 2"), "text": "Abra 1 2"}, "not several at once"),
        (lambda: {"text": "Mew 1 2", "encoding": "rot13"}, "Choose an encoding"),
        (lambda: {"text": "Mew 1 2", "name": "a\x01"}, "not text"),
        (lambda: {"text": "Mew 1 2", "replace": "on"}, "Choose what to replace"),
    ],
)
def test_a_form_that_cannot_be_taken_says_why(producer, data, message):
    assert message in words(producer.post(URL, data()))
    assert not Inventory.objects.exists()


def test_put_is_not_taken_for_post(producer):
    assert producer.put(URL, "text=Mew+1+2").status_code == 405
