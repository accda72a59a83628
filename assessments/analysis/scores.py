"""The systems' scores from their ratings, and which of them surely differ."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from assessments.analysis.bootstrap import ALPHA, Bootstrap, interval, ratio
from assessments.analysis.bradley_terry import reachable
from assessments.analysis.figures import Interval, PairTest, Rank
from assessments.analysis.ranking import Places, Tournament, connected, sure_leads
from assessments.analysis.significance import POWER, as_tested, holm, next_level, roughly
from assessments.analysis.verdicts import Floats, Ints, Mask, named, tally

DIGITS = 11  # Beyond them, scores differ only by the order in which they were added up.
# Of a pair's test: the units that are flipped one by one, and the steps that their leads are counted in.
MOST_FLIPPED, MOST_STEPS = 256, 2**14
STEPS_A_POINT = 600  # Holds tenths, and their means over up to 6 evaluators.


class SystemScores:
    """`means` is `[system, judged segment]`, with NaN where nobody rated.

    `sign` makes higher better. `scale` is how far apart the best and the worst score of a segment lie.
    """

    def __init__(self, means: Floats, sign: int, scale: float, tournament: Tournament) -> None:
        self.means, self.sign, self.scale = means, sign, scale
        self.tournament, self.bootstrap = tournament, tournament.bootstrap
        self.rated = ~np.isnan(means)
        self.groups = _groups(self.rated)
        self.sizes = np.array([self.bootstrap.units.effective(row) for row in self.rated])
        self.draws = score_draws(means, self.bootstrap)

    @property
    def fitted(self) -> bool:
        """Whether some scores are not plain means."""
        return not all(_are_alike(self.rated[group]) for group in self.groups)

    def compare_pairs(self) -> list[PairTest]:
        """Each pair that shares segments, on those."""
        items, units = self.tournament.items, self.bootstrap.units
        p, clarity, differences, sizes, shared = [], [], [], [], []
        for system in np.unique(items.pairs[:, 0]):
            gaps = self.means[system] - self.means[items.pairs[items.pairs[:, 0] == system, 1]]
            both, gaps = ~np.isnan(gaps), np.nan_to_num(gaps)
            differences += [*ratio(*self.bootstrap.sums_of_each([gaps.T, both.T])).round(DIGITS).T]
            sizes += [units.effective(row) for row in both]
            shared += both.sum(axis=1).tolist()
            for leads in map(units.sums, gaps):
                p.append(flip_test(leads))
                clarity.append(abs(leads.sum()) / (np.linalg.norm(leads) or 1))
        adjusted, counts = holm(np.array(p)), tally(items.pair, items.net, len(items.pairs))
        needed = special.ndtri(1 - next_level(adjusted) / 2) + special.ndtri(POWER)

        def result(at: int) -> PairTest:
            gap, settled = float(differences[at][0]), adjusted[at] <= ALPHA
            more = max(((needed / clarity[at]) ** 2 - 1) * shared[at], 1) if gap else None
            ends = _interval(differences[at], sizes[at], self.scale)
            return {
                "items": named(counts[at]),
                "segments": shared[at],
                "difference": gap,
                "difference_interval": ends and [*as_tested(ends, gap, p[at])],
                "p": p[at],
                "p_holm": float(adjusted[at]),
                "winner": ("system1" if self.sign * gap > 0 else "system2") if settled else None,
                "more_segments": roughly(more) if more and not settled else None,
            }

        return [result(at) for at in range(len(p))]

    def rank(self, tests: Sequence[PairTest], names: Sequence[str]) -> list[Rank]:
        """Best first. Groups that share no segment follow one another, and unrated systems come last."""
        merit, lead = self.sign * self.draws, np.zeros((len(names), len(names)))
        for group in self.groups:
            if len(group) > 2:  # Two systems have their exact test, and need no second one.
                lead[group[:, None], group] = sure_leads(merit[:, group], self.sizes[group])
        places = Places(self.tournament, self.groups, lead, tests)
        order = np.lexsort((-np.nan_to_num(merit[0]), places.group_of))
        rows = places.describe(order, names)
        for system, row in zip(order, rows, strict=True):
            score = self.draws[:, system]
            row["score"] = float(score[0]) if row["rank_range"] else None
            row["score_interval"] = score_interval(score, self.sizes[system], self.sign, self.scale)
            row["segments"] = int(self.rated[system].sum())
        return rows


def score_interval(draws: Floats, size: float, sign: int, scale: float) -> Interval:
    """A fit can leave the scale, and MQM's has no upper end."""
    return _interval(draws, size, scale, min(0, draws[0]), max(scale, draws[0]) if sign > 0 else np.inf)


