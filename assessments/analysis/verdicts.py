"""Judgments as arrays, and the two views of them."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]

VERDICTS = ("system1", "tied", "system2")
SYSTEM1, TIED, SYSTEM2 = range(3)
VIEWS = ("agreement", "all")
NOBODY = -1  # The evaluator of a verdict that follows from different people's ratings.
COPIED = -2  # That of one which rests on a copied rating, and so says nothing new of whoever gave it.


@dataclass(frozen=True)
class Entries:
    """Its fields are arrays of one length."""

    def __len__(self) -> int:
        return len(getattr(self, fields(self)[0].name))

    def where(self, keep: Mask | Ints) -> Self:
        return type(self)(*(getattr(self, field.name)[keep] for field in fields(self)))


@dataclass(frozen=True)
class Judgments(Entries):
    """One entry a judgment. Systems and evaluators are indices, and `system1 < system2`."""

    segment: Ints
    system1: Ints
    system2: Ints
    evaluator: Ints
    verdict: Ints


class Items:
    """The judged items, ordered by segment and pair, with the votes that each verdict got."""

    def __init__(self, judgments: Judgments, systems: int, segments: Ints | None = None) -> None:
        """`segments` are the judged ones in order, if some of them have no item."""
        self.judgments = judgments
        self.systems = systems
        keys = item_keys(judgments.segment, judgments.system1, judgments.system2, systems)
        self.keys, of_judgment = np.unique(keys, return_inverse=True)
        # Ratings imply millions of items, so the types are narrow and each verdict's votes lie together.
        self.of_judgment = of_judgment.astype(np.int32)
        self.votes = np.asfortranarray(tally(of_judgment, judgments.verdict, len(self.keys)), np.int32)
        segment, cell = (each.astype(np.int32) for each in np.divmod(self.keys, systems * systems))
        self.segments = np.unique(segment).astype(int) if segments is None else segments
        self._starts = np.searchsorted(segment, self.segments)
        self._sizes = np.diff(self._starts, append=len(self))
        self.segment_index = np.repeat(np.arange(len(self.segments), dtype=np.int32), self._sizes)
        met = np.bincount(cell, minlength=systems * systems) > 0
        self.pair = (met.cumsum(dtype=np.int32) - 1)[cell]
        self.pairs: Ints = np.column_stack(np.divmod(np.flatnonzero(met), max(systems, 1)))

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def cells(self) -> Ints:
        """A row for each side: where its translation stands in a flattened `[system, judged segment]`."""
        return (self.pairs.T * len(self.segments)).astype(np.int32).take(
            self.pair, axis=1
        ) + self.segment_index

    @cached_property
    def compared(self) -> Mask:
        """`[system, judged segment]`: whether that translation is in an item."""
        seen = np.zeros((self.systems, len(self.segments)), dtype=bool)
        seen.ravel()[self.cells] = True
        return seen

    @cached_property
    def views(self) -> dict[str, Ints]:
        return {view: in_view(self.votes, view) for view in VIEWS}

    @cached_property
    def net(self) -> Ints:
        return net_verdicts(self.votes)

    def by_pair(self, votes: Ints) -> Ints:
        """Add up the items' votes into one row a pair."""
        return sum_by(self.pair, votes, len(self.pairs)).astype(int)

    def by_segment(self, values: NDArray[Any]) -> Floats:
        """Add up the items' values into one row a judged segment."""
        sums, has_items = np.zeros((len(self.segments), *values.shape[1:])), self._sizes > 0
        sums[has_items] = np.add.reduceat(
            values, self._starts[has_items], dtype=np.result_type(values, np.int32)
        )
        return sums


def item_keys(segment: Ints, system1: Ints, system2: Ints, systems: int) -> Ints:
    """One number for each item, rising with the segment and then with the pair."""
    return np.asarray((segment.astype(np.int64) * systems + system1) * systems + system2)


def find(values: NDArray[Any], among: Ints) -> Ints:
    """Where each value stands in `among`, or -1 if it is not there."""
    if not len(among):
        return np.full(values.shape, -1)
    order = np.argsort(among)
    nearest = order[np.searchsorted(among, values, sorter=order).clip(max=len(among) - 1)]
    return np.where(among[nearest] == values, nearest, -1)


def positions(values: NDArray[Any], among: Ints) -> Ints:
    """As `find`, for values that must all be there."""
    found = find(values, among)
    if (found < 0).any():
        raise KeyError(values[found < 0][0].item())
    return found


def in_view(votes: Ints, view: str) -> Ints:
    """The Agreement view keeps one vote of each item that two or more people judged, all alike."""
    if view == "all":
        return votes
    total = (votes[:, 0] + votes[:, 1] + votes[:, 2])[:, None]
    return np.asarray((votes == total) & (total >= 2), dtype=np.int8)


def net_verdicts(votes: Ints) -> Ints:
    """The verdict of each item: the side with more votes, or else a tie."""
    return np.asarray(TIED + np.sign(votes[:, SYSTEM2] - votes[:, SYSTEM1]), dtype=np.int8)


def tally(group: Ints, verdict: Ints, groups: int) -> Ints:
    """How often each verdict occurs in each group."""
    return np.bincount(group * 3 + verdict, minlength=groups * 3).reshape(groups, 3)


def sum_by(group: Ints, values: NDArray[Any], groups: int) -> Floats:
    if values.ndim == 1:
        return np.bincount(group, values, groups).astype(float)
    return np.column_stack([sum_by(group, column, groups) for column in values.T])


def named(counts: Ints) -> dict[str, int]:
    return dict(zip(VERDICTS, map(int, counts), strict=True))
