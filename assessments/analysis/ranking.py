"""The systems in order: expected wins, strengths, rank ranges and clusters."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from assessments.analysis import bradley_terry
from assessments.analysis.adaptive import Tally
from assessments.analysis.bootstrap import ALPHA, Bootstrap, interval, mean_of_known, number, ratio, widening
from assessments.analysis.figures import OverallRank, PairTest, Rank
from assessments.analysis.verdicts import Floats, Ints, Items, Mask, tally


class Tournament:
    """Who won how often against whom: `[draw, i, j]` in `wins` and in `ties`."""

    def __init__(self, items: Items, bootstrap: Bootstrap) -> None:
        self.items = items
        self.bootstrap = bootstrap
        # Items are in the order of their segments, which are the rows.
        rows = np.searchsorted(items.segment_index, np.arange(len(items.segments) + 1))
        shape = len(items.segments), len(items.pairs)
        won, tied, lost = (
            bootstrap.sums(sparse.csr_array((votes, items.pair, rows), shape)) for votes in items.votes.T
        )
        first, second = items.pairs.T
        self.wins, self.ties = np.zeros((2, len(won), items.systems, items.systems))
        self.wins[:, first, second] = won
        self.wins[:, second, first] = lost
        self.ties[:, first, second] = self.ties[:, second, first] = tied
        self.games = self.wins[0] + self.wins[0].T + self.ties[0]

    @cached_property
    def expected_wins(self) -> Floats:
        """The draws for each system, NaN for one that has no decisive result."""
        return mean_of_known(ratio(self.wins, self.wins + self.wins.transpose(0, 2, 1)))

    def groups(self) -> list[Ints]:
        """The sets of systems that judgments connect, the largest first."""
        return connected(self.games > 0)

    def strengths(self, group: Ints) -> Floats:
        points = self.wins + self.ties / 2
        return bradley_terry.strengths(points[:, group[:, None], group])

    @cached_property
    def sizes(self) -> Floats:
        """For each system, the effective number of units on which it was judged."""
        return np.array([self.bootstrap.units.effective(row) for row in self.items.compared])


class Places:
    """Which system is surely above which, and so the places that each could hold.

    `lead` is what all results together make sure, as from `sure_leads`. `field` is the number of places.
    """

    def __init__(
        self,
        tournament: Tournament,
        groups: list[Ints],
        lead: Floats,
        tests: Sequence[PairTest],
        field: int = 0,
    ) -> None:
        self.tournament, self.lead, self.judged = tournament, lead, sum(map(len, groups))
        self.group_of = np.full(len(lead), len(groups))
        for position, group in enumerate(groups):
            self.group_of[group] = position
        for (first, second), test in zip(tournament.items.pairs, tests, strict=True):
            if test["winner"]:  # A settled direct comparison outweighs what the model infers.
                lead[first, second], lead[second, first] = (1, -1) if test["winner"] == "system1" else (-1, 1)
        lead[_in_one_circle(lead)] = 0
        self.field = field or self.judged
        self.best, self.worst = 1 + (lead < 0).sum(axis=1), self.field - (lead > 0).sum(axis=1)

    def describe(self, order: Ints, names: Sequence[str], with_intervals: bool = True) -> list[Rank]:
        tournament, judged, expected = self.tournament, self.judged, self.tournament.expected_wins
        # Settled pairs can go against the order, and a range must still hold the system's own place.
        places = np.arange(1, len(order) + 1)
        best, worst = np.minimum(self.best[order], places), np.maximum(self.worst[order], places)
        clusters = clusters_of(best[:judged], worst[:judged])
        return [
            {
                "system": names[system],
                "expected_wins": number(expected[0, system]),
                "expected_wins_interval": interval(expected[:, system], tournament.sizes[system])
                if with_intervals
                else None,
                "rank_range": [int(best[at]), int(worst[at])] if at < judged else None,
                "cluster": clusters[at] if at < judged else None,
                "group": int(self.group_of[system]) + 1 if at < judged else None,
                "surely_above": [names[other] for other in order if self.lead[system, other] > 0],
                "judgments": int(tournament.games[system].sum()),
            }
            for at, system in enumerate(order)
        ]


def rank(
    tournament: Tournament, tests: Sequence[PairTest], names: Sequence[str], anytime: bool = False
) -> list[Rank]:
    """Best first. Groups that never met follow one another, and unjudged systems come last."""
    strength, lead = _sequential_fit(tournament.items) if anytime else _fit(tournament)
    # A campaign that looks for the best system cannot pass over one that it has not judged yet.
    places = Places(tournament, tournament.groups(), lead, tests, len(names) if anytime else 0)
    merits = -np.nan_to_num(tournament.expected_wins[0]), -strength.round(9)
    order = np.lexsort((*merits, places.best == places.field, places.worst > 1, places.group_of))
    rows = places.describe(order, names, with_intervals=not anytime)
    for system, row in zip(order, rows, strict=True):
        row["strength"] = float(strength[system]) if row["rank_range"] else None
    return rows


def winner(ranking: Sequence[Rank | OverallRank]) -> str | None:
    """The system that is surely above every other, if there is another."""
    return next(
        (row["system"] for row in ranking if row["rank_range"] == [1, 1] and row["surely_above"]), None
    )


def connected(met: Mask) -> list[Ints]:
    """The sets of systems that `[i, j]` links, the largest first. One that met none is in no set."""
    found = {tuple(np.flatnonzero(row)) for row in bradley_terry.reachable(met)[met.any(axis=1)]}
    return [np.array(group) for group in sorted(found, key=lambda g: (-len(g), g))]


def _fit(tournament: Tournament) -> tuple[Floats, Floats]:
    """The strengths, and the leads that they make sure."""
    systems = tournament.items.systems
    strength, lead = np.zeros(systems), np.zeros((systems, systems))
    for group in tournament.groups():
        draws = tournament.strengths(group)
        strength[group] = draws[0]
        if len(group) > 2:  # Two systems have their exact test, and need no second one.
            lead[group[:, None], group] = sure_leads(mean_chances(draws), tournament.sizes[group], step=1)
    return strength, lead


def mean_chances(strengths: Floats) -> Floats:
    """The mean chance to win orders systems as strength does, but stays tame near a clean sweep."""
    return np.asarray(bradley_terry.win_chances(strengths).sum(axis=2) / (strengths.shape[1] - 1))


def _sequential_fit(items: Items) -> tuple[Floats, Floats]:
    """The strengths that steer the campaign. Resampling is not valid there, so they make no lead sure."""
    wins, ties = np.zeros((2, items.systems, items.systems), dtype=np.int64)
    first, second = items.pairs.T
    wins[first, second], ties[first, second], wins[second, first] = tally(items.pair, items.net, len(first)).T
    strength = Tally(wins, ties + ties.T).strengths if len(items) else np.zeros(items.systems)
    return strength, np.zeros(wins.shape)


def sure_leads(merit: Floats, sizes: Floats, step: float = 0) -> Floats:
    """`[i, j]` is 1 where i's merit is surely above j's, -1 where surely below, and otherwise 0.

    All of one system's comparisons hold together in 95% of studies, so its rank range does too.
    Percentiles of the resampled ranks would not: among close systems they are far too narrow.
    `merit` is `[draw, system]`, and `step` is what one unit adds, where that comes whole or not at all.
    """
    if not sizes.any():
        return np.zeros((len(sizes), len(sizes)))
    gap = merit[:, :, None] - merit[:, None, :]
    strays = np.abs(gap[1:] - gap[0])
    variance = mean_of_known((strays**2).T)
    largest = np.nan_to_num(strays / np.sqrt(variance + 1e-12)).max(axis=2)
    critical = np.quantile(largest, 1 - ALPHA, axis=0) * widening(sizes.max())
    # As in a score test, the gap adds to its own variance: a few unanimous units prove little.
    fewest = np.maximum(np.minimum.outer(sizes, sizes), 1)
    error = np.sqrt(variance + gap[0] ** 2 / fewest)
    sure = np.abs(gap[0]) > np.maximum(critical, 2)[:, None] * error + step / fewest
    return np.asarray(np.sign(gap[0]) * sure)


def _in_one_circle(lead: Floats) -> Mask:
    """`[i, j]` says that sure leads run from i to j and back, so that they put neither above the other."""
    above = bradley_terry.reachable((lead > 0) | (lead.T < 0))
    return np.asarray(above & above.T)


def clusters_of(best: Ints, worst: Ints) -> list[int]:
    """A cluster ends where no rank range above overlaps any range below."""
    starts = [place == 0 or worst[:place].max() < best[place:].min() for place in range(len(best))]
    return [int(cluster) for cluster in np.cumsum(starts)]
