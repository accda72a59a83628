"""Finding, ordering and colouring the segments of one or two systems."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from assessments.models import Segment, Translation
from assessments.texts.searching import find_segments, texts_at
from metrics.runs.plan import Plan
from metrics.runs.scores import scores_of
from metrics.scoring.arrays import Ints
from metrics.scoring.colouring import Span, colour, colour_tags
from metrics.tagging.tags import tags_at

from .flags import Flag, Flags, mark_flags
from .model_errors import ModelErrors, Place, model_errors

ORDERS = {
    "number": "In order",
    "gap": "Largest gap",
    "first": "First system ahead",
    "second": "Second system ahead",
    "worst": "First system's worst",
    "best": "First system's best",
}


@dataclass
class Version:
    """A reference's or a system's translation of a segment."""

    name: str
    is_reference: bool
    spans: list[Span]
    tags: list[Span]
    score: float | None = None
    model_errors: list[ModelErrors] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    marked: str = ""  # the text with the flags' places, if it has any


@dataclass
class Row:
    segment: Segment
    versions: list[Version]
    gap: float | None
    leader: str  # empty if the two systems are level
    marked_source: str  # with the places of the first system's flags


class Browser:
    def __init__(self, plan: Plan, systems: Sequence[Translation], key: str, check: str = "") -> None:
        """With a check, it has the segments in which the first system fails it, and colours no matches."""
        self.check = check
        self.plan, self.systems, self.flags = plan, systems, Flags(plan, systems)
        names = [system.name for system in systems]
        scores = scores_of(plan, names, [key])
        self.scores = [scores.segments(name, key) for name in names]
        self.metric = plan.metrics[key].shown_for(scores.corpus(name, key) for name in names)
        self.sign = 1 if self.metric.higher_is_better else -1
        self.gaps = self.sign * (self.scores[0] - (self.scores[1] if len(names) > 1 else np.nan))

    def find(self, query: str, domain: str, order: str, called: str = "") -> Ints:
        """The numbers of the matching segments. Those without a score come last."""
        test_set, shown = self.plan.test_set, [*self.plan.references, *self.systems]
        found = np.arange(test_set.segment_count)
        if query or called or domain:
            rows = find_segments(test_set, called, query, shown)
            rows = rows.filter(domain=domain) if domain else rows
            found = np.sort(np.fromiter(rows.values_list("number", flat=True), np.int64)) - 1
        if self.check:
            found = found[self.flags.failing(self.systems[0].name, self.check)[found]]
        quality = self.sign * self.scores[0]
        keys = {
            "gap": -abs(self.gaps),
            "first": -self.gaps,
            "second": self.gaps,
            "worst": quality,
            "best": -quality,
        }
        return 1 + (found[np.argsort(keys[order][found], kind="stable")] if order in keys else found)

    def rows(self, numbers: list[int], with_tags: bool) -> list[Row]:
        plan = self.plan
        shown = [*plan.references, *self.systems]
        segments = {one.number: one for one in plan.test_set.segments.filter(number__in=numbers)}
        texts = texts_at(shown, numbers)
        tags = tags_at(shown, plan.tagger, numbers) if with_tags else {}
        lines = {(s.pk, n): (segments[n].source, texts[s.pk, n]) for s in self.systems for n in segments}
        errors = model_errors(plan, lines)
        return [self._row(segments[number], texts, tags, errors) for number in numbers if number in segments]

    def _row(
        self,
        segment: Segment,
        texts: dict[Place, str],
        tags: dict[Place, str],
        errors: dict[Place, list[ModelErrors]],
    ) -> Row:
        number, language = segment.number, self.plan.test_set.target_language
        present = [text for text in self.plan.references if texts[text.pk, number].strip()]
        words = [texts[text.pk, number] for text in present]
        reference_tags = [tags.get((text.pk, number), "") for text in present]
        references = [
            Version(text.name, True, [Span(own, None)], colour_tags(own_tags, []))
            for text, own, own_tags in zip(present, words, reference_tags, strict=True)
        ]
        systems = [
            Version(
                system.name,
                False,
                colour(texts[system.pk, number], [] if self.check else words, language),
                colour_tags(tags.get((system.pk, number), ""), reference_tags),
                _number(scores[number - 1]),
                errors[system.pk, number],
                flags := self.flags.of(system.name, number, segment.source, texts[system.pk, number]),
                mark_flags(texts[system.pk, number], flags),
            )
            for system, scores in zip(self.systems, self.scores, strict=True)
        ]
        gap = self.gaps[number - 1]
        leader = self.systems[0 if gap > 0 else 1].name if abs(gap) > 1e-9 else ""
        source = mark_flags(segment.source, systems[0].flags, in_source=True)
        return Row(segment, references + systems, _number(abs(gap)), leader, source)


def _number(value: float) -> float | None:
    return None if np.isnan(value) else float(value)
