"""An episode's pages, on screen and on paper."""

import io
import re

from playwright.sync_api import expect
from pypdf import PdfReader

from tests.browser.driver import open_new, press

TREES = ["Alder", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple", "Oak", "Pine"]


def test_entering_rescheduling_printing_and_sharing_an_episode(page, new_page, audit):
    page.goto("/")
    audit(page)
    press(page, "Admin")
    audit(page)
    page.goto("/admin/talkshow/episode/add/")
    page.get_by_label("Title").fill("Spring special")
    page.get_by_label("Show date").fill("2030-04-16")
    for number, name in enumerate(TREES):
        row = page.locator(f"#guests-{number}")
        row.get_by_label("Name").fill(name)
        row.get_by_label("Days on the diet").fill("30")
        row.get_by_label("Starting weight").fill(str(200 + number) if number else "20")
    press(page, "Save")
    expect(page.locator("#guests-0")).to_contain_text("under 1 lb")
    expect(page.locator("#guests-0 [aria-invalid]")).to_be_focused()
    audit(page)
    page.locator("#guests-0").get_by_label("Starting weight").fill("250")
    press(page, "Save")
    expect(page.locator(".running-order li").first).to_have_text("Alder 250 − 30 = 220 lb")
    page.set_viewport_size({"width": 360, "height": 720})
    for box in page.locator("#guests-0").get_by_role("spinbutton").all():
        box.fill("9999")
        assert box.evaluate("box => box.scrollWidth <= box.clientWidth"), "digits are cut off"
    page.reload()
    audit(page)

    press(page, "View on site")
    names = page.get_by_role("rowheader")
    press(page, "Withdraw Alder")
    expect(names.first).to_have_text("Pine")
    audit(page)
    press(page, "Bring back Alder")
    expect(names.first).to_have_text("Alder")

    press(page, "Title, date and season")
    page.get_by_label("Show date").fill("2030-04-23")
    press(page, "Save")
    audit(page)
    press(page, "Move the date and the days")
    expect(page.locator("#row-1")).to_contain_text("250 lb 37 days 213 lb")

    press(page, "Edit Alder")
    page.get_by_label("Or started on").fill("2030-04-03")
    expect(page.get_by_label("Days on the diet")).to_have_attribute("placeholder", "20")
    expect(page.locator("output")).to_have_text("230 lb")
    audit(page)
    press(page, "Save")
    expect(page.locator("#row-1")).to_contain_text("250 lb 20 days from 3 Apr 2030 230 lb")

    press(page, "Host sheet")
    audit(page)
    for paper in ["A4", "Letter"]:
        (sheet,) = PdfReader(io.BytesIO(page.pdf(format=paper))).pages
        printed = "".join(sheet.extract_text().split())
        assert re.findall("|".join(TREES), printed) == ["Alder", *reversed(TREES[1:])]
        assert all(text in printed for text in ["23April2030", "Lastchanged"])
        assert "230" not in printed

    page.goto("/talkshow/1/")
    press(page, "Share")
    expect(page.get_by_role("group", name="Anyone with the link sees")).to_contain_text("5 more")
    press(page, "Make a link")
    audit(page)
    host = new_page()
    host.goto(page.get_by_label("Link", exact=True).input_value())
    expect(host.get_by_role("listitem")).to_have_count(10)
    audit(host)
    host.goto("/talkshow/")
    expect(host.get_by_role("heading")).to_have_text("Sign in")
    audit(host)

    press(page, "Talk show")
    page.get_by_role("searchbox").fill("nobody")
    expect(page.get_by_text("Nothing matches")).to_be_visible()
    audit(page)


def test_the_sheet_fits_20_guests_or_gives_each_a_card(page):
    rows = [
        f"Guest no. {n}x,1,{200 + n},{'Say it slowly; she flew in from Lisbon this morning. ' * 2}"
        for n in range(20)
    ]
    open_new(page, "talkshow", "\n".join(["Name,Days,Weight,Notes", *rows]))
    for query, pages in [("?weights=1", 1), ("?cards=1", 20)]:
        page.goto(f"/talkshow/1/sheet/{query}")
        for paper in ["A4", "Letter"]:
            assert len(PdfReader(io.BytesIO(page.pdf(format=paper))).pages) == pages
