"""The one resampler, and the intervals that come from it.

Every statistic is a function of sums over segments, so a resample is a weighted sum. A *draws*
array holds a statistic of the real data at index 0, followed by its value in each resample.
"""

from collections.abc import Iterable
from copy import copy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse, special

from assessments.analysis.figures import Interval
from assessments.analysis.units import ALPHA as ALPHA
from assessments.analysis.units import Units
from assessments.analysis.verdicts import Floats, Ints

RESAMPLES = 1000
SEED = 12345
# Beyond this many, units are dealt at random into this many bundles, which are resampled whole.
# A ratio of sums varies just as much that way, and the cost stops growing with the study.
MOST_BUNDLES = 5000


class Bootstrap:
    """The draws depend only on the number of units, so sums that were made at different times are paired."""

    def __init__(
        self, units: Units, resamples: int = RESAMPLES, seed: int = SEED, most_bundles: int = MOST_BUNDLES
    ) -> None:
        self.units = units
        bundles = min(units.count, most_bundles)
        random = np.random.default_rng(seed)
        self.weights = np.ones((resamples + 1, bundles))
        for row in self.weights[1:] if bundles else ():
            row[:] = np.bincount(random.integers(bundles, size=bundles), minlength=bundles)
        self._bundle = random.permutation(units.count) % most_bundles
        self._arrange()

    def of_units(self, units: Ints) -> "Bootstrap":
        """The same resamples for other segments, each of which belongs to one of these units."""
        part = copy(self)
        used, part._bundle = np.unique(self._bundle[np.unique(units)], return_inverse=True)
        part.units, part.weights = Units.of(units, fewest=0), self.weights[:, used]
        part._arrange()
        return part

    def _arrange(self) -> None:
        self.bundle_of_segment = self._bundle[self.units.of_segment]
        self._bundling = self._bundling_of(self.units.of_segment)
        self.size = self.units.effective()

    def _bundling_of(self, units: Ints) -> sparse.csr_array:
        cells = (self._bundle[units], np.arange(len(units)))
        return sparse.csr_array((np.ones(len(units)), cells), shape=(self.weights.shape[1], len(units)))

    def sums(self, by_segment: NDArray[Any] | sparse.csr_array) -> Floats:
        """The draws of each column's sum, from a matrix with one row a segment."""
        return np.asarray(self.weights @ (self._bundling @ by_segment))

    def sums_of_each(self, matrices: Iterable[NDArray[Any]], units: Ints | None = None) -> list[Floats]:
        """The same as `sums` of each matrix, but one wide product is several times faster than many.

        `units` has each row's, for rows that are other segments of the same documents.
        """
        bundling = self._bundling if units is None else self._bundling_of(units)
        bundled = [bundling @ matrix for matrix in matrices]
        ends = np.cumsum([matrix.shape[1] for matrix in bundled])
        return np.hsplit(self.weights @ np.hstack(bundled), ends[:-1]) if bundled else []


def interval(draws: Floats, size: float, lowest: float = 0, highest: float = 1) -> Interval:
    """A 95% interval: the estimate, give or take what 95% of the resamples stray from it.

    Percentile intervals cover too rarely where noise biases a statistic, as it does a correlation.
    `size` is the effective number of units.
    """
    strays = _strays(draws, size)
    if strays is None:
        return None
    # np.quantile takes several times as long, and a leaderboard has hundreds of intervals.
    reach = np.interp((1 - ALPHA) * (len(strays) - 1), np.arange(len(strays)), np.sort(strays))
    return [float(max(draws[0] - reach, lowest)), float(min(draws[0] + reach, highest))]


def p_value(difference: Floats, size: float) -> float | None:
    """Two-sided, for the draws of a paired difference. No difference at all gives 1."""
    strays = _strays(difference, size)
    if strays is None:
        return None
    return float(((strays >= abs(difference[0]) - 1e-12).sum() + 1) / (len(strays) + 1))


def _strays(draws: Floats, size: float) -> Floats | None:
    """How far each resample lies from the estimate. None where there is too little to go by."""
    strays = np.abs(draws[1:] - draws[0])
    strays = strays[~np.isnan(strays)]
    if not size or len(strays) < len(draws) / 2:
        return None
    if np.count_nonzero(strays) < ALPHA * len(strays):
        # Resamples that hardly ever vary are no proof: a sample of n can miss 3 cases in n.
        return np.maximum(strays, 3 / size)
    return np.asarray(strays * widening(size))


def widening(size: float) -> float:
    """How much a bootstrap of so few units understates the spread."""
    t_over_z = special.stdtrit(size - 1, 1 - ALPHA / 2) / special.ndtri(1 - ALPHA / 2)
    return float(t_over_z * np.sqrt(size / (size - 1)))


def rounding(values: ArrayLike) -> float:
    """The largest difference among such values that is only rounding, whatever their scale."""
    known = np.asarray(values, dtype=float)
    known = known[~np.isnan(known)]
    return float(1e-11 * np.ptp(known) + 1e-13 * np.abs(known).max()) if known.size else 0


def ratio(part: ArrayLike, whole: ArrayLike) -> Floats:
    """`part / whole`, and NaN where the whole is nothing."""
    return np.asarray(part / np.where(np.equal(whole, 0), np.nan, whole))


def mean_of_known(values: Floats) -> Floats:
    """The mean over the last axis of what is not NaN."""
    return ratio(np.nansum(values, axis=-1), (~np.isnan(values)).sum(axis=-1))


def number(value: Any) -> float | None:
    """A figure for the report, where what cannot be computed is None."""
    return float(value) if np.isfinite(value) else None