def _interval(
    draws: Floats, size: float, scale: float, low: float = -np.inf, high: float = np.inf
) -> Interval:
    ends = interval(draws / scale, size, low / scale, high / scale)
    return ends and [end * scale for end in ends]


def score_draws(means: Floats, bootstrap: Bootstrap) -> Floats:
    """`[draw, system]`. Each set of systems that shared segments connect is fitted on its own."""
    draws = np.full((len(bootstrap.weights), len(means)), np.nan)
    for group in _groups(~np.isnan(means)):
        draws[:, group] = additive_fit(means[group], bootstrap).round(DIGITS)
    return draws


def additive_fit(means: Floats, bootstrap: Bootstrap) -> Floats:
    """`[draw, system]`: the mean over all rated segments of a least-squares system + segment effect."""
    rated, scores = ~np.isnan(means.T), np.nan_to_num(means.T)
    if _are_alike(rated.T):
        return ratio(*bootstrap.sums_of_each([scores, rated[:, :1]]))
    # The segments' effects are solved for first, which leaves one equation a system.
    part = rated / np.maximum(rated.sum(axis=1, keepdims=True), 1)
    level = (scores * part).sum(axis=1, keepdims=True)
    leads, parts, levels = bootstrap.sums_of_each([(scores - level) * rated, part, level])
    links = np.stack([bootstrap.sums(part * own[:, None]) for own in rated.T], axis=1)
    # A resample can miss a system, or all that links two sets of them. The largest set keeps its scores.
    reach = reachable(links > 0) & (parts > 0)[:, None]
    kept = reach[np.arange(len(reach)), reach.sum(axis=2).argmax(axis=1)]
    both, own = kept[:, :, None] & kept[:, None], np.eye(len(means))
    equations = (own * links.sum(axis=2, keepdims=True) - links + 1) * both + own * ~both
    effects = np.linalg.solve(equations, (leads * kept)[..., None])[..., 0]
    mean = ratio(levels - (effects * parts).sum(axis=1, keepdims=True), parts.sum(axis=1, keepdims=True))
    return np.where(kept, effects + mean, np.nan)


def flip_test(leads: Floats) -> float:
    """The two-sided p-value of the leads' sum, if each could as well have had the other sign.

    It is exact for the largest leads, rounded to a fine grid. Any others are many and small, so normal.
    """
    leads = leads[np.argsort(-np.abs(leads), kind="stable")] * STEPS_A_POINT
    largest: Ints = np.rint(leads[:MOST_FLIPPED]).astype(int)
    if not largest.any():
        return 1.0
    step = max(np.gcd.reduce(largest), np.abs(largest).sum() / MOST_STEPS)
    largest, rest = np.rint(largest / step).astype(int), leads[MOST_FLIPPED:] / step
    # The chances of each sum of the positive leads.
    chances, total = np.zeros(np.abs(largest).sum() + 1), 0
    chances[0] = 0.5 ** np.count_nonzero(largest)
    for size in np.abs(largest[largest != 0])[::-1].tolist():
        chances[size : size + total + 1] += chances[: total + 1].copy()
        total += size
    # Sums lie 2 apart, so adding 1 takes in the one that was seen.
    beyond = 2 * np.arange(total + 1) - total - abs(largest.sum() + rest.sum()) + 1
    return min(2 * float(chances @ special.ndtr(beyond / max(float(np.linalg.norm(rest)), 1e-9))), 1.0)


def _groups(rated: Mask) -> list[Ints]:
    return connected(rated.astype(np.float32) @ rated.T > 0)


def _are_alike(rated: Mask) -> bool:
    return bool((rated == rated[0]).all())
