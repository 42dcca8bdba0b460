"""Back, with the back/forward cache on."""

from playwright.sync_api import expect

from tests.browser.driver import back, open_new, paste, press, settle


def test_back_never_leads_to_an_editor_or_old_rows(page):
    open_new(page, "inventory", "Abra 1 9\nMew 2 9\nOnix 9 9")
    page.locator("#filter-hurt").click()
    names = page.locator("[scope=row]")
    expect(names).to_have_text(["Abra", "Mew"])
    press(page, "Edit Abra")
    press(page, "Remove")
    press(page, "Edit Mew")
    page.get_by_label("Current HP").fill("3")
    press(page, "Save")
    expect(page.get_by_role("status")).to_contain_text("2 → 3")
    back(page)
    expect(names).to_have_text(["Mew", "Onix"])
    back(page, -1)
    expect(names).to_have_text(["Mew"])


def test_back_closes_an_editor_and_then_leaves_the_list(page):
    paste(page, "inventory", "Abra 1 9\nMew 2 9")
    for name in ["Edit Abra", "Add a Pokémon"]:
        press(page, name)
        expect(page.locator(".editor")).to_be_visible()
        back(page)
        expect(page.locator("#listing:not(:has(.editor))")).to_contain_text("Abra")
    back(page)
    page.wait_for_url("/inventory/import/")


def test_back_shows_current_lists_and_a_working_import_page(page):
    paste(page, "campus", "Gym: under construction")
    back(page)
    expect(page.get_by_role("button", name="Continue")).to_be_enabled()
    press(page, "Campus")
    press(page, "Pasted text")
    press(page, "Rename")
    page.get_by_label("Title").fill("May")
    press(page, "Save")
    expect(page.get_by_role("heading", level=1)).to_have_text("May")
    back(page, 3)
    expect(page.locator(".rows .name")).to_have_text(["May"])

    press(page, "May")
    press(page, "Delete")
    press(page, "Delete")
    page.wait_for_url("/campus/")
    back(page)
    press(page, "Restore it")
    expect(page.get_by_role("heading", level=1)).to_have_text("May")


def test_nothing_private_shows_after_signing_out(page):
    open_new(page, "campus", "Gym: under construction")
    press(page, "Gym")
    press(page, "Pasted text")
    expect(page.get_by_text("Gym:")).to_be_visible()
    press(page, "Sign out")
    page.wait_for_url("/accounts/login/")
    back(page)
    page.wait_for_url("**/login/?next=**")
    expect(page.get_by_text("Gym")).to_have_count(0)


def test_back_to_the_admin_never_undoes_what_was_done_since(page, site):
    open_new(page, "talkshow", "Al 1 300\nBo 1 290")
    press(page, "Edit guests")
    page.locator("#guests-1").get_by_label("Days on the diet").fill("0")
    press(page, "Save")
    expect(page.locator(".errornote")).to_be_visible()
    page.locator("#guests-1").get_by_label("Days on the diet").fill("2")
    press(page, "Save")
    expect(page.locator(".messagelist")).to_be_visible()
    press(page, "View on site")
    press(page, "Withdraw Al")
    expect(page.get_by_role("status")).to_contain_text("Withdrew Al")
    back(page, 2)  # To the page that answered a refused Save.
    expect(page.locator("#guests-0").get_by_label("Withdrawn")).to_be_checked()
    for label, value in {"Name": "Cy", "Days on the diet": "3", "Starting weight": "99"}.items():
        page.locator("#guests-2").get_by_label(label).fill(value)
    press(page, "Save")
    expect(page.locator(".messagelist")).to_contain_text("Added Cy")
    rows = site.ask("list(Guest.objects.order_by('pk').values_list('days', 'withdrawn'))")
    assert rows == "[(1, True), (2, False), (3, False)]"


def test_back_returns_to_the_same_place_in_a_list(page):
    open_new(page, "campus", "\n".join(f"Hall {n}x: under construction" for n in range(1, 90)))
    page.locator("#row-60 a").click()
    press(page, "Pasted text")
    expect(page.locator("#sought")).to_be_in_viewport()
    back(page)
    expect(
        page.locator("#row-60 + tr .notes")
    ).to_be_visible()  # A cached page hides, and loads again.
    settle(page)
    expect(page.locator("#row-60 + tr .notes")).to_be_in_viewport()


def test_back_after_adding_a_note_leaves_no_choice_to_ask_about(page):
    open_new(page, "campus", "Gym: under construction")
    press(page, "Add a note")
    page.get_by_label("Place").fill("Pool")
    page.get_by_label("State").select_option("Under construction")
    press(page, "Add the note")
    back(page)
    expect(page.locator(".toast")).to_have_count(0)
    expect(page.locator(".places [scope=row] a")).to_have_text(["Gym", "Pool"])
    press(page, "Add a note")
    expect(page.get_by_label("State")).to_have_value("note")
