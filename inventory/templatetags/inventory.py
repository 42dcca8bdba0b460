from typing import Any

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

register = template.Library()


@register.simple_block_tag(takes_context=True)
def pokemon_rows(context: template.Context, content: str) -> SafeString:
    """Draw the table's rows, with the block's content in place of the one that is being edited.

    Jinja draws them: Django's own language doubles the time of a page that isn't cached.
    """
    values: Any = context.flatten() | {"editor": mark_safe(content)}
    return mark_safe(render_to_string("inventory/rows.html", values, using="jinja2"))
