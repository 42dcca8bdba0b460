from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from campus.rules import PHRASE_PATTERN, excerpt

register = template.Library()


@register.filter
def highlight(text: str, reach: int = 150) -> SafeString:
    """Mark the phrase. Escaping can neither make nor break it, so it comes first."""
    return mark_safe(PHRASE_PATTERN.sub(r"<mark>\g<0></mark>", escape(excerpt(text, reach))))
