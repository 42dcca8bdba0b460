"""One press, one action, on the row that was seen."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.driver import make_first_account, paste, press, sign_in

BOX = "Abra 1 9\nBellsprout 2 9\nCubone 3 9\nDitto 4 9\nEevee 5 9"
GUESTS = "Al 1 300\nBo 1 290\nCy 1 280"


def spot(page, name):
    """Where a control stands, once it takes clicks."""
    control = page.get_by_role("button", name=name, exact=True)
    control.click(trial=True)
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def double_click(page, name, gap):
    at = spot(page, name)
    page.mouse.click(*at)
    page.wait_for_timeout(gap)
    page.mouse.click(*at)
    page.wait_for_timeout(300)
    page.wait_for_load_state()


def slow_link(page, delay):
    conditions = {
        "offline": False,
        "latency": delay,
        "downloadThroughput": -1,
        "uploadThroughput": -1,
    }
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.send("Network.emulateNetworkConditions", conditions)


def changes(site):
    return site.ask("[str(each) for each in Change.objects.order_by('pk')][1:]")


@pytest.mark.parametrize("javascript", [True, False])
def test_a_double_click_acts_once(new_page, site, javascript):
    make_first_account(page := new_page(java_script_enabled=javascript), site)
    paste(page, "inventory", BOX)
    double_click(page, "Heal Abra", 120)
    double_click(page, "Heal Bellsprout", 400)
    double_click(page, "Undo", 250)
    press(page, "Edit Cubone")
    double_click(page, "Remove", 250)
    paste(page, "talkshow", GUESTS)
    double_click(page, "Withdraw Al", 250)
    expect(page.locator(".toast")).to_have_text([re.compile("Withdrew Al")])
    assert changes(site) == str(
        [
            "Healed Abra (9/9 HP)",
            "Healed Bellsprout (9/9 HP)",
            "Undid: Healed Bellsprout (9/9 HP)",
            "Removed Cubone (3/9 HP)",
            "Imported 3 guests",
            "Withdrew Al",
        ]
    )


def test_a_second_enter_does_nothing(page, site):
    paste(page, "inventory", BOX)
    press(page, "Edit Abra")
    page.get_by_label("Current HP").fill("8")
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Abra: current HP 1 → 8")
    page.keyboard.press("Enter")
    expect(page.locator("#row-1")).to_be_focused()
    assert changes(site) == "['Abra: current HP 1 → 8']"


def test_on_a_slow_link_every_press_counts(page, site):
    paste(page, "inventory", BOX)
    spots = [spot(page, f"Heal {name}") for name in ["Abra", "Bellsprout", "Cubone"]]
    slow_link(page, 900)
    for at in spots:
        page.mouse.click(*at)
        page.wait_for_timeout(500)
    expect(page.locator(".toast.success")).to_have_count(3, timeout=20_000)
    assert re.findall(r"Healed (\w+)", changes(site)) == ["Abra", "Bellsprout", "Cubone"]

    with page.expect_request(re.compile("q=o")):
        page.get_by_role("searchbox").fill("o")
    page.locator("#filter-hurt").click()
    expect(page.locator("[scope=row]")).to_have_text(["Ditto"], timeout=20_000)
    expect(page).to_have_url(re.compile(r"\?(?=.*q=o)(?=.*status=hurt)"))


def test_a_press_on_a_row_that_has_just_moved_is_turned_away_aloud(page, site):
    paste(page, "inventory", BOX)
    second = spot(page, "Heal Bellsprout")
    # Half a second is too short to aim for on a busy machine.
    session = page.context.new_cdp_session(page)
    session.send("Animation.setPlaybackRate", {"playbackRate": 0.05})
    press(page, "Heal Abra")
    expect(page.locator("#row-2")).to_contain_text("Cubone")
    page.mouse.click(*second)
    expect(page.get_by_role("status")).to_contain_text("that press did nothing")
    assert changes(site) == "['Healed Abra (9/9 HP)']"


def test_a_retry_after_a_lost_answer_adds_once(page, site):
    paste(page, "inventory", BOX)
    press(page, "Add a Pokémon")
    for label, value in {"Name": "Mew", "Current HP": "3", "Max HP": "9"}.items():
        page.get_by_label(label, exact=True).fill(value)
    page.route("**/pokemon/", lambda route: (route.fetch(), route.abort()), times=1)
    press(page, "Add")
    expect(page.get_by_role("status")).to_contain_text("safe to try again")
    press(page, "Add")
    expect(page.get_by_role("status")).to_contain_text("Already done: Added Mew")
    assert changes(site) == "['Added Mew (3/9 HP)']"


def test_a_new_episode_outlives_the_session_and_a_double_click(page, site, audit):
    page.goto("/admin/talkshow/episode/add/")
    page.get_by_label("Title").fill("Pilot")
    site.ask("Session.objects.all().delete()")
    press(page, "Save")
    audit(page)
    sign_in(page)
    audit(page)
    slow_link(page, 300)
    double_click(page, "Send it now", 120)
    expect(page.locator(".messagelist")).to_contain_text("Made “Pilot”")
    audit(page)
    assert site.ask("Episode.objects.count()") == "1"


def test_typing_in_place_is_sent_after_signing_in_from_another_tab(page, site):
    paste(page, "inventory", BOX)
    press(page, "Edit Abra")
    page.get_by_label("Current HP").fill("8")
    site.ask("Session.objects.all().delete()")
    press(page, "Save")
    expect(page.get_by_role("status")).to_contain_text("You are signed out")
    with page.expect_popup() as opening:
        page.evaluate("open('/')")
    sign_in(opening.value)
    opening.value.wait_for_url("/")
    press(page, "Save")
    expect(page.get_by_role("status")).to_contain_text("Abra: current HP 1 → 8")


@pytest.mark.parametrize(
    ("job", "line", "control"),
    [
        ("inventory", "Mew{0}x {0} 99", "Faint Mew20x"),
        ("talkshow", "Al{0}x {0} 99", "Withdraw Al20x"),
    ],
)
def test_the_page_stays_where_it_was_scrolled_to(page, job, line, control):
    page.set_viewport_size({"width": 390, "height": 844})
    paste(page, job, "\n".join(map(line.format, range(1, 60))))
    at, scrolled = spot(page, control), page.evaluate("scrollY")
    page.mouse.click(*at)
    expect(page.locator(".toast.success")).not_to_contain_text("Imported")
    spot(page, "Undo")
    assert page.evaluate("scrollY") == scrolled > 400


LONG = "\n".join(f"Mew{n}x {n} 99" for n in range(1, 90))


def test_adding_and_undoing_keep_the_place(page):
    paste(page, "inventory", LONG)
    press(page, "Add a Pokémon")
    for label, value in {"Name": "Abra", "Current HP": "3", "Max HP": "9"}.items():
        page.get_by_label(label, exact=True).fill(value)
    page.evaluate("scrollTo(0, 60)")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Added Abra")
    undo = spot(page, "Undo")
    assert page.evaluate("scrollY") == 60
    page.evaluate("scrollTo(0, 2000)")
    page.mouse.click(*undo)
    expect(page.locator("tr:focus")).to_be_in_viewport()
    assert page.evaluate("scrollY") == 2000


def test_a_refused_edit_is_shown_wherever_its_row_has_gone(page, site):
    paste(page, "inventory", LONG)
    press(page, "Edit Mew60x")
    page.get_by_label("Current HP").fill("7")
    site.ask("Pokemon.objects.filter(name='Mew60x').update(current_hp=0)")
    press(page, "Save")
    expect(page.get_by_text("Someone else made this 0")).to_be_in_viewport()
