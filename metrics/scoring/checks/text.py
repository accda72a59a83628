"""What the rules share: how much a text says, and where two texts run alike."""

import re

from metrics.scoring.checks.base import Span

BLANK = "\x1a"  # stands for each character of a tag, placeholder or address, so that offsets hold
FIRST_UNSPACED = "\u0e00"  # Thai. The scripts before it put spaces between words
# How many letters of an alphabet it takes to say as much as one character of these scripts.
WEIGHTS = {
    "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af": 3.4,  # Han
    "\uac00-\ud7a3": 2.4,  # Hangul
    "\u1200-\u139f\u13a0-\u167f": 1.7,  # Ethiopic, Cherokee, Canadian syllabics
    "\u3040-\u30ff": 1.6,  # kana
    "\u05d0-\u05ea": 1.35,  # Hebrew
    "\u0620-\u064a": 1.3,  # Arabic
}
DENSE = re.compile(f"[{''.join(WEIGHTS)}]")
RUNS = [(re.compile(f"[{script}]+"), weight - 1) for script, weight in WEIGHTS.items()]


def size(text: str) -> float:
    """Its length in letters of an alphabet, whatever its script."""
    length = len(text.strip()) - text.count(BLANK)
    if text.isascii() or not DENSE.search(text):
        return length
    return length + sum(extra * len("".join(runs.findall(text))) for runs, extra in RUNS)


def lower(text: str) -> str:
    """With the same offsets: İ alone would become two characters."""
    return text.replace("İ", "i").lower()


def alike(first: str, second: str, at: int, other: int, floor: int = 0) -> Span:
    """The stretch of `first` around `at`, from `floor` on, that reads as `second` does around `other`."""
    shift, start, end = other - at, at, at
    floor, ceiling = max(floor, -shift), min(len(first), len(second) - shift)
    while start > floor and first[start - 1] == second[start - 1 + shift]:
        start -= 1
    while end < ceiling and first[end] == second[end + shift]:
        end += 1
    return start, end
