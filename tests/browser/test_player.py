import os
import re

import pytest
from playwright.sync_api import expect

from tests import samples
from tests.browser.driver import make_first_account, press

DROP = """text => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "dropped.csv"));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""


def choose(page, data):
    file = {"name": "box.csv", "mimeType": "text/csv", "buffer": data}
    page.get_by_label("Choose a file").set_input_files(file)


@pytest.mark.parametrize("javascript", [True, False])
def test_a_players_day(new_page, site, audit, javascript):
    page = new_page(java_script_enabled=javascript)
    audit = audit if javascript else lambda page: None
    make_first_account(page, site)
    page.goto("/inventory/import/")
    choose(page, samples.pokemon_csv(600) + b"\nMew,9,1")
    press(page, "Import")
    expect(page.get_by_role("alert")).to_contain_text("line 602")
    audit(page)
    expect(page.get_by_text("Nothing was imported")).to_be_in_viewport()
    press(page, "Skip these lines and import the rest")
    expect(page.get_by_role("heading", level=1)).to_have_text("box")

    page.get_by_role("link", name=re.compile(r"^Hurt")).click()
    expect(page.get_by_role("link", name="Page 6")).to_have_count(0)
    press(page, "Page 2")
    row, status = page.locator("#row-130"), page.get_by_role("status")
    row.get_by_role("button", name="Heal").click()
    expect(status).to_contain_text("Healed")
    expect(page).to_have_url(re.compile(r"\?status=hurt&page=2"))
    expect(row).to_be_in_viewport()
    if javascript:
        expect(row).to_be_focused()

    row.get_by_role("link").click()
    page.get_by_label("Name", exact=True).fill(" ")
    press(page, "Save")
    expect(row.locator(".errorlist")).to_be_visible()
    if javascript:
        expect(page.get_by_label("Name", exact=True)).to_be_focused()
    page.get_by_label("Name", exact=True).fill("Mew")
    page.get_by_label("Current HP").fill("999")
    press(page, "Save")
    expect(row).to_contain_text("above the max HP")
    expect(row).to_be_in_viewport()
    audit(page)
    page.get_by_label("Current HP").fill("1")
    if javascript:  # Playwright answers no to "Discard what you typed?".
        page.locator("#row-120").get_by_role("button").first.click()
        page.get_by_label("Current HP").focus()
    page.keyboard.press("Enter")
    expect(status).to_contain_text("→ 1.")
    expect(row).to_be_in_viewport()
    row.get_by_role("link").click()
    press(page, "Remove")
    expect(status).to_contain_text("Removed")

    press(page, "Add a Pokémon")
    for label, value in {"Name": "Flébélle", "Current HP": "3", "Max HP": "9"}.items():
        page.get_by_label(label, exact=True).fill(value)
    press(page, "Add")
    expect(status).to_contain_text("Added Flébélle")
    page.get_by_role("searchbox").fill("flebelle")
    if not javascript:
        press(page, "Search")
    expect(page).to_have_url(re.compile(r"\?(?=.*q=flebelle)(?=.*status=hurt)"))
    expect(page.locator("[scope=row]")).to_have_text(["Flébélle"])
    with page.expect_download() as downloading:
        press(page, "Text")
    assert downloading.value.path().read_text() == "Flébélle 3 9\n"

    page.reload()
    press(page, "Heal all 1")
    audit(page)
    press(page, "Heal them")
    expect(page.get_by_text("No hurt Pokémon match")).to_be_visible()


def test_dropping_a_file_and_replacing(page, audit, tmp_path):
    page.goto("/inventory/")
    audit(page)
    press(page, "Load an example")
    press(page, "Update from a file")
    (tmp_path / "huge.csv").write_bytes(b" " * 26 * 1024 * 1024)
    page.get_by_label("Choose a file").set_input_files(tmp_path / "huge.csv")
    assert "25 MB" in page.locator("[type=file]").evaluate("input => input.validationMessage")
    page.evaluate(DROP, "Mew 1 2")
    page.get_by_label("Replace everything").check()

    held = []
    page.route("**/import/", lambda route: held.append(route), times=1)
    press(page, "Import")
    expect(page.get_by_role("progressbar")).to_be_visible()
    held[0].continue_()
    expect(page.get_by_role("alert")).to_contain_text("Replace the 8 Pokémon")
    audit(page)
    with page.expect_response("**/import/"):
        page.get_by_label("Replace everything").press("Enter")
    page.keyboard.press("Enter")
    press(page, "Yes, replace it")
    expect(page.locator("[scope=row]")).to_have_text(["Mew"])


def test_choosing_columns_and_next_weeks_file(page, audit, tmp_path):
    (file := tmp_path / "boite.csv").write_text("Nom;PV;PV total\nMew;5;6\n")
    page.goto("/inventory/import/")
    page.get_by_label("Choose a file").set_input_files(file)
    file.write_text("Nom;PV;PV total\nMew;5;6\nOnix;9;9\n")
    os.utime(file, (1, 1))
    press(page, "Import")
    expect(page.get_by_role("status")).to_contain_text("has changed since you chose it")
    page.get_by_label("Choose a file").set_input_files(file)
    press(page, "Import")
    for heading, label in {"Nom": "Name", "PV": "Current HP", "PV total": "Max HP"}.items():
        page.get_by_label(f"Column {heading}", exact=True).select_option(label=label)
    audit(page)
    press(page, "Import")
    expect(page.locator("[scope=row]")).to_have_text(["Mew", "Onix"])

    press(page, "Update from a file")
    choose(page, b"PV total;Nom;PV\n6;Mew;1\n7;Abra;7")
    press(page, "Import")
    expect(page.get_by_role("alert")).to_contain_text("1 new, 1 gone, 1 changed, 0 the same")
    audit(page)
    press(page, "Yes, update it")
    expect(page.locator("[scope=row]")).to_have_text(["Mew", "Abra"])
