"""How often the leaderboard's tests and intervals claim too much."""

from collections.abc import Sequence

import numpy as np

from assessments.analysis.bootstrap import ALPHA
from assessments.analysis.units import number_documents
from metrics.scoring.gate import Rule, no_worse
from metrics.scoring.measuring import Statistics
from metrics.scoring.registry import MetricInfo
from metrics.scoring.significance import Resampler, compare
from metrics.scoring.table import Estimate, Scores
from metrics.scoring.ter import Ter

# The true TER of two simulated systems, and how far a document moves each one's.
TRUE_TER, DOCUMENT_EFFECT = (45, 40), 6


def estimate(pair: Sequence[Statistics], resampler: Resampler) -> Estimate:
    """The second system's, against the first."""
    first, second = ({"": draws} for draws in resampler.each(pair))
    # Both have every score, so nothing is drawn again.
    return compare(MetricInfo("", ""), {"a": first, "b": second}, "a", lambda *_: [])["b"]


def resamplers(documents: Sequence[str]) -> list[Resampler]:
    """By segment, and by document."""
    return [Resampler([""] * len(documents)), Resampler(documents)]


def false_alarms(systems: Sequence[Statistics], documents: Sequence[str], runs: int) -> np.ndarray:
    random, numbers, ways = np.random.default_rng(1), number_documents(documents), resamplers(documents)
    alarms = []
    for _ in range(runs):
        one, other = (systems[at] for at in random.choice(len(systems), 2, replace=False))
        swapped = (random.random(numbers.max() + 1) < 0.5)[numbers, None]
        pair = [Statistics(one.metric, np.where(side, one.rows, other.rows)) for side in (swapped, ~swapped)]
        alarms.append([estimate(pair, way).p <= ALPHA for way in ways])
    return np.mean(alarms, axis=0)


def false_failures(scores: Scores, documents: Sequence[str], runs: int, known: bool = True) -> float:
    """Of a gate on all these metrics, where two systems swap documents at random so that neither is worse."""
    random, numbers = np.random.default_rng(1), number_documents(documents)
    rules, failures = [Rule(key) for key in scores.metrics], 0
    for _ in range(runs):
        pair = random.choice(scores.systems, 2, replace=False)
        swapped, mixed = (random.random(numbers.max() + 1) < 0.5)[numbers, None], {}
        for key in scores.metrics:
            one, other = (scores.statistics[name, key] for name in pair)
            for name, side in (("old", swapped), ("new", ~swapped)):
                mixed[name, key] = Statistics(one.metric, np.where(side, one.rows, other.rows))
        equals = Scores(len(numbers), ["old", "new"], scores.metrics, mixed)
        failures += not all(
            verdict.passed for verdict in no_worse(equals, "old", rules, documents if known else ())
        )
    return failures / runs


def simulate(numbers: np.ndarray, random: np.random.Generator) -> list[Statistics]:
    lengths = random.integers(5, 60, len(numbers))
    difficulty, *suits = random.normal(0, DOCUMENT_EFFECT, (3, numbers.max() + 1))[:, numbers]
    rates = [
        np.clip((true + difficulty + own) / 100, 0, 1) for true, own in zip(TRUE_TER, suits, strict=True)
    ]
    return [Statistics(Ter(), np.c_[random.binomial(lengths, rate), lengths, lengths > 0]) for rate in rates]


def coverage(documents: Sequence[str], runs: int) -> np.ndarray:
    """For each way to resample: how often the intervals of a score and of a difference hold the truth."""
    random, numbers, ways = np.random.default_rng(2), number_documents(documents), resamplers(documents)
    score, difference = TRUE_TER[1], TRUE_TER[1] - TRUE_TER[0]
    held = []
    for _ in range(runs):
        pair = simulate(numbers, random)
        found = [estimate(pair, way) for way in ways]
        held.append([(_holds(e.interval, score), _holds(e.difference_interval, difference)) for e in found])
    return np.mean(held, axis=0)


def _holds(interval: tuple[float, float], truth: float) -> bool:
    return interval[0] <= truth <= interval[1]
