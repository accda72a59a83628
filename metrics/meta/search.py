"""Find the plain mean of metrics that coincides best with the people, and test it honestly."""

from collections.abc import Mapping
from itertools import combinations
from math import comb
from typing import Any

import numpy as np

from assessments.analysis.bootstrap import ALPHA, Bootstrap, ratio
from assessments.analysis.verdicts import Floats, Items, sum_by
from metrics.meta.preference import FOLDS, ItemScores, segment_folds
from metrics.meta.sentence_level import commonest_answer

BASELINE = "bleu"
MOST_CANDIDATES = 255
FEWEST_SEGMENTS = 20
RUNNERS_UP = 5


def find_metric(
    items: Items,
    bootstrap: Bootstrap,
    margin: float,
    alone: Mapping[str, ItemScores],
    offsets: Mapping[str, float],
) -> dict[str, Any] | None:
    """None without a second metric beside the baseline, or without enough segments that all have scored.

    A metric enters a mean as its score in `alone` plus its offset, which turns -TER into 100 - TER.
    Each fold is scored by the candidate that did best on the other folds.
    """
    if len(alone) < 2:
        return None
    votes = items.votes * np.logical_and.reduce([s.scored for s in alone.values()])[:, None]
    cast = items.by_segment(votes.sum(axis=1))
    if np.count_nonzero(cast) < FEWEST_SEGMENTS:
        return None

    def hits(parts: tuple[str, ...]) -> Floats:
        scores = alone[parts[0]] if len(parts) == 1 else _mean(parts, alone, offsets)
        return items.by_segment(scores.hits(votes, scores.preference(margin)))

    # The baseline comes first and small means before large ones, so that they win a draw.
    candidates = _subsets([BASELINE, *(key for key in alone if key != BASELINE)])
    fold = segment_folds(bootstrap.units)
    by_fold = np.array([sum_by(fold, hits(parts), FOLDS) for parts in candidates])
    overall = by_fold.sum(axis=1)
    chosen = (overall[:, None] - by_fold).argmax(axis=0)
    held_out = sum(hits(candidates[c]) * (fold == f) for f, c in enumerate(chosen))

    sums = bootstrap.sums(np.column_stack([held_out, hits((BASELINE,)), cast]))
    found, base = ratio(sums[:, :2], sums[:, 2:]).T
    p = bootstrap.p_value(found - base)
    best = np.argsort(-overall, kind="stable")[:RUNNERS_UP]
    return {
        "parts": list(candidates[best[0]]),
        "candidates": len(candidates),
        "folds": FOLDS,
        "total": int(cast.sum()),
        "held_out": float(found[0]),
        "baseline": BASELINE,
        "baseline_share": float(base[0]),
        "commonest_answer": commonest_answer(votes.sum(axis=0)),
        "gain": float(found[0] - base[0]),
        "gain_interval": bootstrap.interval(found - base, -1),
        "p": p,
        "real_gain": bool(best[0] and found[0] > base[0] and p is not None and p <= ALPHA),
        "best": [
            {
                "parts": list(candidates[c]),
                "share": float(overall[c] / cast.sum()),
                "folds_won": int((chosen == c).sum()),
            }
            for c in best
        ],
    }


def _subsets(keys: list[str]) -> list[tuple[str, ...]]:
    """Every subset, smallest first. With very many metrics the larger sizes are dropped."""
    subsets: list[tuple[str, ...]] = []
    for size in range(1, len(keys) + 1):
        if size > 2 and len(subsets) + comb(len(keys), size) > MOST_CANDIDATES:
            break
        subsets += combinations(keys, size)
    return subsets


def _mean(
    parts: tuple[str, ...], alone: Mapping[str, ItemScores], offsets: Mapping[str, float]
) -> ItemScores:
    offset = sum(offsets[key] for key in parts)
    first = np.full(len(alone[parts[0]].first), offset, dtype=float)
    second = first.copy()
    for key in parts:
        first += alone[key].first
        second += alone[key].second
    return ItemScores(first / len(parts), second / len(parts))
