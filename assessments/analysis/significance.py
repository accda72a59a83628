"""Whether people prefer one system of a pair: a test on the items' net verdicts, summed by unit."""

from collections.abc import Sequence
from math import ceil, exp, floor, log10, sqrt
from typing import NamedTuple

import numpy as np
from scipy import fft, special

from assessments.analysis import sequential
from assessments.analysis.bootstrap import ALPHA, widening
from assessments.analysis.figures import PairTest
from assessments.analysis.units import Units
from assessments.analysis.verdicts import SYSTEM1, SYSTEM2, Floats, Ints, Items, named, tally

POWER = 0.8


def compare_pairs(items: Items, units: Units, anytime: bool = False, planned: int = 0) -> list[PairTest]:
    """Test each judged pair. With `anytime`, the results hold wherever collection stopped.

    `planned` is the number of pairs in the campaign: those not judged yet count in the correction.
    """
    counts = tally(items.pair, items.net, len(items.pairs))
    if anytime or units.name == "segment":
        evidence = [_by_segment(wins, losses, anytime) for wins, _, losses in counts.tolist()]
    else:
        evidence = [_by_document(*own[:, [SYSTEM1, SYSTEM2]].T) for own in _tallies(items, units)]
    p = np.array([each.p for each in evidence])
    family = max(planned, len(p))
    adjusted = holm(p, family)
    level = next_level(adjusted, family)
    judgments = items.by_pair(items.votes).sum(axis=1)

    def result(pair: int) -> PairTest:
        wins, ties, losses = counts[pair].tolist()
        settled, worth = adjusted[pair] <= ALPHA, evidence[pair].worth
        more = None if settled else decisive_items_needed(wins * worth, losses * worth, level, anytime)
        growth = more / worth / (wins + losses) if more else None
        return {
            "items": named(counts[pair]),
            "win_share": wins / (wins + losses) if wins + losses else None,
            "win_share_interval": list(evidence[pair].interval),
            "p": float(p[pair]),
            "p_holm": float(adjusted[pair]),
            "winner": ("system1" if wins > losses else "system2") if settled else None,
            "more_judgments": roughly(growth * judgments[pair]) if growth else None,
            "more_segments": roughly(growth * (wins + ties + losses)) if growth else None,
        }

    return [result(pair) for pair in range(len(counts))]


class Evidence(NamedTuple):
    p: float
    interval: tuple[float, float]  # for the first system's share of the wins
    worth: float = 1  # of an item, beside one that is independent of the others


def _by_segment(wins: int, losses: int, anytime: bool) -> Evidence:
    if anytime:
        return Evidence(sequential.p_value(wins, losses), sequential.confidence_sequence(wins, losses))
    return Evidence(sign_test(wins, losses), exact_interval(wins, losses))


def _tallies(items: Items, units: Units) -> list[Ints]:
    """For each pair, the net verdicts of each unit in which it was judged."""
    cells, cell = np.unique(
        items.pair.astype(int) * units.count + units.of_segment[items.segment_index], return_inverse=True
    )
    ends = np.cumsum(np.bincount(cells // units.count))
    return np.split(tally(cell, items.net, len(cells)), ends[:-1])


def _by_document(wins: Ints, losses: Ints) -> Evidence:
    """The interval is Korn and Graubard's: the exact one, for the items that these documents are worth."""
    decisive, leads = wins + losses, wins - losses
    total = int(decisive.sum())
    if decisive.max() <= 1:
        return _by_segment(int(wins.sum()), int(losses.sum()), anytime=False)
    share, documents = wins.sum() / total, total**2 / (decisive**2).sum()
    spread = ((wins - share * decisive) ** 2).sum()
    size = min(total**2 * share * (1 - share) / spread, total) if spread > 1e-9 else documents
    size = max(size / widening(max(documents, 2)) ** 2, documents)
    worth = total / max(int((leads**2).sum()), total)
    p, ends = sign_flip_test(leads), exact_interval(share * size, (1 - share) * size)
    return Evidence(p, as_tested(ends, share, p, null=0.5), worth)


def as_tested(ends: Sequence[float], estimate: float, p: float, null: float = 0) -> tuple[float, float]:
    """The test is exact and the interval is not, so the test decides whether `null` is possible."""
    low, high = ends
    if p > ALPHA:
        return min(low, null), max(high, null)
    return (max(low, null), high) if estimate > null else (low, min(high, null))


def sign_flip_test(leads: Ints) -> float:
    """The exact two-sided p-value of the leads' sum, if each could as well have had the other sign."""
    sizes, counts = np.unique(np.abs(leads[leads != 0]), return_counts=True)
    if len(sizes) < 2:
        return sign_test(int((leads > 0).sum()), int((leads < 0).sum()))
    total, lead = int(sizes @ counts), abs(int(leads.sum()))
    # The chances of each sum of the positive leads, by their Fourier transform.
    length = fft.next_fast_len(total + 1, real=True)
    angles = np.pi * np.arange(length // 2 + 1) / length
    waves = np.prod(np.cos(np.outer(sizes, angles)) ** counts[:, None], axis=0)
    chances = fft.irfft(waves * np.exp(-1j * total * angles), length)
    p = 2 * float(chances[: (total - lead) // 2 + 1].sum())
    # Rounding hides what lies below this, and there Hoeffding's bound stands in.
    return min(p, 1) if p > 1e-10 else min(2 * exp(-(lead**2) / (2 * int(sizes**2 @ counts))), 1e-10)


def sign_test(wins: int, losses: int) -> float:
    """The exact two-sided p-value."""
    if wins == losses:
        return 1.0
    return min(1.0, 2 * float(special.betainc(max(wins, losses), min(wins, losses) + 1, 0.5)))


def exact_interval(wins: float, losses: float) -> tuple[float, float]:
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


def next_level(adjusted: Floats, family: int | None = None) -> float:
    """What the p-value of the next pair to be settled must not exceed."""
    return ALPHA / max((family or len(adjusted)) - int((adjusted <= ALPHA).sum()), 1)


def decisive_items_needed(wins: float, losses: float, level: float, anytime: bool) -> float | None:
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
