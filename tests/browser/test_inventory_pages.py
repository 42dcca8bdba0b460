"""An inventory's pages, with and without scripts."""

import re

import pytest
from playwright.sync_api import expect

from tests import samples
from tests.browser.driver import choose, click, open_new, press


@pytest.mark.parametrize("javascript", [True, False])
def test_importing_healing_editing_and_searching(owners_page, audit, javascript):
    page = owners_page(java_script_enabled=javascript)
    audit = audit if javascript else lambda page: None
    page.goto("/inventory/import/")
    choose(page, samples.pokemon_csv(600) + b"\nMew,9,1")
    if not javascript:
        press(page, "Continue")
    expect(page.get_by_role("alert")).to_contain_text("line 602")
    audit(page)
    expect(page.get_by_text("can't be imported")).to_be_in_viewport()
    press(page, "Skip these lines")
    press(page, "Import")
    expect(page.get_by_role("heading", level=1)).to_have_text("Box")

    page.get_by_role("link", name=re.compile(r"^Hurt")).click()
    expect(page.get_by_role("link", name="Page 6")).to_have_count(0)
    press(page, "Page 2")
    row, status = page.locator("#row-130"), page.get_by_role("status")
    click(row.get_by_role("button", name="Heal"))
    expect(status).to_contain_text("Healed")
    expect(page).to_have_url(re.compile(r"\?status=hurt&page=2"))
    expect(row).to_be_in_viewport()
    if javascript:
        expect(row).to_be_focused()

    click(row.get_by_role("link"))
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
        click(page.locator("#row-120").get_by_role("button").first)
        page.get_by_label("Current HP").focus()
    page.keyboard.press("Enter")
    expect(status).to_contain_text("→ 1.")
    expect(row).to_be_in_viewport()
    click(row.get_by_role("link"))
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


def test_fainting_and_editing_one_of_many_twins(page, audit):
    rows = [f"Lugia,{2000 + n},146" for n in range(40)]
    open_new(page, "inventory", "\n".join(["Name,CP,HP", *rows]))
    row = page.locator("#row-30")
    row.get_by_role("button", name="Faint").click(trial=True)
    row.evaluate("row => row.scrollIntoView({block: 'center'})")
    click(row.get_by_role("button", name="Faint"))
    expect(page.get_by_role("status")).to_contain_text("CP 2029) fainted")
    expect(row).to_be_in_viewport()
    click(row.get_by_role("link", name="Edit"))
    expect(page.get_by_label("Current HP")).to_be_focused()
    page.keyboard.type("12\n")
    expect(page.get_by_role("status")).to_contain_text("146 → 12.")
    audit(page)
