"""Choosing and dropping files, and answering what the import page asks."""

import os

from playwright.sync_api import expect

from tests.browser.driver import back, choose, hold, open_new, press, settle

DROP = """text => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "dropped.csv"));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""


def question(page):
    return page.locator("#import > h2")


def test_dropping_a_file_and_replacing(page, audit, tmp_path):
    page.goto("/inventory/")
    audit(page)
    press(page, "Load an example")
    press(page, "Update from a file")
    (tmp_path / "huge.csv").write_bytes(b" " * 26 * 1024 * 1024)
    page.get_by_label("Choose a file").set_input_files(tmp_path / "huge.csv")
    assert "25 MB" in page.locator("[type=file]").evaluate("input => input.validationMessage")

    release = hold(page, "**/import/start/*")
    page.evaluate(DROP, "Mew 1 2")
    expect(page.get_by_role("progressbar")).to_be_visible()
    release()
    expect(question(page)).to_contain_text("Update “Example inventory”?")
    page.get_by_text("Other ways").click()
    page.get_by_label("Replace:").check()
    expect(question(page)).to_contain_text("Replace everything")
    expect(page.get_by_label("Replace:")).to_be_focused()
    audit(page)
    with page.expect_response("**/plan/"):
        page.keyboard.press("Enter")
    press(page, "Replace, and remove 8")
    expect(page.locator("[scope=row]")).to_have_text(["Mew"])


def test_a_second_choice_on_a_slow_link_is_the_one_that_counts(page):
    open_new(page, "inventory", "Mew 1 2")
    press(page, "Update from a file")
    choose(page, b"Abra 1 2")
    expect(question(page)).to_contain_text("Update “")
    page.get_by_text("Other ways").click()
    release = hold(page, "**/plan/")
    page.get_by_label("Add:").check()
    page.get_by_label("Replace:").check()
    release()
    expect(question(page)).to_contain_text("Replace everything")


def test_choosing_columns_and_next_weeks_file(page, audit, tmp_path):
    (file := tmp_path / "ma_boite.csv").write_text("Nom;PV;PV total\nMew;5;6\nOnix;9;9\n")
    page.goto("/inventory/import/")
    page.get_by_label("Choose a file").set_input_files(file)
    for heading, label in {"Nom": "Name", "PV": "Current HP", "PV total": "Max HP"}.items():
        page.get_by_label(f"Column {heading}", exact=True).select_option(label=label)
        settle(page)
    expect(page.locator(".top-of-list td:first-child")).to_have_text(["Mew", "Onix"])
    audit(page)
    press(page, "Import")
    expect(page.locator("[scope=row]")).to_have_text(["Mew", "Onix"])

    press(page, "Heal Mew")
    expect(page.get_by_role("status")).to_contain_text("Healed")
    press(page, "Update from a file")
    choose(page, b"PV total;Nom;PV\n6;Mew;1\n7;Abra;7")
    expect(page.locator(".diff.changed")).to_contain_text("Mew 6/6 → 1/6")
    audit(page)
    press(page, "Update, and remove 1")
    expect(page.locator("[scope=row]")).to_have_text(["Mew", "Abra"])


def test_a_file_that_has_changed_since_it_was_chosen_is_asked_for_again(page, tmp_path):
    (file := tmp_path / "box.txt").write_text("Mew 5 6\n")
    page.goto("/inventory/import/")
    page.route("**/import/start/", lambda route: route.abort(), times=1)
    page.get_by_label("Choose a file").set_input_files(file)
    expect(page.get_by_role("status")).to_contain_text("No answer came")
    file.write_text("Mew 5 6\nOnix 9 9\n")
    os.utime(file, (1, 1))
    press(page, "Continue")
    expect(page.get_by_role("status")).to_contain_text("has changed since you chose it")


def test_back_from_the_preview_has_what_was_pasted(page):
    page.goto("/inventory/import/")
    page.get_by_label("Or paste text").fill("Mew 9 1")
    press(page, "Continue")
    expect(page.get_by_role("alert")).to_contain_text("line 1")
    back(page)
    expect(page.get_by_label("Or paste text")).to_have_value("Mew 9 1")


def test_the_keyboard_is_led_through_an_updates_questions(page, audit):
    open_new(page, "talkshow", "Hana Ito 1 200\nJon Ek 1 210\nSara Li 1 220")
    for name in ["Hana Ito", "Jon Ek", "Sara Li"]:
        press(page, f"Withdraw {name}")
    press(page, "Update from a file")
    choose(page, b"Hanna Ito 1 200\nJohn Ek 1 210\nSarah Li 1 220")
    page.get_by_role("button", name="Answer 3 questions first").click()
    expect(page.locator(".question").first).to_be_focused()
    audit(page)
    press(page, "All the same")
    expect(page.locator("#import")).to_be_focused()
    press(page, "Update")
    expect(page.get_by_role("status")).to_contain_text("3 changed")
