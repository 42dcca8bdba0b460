"""`make screenshots`: the README's pictures."""

from tempfile import TemporaryDirectory

from tests.browser.driver import chromium, make_first_account, press
from tests.site import ROOT, Site

IMAGES = ROOT / "docs" / "images"

with TemporaryDirectory() as folder, chromium() as browser:
    site = Site(folder)
    try:
        page = browser.new_page(base_url=site.start().url, viewport={"width": 1060, "height": 500})
        make_first_account(page, site)
        for job in ["talkshow", "inventory", "campus"]:
            page.goto(f"/{job}/")
            press(page, "Load an example")
            page.wait_for_url(f"/{job}/1/")
            page.reload()  # Without the message.
            page.screenshot(path=IMAGES / f"{job}.png", full_page=True)
        page.goto("/admin/talkshow/episode/1/change/")
        page.set_viewport_size({"width": 1060, "height": 640})
        page.screenshot(path=IMAGES / "admin.png")
        page.set_viewport_size({"width": 390, "height": 760})
        page.goto("/inventory/1/")
        page.screenshot(path=IMAGES / "phone.png")
    finally:
        site.stop()
