"""Every metric of a test set against one campaign's verdicts."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np

from assessments.analysis.bootstrap import SEED, Bootstrap, number
from assessments.analysis.ranking import Tournament
from assessments.analysis.units import NO_DOCUMENT, Units
from assessments.analysis.verdicts import Floats, Ints, Mask, find
from metrics.meta.preference import ItemScores
from metrics.meta.search import find_metric
from metrics.meta.sentence_level import SentenceLevel
from metrics.meta.system_level import SystemLevel, compare_metrics
from metrics.scoring.table import Scores


class Evaluation:
    """`subset` marks the segments that stand for the full test set: all, or those of one domain.

    `documents` has the number of every segment's.
    """

    def __init__(
        self,
        tournament: Tournament,
        scores: Scores,
        systems: Sequence[str],
        subset: Mask,
        documents: Ints,
        margin: float,
    ) -> None:
        self.tournament = tournament
        self.items, self.bootstrap = tournament.items, tournament.bootstrap
        self.scores, self.systems, self.subset, self.documents = scores, systems, subset, documents
        self.judged = self.items.segments - 1
        self.signs = {key: 1 if m.higher_is_better else -1 for key, m in scores.metrics.items()}
        self.sentences = SentenceLevel(self.items, self.bootstrap, margin)

    @cached_property
    def item_scores(self) -> dict[str, ItemScores]:
        def oriented(key: str) -> Floats:
            rows = [self.scores.segments(system, key)[self.judged] for system in self.systems]
            return self.signs[key] * np.array(rows).reshape(len(self.systems), len(self.judged))

        return {key: ItemScores.of(self.items, oriented(key)) for key in self.scores.metrics}

    @cached_property
    def system_levels(self) -> dict[str, dict[str, SystemLevel]]:
        """By metric, for its scores on the `full` set and on the `judged` segments.

        The judged units are resampled along with their verdicts, and the others on their own.
        Only segments on which every scored system has a score take part.
        """
        near, near_units, far, far_units = self._unjudged()
        others = Bootstrap(far_units, len(self.bootstrap.weights) - 1, SEED + 1)

        units = self.bootstrap.units
        every = (
            Units.of(self.documents[self.subset])
            if units.enough_documents
            else Units.segments(int(self.subset.sum()))
        )

        @cache  # Combinations share their parts.
        def resampled(key: str) -> tuple[Floats, list[float]]:
            """The draws and the effective number of units, on the full set and on the judged segments."""
            draws = np.full((2, *self.tournament.expected_wins.shape), np.nan)
            known = ~np.isnan([self.scores.segments(system, key) for system in self.systems])
            known = known.reshape(len(self.systems), len(self.subset))
            found = {
                at: self.scores.statistics[s, key] for at, s in enumerate(self.systems) if known[at].any()
            }
            shared = np.asarray(known[list(found)].all(axis=0))
            rows = [
                (one if (known[at] == shared).all() else one.only(shared)).rows for at, one in found.items()
            ]
            judged = self.bootstrap.sums_of_each(own[self.judged] for own in rows)
            rest = others.sums_of_each(own[far] for own in rows)
            if len(near):
                beside = self.bootstrap.sums_of_each((own[near] for own in rows), near_units)
                rest = list(map(np.add, rest, beside))
            for index, on_judged, on_rest in zip(found, judged, rest, strict=True):
                draws[:, :, index] = found[index].score(np.array([on_judged + on_rest, on_judged]))
            sample = units.effective(shared[self.judged])
            return draws, [max(every.effective(shared[self.subset]), sample), sample]

        def levels(key: str) -> dict[str, SystemLevel]:
            metric = self.scores.metrics[key]
            full, judged = self.signs[key] * metric.evaluate(lambda leaf: resampled(leaf)[0])
            sizes = np.min([resampled(leaf)[1] for leaf in metric.leaves], axis=0).clip(
                max=self.bootstrap.size
            )
            people = self.tournament.expected_wins
            return {
                "full": SystemLevel(full, people, sizes[0]),
                "judged": SystemLevel(judged, people, sizes[1]),
            }

        return {key: levels(key) for key in self.scores.metrics}

    def _unjudged(self) -> tuple[Ints, Ints, Ints, Units]:
        """The segments that share a unit with judged ones and those units, then the rest and theirs."""
        units, unjudged = self.bootstrap.units, np.setdiff1d(np.flatnonzero(self.subset), self.judged)
        if not units.enough_documents:
            return unjudged[:0], unjudged[:0], unjudged, Units.segments(len(unjudged))
        documents = self.documents[unjudged]
        fellow = np.where(documents == NO_DOCUMENT, -1, find(documents, self.documents[self.judged]))
        near = fellow >= 0
        return (
            unjudged[near],
            units.of_segment[fellow[near]],
            unjudged[~near],
            Units.of(documents[~near], fewest=0),
        )

    def corpus_scores(self) -> dict[str, dict[str, dict[str, float | None]]]:
        return {
            name: {
                system: {key: number(self.scores.corpus(system, key, subset)) for key in self.scores.metrics}
                for system in self.systems
            }
            for name, subset in (("full", self.subset), ("judged", self.judged))
        }

    def missing_scores(self) -> list[dict[str, str]]:
        return [
            {"system": system, "metric": key, "status": state.status, "reason": state.reason}
            for key in self.scores.metrics
            for system in self.systems
            if not (state := self.scores.state(system, key)).done
        ]

    def partial_scores(self) -> list[dict[str, Any]]:
        """The metrics that leave segments unscored, as an empty reference or a gap in outside scores does."""
        found = []
        for key in self.scores.metrics:
            done = [system for system in self.systems if self.scores.state(system, key).done]
            known = ~np.isnan([self.scores.segments(system, key)[self.subset] for system in done])
            if not known.all():
                segments, same = int(known.all(axis=0).sum()), bool((known == known[0]).all())
                found.append({"metric": key, "segments": segments, "same_segments": same})
        return found

    def describe_metrics(self) -> dict[str, dict[str, Any]]:
        return {
            key: {
                "label": metric.label,
                "description": metric.description,
                "higher_is_better": metric.higher_is_better,
                "signature": metric.signature,
                "parts": [part.key for part in metric.parts],
                "weights": list(metric.weights),
                **self.sentences.describe(self.item_scores[key]),
                **self.system_levels[key]["full"].describe(),
                "judged": self.system_levels[key]["judged"].describe(),
            }
            for key, metric in self.scores.metrics.items()
        }

    def compare_metrics(self) -> dict[str, Any]:
        """A few systems often give two metrics the same correlation, and then the sentences decide."""
        sentences = self.sentences.compare(self.item_scores)
        order = [*(sentences["calibrated"]["order"] if sentences else []), *self.system_levels]
        full = {key: self.system_levels[key]["full"] for key in order}
        return {"systems": compare_metrics(full), "sentences": sentences}

    def search(self) -> dict[str, Any] | None:
        combinations = [key for key, metric in self.scores.metrics.items() if metric.parts]
        return find_metric(self.items, self.bootstrap, self.item_scores, combinations)
