"""Coincidence, its cross-tables, calibrated accuracy and the curve over the margin."""

from collections.abc import Callable, Mapping

import numpy as np

from assessments.analysis.bootstrap import Bootstrap, interval, number, ratio
from assessments.analysis.verdicts import TIED, VIEWS, Floats, Ints, Items, sum_by
from metrics.meta.comparison import compare
from metrics.meta.figures import Accuracy, CrossTable, SentenceComparison, SentenceFigures
from metrics.meta.preference import ItemScores, calibrate, comparable, segment_folds

CURVE_MARGINS = (0, 0.025, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5)


class SentenceLevel:
    def __init__(self, items: Items, bootstrap: Bootstrap, margin: float) -> None:
        self.items = items
        self.bootstrap = bootstrap
        self.margin = margin
        self.fold = segment_folds(bootstrap.units)[items.segment_index]
        self.votes_cast = {view: votes.sum(axis=1) for view, votes in items.views.items()}
        self._calibrated: dict[tuple[ItemScores, str], tuple[Ints, float]] = {}

    def calibrated(self, scores: ItemScores, view: str) -> tuple[Ints, float]:
        """The metric's verdicts under thresholds from other folds, and the threshold from all."""
        if (scores, view) not in self._calibrated:
            self._calibrated[scores, view] = calibrate(scores, self.items.views[view], self.fold)
        return self._calibrated[scores, view]

    def describe(self, scores: ItemScores) -> SentenceFigures:
        """One metric's figures on the items that it has scored, each in both views."""
        at_margin = scores.preference(self.margin)
        along_curve = [scores.preference(margin) for margin in CURVE_MARGINS]
        result: SentenceFigures = {"coincidence": {}, "calibrated": {}, "curve": {}}
        for view, votes in self.items.views.items():
            held_out, threshold = self.calibrated(scores, view)
            hits = [scores.hits(votes, p) for p in (at_margin, held_out, *along_curve)]
            coincidence, calibrated, *curve = self._shares(hits, view, scores)
            table = self._cross_tables(scores, votes, at_margin).sum(axis=0)
            result["coincidence"][view] = {**coincidence, **summarise(table)}
            table = self._cross_tables(scores, votes, held_out).sum(axis=0)
            result["calibrated"][view] = {**calibrated, **summarise(table), "threshold": threshold}
            result["curve"][view] = [
                {**point, "margin": m} for point, m in zip(curve, CURVE_MARGINS, strict=True)
            ]
        return result

    def by_pair(self, scores: ItemScores) -> list[dict[str, CrossTable]]:
        """For each judged pair, the coincidence and its cross-table in both views."""
        preference = scores.preference(self.margin)
        tables = {v: self._cross_tables(scores, self.items.views[v], preference) for v in VIEWS}
        return [
            {view: summarise(tables[view][pair]) for view in VIEWS} for pair in range(len(self.items.pairs))
        ]

    def compare(self, metrics: Mapping[str, ItemScores]) -> SentenceComparison | None:
        """Coincidence and calibrated accuracy in the All view, on the items that all have scored."""
        metrics, common = comparable(metrics)
        if not metrics:
            return None
        votes = self.items.votes * common[:, None]
        cast = votes.sum(axis=1)
        size = self.bootstrap.units.effective(self.items.by_segment(cast))
        ties = self._draws([votes[:, TIED]], cast)[:, 0]
        blind = np.maximum(ties, (1 - ties) / 2)

        def shares(verdicts: Callable[[ItemScores], Ints]) -> dict[str, Floats]:
            hits = [scores.hits(votes, verdicts(scores)) for scores in metrics.values()]
            return dict(zip(metrics, self._draws(hits, cast).T, strict=True))

        # Resamples miss a metric's luck with its folds' thresholds, which one threshold for all is free of.
        steady = shares(lambda scores: scores.beyond(self.calibrated(scores, "all")[1]))
        calibrated = compare(shares(lambda scores: self.calibrated(scores, "all")[0]), size, blind, steady)
        return {
            "total": int(cast.sum()),
            "baseline": commonest_answer(votes.sum(axis=0)),
            "coincidence": compare(shares(lambda scores: scores.preference(self.margin)), size, blind),
            "calibrated": calibrated,
            "beats_baseline": bool(calibrated and calibrated["above_baseline"]),
        }

    def _draws(self, hits: list[Ints], cast: Ints) -> Floats:
        by_segment = np.column_stack([self.items.by_segment(column) for column in (cast, *hits)])
        sums = self.bootstrap.sums(by_segment)
        return ratio(sums[:, 1:], sums[:, :1])

    def _shares(self, hits: list[Ints], view: str, scores: ItemScores) -> list[Accuracy]:
        cast = self.votes_cast[view] * scores.scored
        size = self.bootstrap.units.effective(self.items.by_segment(cast))
        return [
            {
                "hits": int(column.sum()),
                "total": int(cast.sum()),
                "share": number(draws[0]),
                "interval": interval(draws, size),
            }
            for column, draws in zip(hits, self._draws(hits, cast).T, strict=True)
        ]

    def _cross_tables(self, scores: ItemScores, votes: Ints, preference: Ints) -> Ints:
        """`[pair, human verdict, metric preference]`."""
        pairs = len(self.items.pairs)
        counts = sum_by(self.items.pair * 3 + preference, votes * scores.scored[:, None], pairs * 3)
        return counts.astype(int).reshape(pairs, 3, 3).transpose(0, 2, 1)


def summarise(table: Ints) -> CrossTable:
    return {
        "hits": int(table.trace()),
        "total": int(table.sum()),
        "baseline": commonest_answer(table.sum(axis=1)),
        "table": table.tolist(),
    }


def commonest_answer(verdicts: Ints) -> float | None:
    """What the commonest answer scores: always a tie, or else a blind guess of sides."""
    total, ties = int(verdicts.sum()), int(verdicts[TIED])
    return max(ties, (total - ties) / 2) / total if total else None
