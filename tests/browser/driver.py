"""The system's Chromium, driven by Playwright."""

import os
import re
import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.site import PASSWORD, wait_until

CHROMIUM = (
    os.environ.get("CHROMIUM")
    or shutil.which("chromium")
    or shutil.which("chromium-browser")
    or shutil.which("google-chrome")
)
BOX = "Abra 1 9\nBellsprout 2 9\nCubone 3 9\nDitto 4 9\nEevee 5 9"
GUESTS = "Al 1 300\nBo 1 290\nCy 1 280"


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=CHROMIUM,
            # Playwright turns it off; users have it on.
            ignore_default_args=["--disable-back-forward-cache"],
        )


def settle(page):
    """Waits until every request in place has its answer drawn, and the page's scripts have run."""
    expect(page.locator(".busy, .htmx-request")).to_have_count(0)
    page.wait_for_load_state()


def click_at_once(control):
    """Waits for no answer, so it suits a request that is being held."""
    expect(control).not_to_contain_class("moved")
    control.click()


def click(control):
    """As a person would: on a page that is at rest, and waiting for what comes of it."""
    settle(control.page)
    click_at_once(control)
    settle(control.page)


def named(scope, name):
    """A button or link. `name` may leave out the end of a label that tells twins apart."""
    label = re.compile(rf"^\s*{re.escape(name)}(, no\. \d+|, line \d+)?\s*$")
    button = scope.get_by_role("button", name=label, include_hidden=True)
    link = scope.get_by_role("link", name=label, include_hidden=True)
    return button.or_(link).first


def press(scope, name):
    """A button or link, through its menu if it is in one."""
    control = named(scope, name)
    settle(control.page)
    if control.evaluate("control => !!control.closest('.menu:not([open])')"):
        control.locator("xpath=ancestor::details/summary").click()
    click(control)


def make_first_account(page, site):
    page.goto(site.welcome_path)
    page.get_by_label("Username").fill("owner")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    press(page, "Make the account")
    page.wait_for_url("/")


def open_new(page, job, text):
    """Imports by a bare request, which is quicker than the import page, and opens the result."""
    csrf = next(each["value"] for each in page.context.cookies() if each["name"] == "csrftoken")
    form = {"text": text, "csrfmiddlewaretoken": csrf}
    answer = page.request.post(f"/{job}/import/", form=form, max_redirects=0)
    assert answer.status == 302, answer.text()
    page.goto(answer.headers["location"])


def paste(page, job, text):
    page.goto(f"/{job}/import/")
    page.get_by_label("Or paste text").fill(text)
    press(page, "Continue")
    expect(page.get_by_role("heading", name="As read")).to_be_visible()
    press(page, "Import")
    page.wait_for_url(re.compile(r"/\d+/$"))


def sign_in(page):
    page.get_by_label("Username").fill("owner")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")


def fill(page, **values):
    for name, value in values.items():
        page.locator(f"form [name={name}]:visible").fill(str(value))


def choose(page, data):
    file = {"name": "box.csv", "mimeType": "text/csv", "buffer": data}
    page.get_by_label("Choose a file").set_input_files(file)


def back(page, steps=1):
    settle(page)
    # Playwright's own go_back() waits for a load that a cached page never fires.
    page.evaluate(f"history.go({-steps})")


def poll(page):
    """Makes the page ask for changes now, and not in three seconds."""
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def spot(page, name):
    """Where a button stands, once it takes clicks."""
    control = named(page, name)
    settle(page)
    expect(control).not_to_contain_class("moved")
    control.click(trial=True)
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def hold(page, address):
    """A slow link: the next request to this address waits until the function returned is called."""
    held = []
    page.route(address, lambda route: held.append(route), times=1)

    def release():
        wait_until(lambda: page.evaluate("true") and held)  # Events arrive only during a call.
        held[0].continue_()

    return release


def slow_link(page, delay):
    conditions = {
        "offline": False,
        "latency": delay,
        "downloadThroughput": -1,
        "uploadThroughput": -1,
    }
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.send("Network.emulateNetworkConditions", conditions)


def changes(site):
    return site.ask("[str(each) for each in Change.objects.order_by('pk')][1:]")
