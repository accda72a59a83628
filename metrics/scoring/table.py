"""Every system's scores under every metric, and how sure they are. Plain records, which need no SciPy."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from metrics.scoring.arrays import Floats
from metrics.scoring.measuring import Statistics
from metrics.scoring.registry import MetricInfo

Status = Literal["done", "pending", "failed", "impossible"]
WORST_FIRST = ("impossible", "failed", "pending", "done")


@dataclass(frozen=True)
class State:
    status: Status
    reason: str = ""  # why there is no score, or why one that is done has gaps

    @property
    def done(self) -> bool:
        return self.status == "done"


@dataclass(frozen=True)
class Scores:
    """Systems go by name and metrics by key. Whatever has no score is NaN, and `state` says why.

    A `subset` is an array of segment indices, counted from 0, or a boolean mask.
    """

    segment_count: int
    systems: list[str]
    metrics: dict[str, MetricInfo]
    statistics: Mapping[tuple[str, str], Statistics]
    states: Mapping[tuple[str, str], State] = field(default_factory=dict)

    def state(self, system: str, key: str) -> State:
        return worst_state(self.states, system, self.metrics[key])

    def segments(self, system: str, key: str) -> Floats:
        return self._derive(system, key, lambda found: found.segment_scores, self.segment_count)

    def corpus(self, system: str, key: str, subset: Any = None) -> float:
        return float(self._derive(system, key, lambda found: found.score(found.totals(subset)), ()))

    def details(self, system: str, key: str) -> dict[str, Any]:
        """BLEU's precisions, brevity penalty and lengths; empty for most metrics."""
        if self.metrics[key].parts or not self.state(system, key).done:
            return {}
        return self.statistics[system, key].details()

    def _derive(self, system: str, key: str, score: Callable[[Statistics], Floats], shape: Any) -> Floats:
        metric = self.metrics[key]
        if not self.state(system, key).done:
            return np.full(shape, np.nan)
        return np.asarray(metric.evaluate(lambda part: score(self.statistics[system, part])))


def worst_state(states: Mapping[tuple[str, str], State], system: str, metric: MetricInfo) -> State:
    """A combination is no further along than any of its parts."""
    found = [states.get((system, key), State("done")) for key in metric.leaves]
    return min(found, key=lambda state: WORST_FIRST.index(state.status))


@dataclass(frozen=True)
class Coverage:
    """The scored segments behind a figure, and how they were resampled."""

    segments: int
    digest: str  # stands for which they are
    unit: str  # "document" or "segment"
    holds_for: int  # so many documents, where they are too few to speak for others
    size: float  # the effective number of units; 0 for too few
    drawn_from: int  # the units of the whole resample, scored or not. Draws from as many are paired


@dataclass(frozen=True)
class Draws:
    values: Floats  # the corpus score, then its value in each resample
    coverage: Coverage


@dataclass
class Estimate:
    """A corpus score with its 95% interval, and how it differs from the baseline's where both are scored."""

    score: float
    interval: tuple[float, float] | None
    unit: str  # these two are the comparison's, if there is one
    holds_for_documents: int
    shared_segments: int | None = None
    difference: float | None = None
    difference_interval: tuple[float, float] | None = None
    p: float | None = None
    adjusted_p: float | None = None  # by Holm's method, over the systems
    verdict: str = ""  # "better" or "worse", where that is significant


def only_for(documents: int) -> str:
    return f"Intervals and tests hold for these {documents} documents only, too few to speak for others."
