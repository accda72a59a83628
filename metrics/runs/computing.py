"""The worker's job: compute whatever a test set still lacks, and store it as it goes."""

import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING

import numpy as np
from django.db import transaction

from assessments import jobs
from assessments.bulk import batches
from assessments.errors import InputError, without_details
from assessments.models import Job, TestSet, Translation
from assessments.texts.glossaries import glossary_of
from metrics.models import Score, Summary
from metrics.scoring.arrays import Ints, from_bytes, to_bytes
from metrics.scoring.base import Context, Metric
from metrics.scoring.measuring import PreparedMetric, Statistics, by_segment
from metrics.tagging.tags import stored_tags, tag_translations

from .plan import OUTSIDE, Plan

if TYPE_CHECKING:
    from metrics.scoring.significance import Resampler

LINES_IN_MEMORY = 1_000_000
MOST_DOMAINS = 30

logger = logging.getLogger(__name__)


def schedule(test_set: TestSet) -> None:
    jobs.enqueue("score_test_set", test_set)


def retry(test_set: TestSet) -> None:
    """Try again whatever failed, of what can be computed here."""
    with transaction.atomic():
        computed = Score.objects.filter(system__test_set=test_set).exclude(basis__startswith=OUTSIDE)
        computed.exclude(error="", gaps="").delete()
        schedule(test_set)


@transaction.atomic
def replace_score(system: Translation, metric: str, **fields: str | bytes) -> None:
    # The lock keeps the system from being deleted under us, and two writers apart.
    if Translation.objects.select_for_update().filter(pk=system.pk).exists():
        Score.objects.filter(system=system, metric=metric).only("pk").delete()
        Score.objects.create(system=system, metric=metric, **fields)


def forget_lines(translation: Translation, numbers: list[int]) -> None:
    """Their texts were replaced. Outside scores cannot be computed again, so they get gaps."""
    for batch in batches(numbers):
        translation.tagged_lines.filter(number__in=batch).delete()
        translation.marked_lines.filter(number__in=batch).delete()
    for score in list(translation.scores.filter(basis__startswith=OUTSIDE)):
        rows = from_bytes(score.statistics)
        rows[np.array(numbers, dtype=int) - 1] = 0
        if rows.any():
            replace_score(translation, score.metric, basis=score.basis, statistics=to_bytes(rows))
        else:
            score.delete()


def score_test_set(job: Job) -> None:
    if job.test_set is None:
        return
    run = Run(job, Plan(job.test_set))
    # Tagging is slow and may fail, so everything else comes first.
    run.summarise()
    run.score(uses_tags=False)
    run.score(uses_tags=True)


