import re

from django import template
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

register = template.Library()
_BETWEEN_WORDS = re.compile(r"([\s,]+)")


@register.filter
def marked_against(text: str, other: str) -> SafeString:
    """Return the text with a mark on each word that the other lacks."""
    shared = set(_BETWEEN_WORDS.split(other))
    pieces = []
    for piece in _BETWEEN_WORDS.split(text):
        if piece in shared or not piece.strip(", "):
            pieces.append(escape(piece))
        else:
            pieces.append(format_html("<mark>{}</mark>", piece))
    return mark_safe("".join(pieces))  # Each piece is escaped.


@register.filter
def marked_change(text: str) -> SafeString:
    """Return “old → new” with a mark on each word that is new."""
    old, arrow, new = text.partition(" → ")
    return format_html("{}{}{}", old, arrow, marked_against(new, old))
