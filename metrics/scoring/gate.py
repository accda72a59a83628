"""Whether a system is good enough to pass. `evalsite score` and the API both go by this."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from assessments.analysis.units import ALPHA, FEWEST_UNITS
from assessments.errors import InputError
from metrics.scoring.registry import MetricInfo
from metrics.scoring.table import Estimate, Scores

WORST_SHOWN = 5


@dataclass(frozen=True)
class Rule:
    """No worse than the baseline: by more than `drop`, or without one, significantly."""

    key: str
    drop: float | None = None

    @classmethod
    def parse(cls, term: str) -> "Rule":
        key, equals, drop = term.partition("=")
        if equals and parse_bound(drop) < 0:
            raise InputError(f"A drop is how much worse {key} may get, so it is 0 or more, not {drop}.")
        return cls(key, parse_bound(drop) if equals else None)


@dataclass(frozen=True)
class Setback:
    segment: int  # from 1
    score: float
    baseline_score: float


@dataclass
class Verdict:
    system: str
    metric: str
    allowed_drop: float | None
    drop: float  # on the segments that both have a score for. Below 0, it got better
    segments: int
    p: float | None  # without an allowed drop. Corrected for all such tests of one gate
    missing: int = 0  # the segments that only the baseline has a score for
    passed: bool = True
    reason: str = ""
    worst: list[Setback] = field(default_factory=list)


def parse_bound(text: str) -> float:
    try:
        if math.isfinite(number := float(text)):
            return number
    except ValueError:
        pass
    raise InputError(f"A gate needs a number, not “{text}”.")


def check_required(metric: MetricInfo, required: float) -> None:
    """A gate that always passes, or always fails, guards nothing."""
    worst, best = _reach(metric)
    if _drop(metric, worst, required) <= 0:
        raise InputError(
            f"No {metric.key} score is worse than {required:g}, so that gate could never fail.",
            f"To allow a drop from a baseline, give --baseline NAME --no-worse {metric.key}=DROP.",
        )
    if _drop(metric, best, required) > 0:
        raise InputError(f"No {metric.key} score is as good as {required:g}, so that gate could never pass.")


def misses(metric: MetricInfo, score: float, required: float) -> bool:
    return _drop(metric, score, required) > 0


def no_worse(
    scores: Scores, baseline: str, rules: Iterable[Rule], documents: Sequence[str] = ()
) -> list[Verdict]:
    """For each rule and each system but the baseline. All their scores must be done."""
    from assessments.analysis.significance import holm
    from metrics.scoring.significance import compare_scores

    rules, systems = list(dict.fromkeys(rules)), [name for name in scores.systems if name != baseline]
    if not systems:
        raise InputError(f"A gate needs a system to compare with {baseline}.")
    metrics = {rule.key: scores.metrics[rule.key] for rule in rules}
    leaves = {key for metric in metrics.values() for key in metric.leaves}
    statistics = {cell: found for cell, found in scores.statistics.items() if cell[1] in leaves}
    estimates = compare_scores(replace(scores, metrics=metrics, statistics=statistics), baseline, documents)
    verdicts = [
        _measure(metrics[rule.key], rule, name, estimates[rule.key][name], estimates[rule.key][baseline])
        for name in systems
        for rule in rules
    ]
    # Or each further metric would be one more chance to fail a system that is as good.
    tested = [verdict for verdict in verdicts if verdict.p is not None]
    for verdict, p in zip(tested, holm(np.array([verdict.p for verdict in tested])), strict=True):
        verdict.p = float(p)
    for verdict in verdicts:
        _decide(verdict, baseline)
        _allow_for_gaps(verdict, scores, baseline)
        if not verdict.passed:
            verdict.worst = _worst(scores, verdict.system, baseline, metrics[verdict.metric])
    return verdicts


def _measure(metric: MetricInfo, rule: Rule, name: str, own: Estimate, baseline: Estimate) -> Verdict:
    if own.difference is None or not own.shared_segments:
        raise InputError(f"{name} and the baseline have no segment in common that {metric.key} has scored.")
    if rule.drop is None and own.p is None:
        raise InputError(
            f"A test needs {FEWEST_UNITS} scored segments, so this gate could never fail. "
            f"Give the drop that you allow, as in {metric.key}=1."
        )
    if rule.drop and rule.drop >= _drop(metric, _reach(metric)[0], baseline.score):
        raise InputError(
            f"The baseline's {metric.key} is {baseline.score:.4g} and cannot drop by more than "
            f"{rule.drop:g}, so that gate could never fail."
        )
    drop = _drop(metric, own.difference, 0)
    return Verdict(
        name, metric.key, rule.drop, drop, own.shared_segments, own.p if rule.drop is None else None
    )


def _decide(verdict: Verdict, baseline: str) -> None:
    if verdict.drop <= 0:
        verdict.reason = f"Its {verdict.metric} is no worse than {baseline}'s."
        return
    if verdict.p is None:
        allowed = verdict.allowed_drop or 0
        verdict.passed = verdict.drop <= allowed or math.isclose(verdict.drop, allowed)
        because = f"{'within' if verdict.passed else 'more than'} the {allowed:g} allowed"
    else:
        verdict.passed = verdict.p > ALPHA
        because = f"which chance {'can' if verdict.passed else 'cannot'} explain (p = {verdict.p:.2g})"
    verdict.reason = f"Its {verdict.metric} is worse than {baseline}'s by {verdict.drop:.4g}, {because}."


def _allow_for_gaps(verdict: Verdict, scores: Scores, baseline: str) -> None:
    """The segments that a metric could not score for a new system may be the very ones that got worse."""
    own, before = (np.isnan(scores.segments(name, verdict.metric)) for name in (verdict.system, baseline))
    verdict.missing = int((own & ~before).sum())
    if verdict.segments < scores.segment_count:
        verdict.reason += f" That holds for {verdict.segments:,} of {scores.segment_count:,} segments."
    if verdict.missing:
        verdict.passed = False
        lack = f"It has no {verdict.metric} score for {verdict.missing:,} of {baseline}'s scored segments."
        verdict.reason = f"{lack} {verdict.reason}"


def _worst(scores: Scores, name: str, baseline: str, metric: MetricInfo) -> list[Setback]:
    own, before = scores.segments(name, metric.key), scores.segments(baseline, metric.key)
    drops = before - own if metric.higher_is_better else own - before
    order = np.argsort(-drops, kind="stable")[:WORST_SHOWN].tolist()
    return [Setback(at + 1, float(own[at]), float(before[at])) for at in order if drops[at] > 0]


def _drop(metric: MetricInfo, score: float, before: float) -> float:
    return before - score if metric.higher_is_better else score - before


def _reach(metric: MetricInfo) -> tuple[float, float]:
    """Its worst and its best possible score."""
    low, high = metric.reach
    return (low, high) if metric.higher_is_better else (high, low)
