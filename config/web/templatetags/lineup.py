from typing import Any

from django import template
from django.contrib.auth.models import User
from django.core.paginator import Page

from config.web.jobs import all_jobs
from config.web.models import new_token

register = template.Library()
register.simple_tag(all_jobs)
register.simple_tag(new_token)


@register.simple_tag
def has_accounts() -> bool:
    return User.objects.exists()


@register.filter
def page_numbers(page: Page[Any]) -> list[int | str]:
    return list(page.paginator.get_elided_page_range(page.number, on_each_side=1, on_ends=1))
