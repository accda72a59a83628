"""Translations that say nothing, far too little or far too much."""

import re

from metrics.scoring.checks.base import Finding
from metrics.scoring.checks.text import BLANK, size

LETTER = re.compile(r"[^\W_]")
WORD = re.compile(r"[^\W_]{2}|[^\W\x00-\x7f]|\d")
FACTOR = 1.75  # by which a long translation may be longer or shorter than its source
SLACK = 14  # letters beyond that, since short texts vary more
CUT_FACTOR, CUT_SLACK = 2.2, 3  # for what is left of a short sentence. One or two words may shrink more
BROKEN_FACTOR = 1.5  # for one that also stops in mid-sentence
LONGEST_LABEL = 40  # letters. A message or a menu's entry often loses its full stop
ENDED = re.compile(rf"[.!?…。！？؟।][^\w{BLANK}]*$")
NO_FULL_STOP = re.compile("[\u0e00-\u0eff]")  # Thai and Lao


def is_empty(source: str, translation: str) -> bool:
    """Punctuation alone is no translation of words."""
    if LETTER.search(translation):
        return False
    return bool(WORD.search(source) or (source.strip() and not translation.strip()))


def length(source: str, translation: str) -> Finding | None:
    wanted, given = size(source), size(translation)
    is_far_off = max(wanted, given) > FACTOR * min(wanted, given) + SLACK
    is_cut = wanted > CUT_FACTOR * given + CUT_SLACK and len(source.split(maxsplit=2)) > 2
    is_brief = wanted > max(BROKEN_FACTOR * given + CUT_SLACK, LONGEST_LABEL)
    breaks_off = is_brief and _stops_in_mid_sentence(source, translation)
    return Finding("length") if is_far_off or is_cut or breaks_off else None


def _stops_in_mid_sentence(source: str, translation: str) -> bool:
    is_open = translation.rstrip()[-1:].isalnum() and not NO_FULL_STOP.search(translation)
    return is_open and bool(ENDED.search(source[-10:]))
