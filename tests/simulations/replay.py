"""Simulated campaigns that run through the product's own policy and stopping rule."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from assessments.analysis.adaptive import Tally, batch_size, choose_pairs
from assessments.analysis.verdicts import Floats, Ints

# Given the two systems of some new items, their net verdicts: 1, 0 or -1 for the first.
Panel = Callable[[Ints, Ints], NDArray[np.int64]]


def replaying(counts: Ints, overlap: int, rng: np.random.Generator) -> Panel:
    """Draws each judgment from its pair's real verdicts; `counts[a, b]` is won, tied, lost."""
    shares = counts / np.maximum(counts.sum(axis=2, keepdims=True), 1)

    def judge(first: Ints, second: Ints) -> NDArray[np.int64]:
        won, _, lost = shares[first, second].T
        draws = rng.random((overlap, len(first)))
        return np.asarray(np.sign((draws < won).sum(axis=0) - (draws > 1 - lost).sum(axis=0)))

    return judge


def correlated(quality: Floats, overlap: int, rng: np.random.Generator) -> Panel:
    """Evaluators who see the same translations, so that their verdicts are correlated.

    Every pair takes the segments in one order: the most that pairs can have in common.
    """
    translations = quality + rng.standard_normal((20_000, len(quality)))
    taken = np.zeros((len(quality), len(quality)), dtype=np.int64)

    def judge(first: Ints, second: Ints) -> NDArray[np.int64]:
        segments = []
        for pair in zip(np.minimum(first, second), np.maximum(first, second), strict=True):
            segments.append(taken[pair])
            taken[pair] += 1
        gap = translations[segments, first] - translations[segments, second]
        seen = gap + rng.standard_normal((overlap, len(gap)))
        return np.asarray(np.sign(((seen > 0.5) * 1 - (seen < -0.5)).sum(axis=0)))

    return judge


def campaign(size: int, panel: Panel, rng: np.random.Generator, *, adaptive: bool = True) -> Iterator[Tally]:
    """The tally after each batch of an endless campaign."""
    tally = Tally(*np.zeros((2, size, size), dtype=np.int64))
    available = ~np.eye(size, dtype=bool)
    every_pair = rng.permutation(np.argwhere(np.triu(available)))
    while True:
        count = batch_size(tally.items)
        if adaptive:
            first, second = np.array(choose_pairs(tally, available, count, rng)).T
        else:
            first, second = every_pair[(tally.items + np.arange(count)) % len(every_pair)].T
        tally = _add(tally, first, second, panel(first, second))
        yield tally


def leaders(tallies: Iterator[Tally], after_items: list[int]) -> list[int]:
    """Who leads at the last look before each of these rising numbers of items is passed."""
    found = []
    seen, upcoming = next(tallies), next(tallies)
    for items in after_items:
        while upcoming.items <= items:
            seen, upcoming = upcoming, next(tallies)
        found.append(seen.leader)
    return found


def run_until_settled(tallies: Iterator[Tally], most_items: int) -> Tally:
    return next(t for t in tallies if t.winner is not None or t.items >= most_items)


def _add(tally: Tally, first: Ints, second: Ints, verdicts: NDArray[np.int64]) -> Tally:
    wins, ties = tally.wins.copy(), tally.ties.copy()
    for ours, theirs, sign in ((first, second, 1), (second, first, -1)):
        np.add.at(wins, (ours, theirs), verdicts == sign)
        np.add.at(ties, (ours, theirs), verdicts == 0)
    return Tally(wins, ties)
