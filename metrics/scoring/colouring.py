"""Marks each word of a translation with its longest n-gram match in the references."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from assessments.errors import InputError
from metrics.scoring.bleu import ORDERS
from metrics.scoring.tokenizers import ESCAPES, Tokenizer, bleu_tokenizer


class Span(NamedTuple):
    """A stretch of text, and its match: 4 to 1, 0 for none, or None for what is not a word."""

    text: str
    match: int | None


def colour(text: str, references: Sequence[str | None], language: str) -> list[Span]:
    """The text as spans that join up to it again. The words are the ones that BLEU counts."""
    tokenizer = _tokenizer(language)
    present = [reference for reference in references if reference and reference.strip()]
    if not (tokenizer and present):
        return [Span(text, None)] if text else []
    tokens = tokenizer.split(text)
    matches = longest_matches(tokens, [tokenizer.split(reference) for reference in present])
    spans, done = [], 0
    for token, match in zip(tokens, matches, strict=True):
        start = text.find(token, done)
        escaped = text.find(ESCAPES[token], done) if token in ESCAPES else -1
        if escaped >= 0 and not 0 <= start < escaped:
            start, token = escaped, ESCAPES[token]
        if start < 0:  # a word that the tokenizer joined over a line break
            continue
        if start > done:
            spans.append(Span(text[done:start], None))
        spans.append(Span(token, match))
        done = start + len(token)
    return [*spans, Span(text[done:], None)] if text[done:] else spans


def colour_tags(tags: str, references: Sequence[str]) -> list[Span]:
    if not any(references):
        return [Span(tags, None)] if tags else []
    tokens = tags.split()
    matches = longest_matches(tokens, [reference.split() for reference in references])
    pairs = zip(tokens, matches, strict=True)
    return [span for tag, match in pairs for span in (Span(tag, match), Span(" ", None))]


def longest_matches(tokens: Sequence[str], references: Sequence[Sequence[str]]) -> list[int]:
    """For each token, the longest n-gram around it that some reference has too."""
    longest = [0] * len(tokens)
    for order in range(1, ORDERS + 1):
        known = {ngram for reference in references for ngram in _ngrams(reference, order)}
        for start, ngram in enumerate(_ngrams(tokens, order)):
            if ngram in known:
                longest[start : start + order] = [order] * order
    return longest


def _ngrams(tokens: Sequence[str], order: int) -> list[tuple[str, ...]]:
    return list(zip(*(tokens[skip:] for skip in range(order)), strict=False))


@cache
def _tokenizer(language: str) -> Tokenizer | None:
    try:
        return bleu_tokenizer(language)
    except InputError:
        return None  # The text is shown plain; BLEU's own state explains what is missing.
