"""Intervals and paired tests for corpus scores, by resampling segments."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from metrics.scoring.arrays import Floats
from metrics.scoring.measuring import Statistics

RESAMPLES = 1000
SEED = 12345
# With fewer segments the resamples are too alike, and any difference would look certain.
FEWEST_SEGMENTS = 10
WEIGHTS_AT_ONCE = 4_000_000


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
    as_extreme = np.abs(draws - draws.mean()) >= abs(observed) - 1e-9
    return (int(as_extreme.sum()) + 1) / (len(draws) + 1)
