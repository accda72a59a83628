"""Intervals and paired tests for corpus scores. Import it late: SciPy would slow every start."""

import hashlib
import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

import numpy as np
from scipy import special

from assessments.analysis import bootstrap
from assessments.analysis.bootstrap import ALPHA, Bootstrap
from assessments.analysis.significance import holm
from assessments.analysis.units import Units, number_documents
from assessments.analysis.verdicts import Mask
from metrics.scoring.arrays import Floats
from metrics.scoring.measuring import Statistics
from metrics.scoring.registry import MetricInfo
from metrics.scoring.table import Coverage, Draws, Estimate, Scores

SMALLEST_P = 1e-6

Parts = Mapping[str, Draws]  # one system's, by measured metric
Redraw = Callable[[Sequence[str], Sequence[str]], list[Parts]]
"""Takes systems and measured metrics, and gives `Resampler.shared` of them."""


class Resampler:
    """For segments with these documents, where "" is none."""

    def __init__(self, documents: Sequence[str]) -> None:
        self.documents = number_documents(documents)
        self._coverages: dict[tuple[bytes, bool], Coverage] = {}

    @cached_property
    def _by_document(self) -> Bootstrap:
        return Bootstrap(Units.of(self.documents))

    @cached_property
    def _by_segment(self) -> Bootstrap:
        return Bootstrap(Units.segments(len(self.documents)))

    def each(self, measured: Sequence[Statistics]) -> list[Draws]:
        """Each on the segments that it has scored, by the unit that those allow."""
        return self._draw(measured, [self._coverage(found.scored) for found in measured])

    def shared(self, systems: Sequence[Mapping[str, Statistics]]) -> list[Parts]:
        """Each metric on the segments that it has scored for all these systems, and all by one unit."""
        masks = {key: np.all([system[key].scored for system in systems], axis=0) for key in systems[0]}
        by_document = len({self._coverage(mask).drawn_from for mask in masks.values()}) == 1
        coverages = [self._coverage(mask, by_document) for mask in masks.values()]
        measured = [system[key].only(mask) for system in systems for key, mask in masks.items()]
        drawn = iter(self._draw(measured, coverages * len(systems)))
        return [{key: next(drawn) for key in masks} for _ in systems]

    def _coverage(self, scored: Mask, by_document: bool = True) -> Coverage:
        key = np.packbits(scored).tobytes(), by_document
        if key not in self._coverages:
            units = Units.of(self.documents[scored]) if by_document else Units.segments(int(scored.sum()))
            whole = self._by_document if units.enough_documents else self._by_segment
            self._coverages[key] = Coverage(
                int(scored.sum()),
                hashlib.sha256(key[0]).hexdigest()[:32],
                units.name,
                Units.of(self.documents[scored]).holds_for,
                units.effective(),
                whole.units.count,
            )
        return self._coverages[key]

    def _draw(self, measured: Sequence[Statistics], coverages: Sequence[Coverage]) -> list[Draws]:
        drawn = {}
        for count in {coverage.drawn_from for coverage in coverages}:
            whole = self._by_segment if count == len(self.documents) else self._by_document
            places = [at for at, coverage in enumerate(coverages) if coverage.drawn_from == count]
            for at, sums in zip(places, whole.sums_of_each(measured[at].rows for at in places), strict=True):
                drawn[at] = Draws(measured[at].score(sums), coverages[at])
        return [drawn[at] for at in range(len(measured))]


def compare_scores(
    scores: Scores, baseline: str, documents: Sequence[str] = ()
) -> dict[str, dict[str, Estimate]]:
    """`compare` under every metric of a table in which every score is done."""
    resampler, measured = Resampler(documents or [""] * scores.segment_count), scores.statistics
    drawn = dict(zip(measured, resampler.each(list(measured.values())), strict=True))

    def redraw(systems: Sequence[str], keys: Sequence[str]) -> list[Parts]:
        return resampler.shared([{key: measured[name, key] for key in keys} for name in systems])

    def parts(metric: MetricInfo) -> dict[str, Parts]:
        return {name: {key: drawn[name, key] for key in metric.leaves} for name in scores.systems}

    return {key: compare(metric, parts(metric), baseline, redraw) for key, metric in scores.metrics.items()}


