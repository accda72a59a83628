"""A model's reply, read as a score and spans. No word of the reply is kept."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from assessments.analysis.weights import CATEGORIES, SEVERITIES, Span
from metrics.scoring.base import Input

from ..base import Answer
from .failures import BLOCKED, Cause, Failure

MOST_ERRORS = 50
QUOTE_KEYS = ("text", "quote", "span", "error_span", "words", "phrase", "target", "error")
SEVERITY_OF = {name: name for name in SEVERITIES} | {"high": "major", "severe": "major", "serious": "major"}
CATEGORY_OF = {
    word.casefold(): category
    for full in reversed(CATEGORIES)
    for word, category in ((full.split("/")[0],) * 2, (full.split("/")[-1], full), (full, full))
} | {"untranslated": "Accuracy/Untranslated text", "locale": "Locale convention"}


def answer_of(choice: Mapping[str, Any], given: Input) -> Answer | Failure:
    message = choice.get("message")
    message = message if isinstance(message, dict) else {}
    ending = choice.get("finish_reason")
    if ending == "content_filter":
        return BLOCKED
    if message.get("refusal"):
        return Failure(Cause.REPLY, "The model refused to judge it.")
    judgment = judgment_in(text_of(message.get("content")), given, cut_off=ending == "length")
    if judgment is None:
        why = "was cut off" if ending == "length" else "had no JSON object with a score"
        return Failure(Cause.REPLY, f"The model's reply {why}.")
    score = score_of(judgment["score"])
    if score is None:
        return Failure(Cause.REPLY, "The model's score was not a number from 0 to 100.")
    spans: list[Span] = []
    for error in islice(errors_in(judgment.get("errors")), MOST_ERRORS):
        if (span := span_of(error, given, spans)) not in spans or "start" not in span:
            spans.append(span)
    return Answer(score, spans)


def text_of(content: object) -> str:
    match content:
        case str(text) | {"type": "text", "text": str(text)}:
            return text
        case list(parts):
            return "".join(map(text_of, parts))
    return ""


def judgment_in(text: str, given: Input, cut_off: bool) -> dict[str, Any] | None:
    """The last object with a score. Those in its reasoning are drafts, and those from the segment quotes."""
    text = text.strip()
    if not text.startswith("{"):
        text = re.split(r"</think(?:ing)?>", text)[-1].strip()
        if text.startswith("<think"):
            return None
    decoder = json.JSONDecoder(strict=False, object_pairs_hook=lambda pairs: {k.lower(): v for k, v in pairs})
    quotable = "".join("".join((given.source, given.hypothesis, *given.references)).split())
    found, end = [], 0
    for opening in islice(re.finditer(r'\{\s*"', text), 500):
        start = opening.start()
        if start < end or (cut_off and start):
            continue
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            end = getattr(error, "pos", len(text))  # What is inside a broken object is not the judgment.
            continue
        quoted = text[start:end] != text and "".join(text[start:end].split()) in quotable
        if "score" in value and "severity" not in value and not quoted:
            found.append(value)
    return max(reversed(found), key=lambda value: "errors" in value, default=None)


def score_of(value: object) -> float | None:
    if isinstance(value, str) and (number := re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*(%|/\s*100)?\s*", value)):
        value = float(number[1])
    if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value <= 100:
        return float(value)
    return None


def errors_in(errors: object, severity: str = "minor") -> Iterator[dict[str, Any]]:
    """Besides a list of objects, models give quotes alone, one object, or a list for each severity."""
    if isinstance(errors, dict) and errors.keys() <= SEVERITY_OF.keys():
        for name, listed in errors.items():
            yield from errors_in(listed, name)
        return
    for error in errors if isinstance(errors, list) else [errors]:
        if isinstance(error, dict) and error:
            yield {"severity": severity, **error}
        elif isinstance(error, str) and not re.fullmatch(r"(?i)\W*(none|no.errors?( found)?|n/a)?\W*", error):
            yield {"severity": severity, "text": error}


def span_of(error: Mapping[str, Any], given: Input, earlier: list[Span]) -> Span:
    span = Span(severity=SEVERITY_OF.get(str(error["severity"]).strip().lower(), "minor"))
    if named := error.get("category") or error.get("type"):
        path = re.split(r"\s*(?:[/:>]| - )\s*", str(named)[:100].strip(" !").casefold().replace("_", " "))
        names = ("/".join(path), *reversed(path))
        span["category"] = next((CATEGORY_OF[name] for name in names if name in CATEGORY_OF), "Other")
    quote = next((error[key] for key in QUOTE_KEYS if isinstance(error.get(key), str)), "")
    sides = [(None, given.hypothesis), ("source", given.source)]
    if span.get("category") in ("Accuracy/Omission", "Source issue"):
        sides.reverse()
    for side, text in sides:
        if places := places_of(quote, text):
            taken = {(one.get("start"), one.get("end")) for one in earlier if one.get("side") == side}
            span["start"], span["end"] = next((place for place in places if place not in taken), places[0])
            if side:
                span["side"] = "source"
            break
    return span


def places_of(quote: str, text: str) -> list[tuple[int, int]]:
    """As a whole word if it is there as one, and exactly if it is there exactly."""
    for words in (quote.split(), quote.strip(" \"'“”„‘’«»….").split()):
        if not words or sum(map(len, words)) > len(text):
            continue
        pattern = r"\s+".join(map(re.escape, words))
        whole = rf"(?<!\w){pattern}(?!\w)"
        for attempt in (whole, f"(?i){whole}", pattern, f"(?i){pattern}"):
            if places := [found.span() for found in re.finditer(attempt, text)]:
                return places
    return []
