"""`make screenshots`: the README's picture of each result page."""

from tempfile import TemporaryDirectory

from tests.browser.driver import chromium, make_first_account, press
from tests.site import ROOT, Site

with TemporaryDirectory() as folder, chromium() as browser:
    site = Site(folder)
    try:
        page = browser.new_page(base_url=site.start().url, viewport={"width": 1060, "height": 500})
        make_first_account(page, site)
        for job in ["talkshow", "inventory", "campus"]:
            page.goto(f"/{job}/")
            press(page, "Load an example")
            page.wait_for_url(f"/{job}/1/")
            page.screenshot(path=ROOT / "docs" / "images" / f"{job}.png", full_page=True)
    finally:
        site.stop()
