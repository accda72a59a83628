"""Intervals and paired tests for corpus scores, by resampling segments."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from metrics.scoring.arrays import Floats
from metrics.scoring.measuring import Statistics
from metrics.scoring.table import Scores

RESAMPLES = 1000
SEED = 12345
ALPHA = 0.05
SMALLEST_P = 1e-6
# With fewer segments the resamples are too alike, and any difference would look certain.
FEWEST_SEGMENTS = 10
WEIGHTS_AT_ONCE = 4_000_000


@dataclass
class Estimate:
    """A corpus score with its 95% interval, and how it differs from the baseline's."""

    score: float
    interval: tuple[float, float] | None
    difference: float | None = None
    difference_interval: tuple[float, float] | None = None
    p: float | None = None
    adjusted_p: float | None = None  # by Holm's method, over the systems
    verdict: str = ""  # "better" or "worse", where that is significant


def bootstrap(systems: Sequence[Statistics], subset: Any = None) -> Floats:
    """A row for each system: its corpus score, then its score on each resample.

    The draws depend only on the number of segments. Rows computed at different times are therefore
    paired, and the mean of several metrics' rows is their combination's row.
    """
    tables = [found.rows if subset is None else found.rows[subset] for found in systems]
    table = np.hstack(tables, dtype=float)
    size, random = len(table), np.random.default_rng(SEED)
    totals = [table.sum(axis=0, keepdims=True)]
    step = max(1, WEIGHTS_AT_ONCE // size)
    for start in range(0, RESAMPLES, step):
        weights = np.empty((min(step, RESAMPLES - start), size))
        for row in weights:
            row[:] = np.bincount(random.integers(size, size=size), minlength=size)
        totals.append(weights @ table)
    sums = np.hsplit(np.vstack(totals), np.cumsum([part.shape[1] for part in tables[:-1]], dtype=int))
    samples = np.array([found.score(own) for found, own in zip(systems, sums, strict=True)])
    samples[[part[:, -1].sum() < FEWEST_SEGMENTS for part in tables], 1:] = np.nan
    return samples


def bootstrap_scores(scores: Scores) -> dict[str, dict[str, Floats]]:
    """`bootstrap`'s rows by metric and system, for a table in which every score is done."""
    rows = dict(zip(scores.statistics, bootstrap(list(scores.statistics.values())), strict=True))
    own = {
        name: {key: row for (system, key), row in rows.items() if system == name} for name in scores.systems
    }
    return {
        key: {name: metric.evaluate(own[name].get) for name in scores.systems}
        for key, metric in scores.metrics.items()
    }


def interval(samples: Floats) -> tuple[float, float] | None:
    """The 95% percentile interval of one row of `bootstrap`."""
    draws = np.sort(samples[1:][~np.isnan(samples[1:])])
    if not len(draws):
        return None
    cut = len(draws) // 40
    return float(draws[cut]), float(draws[-1 - cut])


def p_value(samples: Floats, baseline: Floats) -> float | None:
    """Two-sided: how often resampling moves the difference by at least its own size."""
    differences = samples - baseline
    observed, draws = differences[0], differences[1:][~np.isnan(differences[1:])]
    if not len(draws):
        return None
    as_extreme = int((np.abs(draws - draws.mean()) >= abs(observed) - 1e-9).sum())
    counted = (as_extreme + 1) / (len(draws) + 1)
    if as_extreme:
        return counted
    # Counting cannot go below 0.001, which no system could survive when corrected for over 50 of them.
    # Beyond the last resample, the normal curve takes over.
    tail = math.erfc(abs(observed) / max(draws.std(), 1e-12) / math.sqrt(2))
    return min(counted, max(tail, SMALLEST_P))


def compare(samples: Mapping[str, Floats], baseline: str, higher_is_better: bool) -> dict[str, Estimate]:
    """Each system's estimate under one metric. Verdicts allow for testing all of them at once."""
    from assessments.analysis.significance import holm  # brings SciPy with it

    estimates = {name: Estimate(float(row[0]), interval(row)) for name, row in samples.items()}
    if baseline not in samples:
        return estimates
    for name in samples.keys() - {baseline}:
        estimates[name].difference = float(samples[name][0] - samples[baseline][0])
        estimates[name].difference_interval = interval(samples[name] - samples[baseline])
        estimates[name].p = p_value(samples[name], samples[baseline])
    tested = [estimate for estimate in estimates.values() if estimate.p is not None]
    for estimate, p in zip(tested, holm(np.array([estimate.p for estimate in tested])), strict=True):
        estimate.adjusted_p = float(p)
        if p <= ALPHA and estimate.difference:
            estimate.verdict = "better" if (estimate.difference > 0) == higher_is_better else "worse"
    return estimates
