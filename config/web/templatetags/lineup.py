from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

from django import template
from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.messages.storage.base import Message
from django.core.paginator import Page
from django.db.models import Model
from django.middleware.csrf import get_token
from django.template import RequestContext
from django.utils.html import escape, format_html
from django.utils.safestring import mark_safe

from config.formats.problems import MISSING, Problem
from config.formats.text import digest, to_number
from config.formats.writers import WRITERS
from config.web.history.models import KEPT_FOR, Change
from config.web.jobs import all_jobs, get_job
from config.web.models import Result, new_token
from config.web.permissions import allowed_actions, trash_open_to, visible_jobs

register = template.Library()
register.simple_tag(new_token)
register.simple_tag(lambda: WRITERS, name="writers")
register.filter(visible_jobs)
register.filter("revision", digest)
register.filter("may_open_trash", trash_open_to)


@register.simple_tag
def has_accounts() -> bool:
    return User.objects.exists()


@register.simple_tag
def site_is_local() -> bool:
    """Return whether the site's links open only on the computer that runs it."""
    host = urlsplit(settings.PUBLIC_URL).hostname
    return host in {None, "localhost", "127.0.0.1", "::1"}


@register.filter
def page_numbers(page: Page[object]) -> list[int | str]:
    return list(page.paginator.get_elided_page_range(page.number, on_each_side=1, on_ends=1))


@register.simple_tag
def days_kept() -> int:
    return KEPT_FOR.days


@register.simple_tag(takes_context=True)
def form_tokens(context: RequestContext) -> str:
    """Return a form's CSRF token, and the token by which a second press is known."""
    return format_html(
        '<input type="hidden" name="csrfmiddlewaretoken" value="{}">'
        '<input type="hidden" name="token" value="{}">',
        get_token(context.request),
        new_token(),
    )


@register.filter
def may_import(user: User, label: str) -> bool:
    return allowed_actions(user, get_job(label).result_model)["add"]


@register.filter
def url(result: Result, action: str) -> str:
    return result.url(action)


@register.filter
def announced_change(message: Message) -> Change | None:
    """Return the change that a message offers to undo, if it is still there."""
    pk = to_number(message.extra_tags)
    return Change.objects.filter(pk=pk).only("pk").first() if pk else None


@register.filter
def distinct(messages: Iterable[Message]) -> list[Message]:
    """Return each message once, since a double click tells of one change twice."""
    return list({each.extra_tags or each.message: each for each in messages}.values())


@register.filter
def gravest(caveats: list[Problem | dict[str, Any]]) -> str:
    """Return the cause of the first problem that left records out, or else of the first."""
    problems = [each if isinstance(each, Problem) else Problem(**each) for each in caveats]
    return max(problems, key=lambda each: each.kind == MISSING).cause


@register.filter
def warnings(messages: Iterable[Message]) -> list[str]:
    return [str(each) for each in messages if each.level_tag == "warning"]


@register.filter
def by_job(apps: list[dict[str, Any]]) -> list[tuple[str, list[object]]]:
    """Return the sections of the admin's index: each job's models, then the users."""
    offered = {}
    for app in apps:
        for entry in app["models"]:
            offered[entry["model"]] = entry
    sections: dict[str, list[type[Model]]] = {}
    for job in all_jobs():
        sections[str(job.verbose_name)] = [*reversed(job.result_models), job.row_model]
    sections["Accounts"] = [User]
    shown = []
    for heading, models in sections.items():
        if entries := [offered[model] for model in models if model in offered]:
            shown.append((heading, entries))
    return shown


@register.filter
def breakable(title: object) -> str:
    """Let a title wrap after underscores, since many titles are files' names."""
    return mark_safe(escape(title).replace("_", "_<wbr>"))
