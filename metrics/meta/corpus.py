"""The systems' corpus scores in the same resamples as the people's verdicts."""

from collections.abc import Iterator, Sequence

import numpy as np

from assessments.analysis.bootstrap import SEED, Bootstrap
from assessments.analysis.units import NO_DOCUMENT, Units
from assessments.analysis.verdicts import Floats, Ints, Mask, find
from metrics.scoring.table import Scores


class CorpusDraws:
    """The judged units are resampled along with their verdicts, and the others on their own.

    `subset` marks the segments that stand for the full test set: all, or those of one domain.
    `documents` has the number of every segment's, and `judged` the indices of those in `bootstrap`.
    """

    def __init__(
        self,
        scores: Scores,
        systems: Sequence[str],
        subset: Mask,
        documents: Ints,
        judged: Ints,
        bootstrap: Bootstrap,
    ) -> None:
        self.scores, self.systems, self.subset = scores, systems, subset
        self.judged, self.bootstrap = judged, bootstrap
        if not bootstrap.units.enough_documents:
            documents = np.full(len(documents), NO_DOCUMENT)
        unjudged = np.setdiff1d(np.flatnonzero(subset), judged)
        fellow = find(documents[unjudged], documents[judged])
        # An unjudged segment is near if it shares a document with a judged one, and otherwise far.
        is_near = (fellow >= 0) & (documents[unjudged] != NO_DOCUMENT)
        self.near, self.far = unjudged[is_near], unjudged[~is_near]
        self.near_units = bootstrap.units.of_segment[fellow[is_near]]
        self.others = Bootstrap(Units.of(documents[self.far], fewest=0), len(bootstrap.weights) - 1, SEED + 1)
        self.all_units = Units.of(documents[subset])
        # Combinations share their parts.
        self._parts = {key: self._resample(key) for key, metric in scores.metrics.items() if not metric.parts}

    def of(self, key: str) -> Iterator[tuple[Floats, float]]:
        """The draws and the effective number of units, on the full set and then on the judged segments."""
        metric = self.scores.metrics[key]
        sizes = np.min([self._parts[leaf][1] for leaf in metric.leaves], axis=0).clip(max=self.bootstrap.size)
        return zip(metric.evaluate(lambda leaf: self._parts[leaf][0]), sizes, strict=True)

    def _resample(self, key: str) -> tuple[Floats, list[float]]:
        """Only segments on which every scored system has a score take part."""
        draws = np.full((2, len(self.bootstrap.weights), len(self.systems)), np.nan)
        known = ~np.isnan([self.scores.segments(system, key) for system in self.systems])
        known = known.reshape(len(self.systems), len(self.subset))
        found = {at: self.scores.statistics[s, key] for at, s in enumerate(self.systems) if known[at].any()}
        shared = np.asarray(known[list(found)].all(axis=0))
        rows = [(one if (known[at] == shared).all() else one.only(shared)).rows for at, one in found.items()]
        judged = self.bootstrap.sums_of_each(own[self.judged] for own in rows)
        rest = self.others.sums_of_each(own[self.far] for own in rows)
        if len(self.near):
            beside = self.bootstrap.sums_of_each((own[self.near] for own in rows), self.near_units)
            rest = list(map(np.add, rest, beside))
        for index, on_judged, on_rest in zip(found, judged, rest, strict=True):
            draws[:, :, index] = found[index].score(np.array([on_judged + on_rest, on_judged]))
        sample = self.bootstrap.units.effective(shared[self.judged])
        return draws, [max(self.all_units.effective(shared[self.subset]), sample), sample]
