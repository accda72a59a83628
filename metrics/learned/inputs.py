"""What an engine is asked about a test set, and what it has answered before."""

import hashlib
import random
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from assessments.analysis.weights import Span
from assessments.bulk import batches
from assessments.models import TestSet, Translation
from assessments.texts.searching import texts_at
from metrics.models import StoredAnswer
from metrics.scoring.base import Input
from metrics.scoring.measuring import present

from .engines.base import Engine

LINES_AT_ONCE = 10_000
MOST_SEGMENTS_AT_ONCE = 2000


class Line(NamedTuple):
    system: int
    number: int
    input: Input
    digest: str
    answer: tuple[float, list[Span]] | None


@dataclass(frozen=True)
class Scope:
    engine: Engine
    test_set: TestSet
    systems: Sequence[Translation]
    segments: Sequence[int] | None = None  # their numbers, or None for all

    def lines(self) -> Iterator[Line]:
        """By segment, in a random order, so that a run that stops early has a fair sample of every system."""
        numbers = list(range(1, self.test_set.segment_count + 1) if self.segments is None else self.segments)
        random.Random(0).shuffle(numbers)
        references = list(self.test_set.references) if self.engine.uses_references else []
        identity, size = self.engine.identity, LINES_AT_ONCE // (len(self.systems) + 1) + 1
        for batch in batches(numbers, min(size, MOST_SEGMENTS_AT_ONCE)):
            found = [(*cell, one, digest_of(one)) for cell, one in self._inputs(batch, references)]
            answers = _stored_answers(identity, {digest for *_, digest in found})
            yield from (Line(*line, answers.get(line[-1])) for line in found)

    def unanswered(self) -> Iterator[Input]:
        """Each distinct input once."""
        seen: set[str] = set()
        for line in self.lines():
            if line.answer is None and line.digest not in seen:
                seen.add(line.digest)
                yield line.input

    def _inputs(
        self, numbers: list[int], references: list[Translation]
    ) -> Iterator[tuple[tuple[int, int], Input]]:
        test_set, texts = self.test_set, texts_at([*references, *self.systems], numbers)
        languages = test_set.source_language, test_set.target_language
        sources = dict(test_set.segments.filter(number__in=numbers).values_list("number", "source"))
        for number in numbers:
            own = tuple(present(texts.get((reference.pk, number)) for reference in references))
            if number not in sources or (self.engine.uses_references and not own):
                continue
            for cell in ((system.pk, number) for system in self.systems):
                if cell in texts:  # A system may be removed meanwhile.
                    yield cell, self.engine.sees(Input(sources[number], texts[cell], own, *languages))


def digest_of(one: Input) -> str:
    # No stored text has a NUL.
    parts = [one.source_language, one.target_language, one.source, one.hypothesis, *one.references]
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]


def _stored_answers(identity: str, digests: Collection[str]) -> dict[str, tuple[float, list[Span]]]:
    stored = StoredAnswer.objects.filter(engine=identity).values_list("input", "score", "spans")
    return {row[0]: row[1:] for batch in batches(digests) for row in stored.filter(input__in=batch)}
