"""The two measures of WMT's metrics task: soft pairwise accuracy (Thompson et al. 2024) and acc_eq
(Deutsch et al. 2023)."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from assessments.analysis.bootstrap import ALPHA, Bootstrap, interval, ratio, widening
from assessments.analysis.verdicts import Floats, Mask
from metrics.meta.comparison import compare, is_positive
from metrics.meta.differences import Differences
from metrics.meta.figures import Accuracies, SystemComparison
from metrics.meta.permutation import PermutationTest
from metrics.meta.preference import sharing

# Each resample redoes a test for every pair and metric. So many bundles give its spread to within 3%.
MOST_BUNDLES = 500
UNKNOWN: Accuracies = {
    "soft_pairwise_accuracy": None,
    "soft_pairwise_accuracy_interval": None,
    "soft_pairwise_accuracy_baseline": None,
    "acc_eq": None,
    "acc_eq_interval": None,
    "acc_eq_baseline": None,
    "acc_eq_threshold": None,
    "accuracy_pairs": 0,
    "accuracy_segments": 0,
    "accuracy_reason": "",
}


@dataclass(frozen=True)
class Measured:
    figures: Accuracies
    soft: Floats  # draws, as are the next
    siding: Floats  # entries on which it sides with the people, less those against them


class Standard:
    """The people's side of both measures, which all metrics with scores for these entries share."""

    def __init__(self, people: Differences, bootstrap: Bootstrap) -> None:
        self.people, self.bootstrap = people, bootstrap
        self.test = PermutationTest(people, bootstrap)
        self.p, self.resampled = self.test.p_values(people), self.test.resampled(people)
        self.side = people.side
        self.tied = self.side == 0
        self.entries = np.bincount(people.segment, minlength=len(bootstrap.units.of_segment))
        self.size = bootstrap.units.effective(self.entries)
        # No metric that is blind to quality can expect more than one that is always undecided.
        self.blind = self._soft(0.5, 0.5)
        self.always_tied = float(self._mean_over_segments(self.tied)[0])

    def measure(self, scores: Floats) -> Measured:
        metric = self.people.by_scores(scores)
        soft = self._soft(self.test.p_values(metric), self.test.resampled(metric))
        siding = metric.side * self.side
        sizes = np.abs(metric.lead, out=metric.lead)  # They are as large as the study.
        threshold = self._best_threshold(sizes, siding > 0, metric.rounding)
        beyond = sizes > threshold + metric.rounding
        acc_eq = self._mean_over_segments((beyond & (siding > 0)) | (~beyond & self.tied))
        figures: Accuracies = {
            "soft_pairwise_accuracy": float(soft[0]),
            "soft_pairwise_accuracy_interval": interval(soft, self.size),
            "soft_pairwise_accuracy_baseline": float(self.blind[0]),
            "acc_eq": float(acc_eq[0]),
            "acc_eq_interval": interval(acc_eq, self.size),
            "acc_eq_baseline": self.always_tied,
            "acc_eq_threshold": threshold,
            "accuracy_pairs": len(metric.pairs),
            "accuracy_segments": int(np.count_nonzero(self.entries)),
            "accuracy_reason": "",
        }
        return Measured(figures, soft, self._mean_over_segments(siding))

    def beats_chance(self, metric: Measured, tried: int) -> bool:
        """A coin gets a few pairs of systems right too, so the single segments must bear it out.

        That test allows for the metrics tried. The lead itself is skewed, so only its falls count against it.
        """
        if not is_positive(metric.siding, self.size, tried):
            return False
        lead = metric.soft - self.blind
        return bool(lead[0] > 0 and ((lead[0] - lead[1:]) * widening(self.size) >= lead[0]).mean() <= ALPHA)

    def _soft(self, p: Floats | float, resampled: Floats | float) -> Floats:
        """Both ways round count: with ties the two p-values add up to over 1, and names must not matter."""
        rough = np.abs(self.resampled - resampled).mean(axis=1, dtype=float)
        # Far out in the tails the approximation still moves, where no count of permutations would.
        return np.minimum(1 - np.abs(self.p - p).mean() - (rough - rough[0]).round(4), 1)

    def _mean_over_segments(self, values: np.ndarray) -> Floats:
        shares = np.bincount(self.people.segment, values, len(self.entries)) / self.entries.clip(min=1)
        return ratio(*self.bootstrap.sums(np.column_stack([shares, self.entries > 0])).T)

    def _best_threshold(self, sizes: Floats, right: Mask, least: float) -> float:
        """The lowest of the best. Raising it wins the people's ties, and loses the sides that were right."""
        (won, gains), (lost, losses) = (self._running(sizes, among) for among in (self.tied, right))
        limits = np.append(0, won)
        gain = gains[won.searchsorted(limits + least, "right")]
        gain -= losses[lost.searchsorted(limits + least, "right")]
        return float(limits[(gain >= gain.max() - 1e-9).argmax()])

    def _running(self, sizes: Floats, among: Mask) -> tuple[Floats, Floats]:
        """Those sizes in order, and the weight before each. A segment's entries weigh 1 together."""
        sizes, most = sizes[among], self.entries.max()
        if np.isin(self.entries, (0, most)).all():  # Sorting alone is several times faster.
            sizes.sort()
            return sizes, np.linspace(0, len(sizes) / most, len(sizes) + 1)
        order = sizes.argsort()
        return sizes[order], np.append(0, np.cumsum(1 / self.entries[self.people.segment[among][order]]))


