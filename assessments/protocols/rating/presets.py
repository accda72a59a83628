"""What each preset asks for, and what makes a rating valid."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from assessments.analysis.weights import CATEGORIES, ESA_SEVERITIES, SEVERITIES, WEIGHTS, Span
from assessments.errors import InputError
from assessments.models import Campaign

Given = dict[str, Any]  # One translation's "score" and "spans", as far as its preset has them.


@dataclass(frozen=True)
class Preset:
    has_score: bool
    severities: tuple[str, ...] = ()  # Empty without spans.
    has_categories: bool = False

    @property
    def sign(self) -> int:
        """Makes higher better."""
        return 1 if self.has_score else -1

    @property
    def scale(self) -> float:
        """From a perfect translation's score to that of a useless one."""
        return 100 if self.has_score else WEIGHTS["Non-translation"]

    def checked(self, given: Given, source: str, text: str, categories: list[str]) -> Given:
        """The rating in its stored form, without keys that say nothing."""
        score, spans = given.get("score"), given.get("spans")
        if self.has_score and score is None:
            raise InputError("Give a score from 0 to 100.")
        if not self.has_score and score is not None:
            raise InputError("This campaign takes no score: it follows from the errors.")
        if not self.has_score and spans is None:
            raise InputError("Give the errors as spans, or an empty list for none.")
        if spans and not self.severities:
            raise InputError("This campaign takes no error spans.")
        return self.form(score, [self.span(span, source, text, categories) for span in spans or []])

    def form(self, score: float | None, spans: list[Span]) -> Given:
        return ({"score": score} if self.has_score else {}) | ({"spans": spans} if self.severities else {})

    def span(self, given: Given, source: str, text: str, categories: list[str]) -> Span:
        start, end, in_source = given.get("start"), given.get("end"), given.get("side") == "source"
        length = len(source if in_source else text)
        offsets: Any = {}
        if (start, end) != (None, None):
            if start is None or end is None or not start < end <= length:
                raise InputError(f"A span needs a start before its end, within the {length} characters.")
            offsets = {"start": start, "end": end}
        span: Span = {**offsets, "severity": given["severity"].lower()}
        if span["severity"] not in self.severities:
            raise InputError(f"The severity must be one of: {', '.join(self.severities)}.")
        if self.has_categories:
            span["category"] = _category(given.get("category") or "", categories)
        elif given.get("category"):
            raise InputError("This campaign's errors have no category.")
        if in_source and offsets:
            span["side"] = "source"
        return span


PRESETS = {
    "da": Preset(has_score=True),
    "esa": Preset(has_score=True, severities=ESA_SEVERITIES),
    "mqm": Preset(has_score=False, severities=SEVERITIES, has_categories=True),
}


def categories_of(campaign: Campaign) -> list[str]:
    return campaign.categories or CATEGORIES


def _category(name: str, categories: list[str]) -> str:
    """One of the list, or the top category of one."""
    known = _spellings(tuple(categories))
    if name.casefold() not in known:
        raise InputError(f"The category must be one of: {', '.join(categories)}.")
    return known[name.casefold()]


@lru_cache(100)
def _spellings(categories: tuple[str, ...]) -> dict[str, str]:
    return {each.casefold(): each for full in categories for each in (full.split("/")[0], full)}
