"""Every metric of a test set against one campaign's verdicts."""

from collections.abc import Callable, Sequence

import numpy as np

from assessments.analysis.bootstrap import ALPHA, number
from assessments.analysis.significance import sign_test
from assessments.analysis.verdicts import Floats, Ints, Mask
from metrics.meta.accuracies import AccuracyLevel
from metrics.meta.differences import Differences
from metrics.meta.figures import Comparisons, MetricFigures, MissingScore, PartialScore, Search, SystemScores
from metrics.meta.preference import ItemScores, is_graded
from metrics.meta.search import find_metric
from metrics.meta.sentence_level import SentenceLevel
from metrics.meta.system_level import CorpusDraws, SystemLevel


class Evaluation:
    """`people` has the draws of the systems' human scores, such as expected wins, higher being better.

    `differences` gives theirs segment by segment, among some of the systems.
    """

    def __init__(
        self,
        sentences: SentenceLevel,
        corpus: CorpusDraws,
        people: Floats,
        differences: Callable[[Mask], Differences],
    ) -> None:
        self.sentences, self.scores, self.systems = sentences, corpus.scores, corpus.systems
        self.subset, self.judged = corpus.subset, corpus.judged
        self.subsets: dict[str, Mask | Ints] = {"full": self.subset, "judged": self.judged}
        self.signs = {key: 1 if m.higher_is_better else -1 for key, m in self.scores.metrics.items()}
        by_segment = {key: self._segment_scores(key) for key in self.signs}
        self.item_scores = {key: ItemScores(sentences.items, own) for key, own in by_segment.items()}
        references = np.array([system not in self.scores.systems for system in self.systems], dtype=bool)
        self.accuracies = AccuracyLevel(differences, by_segment, self.systems, references, corpus.bootstrap)
        # For each metric's scores on the full set, and on the judged segments.
        self.system_levels = {
            key: [SystemLevel(sign * draws, people, size) for draws, size in corpus.of(key)]
            for key, sign in self.signs.items()
        }

    def _segment_scores(self, key: str) -> Floats:
        rows = [self.scores.segments(system, key)[self.judged] for system in self.systems]
        return self.signs[key] * np.reshape(rows, (len(self.systems), len(self.judged)))

    def by_chance(self, key: str, pairs: Sequence[tuple[str, str]]) -> list[bool]:
        """Whether luck explains each lead, if the metric only passes or fails: one segment can make it."""
        rows = {name: self.scores.segments(name, key)[self.subset] for name in self.systems}
        if np.isnan(every := np.array([*rows.values()])).all() or is_graded(every):
            return [False] * len(pairs)
        counts = ((int((rows[a] > rows[b]).sum()), int((rows[a] < rows[b]).sum())) for a, b in pairs)
        return [sign_test(*both) > ALPHA for both in counts]

    def corpus_scores(self) -> dict[str, SystemScores]:
        return {
            name: {
                system: {key: number(self.scores.corpus(system, key, subset)) for key in self.scores.metrics}
                for system in self.systems
            }
            for name, subset in self.subsets.items()
        }

    def missing_scores(self) -> list[MissingScore]:
        return [
            {"system": system, "metric": key, "status": state.status, "reason": state.reason}
            for key in self.scores.metrics
            for system in self.systems
            if not (state := self.scores.state(system, key)).done
        ]

    def partial_scores(self) -> list[PartialScore]:
        """The metrics that leave segments unscored, as an empty reference or a gap in outside scores does."""
        return [found for key in self.scores.metrics if (found := self._gaps(key))]

    def _gaps(self, key: str) -> PartialScore | None:
        scores, done = self.scores, [name for name in self.systems if self.scores.state(name, key).done]
        known = {name: ~np.isnan(scores.segments(name, key)) & self.subset for name in done}
        if all((own == self.subset).all() for own in known.values()):
            return None
        shared = np.all([own for own in known.values() if own.any()] or [*known.values()], axis=0)
        return {
            "metric": key,
            "segments": int(shared.sum()),
            "same_segments": all((own == shared).all() for own in known.values()),
            "scored": {
                which: {name: int(own[subset].sum()) for name, own in known.items()}
                for which, subset in self.subsets.items()
            },
            "shared_scores": {name: number(scores.corpus(name, key, shared)) for name in done},
        }

    def describe_metrics(self) -> dict[str, MetricFigures]:
        return {
            key: {
                "label": metric.label,
                "description": metric.description,
                "higher_is_better": metric.higher_is_better,
                "signature": metric.signature,
                "decimals": metric.decimals_for(
                    self.scores.corpus(s, key, self.subset) for s in self.systems
                ),
                "always_ties": self.item_scores[key].always_ties,
                "parts": [part.key for part in metric.parts],
                "weights": list(metric.weights),
                **self.sentences.describe(self.item_scores[key]),
                **self.system_levels[key][0].describe(),
                **self.accuracies.describe(key),
                "judged": self.system_levels[key][1].describe(),
            }
            for key, metric in self.scores.metrics.items()
        }

    def compare_metrics(self) -> Comparisons:
        """A few clear pairs often give two metrics the same accuracy, and then the sentences decide."""
        sentences = self.sentences.compare(self.item_scores)
        calibrated = sentences and sentences["calibrated"]
        order = [*(calibrated["order"] if calibrated else []), *self.signs]
        return {"systems": self.accuracies.compare(list(dict.fromkeys(order))), "sentences": sentences}

    def search(self) -> Search | None:
        combinations = [key for key, metric in self.scores.metrics.items() if metric.parts]
        return find_metric(self.sentences.items, self.sentences.bootstrap, self.item_scores, combinations)
