"""The list comes first, on a phone too, and the keyboard reaches everything."""

from playwright.sync_api import expect

from tests.browser.driver import click, open_new, press

TWINS = "Name,CP,HP\n" + "\n".join(f"Crabominable,{1000 + n},146" for n in range(150))

BROKEN_WORDS = """() => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), broken = [];
    while (texts.nextNode()) {
        if (texts.currentNode.parentElement.closest("thead, .unseen, .skip, .brand")) continue;
        for (const word of texts.currentNode.data.matchAll(/\\p{L}+/gu)) {
            const range = new Range();
            range.setStart(texts.currentNode, word.index);
            range.setEnd(texts.currentNode, word.index + word[0].length);
            const tops = new Set([...range.getClientRects()].map(box => box.top));
            if (tops.size > 1) broken.push(word[0]);
        }
    }
    return broken;
}"""

SMALL_TARGETS = """() => [...document.querySelectorAll(
    ".top a, summary, button, .button, .controls a, .filters a, .pager a")]
    .filter(each => each.checkVisibility())
    .filter(each => Math.min(each.offsetWidth, each.offsetHeight) < 44)
    .map(each => each.textContent)"""


def test_on_a_phone_each_list_comes_first_and_fits(page):
    for job, text in [
        ("talkshow", "Maximiliana 30 250\nBirch 1 99"),
        ("campus", "A heading\nObservatory: no longer under construction"),
        ("inventory", TWINS),
    ]:
        page.set_viewport_size({"width": 390, "height": 844})
        open_new(page, job, text)
        assert page.locator("#row-1").bounding_box()["y"] <= 340
        assert page.locator(".top").bounding_box()["height"] < 50
        assert page.locator("main .primary:visible").count() == 1
        assert page.evaluate(SMALL_TARGETS) == []
        if job == "inventory":
            page.reload()
            expect(page.locator("#row-7")).to_be_in_viewport(ratio=1)
        for width, text_size in [(320, "100%"), (390, "175%")]:
            page.set_viewport_size({"width": width, "height": 844})
            page.evaluate("size => document.documentElement.style.fontSize = size", text_size)
            assert page.evaluate(BROKEN_WORDS) == []
            assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_keyboard(page):
    open_new(page, "inventory", TWINS)
    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()
    for key in ["Tab", "Enter", "Tab", "Tab", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#row-101")).to_be_visible()
    expect(page.locator("#listing")).to_be_focused()

    click(page.locator("#row-102").get_by_role("link"))
    expect(page.get_by_label("Current HP")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("#row-102")).to_be_focused()

    page.locator("#row-140").get_by_role("button", name="Faint").press("Enter")
    expect(page.get_by_role("status")).to_contain_text("fainted")
    page.keyboard.press("Control+z")
    expect(page.get_by_role("status")).to_contain_text("Undid")

    more = page.locator("#actions summary")
    more.press("Enter")
    expect(page.get_by_role("link", name="History")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("link", name="History")).to_be_hidden()
    expect(more).to_be_focused()


def test_the_admin_puts_guests_first_on_a_phone_and_the_order_beside_them_on_a_desktop(page):
    open_new(page, "talkshow", "Maximiliana Featherstone 30 250")
    press(page, "Edit guests")
    name, order = page.locator("[name=guests-0-name]"), page.locator(".running-order")
    assert order.bounding_box()["x"] > name.bounding_box()["x"] + name.bounding_box()["width"]
    page.set_viewport_size({"width": 390, "height": 844})
    assert name.bounding_box()["y"] < 340 < order.bounding_box()["y"]
    assert name.evaluate("box => box.scrollWidth <= box.clientWidth")


def test_every_other_page_passes_the_audit(page, audit):
    for job in ["talkshow", "inventory", "campus"]:
        page.goto(f"/{job}/")
        press(page, "Load an example")
        page.wait_for_url(f"/{job}/1/")
    admin = [
        "talkshow/episode/",
        "talkshow/guest/",
        "inventory/pokemon/1/change/",
        "campus/notefile/1/change/",
    ]
    admin += ["campus/notebook/1/delete/", "auth/user/", "auth/user/add/"]
    admin += ["auth/user/1/change/", "auth/group/1/change/"]
    for path in ["/", "/talkshow/1/details/", "/campus/1/share/", *(f"/admin/{p}" for p in admin)]:
        page.goto(path)
        audit(page)
