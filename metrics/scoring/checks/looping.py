"""Translations that repeat themselves."""

import re
from collections.abc import Iterator
from heapq import nlargest
from typing import NamedTuple

from metrics.scoring.checks.base import Finding
from metrics.scoring.checks.text import FIRST_UNSPACED, alike, lower, size

LONGEST_UNIT = 2000  # characters; the bound keeps the time linear
IDEOGRAPHS = re.compile("[\u3040-\u9fff\uac00-\ud7a3]")
LETTER = re.compile(r"[^\W\d_]")
SOUND = re.compile("[哈呵嘿嘻啊哦噢喔嗷呜嗚哇啦ぁ-おァ-オっッーはハふへㅋㅎㅠㅜ하아]+")
WHOLE = re.compile(r"(.{2,24}?) ?\1(?: ?\1){1,9} ?")  # a short line, three times or more
NO_WORD = re.compile(r"[\s.,;:!?…、。，！？]+")


class Repeat(NamedTuple):
    """`text[start:end]` comes again `period` characters later."""

    text: str
    start: int
    end: int
    period: int

    @property
    def times(self) -> float:
        """The last may end in other punctuation."""
        return 1 + (self.end - self.start + min(2, self.period // 3)) / self.period

    @property
    def size(self) -> float:
        return size(self.text[self.start : self.end])

    @property
    def is_loop(self) -> bool:
        """People say a word three times and a phrase twice, and draw out a sound or a line of dots."""
        if self.times < 2 or (unit := self.text[self.start : self.start + self.period]).isspace():
            return False
        if not LETTER.search(unit):
            return self.times >= (4 if " " in unit and unit.strip(" .") else 20)
        weight = size(unit) + unit.startswith(" ") + unit.endswith(" ")
        if weight < 4 and " " not in unit:
            is_sound = unit < FIRST_UNSPACED or SOUND.fullmatch(unit)
            return self.times >= (10 if is_sound else 6 if self.period == 1 else 4)
        return self.times >= (2 if weight >= 25 else 3 if weight >= 9 else 4)


def looping(source: str, translation: str) -> Finding | None:
    text = lower(translation) + " "
    probe = 3 if not text.isascii() and IDEOGRAPHS.search(text) else 6
    loops = [repeat for repeat in _repeats(text, probe, probe) if repeat.is_loop]
    if not loops and " " in translation and (whole := WHOLE.fullmatch(text)):
        loops = [Repeat(text, 0, len(translation) - whole.end(1), whole.end(1))]
    if not loops:
        return None
    own = _largest_repeats(source)
    places = [
        (loop.start, min(loop.end + loop.period, len(translation)))
        for loop in loops
        if not any(3 * weight >= loop.size and 2 * times >= loop.times for weight, times in own)
    ]
    return Finding("looping", translation=places) if places else None


def _repeats(text: str, probe: int, step: int) -> Iterator[Repeat]:
    """Looks for a few characters further on, at every step, and widens each hit. It needs no words."""
    find, done = text.find, 0
    for at in range(0, len(text) - probe, step):
        if (again := find(text[at : at + probe], at + 1, at + LONGEST_UNIT)) < 0 or at < done:
            continue
        # Half of the unit must come again, and so a quarter on one side of here.
        period = again - at
        quarter = period // 4
        if text.startswith(text[at : at + quarter], again) or (
            at >= quarter and text.startswith(text[at - quarter : at], again - quarter)
        ):
            start, end = alike(text, text, at, again, max(at - LONGEST_UNIT, done))
            if 2 * (end - start) >= period:
                done = end
                yield Repeat(text, start, end, period)


def _largest_repeats(source: str) -> list[tuple[float, float]]:
    """The size and times of its own repetitions, whatever their punctuation."""
    texts = {lower(source), NO_WORD.sub(" ", lower(source)) + " "}
    repeats = (repeat for text in texts for probe in (2, 8) for repeat in _repeats(text, probe, 1))
    return nlargest(20, {(repeat.size, repeat.times) for repeat in repeats})
