"""How scores are written. A large leaderboard has thousands of cells, too many for includes."""

from typing import TYPE_CHECKING

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

if TYPE_CHECKING:
    from metrics.leaderboard import Cell

register = template.Library()
MARKS = {"better": "▲", "worse": "▼"}
STATES = {"pending": ("", "pending"), "failed": ("error", "failed"), "impossible": ("", "none")}


def _decimals(value: float) -> int:
    """Outside metrics that run from 0 to 1 need more."""
    return 4 if 0 < abs(value) < 1 else 2


@register.filter
def score(value: float) -> str:
    return f"{value:.{_decimals(value)}f}"


@register.filter
def signed(value: object) -> str:
    if not isinstance(value, float):
        return ""
    return f"{value:+.{4 if 0 < abs(value) < 0.01 else 2}f}".replace("-", "−")


@register.filter
def language_tag(code: str) -> str:
    return code.replace("_", "-")


@register.simple_tag
def verdict_mark(verdict: str) -> str:
    if verdict not in MARKS:
        return ""
    return format_html(
        '<span class="{0}" role="img" aria-label="{0} than the baseline">{1}</span> ', verdict, MARKS[verdict]
    )


@register.simple_tag
def score_cell(cell: "Cell", most_segments: int = 0) -> SafeString:
    """The score over its interval, with a note if it rests on fewer segments than others do."""
    if not (estimate := cell.estimate):
        style, word = STATES[cell.state.status]
        return format_html('<span class="badge {}" title="{}">{}</span>', style, cell.state.reason, word)
    decimals = _decimals(estimate.score) - 1
    notes = [" – ".join(f"{end:.{decimals}f}" for end in estimate.interval)] if estimate.interval else []
    if cell.segments < most_segments:
        notes.append(f"on {cell.segments:,}")
    return format_html(
        "{}{} <small>{}</small>", verdict_mark(estimate.verdict), score(estimate.score), ", ".join(notes)
    )
