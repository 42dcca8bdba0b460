import re
from html import unescape
from html.parser import HTMLParser

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from config.formats.problems import Refused
from config.formats.reading import Upload
from config.imports.plans import Plan
from config.web.jobs import all_jobs, get_job


def read(job, data, *, encoding=None, skip=False, copies=1, **options):
    upload = Upload("f", data.encode() if isinstance(data, str) else data)
    return get_job(job).read([upload] * copies, encoding=encoding, skip_bad_lines=skip, **options)


def plan_for(result, reading, mode="update", *, keep_edits=True, take=(), leave=()):
    job = get_job(result._meta.app_label)
    result.refresh_from_db()
    plan = Plan(result, job.row_model, reading, mode, keep_edits and mode == "update", take, leave)
    job.fill_plan(plan)
    return plan


def refusal(job, data, **options):
    with pytest.raises(Refused) as caught:
        read(job, data, **options)
    return "\n".join(map(str, caught.value.errors))


def said(reading):
    return "\n".join(map(str, reading.caveats + reading.warnings))


def upload(data, name="upload.txt"):
    return SimpleUploadedFile(name, data.encode() if isinstance(data, str) else data)


def download(client, url):
    response = client.get(url)
    assert response.status_code == 200
    return response.getvalue()


def words(response):
    """What a page says, without its markup."""
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


class _Fields(HTMLParser):
    def __init__(self):
        super().__init__()
        self.found, self.inside, self.menus = {}, None, []

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag in {"select", "textarea"}:
            self.inside = attrs["name"]
            self.menus += [""] * (self.inside == "menu")
        elif tag == "option" and "selected" in attrs:
            self.found[self.inside] = attrs["value"]
            if self.inside == "menu":
                self.menus[-1] = attrs["value"]
        elif tag == "input" and "name" in attrs and attrs["type"] not in {"submit", "file"}:
            if attrs["type"] not in {"checkbox", "radio"}:
                self.found[attrs["name"]] = attrs.get("value", "")
            elif "checked" in attrs:
                self.found[attrs["name"]] = attrs.get("value", "on")

    def handle_data(self, data):
        if self.lasttag == "textarea" and self.inside:
            self.found[self.inside] = data.removeprefix("\n")

    def handle_endtag(self, tag):
        if tag == "textarea":
            self.inside = None


def fields(response):
    """What a browser would send from the page, untouched."""
    parser = _Fields()
    parser.feed(response.text)
    return parser.found | (
        {"menu": parser.menus, "menu_shown": parser.menus} if parser.menus else {}
    )


def own_fields(response):
    """The page's fields, less those of a message's Undo button."""
    sent = fields(response)
    return {name: sent[name] for name in sent if name not in {"change", "next"}}


def button(response, name):
    """What pressing the first button of this name adds to its form."""
    tag = re.search(rf'<button[^>]* name="{name}"[^>]*>', response.text)[0]
    value = re.search(r'value="([^"]*)"', tag)
    return {name: unescape(value[1]) if value else ""}


def change_details(client, episode, **typed):
    url = episode.url("details")
    return client.post(url, fields(client.get(url)) | typed)


def reschedule(client, episode, day):
    """Gives the episode a new date, and answers that its guests' days move too."""
    asked = change_details(client, episode, show_date=day)
    if asked.status_code != 200 or "move" not in asked.context:
        return asked
    sent = fields(asked) | {"move": ""}
    return client.post(episode.url("details"), sent)


def records():
    """Every row of every job, less the time of the last change."""
    found = {}
    for model in (model for job in all_jobs() for model in job.get_models()):
        rows = model._base_manager.order_by("pk").values()
        found[model] = [
            row
            | {"changed_at": 0, "deleted_at": bool(row.get("deleted_at"))}
            | {"change_id": 0}  # An answer names the change that last decided it.
            for row in rows
        ]
    return found


def toast(client, response):
    """What the page that a press leads to says of it."""
    page = client.get(response.url, follow=True)
    return " ".join(str(message) for message in page.context["messages"])
