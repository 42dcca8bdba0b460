"""Each app's main job, in Firefox."""

import os

import pytest

from tests.browser.firefox import FIREFOX, firefox


@pytest.fixture(scope="module")
def running_firefox(tmp_path_factory):
    if not FIREFOX:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("these tests need Firefox")
    with firefox(tmp_path_factory.mktemp("firefox")) as window:
        yield window


@pytest.fixture
def window(running_firefox, site, owners_cookies):
    for cookie in owners_cookies:
        value = {"type": "string", "value": cookie["value"]}
        running_firefox.send(
            "storage.setCookie",
            cookie={"name": cookie["name"], "value": value, "domain": "127.0.0.1"},
        )
    running_firefox.errors.clear()
    yield running_firefox
    running_firefox.goto("about:blank")
    assert running_firefox.errors == []


def paste(window, address, text):
    window.goto(address)
    window.fill("Or paste text", text)
    window.press("Continue")
    window.press("Import")


def test_entering_guests_gives_the_running_order(window, site):
    window.goto(f"{site.url}/admin/talkshow/episode/add/")
    window.fill("Title", "Pilot")
    window.fill("Name", "Al\n30\n250\nBo\n1\n240")
    window.press("Save")
    window.press("View on site")
    window.expect("[scope=row]", ["Bo", "Al"])
    window.press("Withdraw Bo")
    window.expect("#row-1 [scope=row]", ["Al"])


def test_importing_healing_and_editing_an_inventory(window, site):
    paste(window, f"{site.url}/inventory/import/", "Onix 3 3\nMew 5 9\nAbra 4 8")
    window.expect("[scope=row]", ["Abra", "Mew", "Onix"])
    window.press("Heal Abra")
    window.expect("[scope=row]", ["Mew", "Onix", "Abra"])
    window.press("Edit Abra")
    window.expect(".editor .primary", ["Save"])
    window.type("1\n")  # Over the current HP, which has the focus and is selected.
    window.expect("td.gauge", ["1/8", "5/9", "3/3"])


def test_importing_notes_and_adding_one(window, site):
    paste(window, f"{site.url}/campus/import/", "Gym: under construction\nLibrary: open")
    window.expect(".places [scope=row] a", ["Gym"])
    window.press("Add a note")
    window.fill("Place", "Pool")
    window.fill("Comment", "under construction")
    window.press("Add the note")
    window.expect(".places [scope=row] a", ["Gym", "Pool"])
