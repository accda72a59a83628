"""A sign test that stays valid however often one looks, and whenever one stops.

`wins` and `losses` count one pair's items by their net verdict. An item counts once however
many people judged it, and a pair meets each segment once, so the counted trials are
independent. Pairs share segments, so combine them only by Holm's or Bonferroni's correction,
which hold under any dependence.

The e-value is the likelihood ratio of a Beta mixture of win shares against a fair coin. Between
equal systems it is a martingale, so the chance that it ever reaches 1 / alpha is at most alpha.
"""

from math import exp, lgamma, log

import numpy as np
from numpy.typing import ArrayLike, NDArray

from assessments.analysis.units import ALPHA

# Any value is valid. This one is most sensitive to win shares of about 55% to 75%.
PRIOR = 5.0
# The numbers of further decisive items that an estimate chooses from: 0, then steps of about 12%.
HORIZONS = np.unique(np.geomspace(1, 1e7, 140).round()) - 1


def log_e_value(wins: float, losses: float) -> float:
    """The log of the evidence that the two systems differ, in either direction."""
    return _log_mixture(wins, losses) + (wins + losses) * log(2)


def p_value(wins: float, losses: float) -> float:
    """A two-sided p-value that may be read after every judgment."""
    return exp(-max(log_e_value(wins, losses), 0.0))


def confidence_sequence(wins: float, losses: float) -> tuple[float, float]:
    """Bounds on wins / (wins + losses) that hold at all times at once, with chance 1 - ALPHA."""
    return _lower_bound(wins, losses), 1 - _lower_bound(losses, wins)


def decisive_items_needed(
    wins: ArrayLike, losses: ArrayLike, share: ArrayLike, alpha: float = ALPHA
) -> NDArray[np.float64]:
    """About how many more decisive items bring a win with p <= alpha, if `share` of them are won.

    The arguments broadcast. The answer is infinite where no realistic number would do.
    """
    wins, losses, share = (np.asarray(x, dtype=float)[..., None] for x in (wins, losses, share))
    lead = wins - losses + HORIZONS * (2 * share - 1)
    weight = wins + losses + HORIZONS + 2 * PRIOR
    # The normal approximation of log_e_value, which can be taken over a whole grid at once.
    evidence = lead**2 / (2 * weight) - np.log(weight / (2 * PRIOR)) / 2
    enough = (lead > 0) & (evidence >= -log(alpha))
    return np.asarray(np.where(enough, HORIZONS, np.inf).min(axis=-1))


def _log_mixture(wins: float, losses: float) -> float:
    return _log_beta(wins + PRIOR, losses + PRIOR) - _log_beta(PRIOR, PRIOR)


def _log_beta(a: float, b: float) -> float:
    return lgamma(a) + lgamma(b) - lgamma(a + b)


def _lower_bound(wins: float, losses: float) -> float:
    """The smallest win share that the data do not reject, by bisection."""
    if not wins:
        return 0.0
    least_likelihood = _log_mixture(wins, losses) + log(ALPHA)
    rejected, kept = 0.0, wins / (wins + losses)
    for _ in range(40):
        share = (rejected + kept) / 2
        if wins * log(share) + losses * log(1 - share) <= least_likelihood:
            rejected = share
        else:
            kept = share
    return rejected
