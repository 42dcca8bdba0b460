"""A notebook's pages."""

from playwright.sync_api import expect

from tests.browser.driver import fill, open_new, poll, press

FILES = [
    {"name": "monday.txt", "mimeType": "text/plain", "buffer": b"Pool: under construction"},
    {
        "name": "tuesday.txt",
        "mimeType": "text/plain",
        "buffer": b"Library: open\nGym: under construction",
    },
]


def test_searching_importing_comparing_and_deleting_notebooks(page, audit):
    page.goto("/campus/")
    press(page, "Load an example")
    sites = page.locator(".places [scope=row] a")
    expect(sites).to_have_text(["Library", "Main Gate", "Observatory", "Gym"])
    sites.first.click()
    expect(page.locator(".notes")).to_be_visible()
    audit(page)
    page.get_by_role("searchbox").fill("roof")
    expect(sites).to_have_text(["Gym"])

    page.goto("/campus/import/")
    page.get_by_label("Choose one or more files").set_input_files(FILES[::-1])
    press(page, "Change")
    press(page, "Move up monday.txt")
    expect(page.locator("#import li strong")).to_have_text(["monday.txt", "tuesday.txt"])
    audit(page)
    press(page, "Continue")
    press(page, "Import")
    expect(sites).to_have_text(["Pool", "Gym"])
    sites.last.click()
    press(page, "tuesday.txt")
    expect(page.locator("#sought")).to_contain_text("Gym: under construction")
    audit(page)
    page.goto("/campus/2/")

    page.emulate_media(media="print")
    expect(page.get_by_role("navigation")).to_have_count(0)
    expect(sites.first).to_be_visible()
    page.emulate_media(media="screen")

    press(page, "Compare")
    press(page, "Compare")
    expect(page.get_by_role("listitem").filter(has_text="Library")).to_contain_text(
        "Has other notes"
    )
    audit(page)

    press(page, "← Monday")
    press(page, "Rename")
    page.get_by_label("Title").fill("This week")
    audit(page)
    press(page, "Save")
    press(page, "Delete")
    audit(page)
    press(page, "Delete")
    expect(page.get_by_role("status")).to_contain_text("Moved “This week” to the trash")
    audit(page)
    press(page, "Trash")
    audit(page)
    press(page, "Restore This week")
    press(page, "History")
    press(page, "Undo: Title “Monday” → “This week”")
    expect(page.get_by_role("link", name="← Monday")).to_be_visible()
    audit(page)


def test_adding_correcting_and_finishing_notes(page, audit):
    open_new(page, "campus", "2026-03-01\nGym: under construction, Lab: under-construction")
    press(page, "Add a note")
    expect(page.get_by_label("Place")).to_be_focused()
    fill(page, place="Pool")
    page.get_by_label("State").select_option("Under construction")
    audit(page)
    press(page, "Add the note")
    sites = page.locator(".places [scope=row] a")
    expect(sites).to_have_text(["Gym", "Pool"])
    press(page, "Gym")
    press(page, "Edit the note of 1 March 2026")
    fill(page, place="Hall")
    audit(page)
    press(page, "Save")
    expect(sites).to_have_text(["Hall", "Pool"])
    press(page, "Hall")
    press(page, "Mark finished")
    press(page, "Now 1")
    expect(sites).to_have_text(["Pool"])
    audit(page)


def test_an_open_place_stays_open(page, owners_page):
    open_new(page, "campus", "\n".join(f"Hall {n}x: under construction" for n in range(1, 31)))
    press(page, "Hall 2x")
    notes = page.locator(".notes li")
    expect(notes).to_have_count(1)
    press(page, "Mark finished")
    expect(page.locator("#row-2 .tag")).to_have_text("Finished")
    expect(notes).to_have_count(2)

    colleague = owners_page()
    colleague.goto("/campus/1/note/")
    fill(colleague, place="Hall 2x", comment="noisy")
    press(colleague, "Add the note")
    poll(page)
    expect(notes).to_have_count(3)
