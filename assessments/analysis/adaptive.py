"""Which system is best? Chooses the pairs that tell soonest, and says when it is settled.

Systems are numbered from 0. Only human verdicts come in, as a `Tally`.
"""

from dataclasses import dataclass
from functools import cached_property
from math import comb, log

import numpy as np

from assessments.analysis import sequential
from assessments.analysis.verdicts import Floats, Ints, Mask

# Before any verdict, a system's log-odds against an average one is about this far from 0.
STRENGTH_SPREAD = 0.5
# Real preferences do not quite lie on one scale. So one pair, however often it is judged, tells
# no more about the overall order than this many decisive items would if they did.
PAIR_WEIGHT = 150
ESTIMATE_DRAWS = 101


@dataclass(frozen=True)
class Tally:
    """Items by net verdict: `wins[a, b]` went to a against b, and `ties` is symmetric."""

    wins: Ints
    ties: Ints

    @property
    def size(self) -> int:
        return len(self.wins)

    @property
    def items(self) -> int:
        return int(self.wins.sum() + self.ties.sum() // 2)

    @property
    def alpha(self) -> float:
        """Each pair's share of the 5%. Whatever passes it also passes the report's Holm test."""
        return sequential.ALPHA / comb(self.size, 2)

    @cached_property
    def beats(self) -> Mask:
        """Where a is known to be better than b, however often this has been asked before."""
        wins, losses = self.wins, self.wins.T
        known = np.zeros(wins.shape, dtype=bool)
        # A lead within two standard deviations is never enough, which spares most of the tests.
        for a, b in np.argwhere(wins - losses > 2 * np.sqrt(wins + losses)).tolist():
            known[a, b] = sequential.log_e_value(wins[a, b], losses[a, b]) >= -log(self.alpha)
        return known

    @cached_property
    def winner(self) -> int | None:
        """The stopping rule: the system known to be better than each of the others, if any."""
        winners = np.flatnonzero(self.beats.sum(axis=1) == self.size - 1)
        return int(winners[0]) if len(winners) else None

    @property
    def leader(self) -> int:
        """The best guess so far."""
        return int(self.strengths.argmax()) if self.winner is None else self.winner

    @property
    def strengths(self) -> Floats:
        """Bradley-Terry log-strengths that no heavily judged pair can dominate."""
        return self._posterior[0]

    def plausible_strengths(self, draws: int, rng: np.random.Generator) -> Floats:
        """Rows of Bradley-Terry strengths, each as likely as the verdicts make it."""
        mean, precision = self._posterior
        noise = rng.standard_normal((self.size, draws))
        return np.asarray(mean + np.linalg.solve(np.linalg.cholesky(precision).T, noise).T)

    @cached_property
    def _posterior(self) -> tuple[Floats, Floats]:
        """The mode of the strengths, by Newton's method, and the precision around it."""
        wins = self.wins / (1 + (self.wins + self.wins.T) / PAIR_WEIGHT)
        played = wins + wins.T
        prior = np.eye(self.size) / STRENGTH_SPREAD**2
        strengths = np.zeros(self.size)
        for _ in range(30):
            share = _win_share(strengths[:, None] - strengths)
            information = played * share * (1 - share)
            precision = prior + np.diag(information.sum(axis=1)) - information
            gradient = (wins - played * share).sum(axis=1) - prior @ strengths
            step = np.linalg.solve(precision, gradient)
            strengths = strengths + step
            if np.abs(step).max() < 1e-2:
                break
        return strengths, precision


def batch_size(items: int) -> int:
    """How many items to choose at once: a few, until a few more hardly change the picture."""
    return min(max(items // 40, 10), 200)


def choose_pairs(
    tally: Tally, available: Mask, count: int, rng: np.random.Generator
) -> list[tuple[int, int]]:
    """`count` pairs to judge next, from those `available`; none if none of them could help.

    Double Thompson sampling: one plausible set of strengths names a champion, and another names
    its strongest challenger among those that it is not yet known to beat.
    """
    contenders = tally.beats.sum(axis=0) == 0
    contenders[tally.leader] = True
    useful = available & (contenders | contenders[:, None])
    undecided = useful & ~tally.beats & ~tally.beats.T
    if tally.winner is None and undecided.any():
        useful = undecided
    if not useful.any():
        return []
    first, second = np.split(tally.plausible_strengths(2 * count, rng), 2)
    champions = np.where(useful.any(axis=1), first, -np.inf).argmax(axis=1)
    challengers = np.where(useful[champions], second, -np.inf).argmax(axis=1)
    return list(zip(champions.tolist(), challengers.tolist(), strict=True))


def items_needed(tally: Tally, *, evenly: bool = False) -> float:
    """About how many more items will settle it: the median over the plausible strengths.

    With `evenly`, every pair gets as many items as the closest one needs. May be infinite.
    """
    if tally.winner is not None:
        return 0.0
    strengths = tally.plausible_strengths(ESTIMATE_DRAWS, np.random.default_rng(0))
    best = strengths.argmax(axis=1)
    shares = _win_share(strengths.max(axis=1, keepdims=True) - strengths)
    wins, losses = tally.wins[best], tally.wins.T[best]
    decisive = sequential.decisive_items_needed(wins, losses, shares, tally.alpha)
    decisive[tally.beats[best] | np.eye(tally.size, dtype=bool)[best]] = 0
    needed = decisive * (wins + losses + tally.ties[best] + 4) / (wins + losses + 3)
    totals = needed.max(axis=1) * comb(tally.size, 2) if evenly else needed.sum(axis=1)
    return max(float(np.median(totals)), 1.0)


def _win_share(gap: Floats) -> Floats:
    return 1 / (1 + np.exp(-gap))
