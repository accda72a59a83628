"""The systems of a test set side by side, read from the summaries that the worker stored."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import median
from typing import TYPE_CHECKING, Any

import numpy as np

from assessments.analysis.units import FEWEST_UNITS
from assessments.errors import InputError
from assessments.formats.tables.grid import shorten
from assessments.models import TestSet
from assessments.words import count
from metrics.models import Score, Summary
from metrics.runs.computing import domain_subsets, resampler_for
from metrics.runs.plan import Plan
from metrics.runs.scores import REPLACED, current_plan
from metrics.scoring.arrays import Ints
from metrics.scoring.measuring import Statistics
from metrics.scoring.registry import MetricInfo
from metrics.scoring.table import Coverage, Draws, Estimate, State, only_for

if TYPE_CHECKING:
    from metrics.scoring.significance import Parts, Resampler

SMALL_TEST_SET = 100


@dataclass
class Result:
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
    cells: dict[str, dict[str, Result]]  # by metric and system
    unit: str  # of the scores that cover most. One with gaps may have another
    holds_for_documents: int
    segment_count: int  # of the domain
    uneven: set[str]  # the metrics that cover other segments for one system than for another

    @cached_property
    def metrics(self) -> dict[str, MetricInfo]:
        shown = {key: cell.metric for key, cells in self.cells.items() for cell in cells.values()}
        return self.plan.metrics | shown

    def coverage(self, key: str) -> str:
        """Says so if a metric's scores are not those of all segments."""
        counts = sorted({cell.segments for cell in self.cells[key].values() if cell.estimate})
        if not counts or counts[0] == self.segment_count:
            return ""
        some = " to ".join(f"{size:,}" for size in dict.fromkeys((counts[0], counts[-1])))
        part = f"Scores are on {some} of the {self.segment_count:,} segments"
        if key in self.uneven:
            order = "The order goes by the differences from the baseline, on shared ones."
            return f"{part}, not the same for every system. {order}"
        return f"{part}."

    def ranked(self, key: str) -> list[str]:
        """Best first, and systems without a score last. Uneven scores go by their differences."""
        sign = -1 if self.metrics[key].higher_is_better else 1

        def place(name: str) -> tuple[float, float]:
            if not (estimate := self.cells[key][name].estimate):
                return np.inf, np.inf
            lead = 0 if name == self.baseline or key not in self.uneven else estimate.difference
            return np.inf if lead is None else sign * lead, sign * estimate.score

        return sorted(self.cells[key], key=place)

    def warning(self, key: str) -> str:
        return " ".join(filter(None, [self._too_small(key), self._too_few_documents(key)]))

    def _too_few_documents(self, key: str) -> str:
        if self.holds_for_documents:
            return only_for(self.holds_for_documents)
        cells = self.cells[key].items()
        names = [name for name, cell in cells if (e := cell.estimate) and e.holds_for_documents]
        subject = f"The {self.metrics[key].label} results for {shorten(', '.join(names), 200)}"
        return f"{subject} rest on under {FEWEST_UNITS} documents, and hold for these only." if names else ""

    def _too_small(self, key: str) -> str:
        """Says so if the segments are too few for this metric to tell the systems apart."""
        cells = self.cells[key].values()
        scored = max((cell.segments for cell in cells), default=0)
        where = "domain" if self.domain else "test set"
        subject = f"With {count(scored, 'scored segment')}, this {where}"
        if 0 < scored < FEWEST_UNITS:
            return f"{subject} is too small to tell systems apart. Intervals and tests need {FEWEST_UNITS}."
        differing = [e for cell in cells if (e := cell.estimate) and e.difference and e.difference_interval]
        undecided = [estimate.difference_interval or (0, 0) for estimate in differing if not estimate.verdict]
        if undecided and 2 * len(undecided) >= len(differing):
            reach = median(high - low for low, high in undecided) / 2
            return (
                f"{subject} is too small to tell {len(undecided)} of the other systems from {self.baseline} "
                f"by {self.metrics[key].label}. Chance alone can move a difference by about {reach:.2g}."
            )
        if 0 < scored < SMALL_TEST_SET:
            return f"{subject} is too small to tell close systems apart, and its intervals are rough."
        return ""


