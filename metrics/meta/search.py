"""Fit a weighted combination of metrics to the people's verdicts, and test it honestly."""

from collections.abc import Collection, Mapping

import numpy as np
from scipy import special

from assessments.analysis.bootstrap import ALPHA, Bootstrap, interval, p_value, ratio
from assessments.analysis.verdicts import SYSTEM1, SYSTEM2, Floats, Ints, Items, sum_by
from metrics.meta.figures import Search
from metrics.meta.preference import FOLDS, ItemScores, comparable, segment_folds

FEWEST_SEGMENTS = 20
# Keeps metrics that say much the same from getting huge weights of opposite signs.
PENALTY = 1.0
MOST_STEPS = 30


def find_metric(
    items: Items, bootstrap: Bootstrap, metrics: Mapping[str, ItemScores], combinations: Collection[str] = ()
) -> Search | None:
    """None without two metrics to combine, or without enough segments with a decisive verdict.

    Each fold is scored with weights from the other folds. `combinations` are rivals, but no parts.
    """
    metrics, common = comparable(metrics)
    votes = items.votes[:, [SYSTEM1, SYSTEM2]] * common[:, None]
    cast = items.by_segment(votes.sum(axis=1))
    used = np.flatnonzero(votes.any(axis=1))
    sides = {key: scores.beyond(0)[used] - 1 for key, scores in metrics.items()}
    parts = [key for key in metrics if key not in combinations and sides[key].any()]
    size = bootstrap.units.effective(cast)
    if len(parts) < 2 or np.count_nonzero(cast) < FEWEST_SEGMENTS or not size:
        return None

    votes, segment = votes[used], items.segment_index[used]
    gaps = np.column_stack([metrics[key].gap[used] * np.abs(sides[key]) for key in parts])
    spreads = np.sqrt((gaps**2).mean(axis=0))
    gaps /= spreads
    overall = _fit(gaps, votes, np.zeros(len(parts)))
    fold, held_out = segment_folds(bootstrap.units)[segment], np.zeros(len(used))
    for own in (fold == each for each in range(FOLDS)):
        held_out[own] = np.sign(gaps[own] @ _fit(gaps[~own], votes[~own], overall))

    def hits(side: Floats | Ints) -> Floats:
        """Equal scores are a toss of a coin."""
        return sum_by(segment, (votes[:, 0] * (1 - side) + votes[:, 1] * (1 + side)) / 2, len(cast))

    sums = bootstrap.sums(np.column_stack([cast, hits(held_out), *map(hits, sides.values())]))
    found, *singles = ratio(sums[:, 1:], sums[:, :1]).T
    alone = dict(sorted(zip(metrics, singles, strict=True), key=lambda each: -each[1][0]))
    best = next(iter(alone))
    gain, p = found - alone[best], p_value(found - alone[best], size)
    return {
        "parts": parts,
        "weights": _in_proportion(overall / spreads),
        "influence": _in_proportion(overall),
        "folds": FOLDS,
        "total": int(cast.sum()),
        "held_out": float(found[0]),
        "alone": {key: float(draws[0]) for key, draws in alone.items()},
        "baseline": best,
        "baseline_share": float(alone[best][0]),
        "gain": float(gain[0]),
        "gain_interval": interval(gain, size, -1),
        "p": p,
        "real_gain": bool(gain[0] > 0 and p is not None and p <= ALPHA),
    }


def _fit(gaps: Floats, votes: Ints, weights: Floats) -> Floats:
    """A logistic model of the votes by Newton's method. It has no intercept, since sides are arbitrary."""
    cast = votes.sum(axis=1)

    def loss(weights: Floats) -> float:
        lead = gaps @ weights
        return float(cast @ np.logaddexp(0, lead) - votes[:, 1] @ lead + PENALTY * weights @ weights / 2)

    now = loss(weights)
    for _ in range(MOST_STEPS):
        chance = special.expit(gaps @ weights)
        slope = gaps.T @ (cast * chance - votes[:, 1]) + PENALTY * weights
        curvature = (gaps.T * (cast * chance * (1 - chance))) @ gaps + PENALTY * np.eye(len(weights))
        step = np.linalg.solve(curvature, slope)
        if step @ slope < 1e-8:
            break
        while (then := loss(weights - step)) > now:
            step /= 2
        weights, now = weights - step, then
    return weights


def _in_proportion(weights: Floats) -> list[float]:
    return [float(each) for each in weights / (np.abs(weights).sum() or 1)]
