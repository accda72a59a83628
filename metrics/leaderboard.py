"""The systems of a test set side by side, read from the summaries that the worker stored."""

from dataclasses import dataclass, field
from statistics import median
from typing import Any

import numpy as np

from assessments.errors import InputError
from assessments.models import TestSet
from metrics.models import Summary
from metrics.plan import Plan
from metrics.scores import current_plan
from metrics.scoring.registry import MetricInfo
from metrics.scoring.significance import FEWEST_SEGMENTS, Estimate, compare
from metrics.scoring.table import State
from metrics.storage import from_bytes

SMALL_TEST_SET = 100


@dataclass
class Cell:
    metric: MetricInfo
    state: State
    estimate: Estimate | None = None
    segments: int = 0  # how many have a score
    details: dict[str, Any] = field(default_factory=dict)


@dataclass
class Leaderboard:
    plan: Plan
    baseline: str
    domain: str
    domains: list[str]
    cells: dict[str, dict[str, Cell]]  # by metric and system

    @property
    def metrics(self) -> dict[str, MetricInfo]:
        return self.plan.metrics

    def ranked(self, key: str) -> list[str]:
        """Best first, and systems without a score last."""
        sign = -1 if self.metrics[key].higher_is_better else 1
        cells = self.cells[key]
        return sorted(cells, key=lambda name: sign * e.score if (e := cells[name].estimate) else np.inf)

    def warning(self, key: str) -> str:
        """Says so if the segments are too few for this metric to tell the systems apart."""
        cells = self.cells[key].values()
        count = max((cell.segments for cell in cells), default=0)
        where = "domain" if self.domain else "test set"
        subject = f"With {count:,} scored segment{'s' * (count != 1)}, this {where}"
        if 0 < count < FEWEST_SEGMENTS:
            return (
                f"{subject} is too small to tell systems apart. Intervals and tests need {FEWEST_SEGMENTS}."
            )
        differing = [e for cell in cells if (e := cell.estimate) and e.difference and e.difference_interval]
        undecided = [estimate.difference_interval or (0, 0) for estimate in differing if not estimate.verdict]
        if undecided and 2 * len(undecided) >= len(differing):
            reach = median(high - low for low, high in undecided) / 2
            return (
                f"{subject} is too small to tell {len(undecided)} of the other systems from {self.baseline} "
                f"by {self.metrics[key].label}. Chance alone can move a difference by about {reach:.2g}."
            )
        if 0 < count < SMALL_TEST_SET:
            return f"{subject} is too small to tell close systems apart, and its intervals are rough."
        return ""


def stored_domains(test_set: TestSet) -> list[str]:
    summaries = Summary.objects.filter(score__system__test_set=test_set).exclude(domain="")
    return sorted(summaries.values_list("domain", flat=True).distinct())


def leaderboard(test_set: TestSet, baseline: str = "", domain: str = "") -> Leaderboard:
    """The baseline is the first system unless named; without a domain, the whole test set counts."""
    plan = current_plan(test_set)
    systems = [system.name for system in plan.systems]
    if baseline and baseline not in systems:
        raise InputError(f"The test set has no system called “{baseline}”.")
    baseline = baseline or next(iter(systems), "")
    stored = Summary.objects.filter(score__system__test_set=test_set)
    domains = stored_domains(test_set)
    if domain and domain not in domains and not plan.has_work:
        raise InputError(f"There are no scores for a domain called “{domain}”.")
    by_score = {summary.score_id: summary for summary in stored.filter(domain=domain)}
    summaries = {cell: by_score[score.pk] for cell, score in plan.scores.items() if score.pk in by_score}
    cells = {key: _column(plan, info, summaries, baseline) for key, info in plan.metrics.items()}
    return Leaderboard(plan, baseline, domain, domains, cells)


def _column(
    plan: Plan, metric: MetricInfo, summaries: dict[tuple[str, str], Summary], baseline: str
) -> dict[str, Cell]:
    cells, samples = {}, {}
    for name in (system.name for system in plan.systems):
        state = plan.state(name, metric.key)
        parts = {key: summaries[name, key] for key in metric.leaves if (name, key) in summaries}
        if not state.done:
            cells[name] = Cell(metric, state)
        elif parts.keys() != set(metric.leaves):
            cells[name] = Cell(metric, plan.unfinished)
        elif not (count := min(part.segments for part in parts.values())):
            cells[name] = Cell(metric, State("impossible", "No segment of this domain has a score."))
        else:
            samples[name] = metric.evaluate(
                {key: from_bytes(part.samples) for key, part in parts.items()}.get
            )
            cells[name] = Cell(metric, state, None, count, {} if metric.parts else parts[metric.key].details)
    for name, estimate in compare(samples, baseline, metric.higher_is_better).items():
        cells[name].estimate = estimate
    return cells