def stored_domains(test_set: TestSet) -> list[str]:
    summaries = Summary.objects.filter(score__system__test_set=test_set).exclude(domain="")
    return sorted(summaries.values_list("domain", flat=True).distinct())


def leaderboard(
    test_set: TestSet, baseline: str = "", domain: str = "", best_of: Collection[str] = ()
) -> Leaderboard:
    """The baseline is the first system unless named; without a domain, the whole test set counts.

    With `best_of`, only those systems count, and each metric's baseline is the best of them.
    """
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
    drawn = _Summaries(plan, domain, summaries)
    cells = {key: drawn.cells(info, baseline, best_of) for key, info in plan.metrics.items()}
    widest = max((draws.coverage for draws in drawn.draws.values()), key=lambda c: c.segments, default=None)
    unit, few = (widest.unit, widest.holds_for) if widest else ("", 0)
    size = test_set.segments.filter(domain=domain).count() if domain else test_set.segment_count
    uneven = {key for key, info in plan.metrics.items() if drawn.is_uneven(info)}
    return Leaderboard(plan, baseline, domain, domains, cells, unit, few, size, uneven)


class _Summaries:
    """A domain's stored draws. Systems with scores for different segments are drawn again."""

    def __init__(self, plan: Plan, domain: str, stored: dict[tuple[str, str], Summary]) -> None:
        self.plan, self.domain, self.stored = plan, domain, stored
        self.draws = {
            cell: Draws(np.frombuffer(summary.samples, "<f8"), Coverage(**summary.coverage))
            for cell, summary in stored.items()
        }
        self._measured: dict[tuple[str, str], Statistics] = {}

    def cells(self, metric: MetricInfo, baseline: str, best_of: Collection[str]) -> dict[str, Result]:
        from metrics.scoring.significance import compare

        plan, cells, systems = self.plan, {}, {}
        for name in (system.name for system in plan.systems if not best_of or system.name in best_of):
            state = plan.state(name, metric.key)
            parts = {key: self.draws[name, key] for key in metric.leaves if (name, key) in self.draws}
            if not state.done:
                cells[name] = Result(metric, state)
            elif parts.keys() != set(metric.leaves):
                cells[name] = Result(metric, plan.unfinished)
            elif not (scored := min(part.coverage.segments for part in parts.values())):
                cells[name] = Result(metric, State("impossible", "No segment of this domain has a score."))
            else:
                systems[name] = parts
                details = {} if metric.parts else self.stored[name, metric.key].details
                cells[name] = Result(metric, state, None, scored, details)
        if best_of and systems:
            pick = max if metric.higher_is_better else min
            baseline = pick(
                systems, key=lambda name: metric.evaluate(lambda key: systems[name][key].values[0])
            )
        try:
            estimates = compare(metric, systems, baseline, self._redraw)
        except Score.DoesNotExist:
            return dict.fromkeys(cells, Result(metric, REPLACED))
        shown = metric.shown_for(estimate.score for estimate in estimates.values())
        return {
            name: replace(cell, metric=shown, estimate=estimates.get(name)) for name, cell in cells.items()
        }

    def is_uneven(self, metric: MetricInfo) -> bool:
        """A system that lacks a part of a combination has no score, so its other parts do not count."""
        covered = set()
        for system in self.plan.systems:
            parts = (self.draws.get((system.name, key)) for key in metric.leaves)
            digests = [draws.coverage.digest for draws in parts if draws and draws.coverage.segments]
            if len(digests) == len(metric.leaves):
                covered.add(tuple(digests))
        return len(covered) > 1

    def _redraw(self, systems: Sequence[str], keys: Sequence[str]) -> list["Parts"]:
        return self._resampler.shared(
            [{key: self._statistics(name, key) for key in keys} for name in systems]
        )

    def _statistics(self, name: str, key: str) -> Statistics:
        if (name, key) not in self._measured:
            stored = Score.objects.get(pk=self.plan.scores[name, key].pk).statistics
            self._measured[name, key] = self.plan.statistics(key, stored).of(self._subset)
        return self._measured[name, key]

    @cached_property
    def _subset(self) -> Ints | None:
        return domain_subsets(self.plan.test_set)[self.domain] if self.domain else None

    @cached_property
    def _resampler(self) -> "Resampler":
        return resampler_for(self.plan.test_set.documents(), self._subset)
