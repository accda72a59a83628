"""A text as HTML, with its errors marked."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from html import escape
from itertools import pairwise
from typing import Any, NamedTuple

import regex
from django.utils.safestring import SafeString

from assessments.analysis.weights import SEVERITIES, Span, by_severity


class Mark(NamedTuple):
    start: int
    end: int
    severity: str
    title: str
    chosen: bool = False


class Marked(NamedTuple):
    errors: list[dict[str, Any]]
    # With their marks, if they have any.
    source: str
    text: str


def mark_errors(
    source: str, text: str, spans: Sequence[Span], is_chosen: Callable[[Span], bool] = lambda span: False
) -> Marked:
    """For metrics/marked.html, whoever found them."""
    texts = {"source": source, "": text}
    marks: dict[str, list[Mark]] = {side: [] for side in texts}
    errors = []
    for span in sorted(spans, key=lambda s: ("start" not in s, "side" in s, s.get("start", 0))):
        side, start, end = span.get("side", ""), span.get("start", 0), span.get("end", 0)
        severity, category, chosen = span["severity"], span.get("category", ""), is_chosen(span)
        if words := texts[side][start:end]:
            marks[side].append(Mark(start, end, severity, f"{severity} {category}".strip(), chosen))
        errors.append({**span, "style": style_of(severity), "words": words, "chosen": chosen})
    return Marked(errors, *(marked(texts[side], own) if own else "" for side, own in marks.items()))


def marked(text: str, marks: Sequence[Mark]) -> SafeString:
    """Where errors overlap, the worst one shows, and a line above says that there are more.

    Nothing is put between the letters, which would break their joining.
    """
    # An accent, or a part of an emoji, cannot be drawn on its own.
    edges = [0, *(found.end() for found in regex.finditer(r"\X", text))]
    whole = [
        mark._replace(start=edges[bisect_right(edges, mark.start) - 1], end=edges[bisect_left(edges, end)])
        for mark in marks
        if mark.start < (end := min(mark.end, len(text)))
    ]
    pieces = []
    for start, end in pairwise(sorted({0, len(text), *(at for mark in whole for at in mark[:2])})):
        piece = escape(text[start:end])
        if here := [mark for mark in whole if mark.start <= start < mark.end]:
            chosen = [mark for mark in here if mark.chosen]
            worst = by_severity(mark.severity for mark in chosen or here)[0]
            classes = " ".join([style_of(worst), *["several"] * (len(here) > 1), *["chosen"] * bool(chosen)])
            title = escape("; ".join(mark.title for mark in here))
            piece = f'<mark class="{classes}" title="{title}">{piece}</mark>'
        pieces.append(piece)
    return SafeString("".join(pieces))


def style_of(severity: str) -> str:
    return severity if severity in SEVERITIES else "neutral"
