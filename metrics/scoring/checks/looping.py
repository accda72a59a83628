"""Translations that repeat themselves."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from metrics.scoring.checks.base import Finding
from metrics.scoring.checks.text import BLANK, alike, lower, size

LONGEST_UNIT = 2000  # characters; the bound keeps the time linear
IDEOGRAPHS = re.compile("[\u3040-\u9fff\uac00-\ud7a3]")
LETTER = re.compile(r"[^\W\d_]")
NO_WORD = re.compile(rf"[\s{BLANK}.,;:!?…、。，！？]+")


class Repeat(NamedTuple):
    """`text[start:end]` comes again `period` characters later."""

    start: int
    end: int
    period: int


def looping(source: str, translation: str) -> Finding | None:
    text = lower(translation) + " "
    probe = 3 if IDEOGRAPHS.search(text) else 6
    loops = [repeat for repeat in _repeats(text, probe, probe) if _is_loop(text, repeat)]
    if not loops:
        return None
    allowed = 3 * _most_repeated(source)
    places = [
        (start, min(end + period, len(translation)))
        for start, end, period in loops
        if size(text[start:end]) > allowed
    ]
    return Finding("looping", translation=places) if places else None


def _repeats(text: str, probe: int, step: int) -> Iterator[Repeat]:
    """Looks for a few characters further on, at every step, and widens each hit. It needs no words."""
    find, done = text.find, 0
    for at in range(0, len(text) - probe, step):
        if (again := find(text[at : at + probe], at + 1, at + LONGEST_UNIT)) > 0 and at >= done:
            period = again - at
            start, end = alike(text, text, at, again, max(at - LONGEST_UNIT, done))
            if 2 * (end - start) >= period:
                done = end
                yield Repeat(start, end, period)


def _is_loop(text: str, repeat: Repeat) -> bool:
    """People say a word three times and a phrase twice, and draw out a sound or a line of dots."""
    start, end, period = repeat
    unit = text[start : start + period]
    # The last time may end in other punctuation.
    times = 1 + (end - start + min(2, period // 3)) // period
    if times < 2 or not unit.strip(f" \t\n{BLANK}"):
        return False
    if not LETTER.search(unit):
        return times >= (10 if " " in unit else 20)
    weight = size(f"|{unit}|") - 2
    return times >= (2 if weight >= 25 else 3 if weight >= 9 else 4 if weight >= 5 or " " in unit else 10)


def _most_repeated(source: str) -> float:
    """The size of the source's largest repetition. One that varies a little counts too."""
    texts = {lower(source), NO_WORD.sub(" ", lower(source)) + " "}
    sizes = (size(text[start:end]) for text in texts for start, end, _ in _repeats(text, 2, 1))
    wider = (size(text[start:end]) for text in texts for start, end, _ in _repeats(text, 8, 1))
    return max((*sizes, *wider), default=0)