class Run:
    def __init__(self, job: Job, plan: Plan) -> None:
        self.job, self.plan = job, plan
        self.steps = sum(len(plan.missing(key)) for key in plan.installed)
        self.done = 0
        self.group_size = min(50, max(1, LINES_IN_MEMORY // max(plan.test_set.segment_count, 1)))
        self.domains = domain_subsets(plan.test_set)
        self.documents = plan.test_set.documents()

    def _read(self, text: Translation, tags: bool) -> list[str]:
        return list(stored_tags(text, self.plan.tagger).values()) if tags else text.read_lines()

    def score(self, uses_tags: bool) -> None:
        plan = self.plan
        metrics = [metric for metric in plan.installed.values() if bool(metric.uses_tags) == uses_tags]
        missing = {metric.key: set(plan.missing(metric.key)) for metric in metrics}
        systems = [system for system in plan.systems if any(system in some for some in missing.values())]
        if not systems:
            return
        if plan.tagger and uses_tags:
            message = f"Tagging with {plan.tagger.name}"
            texts, count = [*plan.references, *plan.systems], plan.test_set.segment_count
            tag_translations(texts, count, plan.tagger, lambda share: self.job.report(share, message))
        references = [self._read(text, uses_tags) for text in plan.references]
        context = read_context(plan, references, any(one.uses_source and missing[one.key] for one in metrics))
        for group in batches(systems, self.group_size):
            lines = {system: self._read(system, uses_tags) for system in group}
            for metric in metrics:
                if wanted := {system: lines[system] for system in group if system in missing[metric.key]}:
                    self.job.report(self.done / self.steps, f"Computing {metric.label}")
                    self._score(metric, context, wanted)
                    self.summarise()
                    self.done += len(wanted)

    def _score(self, metric: Metric, context: Context, lines: dict[Translation, list[str]]) -> None:
        plan = self.plan

        def explain(error: Exception) -> str:
            logger.error("%s failed on test set %s", metric.key, plan.test_set.pk, exc_info=error)
            return without_details(error)

        outcomes: list[dict[str, str | bytes]]
        try:
            prepared = PreparedMetric(metric, context, explain)
            outcomes = [
                {"signature": prepared.signature, "statistics": to_bytes(m.rows), "gaps": prepared.gaps(m)}
                for m in prepared.measure_systems(list(lines.values()))
            ]
        except InputError as error:
            outcomes = [{"error": str(error)}] * len(lines)
        except Exception as error:  # one broken plug-in must not cost the other scores
            outcomes = [{"error": explain(error)}] * len(lines)
        for system, outcome in zip(lines, outcomes, strict=True):
            replace_score(system, metric.key, basis=plan.basis(system, metric.key), **outcome)

    def summarise(self) -> None:
        """Resample every score that has not been, imported ones included."""
        plan = Plan(self.plan.test_set)
        for group in batches(plan.unsummarised, self.group_size):
            scores = list(Score.objects.filter(pk__in=[score.pk for score in group]))
            measured = [plan.statistics(score.metric, score.statistics) for score in scores]
            summaries = [
                summary
                for domain, subset in (self.domains.items() if scores else ())
                for summary in self._summaries(scores, [found.of(subset) for found in measured], domain)
            ]
            with transaction.atomic():
                kept = Score.objects.select_for_update().filter(pk__in=[score.pk for score in scores])
                still_there = set(kept.values_list("pk", flat=True))
                Summary.objects.filter(score__in=still_there).delete()
                Summary.objects.bulk_create(one for one in summaries if one.score_id in still_there)

    def _summaries(self, scores: list[Score], measured: list[Statistics], domain: str) -> Iterator[Summary]:
        drawn = resampler_for(self.documents, self.domains[domain]).each(measured)
        for score, found, draws in zip(scores, measured, drawn, strict=True):
            coverage, samples = asdict(draws.coverage), draws.values.astype("<f8").tobytes()
            yield Summary(
                score=score, domain=domain, coverage=coverage, samples=samples, details=found.details()
            )


def read_context(plan: Plan, references: list[list[str]], with_source: bool) -> Context:
    """`references` has each reference's lines, or its tags."""
    test_set = plan.test_set
    sources = test_set.segments.order_by("number").values_list("source", flat=True)
    glossary = glossary_of(test_set, with_terms=True) if plan.glossary else None
    return Context(
        test_set.target_language,
        by_segment(references),
        list(sources) if with_source else [],
        test_set.source_language,
        plan.tag_source,
        glossary.load() if glossary else None,
    )


def resampler_for(documents: list[str], subset: Ints | None) -> "Resampler":
    from metrics.scoring.significance import Resampler

    return Resampler(documents if subset is None else [documents[at] for at in subset])


def domain_subsets(test_set: TestSet) -> dict[str, Ints | None]:
    """The whole test set, under "", and the segment indices of its largest domains."""
    rows = list(test_set.segments.exclude(domain="").order_by("number").values_list("number", "domain"))
    largest = Counter(domain for _, domain in rows).most_common(MOST_DOMAINS)
    subsets = {
        name: np.array([number - 1 for number, domain in rows if domain == name]) for name, _ in largest
    }
    return {"": None, **subsets}
