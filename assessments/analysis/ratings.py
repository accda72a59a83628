"""Ratings as arrays, and the verdicts that they imply."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from assessments.analysis.bootstrap import ratio
from assessments.analysis.verdicts import COPIED, NOBODY, TIED, Entries, Floats, Ints, Judgments, Mask

# Means of tenths that are equal on paper differ by less than this.
SAME_SCORE = 1e-9
NARROW = (np.int32, np.int16, np.int16, np.int32, np.int8)  # The columns of millions of verdicts.


@dataclass(frozen=True)
class Ratings(Entries):
    """One entry a rating. Systems and evaluators are indices, and segments count from 1."""

    id: Ints
    judgment: Ints  # its id
    segment: Ints
    system: Ints
    evaluator: Ints
    score: Floats  # as stored, so in MQM lower is better
    copy: Mask

    def are_first(self) -> Mask:
        """Whether each is its evaluator's earliest of that system on that segment."""
        cell = np.array([self.system, self.segment, self.evaluator])
        order = np.lexsort((self.judgment, *cell))
        first = np.ones(len(self), dtype=bool)
        first[order[1:]] = np.diff(cell[:, order]).any(axis=0)
        return first

    def means(self, systems: int, segments: Ints) -> Floats:
        """`[system, segment]`: the mean over evaluators, or NaN. `segments` are all that occur, in order."""
        cell = self.system * len(segments) + np.searchsorted(segments, self.segment)
        sums, counts = (np.bincount(cell, each, systems * len(segments)) for each in (self.score, None))
        return ratio(sums, counts).reshape(systems, len(segments))


def implied_verdicts(ratings: Ratings, means: Floats, segments: Ints, sign: int) -> Judgments:
    """One from each evaluator who rated both systems of a pair, or else one from the two means."""
    people = int(ratings.evaluator.max(initial=0)) + 1
    # A sitting is all that one evaluator said of one segment.
    sittings, sitting = np.unique(
        np.searchsorted(segments, ratings.segment) * people + ratings.evaluator, return_inverse=True
    )
    column, evaluator = np.divmod(sittings, people)
    by_system = [np.flatnonzero(ratings.system == system) for system in range(len(means))]
    found = [np.empty((5, 0), dtype=np.int32)]
    for first, second in combinations(range(len(means)), 2):
        ours, theirs = by_system[first], by_system[second]
        both, at, other = np.intersect1d(sitting[ours], sitting[theirs], True, return_indices=True)
        gaps = means[first] - means[second]
        gaps[column[both]] = np.nan
        apart = np.flatnonzero(~np.isnan(gaps))
        lead = sign * np.append(ratings.score[ours[at]] - ratings.score[theirs[other]], gaps[apart])
        copied = ratings.copy[ours[at]] | ratings.copy[theirs[other]]
        rows = (
            segments[np.append(column[both], apart)],
            first,
            second,
            np.append(np.where(copied, COPIED, evaluator[both]), np.full(len(apart), NOBODY)),
            TIED - np.sign(lead) * (np.abs(lead) > SAME_SCORE),
        )
        found.append(np.array(np.broadcast_arrays(*rows), dtype=np.int32))
    return Judgments(
        *(np.concatenate([own[at] for own in found], dtype=kind) for at, kind in enumerate(NARROW))
    )
