"""Translations that say nothing, far too little or far too much."""

import re

from metrics.scoring.checks.base import Finding
from metrics.scoring.checks.text import size

LETTER = re.compile(r"[^\W_]")
WORD = re.compile(r"[^\W_]{2}|[^\W\x00-\x7f]|\d")
FACTOR = 1.75  # by which a long translation may be longer or shorter than its source
SLACK = 14  # letters beyond that, since short texts vary more
CUT_FACTOR, CUT_SLACK = 2.2, 3  # for what is left of a short sentence. One or two words may shrink more


def is_empty(source: str, translation: str) -> bool:
    """Punctuation alone is no translation of words."""
    if LETTER.search(translation):
        return False
    return bool(WORD.search(source) or (source.strip() and not translation.strip()))


def length(source: str, translation: str) -> Finding | None:
    wanted, given = size(source), size(translation)
    is_cut = wanted > CUT_FACTOR * given + CUT_SLACK and len(source.split(maxsplit=2)) > 2
    return Finding("length") if is_cut or max(wanted, given) > FACTOR * min(wanted, given) + SLACK else None
