"""Simulated studies whose truth is known, for checking that the report's statistics are honest."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from assessments.analysis.units import Units
from assessments.analysis.verdicts import TIED, Floats, Items, Judgments

DOCUMENT_SIZES = (1, 2, 8, 3, 5, 1, 15, 4, 5, 6)


@dataclass(frozen=True)
class Study:
    """Each translation has a true quality, which evaluators and metrics see through noise."""

    strengths: tuple[float, ...]
    segments: int = 100
    overlap: int = 2
    evaluators: int = 4
    # At 0, everyone who judges an item gives the same verdict.
    evaluator_noise: float = 1.0
    tie_band: float = 0.6
    # How much a system's quality varies from one document to the next.
    document_effect: float = 0

    @property
    def names(self) -> list[str]:
        return [f"system{index:02}" for index in range(len(self.strengths))]

    @cached_property
    def units(self) -> Units:
        if not self.document_effect:
            return Units.segments(self.segments)
        sizes = np.resize(DOCUMENT_SIZES, self.segments)
        return Units.of(np.repeat(np.arange(self.segments), sizes)[: self.segments])

    def qualities(self, random: np.random.Generator) -> Floats:
        """`[system, segment]`. All pairs share them, so the items of one segment are correlated."""
        systems = len(self.strengths)
        quality = np.array(self.strengths)[:, None] + random.normal(size=(systems, self.segments))
        if self.document_effect:
            suited = random.normal(0, self.document_effect, (systems, self.units.count))
            quality += suited[:, self.units.of_segment]
        return quality

    def judge(self, quality: Floats, random: np.random.Generator) -> Items:
        first, second = np.triu_indices(len(self.strengths), 1)
        segment, pair, seat = np.indices((self.segments, len(first), self.overlap)).reshape(3, -1)
        gap = quality[second[pair], segment] - quality[first[pair], segment]
        seen = gap + self.evaluator_noise * random.normal(size=len(gap))
        verdict = TIED + (np.sign(seen) * (np.abs(seen) > self.tie_band)).astype(int)
        evaluator = (segment + pair + seat) % self.evaluators
        judgments = Judgments(segment + 1, first[pair], second[pair], evaluator, verdict)
        return Items(judgments, len(self.strengths))


def metric_scores(quality: Floats, noise: float, random: np.random.Generator) -> Floats:
    return 40 + 5 * (quality + noise * random.normal(size=quality.shape))
