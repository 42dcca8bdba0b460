"""Typing is never lost without a question."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.driver import (
    BOX,
    GUESTS,
    click_at_once,
    fill,
    hold,
    named,
    open_new,
    press,
    settle,
)


@pytest.fixture
def questions(page):
    """The kind of each question that the page has asked. The answer is always no."""
    asked = []

    def decline(dialog):
        asked.append(dialog.type)
        dialog.dismiss()

    page.on("dialog", decline)
    return asked


def expect_question(page, script="location.reload()"):
    settle(page)
    with page.expect_event("dialog"):
        page.evaluate(f"setTimeout(() => {script})")


def test_a_refused_editor_asks_before_another_row_reload_and_back(page, questions):
    open_new(page, "inventory", BOX)
    press(page, "Edit Abra")
    fill(page, current_hp=99)
    press(page, "Save")
    expect(page.locator(".editor")).to_contain_text("above the max HP")
    press(page, "Heal Ditto")
    expect_question(page)
    expect_question(page, "history.back()")
    expect(page.get_by_label("Current HP")).to_have_value("99")

    fill(page, current_hp=8)
    press(page, "Save")
    expect(page.get_by_role("status")).to_contain_text("Abra: current HP 1 → 8")
    page.reload()
    assert questions == ["confirm", "beforeunload", "confirm"]


def test_links_and_forms_ask_by_themselves_as_ios_needs(page, questions):
    open_new(page, "talkshow", GUESTS)
    press(page, "Edit Al")
    fill(page, name="Alder")
    page.get_by_role("link", name="Skip to the content").press("Enter")
    assert questions == []
    with page.expect_event("dialog"):
        press(page, "CSV")
    assert questions.pop() == "beforeunload"  # The browser's own question, which discards nothing.
    for name in ["Inventory", "Move or book again", "Sign out"]:
        press(page, name)
    expect(page.locator("[name=name]")).to_have_value("Alder")
    assert questions == ["confirm"] * 3


def test_a_conflict_in_the_admin_asks_before_reload_and_back(page, site, questions):
    open_new(page, "talkshow", GUESTS)
    press(page, "Edit guests")
    days = page.locator("#guests-0").get_by_label("Days on the diet")
    days.fill("7")
    site.ask("Guest.objects.filter(name='Al').update(days=5)")
    press(page, "Save")
    expect(page.get_by_text("Someone else made this 5")).to_be_visible()
    expect_question(page)
    expect_question(page, "history.back()")
    expect(days).to_have_value("7")

    press(page, "Save")
    expect(page.locator(".messagelist")).to_be_visible()
    page.reload()
    assert questions == ["beforeunload", "beforeunload"]


def test_pasted_text_is_guarded_until_the_server_has_it(page, questions):
    page.goto("/inventory/import/")
    fill(page, text="Mew 9 1\nAbra 1 9")
    expect_question(page)
    press(page, "Continue")
    press(page, "Skip these lines")
    press(page, "Import")
    page.wait_for_url("/inventory/1/")
    assert questions == ["beforeunload"]


def test_a_choice_is_guarded_and_an_untouched_form_is_not(page, questions):
    open_new(page, "talkshow", GUESTS)
    open_new(page, "talkshow", "Di 1 270")
    for path in ["talkshow/episode/1/change/", "talkshow/guest/1/change/", "auth/user/1/change/"]:
        page.goto(f"/admin/{path}")
        page.get_by_role("heading", level=1).click()
    page.goto("/admin/talkshow/guest/")
    page.locator("#action-toggle").check()
    page.goto("/talkshow/1/guests/1/move/")
    assert questions == []
    page.get_by_label("To", exact=True).select_option(index=1)
    expect_question(page)


def test_typing_whose_answer_was_lost_is_still_guarded(page, questions):
    open_new(page, "inventory", BOX)
    press(page, "Edit Abra")
    fill(page, current_hp=8)
    page.route("**/pokemon/1/", lambda route: route.abort(), times=1)
    press(page, "Save")
    expect(page.get_by_role("status")).to_contain_text("No answer came")
    press(page, "Heal Ditto")
    expect_question(page)
    assert questions == ["confirm", "beforeunload"]


def test_typing_begun_while_another_rows_answer_is_on_its_way_is_guarded(page, questions):
    open_new(page, "inventory", BOX)
    press(page, "Edit Abra")
    release = hold(page, re.compile("/heal/"))
    click_at_once(named(page, "Heal Ditto"))
    fill(page, current_hp=8)
    release()
    expect(page.get_by_role("status")).to_contain_text("Healed Ditto")
    expect(page.get_by_label("Current HP")).to_have_value("8")
    assert questions == ["confirm"]
