"""Finds lines that are out of step. A translation's length follows its source's, in any two scripts."""

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from assessments.formats.columns import Text

Floats = NDArray[np.float64]

SHIFTS = (1, -1, 2, -2, 3, -3)
# In a small set, lengths alone say too little: shared names and numbers are counted too.
SMALL = 500
WORD = re.compile(r"[0-9]+|[^\W\d]{4,}")


class ShiftFinder:
    def __init__(self, source: Sequence[str]) -> None:
        self.sizes = _sizes(source)
        self.words = _words(source)
        # Longer files give chance more room. No system of WMT12 or WMT24 comes near this.
        self.enough = 0.8 + 0.2 * math.log(len(source))

    def check(self, text: Text) -> Iterator[str]:
        sizes, words = _sizes(text.lines), _words(text.lines)
        sizes += np.median(self.sizes) - np.median(sizes)
        in_place = self._misfit(sizes, words, 0)
        runs = [(*_best_run(in_place, self._misfit(sizes, words, shift)), shift) for shift in SHIFTS]
        evidence, start, end, shift = max(runs, key=lambda run: run[0])
        if max(_correlation(sizes, np.roll(self.sizes, -each)) for each in (0, shift)) < 0.25:
            yield f"{text.name} does not follow the source: it may be in another order."
        elif evidence > self.enough:
            lines = "one line" if abs(shift) == 1 else f"{abs(shift)} lines"
            until = f" to about line {end}" if end < len(sizes) - 20 else ""
            cause = "a line may be missing" if shift > 0 else "there may be an extra line"
            yield f"{text.name} seems shifted by {lines} from about line {start}{until}: {cause} there."

    def _misfit(self, sizes: Floats, words: list[set[str]], shift: int) -> tuple[Floats, Floats]:
        """For each line against the source `shift` lines on: the gap in length, and the words shared."""
        gaps = np.minimum(np.abs(sizes - np.roll(self.sizes, -shift)), 0.6)
        shared = np.zeros(len(sizes))
        if words:
            shared += [len(own & self.words[(n + shift) % len(words)]) for n, own in enumerate(words)]
        return gaps, shared


def _best_run(in_place: tuple[Floats, Floats], shifted: tuple[Floats, Floats]) -> tuple[float, int, int]:
    """The stretch of lines that the shift explains best: the evidence, its first line and its last."""
    favour = in_place[0] - shifted[0] + 0.4 * np.sign(shifted[1] - in_place[1])
    # The handicap stops noise from adding up, but would put the start too late.
    totals, fair = (np.cumsum(np.append(0, each)) for each in (favour - shifted[0] / 2 - 0.02, favour))
    gains = totals - np.minimum.accumulate(totals)
    end = int(gains.argmax())
    return float(gains[end]), int(fair[: end + 1].argmin()) + 1, end


def check_tags(text: Text, step: int) -> Iterator[str]:
    if text.tags is not None:
        counts = np.log([tags.count(" ") + 2 for tags in text.tags[::step]])
        if _correlation(counts, _sizes(text.lines[::step])) < 0.7:
            yield f"The tags of {text.name} do not follow its text: they may be shifted."


def _sizes(lines: Sequence[str]) -> Floats:
    return np.log(np.fromiter(map(len, lines), float, len(lines)) + 5)


def _words(lines: Sequence[str]) -> list[set[str]]:
    return [set(WORD.findall(line[:1000])) for line in lines] if len(lines) <= SMALL else []


def _correlation(sizes: Floats, others: Floats) -> float:
    """1 where the lines are too few, or too even in length, to tell."""
    if len(sizes) < 30 or sizes.std() < 0.1 or others.std() < 0.3:
        return 1
    return float(np.corrcoef(sizes, others)[0, 1])
