"""The system's Chromium, driven by Playwright."""

import os
import re
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.site import PASSWORD

NAMES = ["chromium", "chromium-browser", "google-chrome"]
CHROMIUM = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=CHROMIUM,
            # Playwright turns it off; users have it on.
            ignore_default_args=["--disable-back-forward-cache"],
        )


def press(scope, name):
    """A button or link, through its menu if it is in one."""
    button, link = (
        scope.get_by_role(role, name=name, exact=True, include_hidden=True)
        for role in ["button", "link"]
    )
    control = button.or_(link).first
    if control.evaluate("control => !!control.closest('.menu:not([open])')"):
        control.locator("xpath=ancestor::details/summary").click()
    control.click()


def make_first_account(page, site):
    page.goto(site.welcome_path)
    page.get_by_label("Username").fill("owner")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    press(page, "Make the account")
    page.wait_for_url("/")


def paste(page, job, text):
    page.goto(f"/{job}/import/")
    page.get_by_label("Or paste text").fill(text)
    press(page, "Import")
    page.wait_for_url(re.compile(r"/\d+/$"))


def sign_in(page):
    page.get_by_label("Username").fill("owner")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
