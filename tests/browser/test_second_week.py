import io

from playwright.sync_api import expect
from pypdf import PdfReader

from tests.browser.driver import paste, press

SOON = {"timeout": 15_000}
SEASON = "Episode,Show date,Name,Days,Weight\nPilot,2027-03-01,Al,30,210\nLater,2027-04-02,Bo,1,99"


def fill(page, **values):
    for name, value in values.items():
        page.locator(f"form [name={name}]:visible").fill(str(value))


def shared_page(page, new_page):
    here = page.url
    page.goto(here + "share/")
    press(page, "Make a link")
    (visitor := new_page()).goto(page.get_by_label("Link", exact=True).input_value())
    page.goto(here)
    return visitor


def test_the_note_takers_second_week(page, audit):
    paste(page, "campus", "2026-03-01\nGym: under construction, Lab: under-construction")
    press(page, "Add a note")
    expect(page.get_by_label("Place")).to_be_focused()
    fill(page, place="Pool", comment="under construction")
    audit(page)
    press(page, "Add the note")
    press(page, "Edit that line on Lab")
    fill(page, line="Gym: under construction, Lab: under construction")
    audit(page)
    press(page, "Save")
    sites = page.locator(".sites h2")
    expect(sites).to_have_text(["Gym", "Lab", "Pool"])
    press(page, "Now")
    press(page, "Mark finished: Gym")
    expect(sites).to_have_text(["Lab", "Pool"])
    audit(page)


def test_the_producers_second_week_keeps_the_control_room_true(page, new_page, audit):
    paste(page, "talkshow", SEASON)
    press(page, "Pilot")
    page.wait_for_url("/talkshow/1/")
    screen = shared_page(page, new_page)
    press(page, "Add a guest")
    fill(page, name="Cy", days=1, starting_weight=300, note="Sigh")
    audit(page)
    press(page, "Add")
    expect(screen.get_by_role("listitem")).to_have_text(["Cy", "Al"], **SOON)
    press(page, "Edit Al")
    press(page, "Move or book again")
    page.get_by_label("To").select_option(label="Later (2 April 2027)")
    press(page, "Preview")
    audit(page)
    press(page, "Move them")
    expect(page.get_by_text("148 lb")).to_be_visible()
    expect(screen.get_by_role("listitem")).to_have_text(["Cy"], **SOON)

    screen.route("**/*", lambda route: route.abort())
    expect(screen.get_by_role("alert")).to_contain_text("Can't reach Lineup", **SOON)
    screen.unroute("**/*")
    page.goto("/talkshow/1/share/")
    press(page, "Revoke the link")
    expect(screen.get_by_role("alert")).to_contain_text("revoked", **SOON)
    expect(screen.get_by_role("listitem")).to_have_count(0)
    press(page, "Undo")
    expect(screen.get_by_role("listitem")).to_have_count(1, **SOON)


def test_a_refresh_waits_for_typing_and_a_hidden_tab_does_not_ask(page, site):
    paste(page, "talkshow", "Al 1 99")
    press(page, "Edit Al")
    fill(page, name="Alder")
    site.ask("Guest.objects.create(episode_id=1, name='Bo', days=1, starting_weight=200)")
    site.ask("Episode.objects.update(title='Renamed')")
    expect(page.get_by_text("It will refresh when you finish")).to_be_visible(**SOON)
    expect(page.locator("[name=name]")).to_have_value("Alder")
    press(page, "Save")
    expect(page.get_by_role("rowheader")).to_have_text(["Bo", "Alder"])
    expect(page.get_by_role("heading", level=1)).to_have_text("Renamed")

    page.evaluate("Object.defineProperty(document, 'hidden', {value: true})")
    asked = []
    page.on("request", asked.append)
    page.wait_for_timeout(3500)
    assert asked == []


def test_a_refresh_waits_for_a_finger_that_is_scrolling(page, site):
    paste(page, "talkshow", "\n".join(f"G{n}x 1 {100 + n}" for n in range(40)))
    expect(page.locator("#row-30")).to_be_attached()
    screen = page.context.new_cdp_session(page)
    screen.send("Emulation.setTouchEmulationEnabled", {"enabled": True})

    def touch(kind, *heights):
        points = [{"x": 100, "y": y} for y in heights]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    touch("Start", 450)
    for y in range(440, 340, -10):
        touch("Move", y)
    page.wait_for_timeout(1100)  # Longer than a touch that has ended holds a refresh off.
    site.ask("Guest.objects.create(episode_id=1, name='Bo', days=1, starting_weight=900)")
    expect(page.get_by_text("It will refresh when you finish")).to_be_visible(**SOON)
    touch("End")
    expect(page.get_by_role("rowheader", name="Bo")).to_be_attached(**SOON)


def test_the_sheet_fits_20_guests_or_gives_each_a_card(page):
    rows = [
        f"Guest no. {n}x,1,{200 + n},{'Say it slowly; she flew in from Lisbon this morning. ' * 2}"
        for n in range(20)
    ]
    paste(page, "talkshow", "\n".join(["Name,Days,Weight,Notes", *rows]))
    for query, pages in [("?weights=1", 1), ("?cards=1", 20)]:
        page.goto(f"/talkshow/1/sheet/{query}")
        for paper in ["A4", "Letter"]:
            assert len(PdfReader(io.BytesIO(page.pdf(format=paper))).pages) == pages


def test_the_players_second_week(page, audit):
    rows = [f"Lugia,{2000 + n},146" for n in range(40)]
    paste(page, "inventory", "\n".join(["Name,CP,HP", *rows]))
    row = page.locator("#row-30")
    row.get_by_role("button", name="Faint").click(trial=True)
    row.evaluate("row => row.scrollIntoView({block: 'center'})")
    row.get_by_role("button", name="Faint").click()
    expect(page.get_by_role("status")).to_contain_text("CP 2029) fainted")
    expect(row).to_be_in_viewport()
    row.get_by_role("link", name="Edit").click()
    expect(page.get_by_label("Current HP")).to_be_focused()
    page.keyboard.type("12\n")
    expect(page.get_by_role("status")).to_contain_text("146 → 12.")
    audit(page)
