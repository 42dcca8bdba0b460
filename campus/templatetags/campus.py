import re
from html import escape

from django import template
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import get_text_list

from campus.exports import status_of
from campus.models import Notebook
from campus.rules import EXCERPT_REACH, PHRASES, excerpt

register = template.Library()
register.filter("status", status_of)


def _highlight(text: str, reach: int, pattern: re.Pattern[str]) -> SafeString:
    """Return the text with its phrases marked, cut down to `reach` on each side of the first."""
    shown = excerpt(text, reach, pattern)
    # Split before escaping, or the phrase “amp” would be found in “&amp;”.
    between, phrases = pattern.split(shown), pattern.findall(shown)
    marked = (
        f"{escape(a)}<mark>{escape(b)}</mark>" for a, b in zip(between, phrases, strict=False)
    )
    return mark_safe("".join(marked) + escape(between[-1]))


@register.filter
def comment_in(text: str, notebook: Notebook) -> SafeString:
    """With that notebook's phrases marked, and cut down if it is long."""
    return _highlight(text, EXCERPT_REACH, notebook.pattern)


@register.filter
def line_in(text: str, notebook: Notebook) -> SafeString:
    return _highlight(text, 1000, notebook.pattern)


@register.filter
def phrases(notebook: Notebook) -> str:
    return get_text_list(
        [f"“{phrase}”" for phrase in dict.fromkeys([*PHRASES, *notebook.phrases])], "or"
    )


@register.filter
def place_options(notebook: Notebook) -> SafeString:
    """For a <datalist>. Every page of a notebook has it, and a template's loop is slow."""
    places = notebook.mentions.order_by("place").values_list("place", flat=True).distinct()
    return mark_safe("".join(f'<option value="{escape(each)}"></option>' for each in places[:500]))
