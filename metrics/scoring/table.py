"""Every system's scores under every metric, as one plain object."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from metrics.scoring.arrays import Floats, Numbers
from metrics.scoring.measuring import Statistics
from metrics.scoring.registry import MetricInfo

Status = Literal["done", "pending", "failed", "impossible"]
WORST_FIRST = ("impossible", "failed", "pending", "done")


@dataclass(frozen=True)
class State:
    status: Status
    reason: str = ""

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

    def resampled(self, system: str, key: str, weights: Numbers, subset: Any = None) -> Floats:
        """A corpus score for each row of `weights`, which says how often each segment is drawn."""

        def score(found: Statistics) -> Floats:
            return found.score(weights @ found.of(subset).rows.astype(float))

        return self._derive(system, key, score, len(weights))

    def details(self, system: str, key: str, subset: Any = None) -> dict[str, Any]:
        """BLEU's precisions, brevity penalty and lengths; empty for most metrics."""
        if self.metrics[key].parts or not self.state(system, key).done:
            return {}
        return self.statistics[system, key].details(subset)

    def _derive(self, system: str, key: str, score: Callable[[Statistics], Floats], shape: Any) -> Floats:
        metric = self.metrics[key]
        if not self.state(system, key).done:
            return np.full(shape, np.nan)
        return np.asarray(metric.evaluate(lambda part: score(self.statistics[system, part])))


def worst_state(states: Mapping[tuple[str, str], State], system: str, metric: MetricInfo) -> State:
    """A combination is no further along than any of its parts."""
    found = [states.get((system, key), State("done")) for key in metric.leaves]
    return min(found, key=lambda state: WORST_FIRST.index(state.status))
