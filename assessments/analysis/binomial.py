"""The binomial tail, without the time that SciPy takes to load."""

import math


def at_least(hits: int, trials: int, rate: float) -> float:
    """1 at or below the mean, where it is no evidence anyway."""
    if hits <= trials * rate:
        return 1
    ways = math.lgamma(trials + 1) - math.lgamma(hits + 1) - math.lgamma(trials - hits + 1)
    term, total = math.exp(ways + hits * math.log(rate) + (trials - hits) * math.log1p(-rate)), 0.0
    while term > 1e-15:
        total += term
        term *= (trials - hits) / (hits + 1) * rate / (1 - rate)
        hits += 1
    return total
