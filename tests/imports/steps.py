"""The import's pages, driven as a browser without JavaScript drives them."""

import re

from tests.helpers import button, fields

BOX, SHOW, NOTES = "/inventory/import/", "/talkshow/import/", "/campus/import/"


def press(client, page, **typed):
    """Sends a step's form, and returns the next step, or the redirect to the result."""
    action = re.search(r'id="import"[^>]*action="([^"]*)"', page.text)[1].replace("&amp;", "&")
    answer = client.post(action, fields(page) | typed)
    while answer.status_code == 302 and "/import/" in answer.url:
        answer = client.get(answer.url)
    return answer


def start(client, url, into="", **typed):
    return press(client, client.get(url, {"into": into} if into else {}), **typed)


def say_yes(client, page, **typed):
    return press(client, page, **button(page, "confirm") | typed)


def main_buttons(page):
    found = re.findall(r'<button[^>]*class="primary"[^>]*>(.*?)</button>', page.text, re.S)
    return [" ".join(label.split()) for label in found]


def top(page):
    """The preview's list, a line for each row."""
    return [" ".join(map(str, row)) for row in page.context["top"].rows]
