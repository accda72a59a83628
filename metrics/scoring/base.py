"""What a metric is: statistics for each segment, and a formula over their sums."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Any, NamedTuple

import numpy as np

from assessments.formats.glossaries.terms import Glossary
from metrics.scoring.arrays import Floats, Ints, Numbers, ratio
from metrics.scoring.sequences import References

Counter = Callable[[Sequence[str], Ints], Numbers]
"""Takes hypotheses and the index of each one's segment. Gives a row of statistics for each, NaN for none."""


class Input(NamedTuple):
    """One translation to score, with all that a metric may know of it."""

    source: str
    hypothesis: str
    references: tuple[str, ...] = ()
    source_language: str = ""
    target_language: str = ""


@dataclass(frozen=True)
class Context:
    """What a test set's hypotheses are scored against. Its lists have an entry for each segment, or none."""

    target_language: str
    references: References = ()
    sources: Sequence[str] = ()
    source_language: str = ""
    tagged_by: str = ""  # where the tags came from, if `references` holds tags
    glossary: Glossary | None = None

    @property
    def size(self) -> int:
        return len(self.references or self.sources)

    def input(self, hypothesis: str, segment: int) -> Input:
        source = self.sources[segment] if self.sources else ""
        references = tuple(self.references[segment]) if self.references else ()
        return Input(source, hypothesis, references, self.source_language, self.target_language)


class Metric(ABC):
    key: str
    label: str
    description = ""
    higher_is_better = True
    uses_source = False
    uses_references = True  # A segment without one then has no score.
    uses_glossary = False  # if there is one
    uses_tags = False  # in the place of the hypotheses and the references
    decimals: int | None = 2  # shown on pages. With None, the size of the scores decides
    bounds = (-math.inf, math.inf)  # of a corpus score, at which its interval ends
    package = ""  # a plug-in's name and version
    threaded = True  # Plain Python gains nothing from threads, and loses time between them.
    version = 0  # Raise it when the counting changes, and stored scores are computed again.

    def counter(self, context: Context) -> Counter:
        """Do the work that is the same for all hypotheses. Several threads call the result."""
        return self.prepare(context.references, context.target_language)

    def prepare(self, references: References, language: str) -> Counter:
        """`counter`, for a metric that needs only the references."""
        raise NotImplementedError("A metric defines prepare or counter.")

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

    decimals: int | None = None

    def score_batch(self, batch: Sequence[Input]) -> Sequence[float | None]:
        """A score for each, or None where there is none."""
        return [self.score(one.hypothesis, list(one.references)) for one in batch]

    def score(self, hypothesis: str, references: Sequence[str]) -> float | None:
        """`score_batch`, for a metric that needs only the references and gains nothing from batches."""
        raise NotImplementedError("A mean metric defines score or score_batch.")

    def counter(self, context: Context) -> Counter:
        has_own_prepare = type(self).prepare is not MeanMetric.prepare
        return super().counter(context) if has_own_prepare else self._batches(context)

    def prepare(self, references: References, language: str) -> Counter:
        return self._batches(Context(language, references))

    def _batches(self, context: Context) -> Counter:
        def count(texts: Sequence[str], segments: Ints) -> Floats:
            batch = [context.input(text, at) for text, at in zip(texts, segments.tolist(), strict=True)]
            return np.column_stack([np.array(self.score_batch(batch), dtype=float), np.ones(len(batch))])

        return count

    def corpus_score(self, totals: Floats) -> Floats:
        return ratio(totals[..., 0], totals[..., 1])


class ImportedMetric(MeanMetric):
    """Segment scores that another tool computed."""

    description = "Imported segment scores. The corpus score is their mean."
    # Beside a larger score, sums lose the others' digits, and in the end overflow.
    LARGEST = 1e15
    # The paper's margin calls a gap under 1e-9 a tie, which every gap would be on a smaller scale.
    SMALLEST_SCALE = 1e-6

    def __init__(self, key: str, higher_is_better: bool = True) -> None:
        self.key = self.label = key
        self.higher_is_better = higher_is_better


def signature(metric: Metric, context: Context) -> str:
    """In sacrebleu's form."""
    counts = {len(texts) for texts in context.references} - {0} if metric.uses_references else {0}
    fields = [
        f"nrefs:{counts.pop() if len(counts) == 1 else 'var'}",
        metric.settings(context.target_language),
        f"glossary:{context.glossary.digest}" if metric.uses_glossary and context.glossary else "",
        f"plugin:{metric.package}" if metric.package else "",
        f"tags:{context.tagged_by}" if metric.uses_tags else "",
    ]
    return "|".join(filter(None, fields))


@cache
def sacrebleu_version() -> str:
    return version("sacrebleu")
