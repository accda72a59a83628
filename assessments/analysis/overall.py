"""One ranking from several test sets, each of which has one vote on every two systems that it has."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from assessments.analysis.bootstrap import ALPHA, mean_of_known, ratio, rounding, widening
from assessments.analysis.figures import OverallRank
from assessments.analysis.ranking import clusters_of, connected
from assessments.analysis.verdicts import Floats, Ints, Mask

DIGITS = 7  # Beyond them, sums of votes differ only by the order in which they were added up.


@dataclass(frozen=True)
class Contest:
    """The systems of one test set under one measure. All contests are drawn in the same resamples."""

    systems: list[str]
    merit: Floats  # `[draw, system]` on any scale, higher being better
    sizes: Floats  # each system's effective number of units; 0 where resamples cannot be relied on
    groups: Ints | None = None  # only systems of one group compare
    settled: Mask | None = None  # `[i, j]`: a test of its own puts i surely above j

    @cached_property
    def met(self) -> Mask:
        groups = np.zeros(len(self.systems)) if self.groups is None else self.groups
        return np.asarray((groups[:, None] == groups) & ~np.eye(len(groups), dtype=bool))

    def gaps(self, system: int) -> Floats:
        """The draws of its lead over each system."""
        gaps = self.merit[:, [system]] - self.merit
        return np.where(np.abs(gaps) <= self._rounding, 0, gaps)

    @cached_property
    def _rounding(self) -> float:
        return rounding(self.merit[0])

    @cached_property
    def errors(self) -> Floats:
        gaps = map(self.gaps, range(len(self.systems)))
        errors = np.nan_to_num(np.sqrt([mean_of_known(((gap[1:] - gap[0]) ** 2).T) for gap in gaps]))
        return np.asarray(errors * (errors > self._rounding))

    @cached_property
    def votes(self) -> Floats:
        """`[i, j]` from -1 to 1. One yardstick serves all pairs, so a higher score never gets less."""
        errors = self.errors[self.met & (self.errors > 0)]
        leads = np.array([self.gaps(system)[0] for system in range(len(self.systems))])
        return np.asarray(_vote(leads, float(np.median(errors)) if errors.size else 0) * self.met)

    def evidence(self, system: int) -> Floats:
        """The draws of its vote against each system: as seen, and then as chance gives between equals.

        Where that cannot be drawn, the vote goes against it unless the pair is settled for it.
        """
        gaps, error, size = self.gaps(system), self.errors[system], np.minimum(self.sizes, self.sizes[system])
        wider = np.array([widening(units) if units else 0 for units in size])
        votes = _vote(np.nan_to_num(gaps - gaps[0]) * wider * (error > 0), error)
        # As in a score test, the gap adds to its own variance: a few unanimous units prove little.
        seen = _vote(gaps[0], np.sqrt(error**2 + gaps[0] ** 2 / np.maximum(size, 1)))
        votes[0] = np.where(size > 0, seen, -1 if self.settled is None else 2 * self.settled[system] - 1)
        return np.asarray(votes * self.met[system])


def _vote(lead: Floats, error: Floats | float) -> Floats:
    """A clear lead is a whole vote however large it is, and one within the noise is part of one."""
    return np.where(np.equal(error, 0), np.sign(lead), special.erf(ratio(lead, error * np.sqrt(2))))


def rank_overall(contests: Sequence[Contest]) -> list[OverallRank]:
    """Best first. Groups that never met follow one another, and a system that met none is left out."""
    # A test set that all the others skipped compares nobody, but they are absent from it all the same.
    alone = [contest.systems[0] for contest in contests if len(contest.systems) == 1]
    contests = [contest for contest in contests if len(contest.systems) > 1 and contest.met.any()]
    names = sorted({name for contest in contests for name in contest.systems})
    places = [np.array([names.index(name) for name in contest.systems]) for contest in contests]
    margins, meetings = np.zeros((2, len(names), len(names)))
    for contest, at in zip(contests, places, strict=True):
        margins[np.ix_(at, at)] += contest.votes
        meetings[np.ix_(at, at)] += contest.met
    entered = np.bincount(
        [at for contest, own in zip(contests, places, strict=True) for at in own[contest.met.any(axis=1)]],
        minlength=len(names),
    ) + [alone.count(name) for name in names]
    groups = connected(meetings > 0)
    # A system might have come last where it is absent, so anything better than that would reward skipping.
    for group in groups:
        margins[np.ix_(group, group)] += entered[group, None] - entered[group]
    ahead = _ahead(margins.round(DIGITS))
    merits = list(zip(ahead.sum(axis=1), entered, margins.sum(axis=1).round(DIGITS), strict=True))
    # But a rival's absence is no evidence of being better.
    sure = _sure(contests, places, entered - meetings) & ahead & (meetings > 0)
    rows: list[OverallRank] = []
    for number, group in enumerate(groups, 1):
        order = np.array(sorted(group, key=lambda system: merits[system], reverse=True))
        best, worst = 1 + sure.sum(axis=0)[order], len(group) - sure.sum(axis=1)[order]
        rows += [
            {
                "system": names[system],
                "rank": 1 + sum(bool(merits[other] > merits[system]) for other in group),
                "rank_range": [int(first), int(last)],
                "cluster": cluster,
                "group": number,
                "surely_above": [names[other] for other in order if sure[system, other]],
                "test_sets": int(entered[system]),
            }
            for system, first, last, cluster in zip(order, best, worst, clusters_of(best, worst), strict=True)
        ]
    return rows


def _ahead(margins: Floats) -> Mask:
    """Schulze's rule: `[i, j]` if the strongest chain of wins from i to j is stronger than any back."""
    chains = margins.clip(min=0)
    for via in range(len(chains)):
        chains = np.maximum(chains, np.minimum(chains[:, [via]], chains[[via]]))
    return np.asarray(chains > chains.T)


def _sure(contests: Sequence[Contest], places: Sequence[Ints], skipped: Floats) -> Mask:
    """`[i, j]` if i's votes against j are beyond chance, allowing for all of i's comparisons at once."""
    sure = np.zeros(skipped.shape, dtype=bool)
    if len(contests) == 1 and contests[0].settled is not None:  # Its own report is the answer.
        sure[np.ix_(places[0], places[0])] = contests[0].settled
        return np.asarray(sure & (skipped == 0))
    # By their figures, since neither names nor the order of the test sets may matter.
    shifts = np.argsort(np.argsort([np.abs(contest.votes).sum().round(DIGITS) for contest in contests]))
    for system in range(len(sure)):
        together, apart = np.zeros((2, len(contests[0].merit), len(sure)))
        for contest, at, shift in zip(contests, places, shifts, strict=True):
            for own in np.flatnonzero(at == system):
                votes = contest.evidence(int(own))
                together[:, at] += votes
                # A few shared documents can seem to offset each other, so the test must hold without that.
                apart[1:, at] += np.roll(votes[1:], shift, axis=0)
        seen = together[0] - skipped[system]
        sure[system] = _beyond(seen, together[1:]) & _beyond(seen, apart[1:])
    return sure


def _beyond(seen: Floats, chance: Floats) -> Mask:
    """For each rival, from `[resample, rival]`. The bar is the least p-value that chance gives any."""
    seen, chance = seen.round(DIGITS), np.abs(chance).round(DIGITS)
    as_far = [len(own) - np.searchsorted(np.sort(own), own) for own in chance.T]
    bar = min(np.quantile(np.min(as_far, axis=0), ALPHA, method="lower"), ALPHA * len(chance))
    return np.asarray((seen > 0) & ((chance >= seen).sum(axis=0) + 1 < max(bar, 2)))
