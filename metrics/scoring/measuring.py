"""Runs a metric over many hypotheses: each distinct one once, on every core."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from assessments.errors import InputError
from assessments.words import count
from metrics.scoring.arrays import Floats, Ints, Numbers, compact
from metrics.scoring.base import Context, ImportedMetric, MeanMetric, Metric, signature

BATCH = 500


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Statistics:
    """A row for each segment: the metric's statistics, then 1 if the segment has a score.

    A segment without a score is all zeros, so it drops out of any sum.
    """

    metric: Metric
    rows: Numbers

    @classmethod
    def of_scores(cls, key: str, scores: Floats) -> "Statistics":
        """From the segment scores of another tool, with NaN for none."""
        scored = ~np.isnan(scores)
        return cls(ImportedMetric(key), np.column_stack([np.nan_to_num(scores), scored, scored]))

    @cached_property
    def segment_scores(self) -> Floats:
        scores = self.metric.segment_score(self.rows[:, :-1].astype(float))
        return np.where(self.scored, scores, np.nan)

    @property
    def scored(self) -> Numbers:
        return self.rows[:, -1] > 0

    def only(self, kept: Numbers) -> "Statistics":
        """As if no segment outside this mask had a score."""
        return Statistics(self.metric, self.rows * kept[:, None])

    def of(self, subset: Any) -> "Statistics":
        """The rows of some segments, or all for None."""
        return self if subset is None else Statistics(self.metric, self.rows[subset])

    def deal(self, systems: int) -> list["Statistics"]:
        """Separate the rows of so many systems that take turns."""
        return [Statistics(self.metric, self.rows[first::systems].copy()) for first in range(systems)]

    def totals(self, subset: Any = None) -> Floats:
        return np.asarray(np.einsum("ij->j", self.of(subset).rows, dtype=float))

    def score(self, totals: Numbers) -> Floats:
        """The corpus score of sums of rows; NaN where they hold no scored segment."""
        return np.where(totals[..., -1] > 0, self.metric.corpus_score(totals[..., :-1]), np.nan)

    def details(self) -> dict[str, Any]:
        return self.metric.details(self.totals()[:-1])


def by_segment(references: Sequence[Sequence[str | None]]) -> list[list[str]]:
    """From one list a reference to one list a segment."""
    return [present(texts) for texts in zip(*references, strict=True)]


def present(references: Iterable[str | None]) -> list[str]:
    """An empty reference is a missing one."""
    return [text for text in references if text and text.strip()]


def describe_gaps(segments: int, reason: str) -> str:
    return f"It failed on {count(segments, 'segment')}. {reason}"


def in_full(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"


class PreparedMetric:
    """A metric that has taken in its context, ready for any number of hypotheses."""

    def __init__(
        self, metric: Metric, context: Context, explain: Callable[[Exception], str] = in_full
    ) -> None:
        self.metric, self._explain = metric, explain
        self.signature = signature(metric, context)
        self._count = metric.counter(context)
        self._scorable = np.ones(context.size, bool)
        if metric.uses_references:
            self._scorable = np.array([bool(texts) for texts in context.references])
        self._error: Exception | None = None  # the latest that a segment raised

    @property
    def _failure(self) -> str:
        return "It gave no number." if self._error is None else self._explain(self._error)

    def gaps(self, measured: Statistics, segments: Ints | slice = slice(None)) -> str:
        """Says so if the metric failed on some of a system's rows, which belong to these segments."""
        failed = int(self._scorable[segments].sum() - measured.scored.sum())
        return describe_gaps(failed, self._failure) if failed else ""

    def measure_systems(self, systems: Sequence[Sequence[str]]) -> list[Statistics]:
        texts = [text for translations in zip(*systems, strict=True) for text in translations]
        segments = np.arange(len(self._scorable)).repeat(len(systems))
        return self.measure(texts, segments).deal(len(systems))

    def measure(self, texts: Sequence[str], segments: Ints, threads: int = 0) -> Statistics:
        """A row for each text. Fastest when the texts of a segment are next to each other."""

        def measure_batch(start: int) -> Numbers:
            return self._measure_batch(texts[start : start + BATCH], segments[start : start + BATCH])

        starts = range(0, len(texts), BATCH)
        threads = min(threads or usable_cores(), len(starts)) if self.metric.threaded else 1
        if threads > 1:
            with ThreadPoolExecutor(threads) as pool:
                batches = list(pool.map(measure_batch, starts))
        else:
            batches = [measure_batch(start) for start in starts]
        # A batch without any reference does not know how many statistics there are.
        width = max((batch.shape[1] for batch in batches), default=1)
        if width == 1:
            raise InputError("There is nothing to score against: every reference is empty.")
        rows = [np.broadcast_to(batch, (len(batch), width)) for batch in batches]
        measured = Statistics(self.metric, np.concatenate(rows))
        if not measured.scored.any():
            raise InputError(f"{self.metric.label} failed on every segment. {self._failure}")
        return measured

    def _measure_batch(self, texts: Sequence[str], segments: Ints) -> Numbers:
        distinct: dict[tuple[str, int], int] = {}
        scorable = self._scorable[segments].tolist()
        places = [
            distinct.setdefault((text, segment), len(distinct)) if possible else -1
            for text, segment, possible in zip(texts, segments.tolist(), scorable, strict=True)
        ]
        if not distinct:
            return np.zeros((len(texts), 1), np.uint8)
        counted = self._count_apart([text for text, _ in distinct], np.array([at for _, at in distinct]))
        rows = np.zeros((len(distinct) + 1, counted.shape[1] + 1))
        rows[:-1, :-1], rows[:-1, -1] = counted, 1
        rows[~np.isfinite(rows).all(axis=1)] = 0
        return compact(rows)[places]

    def _count_apart(self, texts: Sequence[str], segments: Ints) -> Numbers:
        """Where segments are scored each for itself, one that raises costs no other its score."""
        try:
            return self._count(texts, segments)
        except Exception as error:
            if not isinstance(self.metric, MeanMetric):
                raise
            self._error = error
        if len(texts) == 1:
            return np.full((1, 2), np.nan)
        halves = (slice(len(texts) // 2), slice(len(texts) // 2, None))
        return np.concatenate([self._count_apart(texts[half], segments[half]) for half in halves])
