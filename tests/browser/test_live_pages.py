"""An open page follows what colleagues change."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import click, fill, named, open_new, poll, press

SEASON = "Episode,Show date,Name,Days,Weight\nPilot,2027-03-01,Al,30,210\nLater,2027-04-02,Bo,1,99"
COUNT_FETCHES = """() => {
    window.fetches = 0;
    window.fetch = async () => (fetches++, new Response(null, { status: 204 }));
}"""


def shared_page(page, new_page):
    here = page.url
    page.goto(here + "share/")
    press(page, "Make a link")
    (visitor := new_page()).goto(page.get_by_label("Link", exact=True).input_value())
    page.goto(here)
    return visitor


def test_a_shared_page_follows_its_episode_and_its_link(page, new_page, audit):
    open_new(page, "talkshow", SEASON)
    press(page, "Pilot")
    page.wait_for_url("/talkshow/1/")
    screen = shared_page(page, new_page)
    press(page, "Add a guest")
    fill(page, name="Cy", days=1, starting_weight=300, note="Sigh")
    audit(page)
    press(page, "Add")
    expect(screen.get_by_role("listitem")).to_have_text(["Cy", "Al"])
    press(page, "Edit Al")
    press(page, "Move or book again")
    page.get_by_label("To").select_option(label="Later (2 April 2027)")
    press(page, "Preview")
    audit(page)
    press(page, "Move them")
    expect(page.get_by_text("148 lb")).to_be_visible()
    expect(screen.get_by_role("listitem")).to_have_text(["Cy"])

    screen.route("**/*", lambda route: route.abort())
    expect(screen.get_by_role("alert")).to_contain_text("Can't reach Lineup")
    screen.unroute("**/*")
    expect(screen.locator("#freshness")).to_be_empty()
    page.goto("/talkshow/1/share/")
    press(page, "Revoke the link")
    named(page, "Undo").focus()  # Or its message would leave after 15 seconds.
    expect(screen.get_by_role("alert")).to_contain_text("revoked")
    expect(screen.get_by_role("listitem")).to_have_count(0)
    press(page, "Undo")
    expect(page.get_by_text("will work again")).to_be_visible()
    audit(page)
    press(page, "Bring it back")
    expect(screen.get_by_role("listitem")).to_have_count(1)


def test_a_page_clears_when_its_reader_loses_the_app(page, site):
    open_new(page, "talkshow", "Al 1 99")
    site.ask("User.objects.update(is_superuser=False)")
    poll(page)
    expect(page.get_by_role("alert")).to_have_text("Your account may no longer see this.")
    expect(page.get_by_text("99 lb")).to_have_count(0)


def test_a_refresh_waits_for_typing(page, site):
    open_new(page, "talkshow", "Al 1 99")
    press(page, "Edit Al")
    fill(page, name="Alder")
    site.ask("Guest.objects.create(episode_id=1, name='Bo', days=1, starting_weight=200)")
    site.ask("Episode.objects.update(title='Renamed')")
    expect(page.get_by_text("It will refresh when you finish")).to_be_visible()
    expect(page.locator("[name=name]")).to_have_value("Alder")
    press(page, "Save")
    expect(page.get_by_role("rowheader")).to_have_text(["Bo", "Alder"])
    expect(page.get_by_role("heading", level=1)).to_have_text("Renamed")


def test_a_page_asks_every_three_seconds_unless_its_tab_is_hidden(page):
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    open_new(page, "talkshow", "Al 1 99")
    page.evaluate(COUNT_FETCHES)
    page.clock.run_for(3000)
    assert page.evaluate("fetches") == 1
    page.evaluate("Object.defineProperty(document, 'hidden', {value: true})")
    page.clock.run_for(30_000)
    assert page.evaluate("fetches") == 1


def test_a_page_says_when_its_result_last_changed(page, site):
    open_new(page, "inventory", "Mew 1 9")
    site.ask("Inventory.objects.update(changed_at='2020-03-04 05:06Z')")
    expect(page.locator(".last-changed")).to_contain_text("Mar 2020")
    expect(page.locator("#freshness")).to_be_empty()
    press(page, "Heal Mew")
    expect(page.locator(".last-changed")).not_to_contain_text("2020")


def test_a_refresh_waits_for_a_finger_that_is_scrolling(page, site):
    page.clock.install()
    open_new(page, "talkshow", "\n".join(f"G{n}x 1 {100 + n}" for n in range(40)))
    expect(page.locator("#row-30")).to_be_attached()
    screen = page.context.new_cdp_session(page)
    screen.send("Emulation.setTouchEmulationEnabled", {"enabled": True})

    def touch(kind, *heights):
        points = [{"x": 100, "y": y} for y in heights]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    touch("Start", 450)
    for y in range(440, 340, -10):
        touch("Move", y)
    page.clock.fast_forward(1100)  # Longer than a touch that has ended holds a refresh off.
    site.ask("Guest.objects.create(episode_id=1, name='Bo', days=1, starting_weight=900)")
    expect(page.get_by_text("It will refresh when you finish")).to_be_visible()
    touch("End")
    expect(page.get_by_role("rowheader", name="Bo")).to_be_attached()


def test_the_focus_stays_with_its_twin_when_a_colleague_changes_the_list(page, site):
    open_new(
        page, "inventory", "Name,CP,HP\n" + "\n".join(f"Lugia,{2000 + n},146" for n in range(37))
    )
    named(page, "Faint Lugia, no. 25").focus()
    site.ask("Pokemon.objects.create(inventory_id=1, name='Mew', current_hp=1, max_hp=9)")
    poll(page)
    expect(named(page, "Faint Lugia, no. 26")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("CP 2024) fainted")


@pytest.mark.parametrize(
    ("job", "text", "path", "action"),
    [
        ("inventory", "Mew 1 9\nMew 1 9\nMew 1 9", "", "Heal"),
        ("talkshow", "Al 1 300\nBo 1 290\nCy 1 280", "", "Withdraw"),
    ],
    ids=["inventory", "talkshow"],
)
def test_the_focus_follows_its_row_and_never_passes_to_another_rows_button(
    page, owners_page, job, text, path, action
):
    open_new(page, job, text)
    colleague = owners_page()
    for each in [page, colleague]:
        each.goto(f"/{job}/1/{path}")
    mine = page.get_by_role("button", name=action)
    theirs = colleague.get_by_role("button", name=action)
    mine.nth(1).focus()

    click(theirs.first)
    expect(theirs).to_have_count(2)
    poll(page)
    expect(mine).to_have_count(2)
    expect(mine.first).to_be_focused()

    click(theirs.first)
    expect(theirs).to_have_count(1)
    poll(page)
    expect(mine).to_have_count(1)
    expect(page.locator("#row-1")).to_be_focused()


def test_the_focus_stays_on_a_link_through_a_refresh(page, site):
    open_new(page, "talkshow", SEASON)
    named(page, "Later").focus()
    site.ask("Guest.objects.create(episode_id=1, name='Cy', days=1, starting_weight=200)")
    poll(page)
    expect(page.get_by_text("Cy", exact=True)).to_be_visible()
    expect(named(page, "Later")).to_be_focused()
