from collections.abc import Sequence
from html import escape

from django import template
from django.utils.safestring import SafeString, mark_safe

register = template.Library()


@register.filter
def coloured(spans: Sequence[tuple[str, int | None]]) -> SafeString:
    """A filter, since a template's loop over every word of a page takes ten times as long."""
    if not any(text.strip() for text, _ in spans):
        return mark_safe('<em class="muted" lang="en">(empty)</em>')
    words = (
        escape(text) if match is None else f'<span class="match{match}">{escape(text)}</span>'
        for text, match in spans
    )
    return mark_safe("".join(words))
