"""Which translation of an item a metric prefers, and how often the people say the same."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from assessments.analysis.bootstrap import SEED, rounding
from assessments.analysis.units import Units
from assessments.analysis.verdicts import TIED, Floats, Ints, Items, Mask

# Exactly 10% is a tie, and is common; without this slack, rounding would decide those cases.
SLACK = 1e-9
FOLDS = 5
BLOCK = 2**14
MARK = 0b1111  # Bits of a gap that are far below rounding.


@dataclass(frozen=True, eq=False)
class ItemScores:
    """A metric's scores for both translations of each item, higher being better. NaN is none.

    Ratings imply millions of items, so only their verdicts are kept, and their scores are looked up.
    """

    items: Items
    by_system: Floats  # [system, judged segment]

    def sides(self, at: slice | Ints) -> Floats:
        """The first and the second scores of those items."""
        return self.by_system.take(self.items.cells[:, at])

    def gap(self, at: slice | Ints) -> Floats:
        """How far the second system is ahead."""
        first, second = self.sides(at)
        return np.asarray(second - first)

    @cached_property
    def scored(self) -> Mask:
        if not np.isnan(self.by_system).any():
            return np.broadcast_to(True, len(self.items))
        return in_blocks(len(self.items), lambda at: ~np.isnan(self.gap(at)))

    @cached_property
    def rounding(self) -> float:
        return rounding(self.by_system)

    @cached_property
    def side(self) -> Ints:
        """The verdict when only equal scores are a tie."""
        return self.beyond(0)

    @property
    def always_ties(self) -> bool:
        return bool(self.scored.any() and (self.side == TIED).all())

    def preference(self, margin: float | Floats) -> Ints:
        """The verdict under a relative margin, or a row for each. It means nothing for an unscored item."""

        def verdicts(at: slice) -> Ints:
            first, second = sides = self.sides(at)
            return _verdicts(second - first, np.multiply.outer(margin, np.abs(sides).min(axis=0)) + SLACK)

        return in_blocks(len(self.items), verdicts)

    def beyond(self, threshold: float) -> Ints:
        """The verdict when gaps up to an absolute threshold are ties."""
        return in_blocks(len(self.items), lambda at: _verdicts(self.gap(at), threshold + self.rounding))

    def hits(self, votes: Ints, preference: Ints) -> Ints:
        """How many of each item's votes went to the metric's verdict."""
        first, tied, second = (own * (preference == verdict) for verdict, own in enumerate(votes.T))
        return np.asarray((first + tied + second) * self.scored)


def in_blocks(items: int, work: Callable[[slice], NDArray[Any]]) -> NDArray[Any]:
    """`work` on all items, along the last axis. In pieces it needs little memory, and stays in the cache."""
    return np.concatenate([work(slice(at, at + BLOCK)) for at in range(0, max(items, 1), BLOCK)], axis=-1)


def _verdicts(gap: Floats, limit: Floats | float) -> Ints:
    return np.asarray(np.int8(TIED) + (gap > limit) - (gap < -limit))


def comparable(metrics: Mapping[str, ItemScores]) -> tuple[dict[str, ItemScores], Mask]:
    """The metrics to set against each other, and the items that all of them have scored."""
    by_system = {key: scores.by_system for key, scores in metrics.items()}
    kept, common = sharing({key: scores.scored for key, scores in metrics.items()}, by_system)
    return {key: metrics[key] for key in kept}, common


def sharing(scored: Mapping[str, Mask], scores: Mapping[str, Floats]) -> tuple[list[str], Mask]:
    """A metric that would leave under half stays out, so that it cannot spoil the others' comparison.

    One that only passes or fails says too little to keep another out.
    """
    covered = {key: int(mask.sum()) for key, mask in scored.items()}
    graded = [count for key, count in covered.items() if count and is_graded(scores[key])]
    most = max(graded or covered.values(), default=0)
    common, kept = np.ones(1, dtype=bool), set()
    for key in sorted(covered, key=lambda key: -covered[key]):
        if covered[key] and 2 * (both := common & scored[key]).sum() >= most:
            common = both
            kept.add(key)
    return [key for key in scored if key in kept], common


def is_graded(scores: Floats) -> bool:
    return bool(((np.nanmin(scores) < scores) & (scores < np.nanmax(scores))).any())


def segment_folds(units: Units) -> Ints:
    """Each segment's fold, in a seeded split of the units."""
    return (np.random.default_rng(SEED).permutation(units.count) % FOLDS)[units.of_segment]


class Calibration(NamedTuple):
    held_out: Ints  # the verdicts under the thresholds that do best on the other folds
    threshold: float  # the best on all folds


def calibrate(scores: ItemScores, votes: Ints, fold: Ints) -> Calibration:
    if not votes.any():
        return Calibration(scores.side, 0.0)
    gain_as_tie = votes[:, TIED] * scores.scored - scores.hits(votes, scores.side)

    def marked_sizes(at: slice) -> Ints:
        """One for each vote at stake, with its fold and sign in the last bits: so one plain sort will do."""
        used = np.flatnonzero(gain := gain_as_tie[at])
        sizes = np.abs(scores.gap(at.start + used)).view(np.int64) & ~MARK
        return np.repeat(sizes | fold[at][used] << 1 | (gain[used] > 0), np.abs(gain[used]))

    marked = in_blocks(len(fold), marked_sizes)
    marked.sort()
    own_fold, won = np.divmod(marked.astype(np.int8) & MARK, np.int8(2))
    marked &= ~MARK
    sizes, gain = marked.view(float), 2 * won - 1
    # Sizes that differ only by rounding become ties together.
    can_cut = np.diff(sizes, append=np.inf) > scores.rounding

    def best(gain: Ints) -> float:
        gains = gain.cumsum(dtype=np.int32) * can_cut
        return float(sizes[gains.argmax()]) if gains.max(initial=0) > 0 else 0.0

    limits = np.array([best(gain * (own_fold != each)) for each in range(FOLDS)]) + scores.rounding
    return Calibration(
        in_blocks(len(fold), lambda at: _verdicts(scores.gap(at), limits[fold[at]])), best(gain)
    )
