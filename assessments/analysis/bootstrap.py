"""Resampling of segments, and the intervals that come from it.

Every statistic is a function of sums over segments, so a resample is a weighted sum. A *draws*
array holds a statistic of the real data at index 0, followed by its value in each resample.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse, special

from assessments.analysis.verdicts import Floats

ALPHA = 0.05
RESAMPLES = 1000
SEED = 12345
FEWEST_SEGMENTS = 10
# Beyond this many, segments are dealt at random into this many bundles, which are resampled whole.
# A ratio of sums varies just as much that way, and the cost stops growing with the study.
MOST_BUNDLES = 5000

Interval = list[float] | None


class Bootstrap:
    def __init__(self, segments: int, resamples: int = RESAMPLES, seed: int = SEED) -> None:
        self.segments = segments
        bundles = min(segments, MOST_BUNDLES)
        random = np.random.default_rng(seed)
        self.weights = np.ones((resamples + 1, bundles))
        for row in self.weights[1:] if bundles else ():
            row[:] = np.bincount(random.integers(bundles, size=bundles), minlength=bundles)
        cells = (random.permutation(segments) % MOST_BUNDLES, np.arange(segments))
        self.bundling = sparse.csr_array((np.ones(segments), cells), shape=(bundles, segments))

    def sums(self, by_segment: NDArray[Any] | sparse.csr_array) -> Floats:
        """The draws of each column's sum, from a matrix with one row a segment."""
        return np.asarray(self.weights @ (self.bundling @ by_segment))

    def sums_of_each(self, matrices: Iterable[NDArray[Any]]) -> list[Floats]:
        """The same as `sums` of each matrix, but one wide product is several times faster than many."""
        bundled = [self.bundling @ matrix for matrix in matrices]
        ends = np.cumsum([matrix.shape[1] for matrix in bundled])
        return np.hsplit(self.weights @ np.hstack(bundled), ends[:-1]) if bundled else []

    def interval(
        self, draws: Floats, lowest: float = 0, highest: float = 1, segments: int | None = None
    ) -> Interval:
        """A 95% interval: the estimate, give or take what 95% of the resamples stray from it.

        Percentile intervals cover too rarely where noise biases a statistic, as it does a
        correlation. Give `segments` when only so many of them bear on the statistic.
        """
        strays = _strays(draws, self.segments if segments is None else segments)
        if strays is None:
            return None
        reach = np.quantile(strays, 1 - ALPHA)
        return [float(max(draws[0] - reach, lowest)), float(min(draws[0] + reach, highest))]

    def p_value(self, difference: Floats) -> float | None:
        """Two-sided, for the draws of a paired difference. No difference at all gives 1."""
        strays = _strays(difference, self.segments)
        if strays is None:
            return None
        return float(((strays >= abs(difference[0]) - 1e-12).sum() + 1) / (len(strays) + 1))


def _strays(draws: Floats, segments: int) -> Floats | None:
    """How far each resample lies from the estimate. None where there is too little to go by."""
    strays = np.abs(draws[1:] - draws[0])
    strays = strays[~np.isnan(strays)]
    if segments < FEWEST_SEGMENTS or len(strays) < len(draws) / 2:
        return None
    if np.count_nonzero(strays) < ALPHA * len(strays):
        # Resamples that hardly ever vary are no proof: a sample of n can miss 3 cases in n.
        return np.maximum(strays, 3 / segments)
    return np.asarray(strays * widening(segments))


def widening(segments: int) -> float:
    """How much a bootstrap of so few segments understates the spread."""
    t_over_z = special.stdtrit(segments - 1, 1 - ALPHA / 2) / special.ndtri(1 - ALPHA / 2)
    return float(t_over_z * np.sqrt(segments / (segments - 1)))


def ratio(part: ArrayLike, whole: ArrayLike) -> Floats:
    """`part / whole`, and NaN where the whole is nothing."""
    return np.asarray(part / np.where(np.equal(whole, 0), np.nan, whole))


def mean_of_known(values: Floats) -> Floats:
    """The mean over the last axis of what is not NaN."""
    return ratio(np.nansum(values, axis=-1), (~np.isnan(values)).sum(axis=-1))


def number(value: Any) -> float | None:
    """A figure for the report, where what cannot be computed is None."""
    return float(value) if np.isfinite(value) else None
