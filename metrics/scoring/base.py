"""What a metric is: statistics for each segment, and a formula over their sums."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cache
from importlib.metadata import version
from typing import Any

import numpy as np

from metrics.scoring.arrays import Floats, Ints, Numbers, ratio
from metrics.scoring.sequences import References

Counter = Callable[[Sequence[str], Ints], Numbers]
"""Takes hypotheses and the index of each one's segment, and gives a row of statistics for each."""


class Metric(ABC):
    key: str
    label: str
    description = ""
    higher_is_better = True
    uses_tags = False
    decimals = 2  # shown on pages
    bounds = (-math.inf, math.inf)  # of a corpus score, at which its interval ends
    package = ""  # a plug-in's name and version

    @abstractmethod
    def prepare(self, references: References, language: str) -> Counter:
        """Do the work that depends on the references alone. Several threads call the result."""

    @abstractmethod
    def corpus_score(self, totals: Floats) -> Floats:
        """The score of summed statistics, which lie along the last axis."""

    def segment_score(self, statistics: Floats) -> Floats:
        return self.corpus_score(statistics)

    def settings(self, language: str) -> str:
        """What the signature says beside the number of references, as `name:value|name:value`."""
        return ""

    def details(self, totals: Floats) -> dict[str, Any]:
        """Figures to show beside a corpus score."""
        return {}


class MeanMetric(Metric):
    """A metric that scores each segment, and whose corpus score is the mean of those scores."""

    @abstractmethod
    def score(self, hypothesis: str, references: Sequence[str]) -> float: ...

    def prepare(self, references: References, language: str) -> Counter:
        def count(texts: Sequence[str], segments: Ints) -> Floats:
            pairs = zip(texts, segments, strict=True)
            return np.array([(self.score(text, references[at]), 1.0) for text, at in pairs])

        return count

    def corpus_score(self, totals: Floats) -> Floats:
        return ratio(totals[..., 0], totals[..., 1])


class ImportedMetric(MeanMetric):
    """Segment scores that another tool computed."""

    description = "Imported segment scores. The corpus score is their mean."
    decimals = 4  # most run from 0 to 1
    # Beside a larger score, sums lose the others' digits, and in the end overflow.
    LARGEST = 1e15
    # The paper's margin calls a gap under 1e-9 a tie, which every gap would be on a smaller scale.
    SMALLEST_SCALE = 1e-6

    def __init__(self, key: str, higher_is_better: bool = True) -> None:
        self.key = self.label = key
        self.higher_is_better = higher_is_better

    def score(self, hypothesis: str, references: Sequence[str]) -> float:
        raise TypeError(f"{self.key} is imported, not computed.")


def signature(metric: Metric, references: References, language: str, tags: str = "") -> str:
    """In sacrebleu's form. `tags` names where the tags came from."""
    counts = {len(texts) for texts in references} - {0}
    fields = [
        f"nrefs:{counts.pop() if len(counts) == 1 else 'var'}",
        metric.settings(language),
        f"plugin:{metric.package}" if metric.package else "",
        f"tags:{tags}" if metric.uses_tags else "",
    ]
    return "|".join(filter(None, fields))


@cache
def sacrebleu_version() -> str:
    return version("sacrebleu")
