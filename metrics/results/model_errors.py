"""The errors that an LLM judge saw in some lines. They are only ever shown: no figure counts them."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from math import isnan

from assessments.analysis.weights import Span
from metrics.models import MarkedLine
from metrics.runs.plan import Plan
from metrics.runs.scores import scores_of

from .marking import Marked, mark_errors

Place = tuple[int, int]  # a system's id and a segment's number


@dataclass
class ModelErrors:
    metric: str
    score: float
    spans: list[Span]
    source: str
    text: str

    @property
    def marked(self) -> Marked:
        return mark_errors(self.source, self.text, self.spans)


def model_errors(plan: Plan, texts: Mapping[Place, tuple[str, str]]) -> dict[Place, list[ModelErrors]]:
    """`texts` has the source and the translation at each place. Errors last only as long as their score."""
    stored = MarkedLine.objects.filter(
        translation__in={system for system, _ in texts}, number__in={number for _, number in texts}
    )
    rows = stored.order_by("metric").values_list("translation", "number", "metric__key", "spans")
    found: dict[Place, list[ModelErrors]] = defaultdict(list)
    if not (lines := [row for row in rows if row[:2] in texts and row[3]]):
        return found
    wanted = {row[0] for row in lines}
    names = {system.pk: system.name for system in plan.systems if system.pk in wanted}
    scores = scores_of(plan, [*names.values()], {row[2] for row in lines})
    for system, number, key, spans in lines:
        measured = scores.statistics.get((names.get(system, ""), key))
        if measured and not isnan(score := float(measured.segment_scores[number - 1])):
            found[system, number].append(ModelErrors(key, score, spans, *texts[system, number]))
    return found
