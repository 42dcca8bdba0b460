"""`make screenshots` remakes the README's pictures.

It needs Linux, Chromium and the Inter font (Debian's fonts-inter), which fonts.conf makes the
system's font. Names in Chinese also need Noto CJK (fonts-noto-cjk).
"""

import os
from tempfile import TemporaryDirectory

from tests.browser.driver import choose, chromium, make_first_account, press
from tests.site import ROOT, Site

IMAGES = ROOT / "docs" / "images"
EXPORT = """\
Name,CP,Current HP,Max HP
Snorlax,2843,212,272
Gengar,2110,35,120
Lapras,2307,190,190
Magikarp,148,0,21
Pikachu,712,35,80
Eevee,604,96,96
"""


def photograph(page, name, width=1060, height=None):
    """Without a height, the picture ends just below the page's content."""
    page.set_viewport_size({"width": width, "height": height or 720})
    if not height:
        content = page.locator("main > *").last.bounding_box()
        bottom = round(content["y"] + content["height"])
        page.set_viewport_size({"width": width, "height": bottom + 24})
    page.mouse.move(0, 0)
    page.screenshot(path=IMAGES / f"{name}.png")


os.environ["FONTCONFIG_FILE"] = str(ROOT / "tests" / "browser" / "fonts.conf")
with TemporaryDirectory() as folder, chromium() as browser:
    site = Site(folder)
    try:
        page = browser.new_page(base_url=site.start().url, device_scale_factor=1.5)
        make_first_account(page, site)
        page.goto("/inventory/import/")
        choose(page, EXPORT.encode())
        page.get_by_role("heading", name="As read").wait_for()
        photograph(page, "preview")
        for job in ["talkshow", "inventory", "campus"]:
            page.goto(f"/{job}/")
            press(page, "Load an example")
            page.wait_for_url(f"/{job}/1/")
            page.reload()  # Without the message.
            photograph(page, job)
        page.goto("/admin/talkshow/episode/1/change/")
        photograph(page, "admin", 1200, 730)
        page.goto("/inventory/1/")
        photograph(page, "phone", 390, 735)
    finally:
        site.stop()
