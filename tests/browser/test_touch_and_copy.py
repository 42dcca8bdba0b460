"""A double tap as iOS reports it, and Copy."""

from playwright.sync_api import expect

from tests.browser.driver import BOX, click, named, open_new

# Gives, for each of some taps in one place, whether it reached the button.
TAPS = """(button, pauses) => {
  let reached, now = Date.now();
  Date.now = () => now;
  button.addEventListener("click", (event) => { reached = true; event.preventDefault(); });
  return pauses.map((pause) => {
    reached = false;
    now += pause;
    button.dispatchEvent(new PointerEvent("pointerup", { pointerType: "touch", bubbles: true }));
    button.dispatchEvent(new MouseEvent("click", { detail: 1, bubbles: true, cancelable: true }));
    return reached;
  });
}"""


def test_a_double_tap_acts_once_though_each_tap_counts_itself_the_first(page):
    open_new(page, "inventory", BOX)
    assert named(page, "Heal Abra").evaluate(TAPS, [0, 150, 1000]) == [True, False, True]


def test_copy_takes_the_plain_answer_that_the_page_shows(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    open_new(page, "inventory", BOX)
    page.get_by_label("Search Pokémon").fill("abra,eevee")
    expect(page.locator("#filter-")).to_have_text("All 2")
    click(named(page, "Copy"))
    expect(named(page, "Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "Abra 1 9\nEevee 5 9\n"
