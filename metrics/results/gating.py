"""The gate, on a test set's stored scores."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from assessments.errors import InputError
from assessments.texts.searching import texts_at
from metrics.runs.plan import Plan
from metrics.runs.scores import scores_of
from metrics.scoring.gate import Rule, no_worse


class NoScore(InputError):
    """Waiting will not bring it."""


def gate(plan: Plan, system: str, baseline: str, rules: Sequence[Rule]) -> list[dict[str, Any]] | None:
    """The verdicts, with the texts of their worst segments. None while a score is still to come."""
    test_set, names = plan.test_set, list(dict.fromkeys([baseline, system]))
    scores = scores_of(plan, names, [rule.key for rule in rules])
    runs = test_set.runs.select_related("metric", "job")
    if {run.metric.key for run in runs if run.is_pending} & {
        k for m in scores.metrics.values() for k in m.leaves
    }:
        return None
    states = {(name, rule.key): scores.state(name, rule.key) for name in names for rule in rules}
    for (name, key), state in states.items():
        if state.status in ("failed", "impossible"):
            raise NoScore(f"{name} has no {key} score. {state.reason}")
    if not all(state.done for state in states.values()):
        return None
    verdicts = [asdict(verdict) for verdict in no_worse(scores, baseline, rules, test_set.documents())]
    worst = [setback for verdict in verdicts for setback in verdict["worst"]]
    numbers, ids = [one["segment"] for one in worst], {one.name: one.pk for one in plan.systems}
    sources = dict(test_set.segments.filter(number__in=numbers).values_list("number", "source"))
    texts = texts_at([ids[system], ids[baseline]], numbers)
    for one, number in zip(worst, numbers, strict=True):
        one["source"] = sources.get(number, "")
        one["translation"] = texts.get((ids[system], number), "")
        one["baseline_translation"] = texts.get((ids[baseline], number), "")
    return verdicts
