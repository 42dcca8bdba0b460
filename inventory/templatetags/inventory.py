from itertools import groupby

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from inventory.listing import ShownPokemon

register = template.Library()


@register.simple_block_tag
def pokemon_rows(content: str, rows: list[ShownPokemon], **context: object) -> SafeString:
    """The table's rows, with the block's content in place of the one that is being edited.

    Jinja draws them: in Django's own language, this one loop takes most of the page's time.
    """
    groups = groupby(rows, lambda row: "Full HP" if row.status == "full" else "Needs healing")
    context |= {"groups": groups, "editor": content}
    return mark_safe(render_to_string("inventory/rows.html", context, using="jinja2"))