class AccuracyLevel:
    """`scores` has each metric's as `[system, judged segment]`, higher being better and NaN for none.

    `differences` gives the people's among some systems. A reference takes part where a metric scores it.
    """

    def __init__(
        self,
        differences: Callable[[Mask], Differences],
        scores: Mapping[str, Floats],
        systems: Sequence[str],
        references: Mask,
        bootstrap: Bootstrap,
    ) -> None:
        self.differences, self.scores, self.systems = differences, scores, systems
        self.references = references
        self.bootstrap = Bootstrap(bootstrap.units, len(bootstrap.weights) - 1, most_bundles=MOST_BUNDLES)
        self._described: dict[str, Accuracies] = {}
        self._people: dict[bytes, Differences] = {}
        self._standard: tuple[bytes, Standard] | None = None
        self._measured: dict[tuple[str, bytes], Measured] = {}

    def describe(self, key: str) -> Accuracies:
        if key not in self._described:
            systems = self._systems_of(key)
            self._described[key] = (
                {**UNKNOWN, "accuracy_reason": reason}
                if (reason := self._obstacle(key, systems))
                else self._measure(key, systems, self._covered(key, systems)).figures
            )
        return self._described[key]

    def compare(self, keys: Sequence[str]) -> SystemComparison | None:
        """By soft pairwise accuracy, on what all of them have scored. Of two equals the earlier one leads."""
        figures = {key: self.describe(key) for key in keys}
        keys = [key for key in keys if figures[key]["accuracy_pairs"]]
        keys = [key for key in keys if figures[key]["soft_pairwise_accuracy_interval"]] or keys
        if not keys:
            return None
        systems = np.asarray(np.all([self._systems_of(key) for key in keys], axis=0))
        keys, segments = sharing({key: self._covered(key, systems) for key in keys}, self.scores)
        if not keys:
            return None
        measured = {key: self._measure(key, systems, segments) for key in keys}
        standard = self._standard_for(systems, segments)
        self._people, self._standard = {}, None  # All is measured, and the report needs the memory.
        compared = compare({key: one.soft for key, one in measured.items()}, standard.size, standard.blind)
        assert compared
        return {
            **compared,
            "above_baseline": [k for k in compared["order"] if standard.beats_chance(measured[k], len(keys))],
            "intervals": {key: interval(one.soft, standard.size) for key, one in measured.items()},
            "systems": len(standard.people.systems),
            "pairs": len(standard.people.pairs),
            "segments": int(segments.sum()),
        }

    def _systems_of(self, key: str) -> Mask:
        return np.asarray(~(self.references & np.isnan(self.scores[key]).all(axis=1)))

    def _among(self, systems: Mask) -> Differences:
        if systems.tobytes() not in self._people:
            self._people[systems.tobytes()] = self.differences(systems)
        return self._people[systems.tobytes()]

    def _obstacle(self, key: str, systems: Mask) -> str:
        people = self._among(systems)
        if not len(people):
            return "It takes two systems besides references, with segments that were judged for all of them."
        if lacking := [self.systems[at] for at in people.systems if np.isnan(self.scores[key][at]).all()]:
            whose = "any system" if len(lacking) == len(people.systems) else ", ".join(lacking)
            return f"It has no scores for the judged segments of {whose}."
        return "" if self._covered(key, systems).any() else "No judged segment has a score for every system."

    def _covered(self, key: str, systems: Mask) -> Mask:
        """The segments on which the metric has scored all that people compared."""
        people, scores = self._among(systems), self.scores[key]
        covered = np.zeros(scores.shape[1], dtype=bool)
        covered[people.segments] = True
        if np.isnan(scores[people.systems]).any():
            covered[people.segment[np.isnan(people.by_scores(scores).lead)]] = False
        return covered

    def _standard_for(self, systems: Mask, segments: Mask) -> Standard:
        """Only the last is kept, since most metrics share one and each is as large as the study."""
        where, people = systems.tobytes() + segments.tobytes(), self._among(systems)
        if not self._standard or self._standard[0] != where:
            self._standard = where, Standard(people.where(segments[people.segment]), self.bootstrap)
        return self._standard[1]

    def _measure(self, key: str, systems: Mask, segments: Mask) -> Measured:
        where = key, systems.tobytes() + segments.tobytes()
        if where not in self._measured:
            self._measured[where] = self._standard_for(systems, segments).measure(self.scores[key])
        return self._measured[where]