def compare(
    metric: MetricInfo, systems: Mapping[str, Parts], baseline: str, redraw: Redraw
) -> dict[str, Estimate]:
    """Each system's estimate under one metric. Verdicts allow for testing all of them at once."""

    def paired(*names: str) -> list[Draws]:
        """The given draws serve unless they are of different segments or units."""
        given = [systems[name] for name in names]
        kinds = {(key, draws.coverage) for parts in given for key, draws in parts.items()}
        alike = len(kinds) == len(given[0]) and len({coverage.drawn_from for _, coverage in kinds}) == 1
        return [_combined(metric, parts) for parts in (given if alike else redraw(names, list(given[0])))]

    estimates = {name: _estimate(metric, *paired(name)) for name in systems}
    for name, estimate in estimates.items():
        if baseline in systems and name != baseline:
            _add_difference(estimate, *paired(name, baseline))
    tested = [estimate for estimate in estimates.values() if estimate.p is not None]
    for estimate, p in zip(tested, holm(np.array([estimate.p for estimate in tested])), strict=True):
        estimate.adjusted_p = float(p)
        if p <= ALPHA and estimate.difference:
            estimate.verdict = "better" if (estimate.difference > 0) == metric.higher_is_better else "worse"
    return estimates


def _combined(metric: MetricInfo, parts: Parts) -> Draws:
    """A combination is as sure as the part with the least behind it."""
    coverage = min((draws.coverage for draws in parts.values()), key=lambda found: found.segments)
    return Draws(metric.evaluate(lambda key: parts[key].values), coverage)


def _estimate(metric: MetricInfo, draws: Draws) -> Estimate:
    values, coverage = draws.values, draws.coverage
    interval = _interval(values, coverage.size, bootstrap.rounding(values), metric.bounds)
    return Estimate(float(values[0]), interval, coverage.unit, coverage.holds_for)


def _add_difference(estimate: Estimate, own: Draws, baseline: Draws) -> None:
    coverage = own.coverage
    estimate.shared_segments = coverage.segments
    if not coverage.segments:
        return
    estimate.unit, estimate.holds_for_documents = coverage.unit, coverage.holds_for
    rounding = bootstrap.rounding(np.concatenate([own.values, baseline.values]))
    difference = own.values - baseline.values
    difference[abs(difference) <= rounding] = 0
    estimate.difference = float(difference[0])
    estimate.difference_interval = _interval(difference, coverage.size, rounding)
    estimate.p = _p_value(difference, coverage.size, rounding)


def _spread(draws: Floats) -> float:
    """From the least to the greatest that is not NaN."""
    return float(np.fmax.reduce(draws) - np.fmin.reduce(draws))


def _interval(
    draws: Floats, size: float, rounding: float, bounds: tuple[float, float] = (-math.inf, math.inf)
) -> tuple[float, float] | None:
    # A share that never varies gets a margin, which means something only on a scale with two ends.
    if math.isinf(scale := bounds[1] - bounds[0]):
        if size and _spread(draws) <= rounding:
            return float(draws[0]), float(draws[0])
        scale = 1
    ends = bootstrap.interval(draws / scale, size, bounds[0] / scale, bounds[1] / scale)
    return (scale * ends[0], scale * ends[1]) if ends else None


def _p_value(difference: Floats, size: float, rounding: float) -> float | None:
    spread = _spread(difference)
    # Where every unit differs alike, the sign test says all that there is to say.
    if size and spread <= rounding:
        return max(0.5 ** (size - 1), SMALLEST_P) if difference[0] else 1.0
    p = bootstrap.p_value(difference / spread, size) if size else None
    if p is None or p > 1.5 / np.isfinite(difference).sum():
        return p
    # Counting cannot go below 0.001, which no system could survive when corrected for over 50 of them.
    # Beyond the last resample, Student's curve takes over.
    t = abs(difference[0]) / np.nanstd(difference) * math.sqrt(1 - 1 / size)
    return min(p, max(2 * float(special.stdtr(size - 1, -t)), SMALLEST_P))
