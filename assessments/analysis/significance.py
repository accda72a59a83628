"""Whether people prefer one system of a pair: the sign test on each item's net verdict."""

from math import ceil, floor, log10, sqrt
from typing import TypedDict

import numpy as np
from scipy import special

from assessments.analysis import sequential
from assessments.analysis.bootstrap import ALPHA
from assessments.analysis.verdicts import Floats, Items, named, tally

POWER = 0.8


class PairTest(TypedDict):
    items: dict[str, int]
    win_share: float | None
    win_share_interval: list[float]
    p: float
    p_holm: float
    winner: str | None
    more_judgments: int | None
    more_segments: int | None


def compare_pairs(items: Items, anytime: bool = False, planned: int = 0) -> list[PairTest]:
    """Test each judged pair. With `anytime`, the results hold wherever collection stopped.

    `planned` is the number of pairs in the campaign: those not judged yet count in the correction.
    """
    counts = tally(items.pair, items.net, len(items.pairs))
    test = sequential.p_value if anytime else sign_test
    bounds = sequential.confidence_sequence if anytime else exact_interval
    p = np.array([test(wins, losses) for wins, _, losses in counts.tolist()])
    family = max(planned, len(p))
    adjusted = holm(p, family)
    next_level = ALPHA / max(family - int((adjusted <= ALPHA).sum()), 1)
    judgments = items.by_pair(items.votes).sum(axis=1)

    def result(pair: int) -> PairTest:
        wins, ties, losses = counts[pair].tolist()
        settled = adjusted[pair] <= ALPHA
        more = None if settled else decisive_items_needed(wins, losses, next_level, anytime)
        growth = more / (wins + losses) if more else None
        return {
            "items": named(counts[pair]),
            "win_share": wins / (wins + losses) if wins + losses else None,
            "win_share_interval": list(bounds(wins, losses)),
            "p": float(p[pair]),
            "p_holm": float(adjusted[pair]),
            "winner": ("system1" if wins > losses else "system2") if settled else None,
            "more_judgments": roughly(growth * judgments[pair]) if growth else None,
            "more_segments": roughly(growth * (wins + ties + losses)) if growth else None,
        }

    return [result(pair) for pair in range(len(counts))]


def sign_test(wins: int, losses: int) -> float:
    """The exact two-sided p-value."""
    if wins == losses:
        return 1.0
    return min(1.0, 2 * float(special.betainc(max(wins, losses), min(wins, losses) + 1, 0.5)))


def exact_interval(wins: int, losses: int) -> tuple[float, float]:
    """Clopper and Pearson's interval for the share of wins, which agrees with the sign test."""
    low = special.betaincinv(wins, losses + 1, ALPHA / 2) if wins else 0
    high = special.betaincinv(wins + 1, losses, 1 - ALPHA / 2) if losses else 1
    return float(low), float(high)


def holm(p: Floats, family: int | None = None) -> Floats:
    """Holm's adjusted p-values, in a family that may hold further tests without evidence."""
    order = np.argsort(p, kind="stable")
    remaining = (family or len(p)) - np.arange(len(p))
    adjusted = np.empty(len(p))
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * remaining), 1)
    return adjusted


def decisive_items_needed(wins: int, losses: int, level: float, anytime: bool) -> float | None:
    """How many more would settle the pair if the lead seen so far is real. None without a lead."""
    if wins == losses:
        return None
    ahead, behind = max(wins, losses), min(wins, losses)
    # One imagined win for each side keeps a lead of 2 to 0 from looking like a certainty.
    share = (ahead + 1) / (ahead + behind + 2)
    if anytime:
        more = float(sequential.decisive_items_needed(ahead, behind, share, level))
        return max(more, 1) if np.isfinite(more) else None
    spread = special.ndtri(1 - level / 2) / 2 + special.ndtri(POWER) * sqrt(share * (1 - share))
    return max(float(spread / (share - 0.5)) ** 2 - ahead - behind, 1)


def roughly(amount: float) -> int:
    """Round up to two significant digits."""
    step = int(10 ** max(floor(log10(amount)) - 1, 0))
    return ceil(amount / step) * step
