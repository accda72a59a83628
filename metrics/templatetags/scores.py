"""How scores and matches are written. A large leaderboard has thousands of cells, too many for includes."""

import html
from collections.abc import Sequence
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from django import template
from django.urls import reverse
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString

from assessments.formats.tables.grid import shorten
from assessments.words import count

if TYPE_CHECKING:
    from metrics.results.flags import Counts, Place
    from metrics.results.leaderboard import Leaderboard, Result
    from metrics.scoring.registry import MetricInfo

register = template.Library()
MARKS = {"better": "▲", "worse": "▼"}
MOST_QUOTED = 5
STATES = {"pending": ("", "pending"), "failed": ("error", "failed"), "impossible": ("", "none")}


@register.filter
def score(value: float, metric: "MetricInfo") -> str:
    return f"{value:.{metric.decimals}f}"


@register.filter
def signed(value: object, metric: "MetricInfo") -> str:
    return f"{value:+.{metric.decimals}f}".replace("-", "−") if isinstance(value, float) else ""


@register.filter
def p_value(p: object) -> str:
    return ("< 0.001" if p < 0.001 else f"{p:.3f}") if isinstance(p, float) else ""


@register.filter
def language_tag(code: str) -> str:
    return code.replace("_", "-")


@register.filter
def breakable(name: str) -> SafeString:
    """Lets a line end after an underscore, as it may after a hyphen."""
    return SafeString(escape(name).replace("_", "_<wbr>"))


@register.filter
def coloured(spans: Sequence[tuple[str, int | None]]) -> SafeString:
    """A filter, since a template's loop over every word of a page takes ten times as long."""
    if not any(text.strip() for text, _ in spans):
        return SafeString('<em class="muted" lang="en">(empty)</em>')
    words = (
        html.escape(text) if match is None else f'<span class="match{match}">{html.escape(text)}</span>'
        for text, match in spans
    )
    return SafeString("".join(words))


@register.simple_tag
def verdict_mark(verdict: str) -> str:
    if verdict not in MARKS:
        return ""
    return format_html(
        '<span class="{0}" role="img" aria-label="{0} than the baseline">{1}</span> ', verdict, MARKS[verdict]
    )


@register.simple_tag
def score_cell(cell: "Result", board: "Leaderboard") -> SafeString:
    """The score over its interval, with a note if it leaves segments out."""
    if not (estimate := cell.estimate):
        style, word = STATES[cell.state.status]
        return format_html('<span class="badge {}" title="{}">{}</span>', style, cell.state.reason, word)
    decimals = max((cell.metric.decimals or 0) - 1, 0)
    notes = [" – ".join(f"{end:.{decimals}f}" for end in estimate.interval)] if estimate.interval else []
    return format_html(
        "{}{}{}{}",
        verdict_mark(estimate.verdict),
        score(estimate.score, cell.metric),
        format_html_join("", " <small>{}</small>", zip(notes)),
        part_note(cell, board),
    )


@register.simple_tag
def part_note(cell: "Result", board: "Leaderboard") -> str:
    if cell.segments == board.segment_count:
        return ""
    return format_html(" <small>on {} of {}</small>", f"{cell.segments:,}", f"{board.segment_count:,}")


@register.simple_tag
def shared_note(cell: "Result", board: "Leaderboard") -> str:
    """Says why a difference is not that of the two scores shown, or is not tested as the others are."""
    estimate = cell.estimate
    if not estimate or (shared := estimate.shared_segments) is None:
        return ""
    notes = []
    if shared < max(cell.segments, board.cells[cell.metric.key][board.baseline].segments):
        notes.append(f"on {count(shared, 'shared segment')}" if shared else "no shared segment")
    if estimate.p is not None and estimate.unit != board.unit:
        notes.append(f"tested by {estimate.unit}")
    return format_html_join("", " <small>{}</small>", zip(notes))


@register.simple_tag
def flag_cells(row: "Counts", board: "Leaderboard") -> SafeString:
    """Each count leads to its segments."""
    page = reverse("test_set_segments", args=[board.plan.test_set.pk])
    query = urlencode({"first": row.system, "second": "", "domain": board.domain})
    cells = (
        format_html('<a href="{}?{}&amp;check={}">{}</a>', page, query, key, f"{found:,}")
        if found
        else SafeString('<span class="muted">0</span>')
        for key, found in row.segments.items()
    )
    return format_html_join("", '<td class="number">{}</td>', zip(cells))


@register.simple_tag
def quoted(places: Sequence["Place"], language: str) -> SafeString:
    words = list(dict.fromkeys(shorten(place.words.strip()) for place in places))
    quotes = ((language_tag(language), each) for each in words[:MOST_QUOTED])
    shown = format_html_join(" ", '<q><bdi lang="{}">{}</bdi></q>', quotes)
    return format_html("{} …", shown) if words[MOST_QUOTED:] else shown
