from itertools import groupby
from typing import Any

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from inventory.ordering import Status

register = template.Library()


@register.simple_block_tag(takes_context=True)
def pokemon_rows(context: template.Context, content: str) -> SafeString:
    """Draw the table's rows, with the block's content in place of the one that is being edited.

    Jinja draws them: in Django's own language, this one loop takes most of the page's time.
    """

    def heading(numbered: tuple[int, Any]) -> str:
        if context["sort"]:
            return ""
        return "Full HP" if numbered[1].status == Status.FULL else "Needs healing"

    groups = groupby(enumerate(context["rows"], context["page"].start_index()), heading)
    values: Any = context.flatten() | {"groups": groups, "editor": content}
    return mark_safe(render_to_string("inventory/rows.html", values, using="jinja2"))
