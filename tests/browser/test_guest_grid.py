"""The admin's grid of guests, by keyboard and by pasting."""

from playwright.sync_api import expect

from tests.browser.driver import fill, hold, named, press, settle

ADD = "/admin/talkshow/episode/add/"


def cell(page, row, name):
    return page.locator(f"[name=guests-{row}-{name}]")


def paste_rows(page, text):
    page.context.grant_permissions(["clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("ControlOrMeta+V")


def test_ten_guests_are_typed_on_one_screen_without_the_mouse(owners_page):
    page = owners_page(viewport={"width": 1280, "height": 800})
    page.goto(ADD)
    expect(page.get_by_label("Title")).to_be_focused()
    page.keyboard.type("Pilot\n04042030\nAl\n\n03032030\n250\n")  # Day or month first.
    expect(page.locator("#guests-0 output")).to_have_text("218 lb")
    page.keyboard.type("Bo\n5")
    page.keyboard.press("Tab")
    page.keyboard.type("240\n" + "".join(f"{name}\n1\n99\n" for name in "CDEFGHIJ"))
    expect(cell(page, 10, "name")).to_be_focused()
    assert page.evaluate("scrollY") == 0
    expect(page.get_by_label("Title")).to_be_in_viewport()
    page.keyboard.press("ArrowUp")
    page.keyboard.type("Jo")
    page.keyboard.press("Control+Enter")
    order = page.locator(".running-order strong")
    expect(order).to_have_text(["Bo", "Al", *"CDEFGHI", "Jo"])


def test_pasted_rows_go_under_what_was_typed_and_wait_for_save(page, site, audit):
    page.goto(ADD)
    page.get_by_label("Title").fill("Pilot")
    for name, value in {"name": "Al", "days": "1", "starting_weight": "300"}.items():
        cell(page, 0, name).fill(value)
    release = hold(page, "**/paste/")
    good = "".join(f"{name}\t2\t200\n" for name in "BCDEFGHIJKL")
    paste_rows(page, f"Name\tDays\tWeight\n<b>Zed\tlots\t200\n{good}")
    expect(page.locator("#pasted")).to_contain_text("Reading")
    press(page, "Save")  # Too soon.
    release()
    expect(page.locator("#pasted")).to_contain_text("Pasted 11 guests")
    expect(page.locator("#pasted li").first).to_contain_text("Line 2")
    expect(page.locator("#pasted samp").first).to_contain_text("<b>Zed")
    expect(page.locator("#guests-11 output")).to_have_text("198 lb")
    assert site.ask("Episode.objects.count()") == "0"
    audit(page)
    press(page, "Save")
    expect(page.locator(".running-order strong")).to_have_text(["Al", *"BCDEFGHIJKL"])


def test_from_a_new_episode_through_sign_ups_to_a_paste(page, new_page, audit):
    page.goto(ADD)
    page.get_by_label("Title").fill("Pilot")
    page.get_by_label("Show date").fill("2030-04-16")
    press(page, "Save")
    press(page, "Sign-ups")
    press(page, "Make a sign-up link")
    link = page.get_by_label("Sign-up link")
    link.press("Enter")  # Must not close it.
    settle(page)

    phone = new_page()
    phone.goto(link.input_value())
    audit(phone)
    phone.set_viewport_size({"width": 375, "height": 700})
    for name, weight in [("Maple", 205), ("Juniper", 240), ("Maple", 250)]:
        phone.goto(link.input_value())
        fill(phone, name=name, diet_start="2030-03-17", starting_weight=weight)
        press(phone, "Send")
        expect(phone.get_by_role("heading")).to_have_text("Thank you")

    page.reload()
    expect(page.locator(".correction")).to_contain_text("30 days from 250 lb")
    audit(page)
    named(page, "Accept Juniper").press("Enter")
    expect(page.get_by_role("heading", name="2 answers waiting")).to_be_visible()
    expect(page.locator("#listing:focus-within")).to_be_visible()
    press(page, "Decline Maple, no. 1")
    audit(page)
    press(page, "Keep it")
    press(page, "Another person called Maple, no. 1")
    audit(page)
    press(page, "Accept as a new guest")
    expect(page.get_by_text("Someone else is called “Maple”")).to_be_visible()
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "← Sign-ups")
    press(page, "Accept Maple, no. 2")
    press(page, "Decline Maple")
    press(page, "Decline and erase")
    expect(page.get_by_role("heading", name="No answers waiting")).to_be_visible()

    press(page, "← Pilot")
    press(page, "Type or paste a list")
    page.wait_for_url("**/change/")
    expect(page.locator("#order-outdated")).to_be_hidden()
    cell(page, 2, "name").focus()
    paste_rows(page, "Name\tStarted\tWeight\nBirch\t2030-04-06\t225\nRowan\t2030-01-06\t300")
    expect(page.locator("#order-outdated")).to_be_visible()
    press(page, "Save")
    order = page.locator(".running-order strong")
    expect(order).to_have_text(["Maple", "Birch", "Juniper", "Rowan"])


def test_kilograms_and_a_new_date_on_a_phone(owners_page, audit):
    page = owners_page(viewport={"width": 375, "height": 800})
    page.goto(ADD)
    page.get_by_label("Title").fill("Pilot")
    page.get_by_label("Show date").fill("2030-04-16")
    cell(page, 0, "name").focus()
    paste_rows(page, "Name\tDays\tStarted\tWeight (kg)\nAl\t30\t\t95\nBo\t\t2030-04-06\t90.2")
    expect(page.locator("#guests-0 output")).to_have_text("81.39 kg")
    press(page, "Save")
    page.get_by_label("Weights in").select_option("lb")
    expect(cell(page, 0, "starting_weight")).to_have_value("95 kg")
    page.get_by_label("Show date").fill("2030-04-23")
    press(page, "Save")
    audit(page)
    press(page, "Move the date and the days")
    sums = page.locator(".running-order span")
    expect(sums).to_have_text(["198.86 − 17 = 181.86 lb", "209.44 − 37 = 172.44 lb"])


def test_half_a_date_stops_the_save_and_composing_moves_nothing(page):
    page.goto(ADD)
    page.get_by_label("Title").fill("Pilot")
    name = cell(page, 0, "name")
    name.focus()
    name.evaluate(
        """input => input.dispatchEvent(
            new KeyboardEvent("keydown", { key: "Enter", keyCode: 229, bubbles: true }))"""
    )
    expect(name).to_be_focused()
    cell(page, 0, "diet_start").press_sequentially("0303")
    press(page, "Save")
    expect(cell(page, 0, "diet_start")).to_be_focused()
    assert page.url.endswith(ADD)


def test_an_error_in_the_last_row_is_in_full_view(owners_page):
    page = owners_page(viewport={"width": 1280, "height": 800})
    page.goto(ADD)
    page.get_by_label("Title").fill("Pilot")
    for name, value in {"name": "Al", "days": "30", "starting_weight": "20"}.items():
        cell(page, 9, name).fill(value)
    press(page, "Save")
    expect(page.get_by_text("under 1 lb")).to_be_in_viewport(ratio=1)


def test_a_lists_button_deletes_what_is_ticked_and_nothing_scrolls_sideways(owners_page):
    page = owners_page(viewport={"width": 320, "height": 700})
    page.goto("/inventory/")
    press(page, "Load an example")
    page.wait_for_url("/inventory/1/")
    page.goto("/admin/inventory/pokemon/")
    assert page.locator(".results").evaluate("list => list.scrollWidth <= list.clientWidth")
    page.locator(".action-select").first.check()
    press(page, "Delete selected Pokémon")
    expect(page.get_by_text("Magikarp (0/21 HP), in Example inventory")).to_be_visible()
