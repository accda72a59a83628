"""What an engine is asked about a test set, and what it has answered before."""

import hashlib
import random
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db import connection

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
    answer: tuple[float, str] | None  # the score, and the spans as JSON
    failed_before: bool


@dataclass(frozen=True)
class Scope:
    engine: Engine
    test_set: TestSet
    systems: Sequence[Translation]
    segments: Sequence[int] | None = None  # their numbers, or None for all

    def lines(self, shuffled: bool = False) -> Iterator[Line]:
        """By segment."""
        numbers = list(range(1, self.test_set.segment_count + 1) if self.segments is None else self.segments)
        if shuffled:
            random.Random(0).shuffle(numbers)
        references = list(self.test_set.references) if self.engine.uses_references else []
        identity, size = self.engine.identity, LINES_AT_ONCE // (len(self.systems) + 1) + 1
        for batch in batches(numbers, min(size, MOST_SEGMENTS_AT_ONCE)):
            found = [(cell, one, digest_of(one)) for cell, one in self._inputs(batch, references)]
            answers = _stored_answers(identity, {digest for _, _, digest in found})
            for cell, one, digest in found:
                answer = answers.get(digest)
                yield Line(*cell, one, digest, answer, failed_before=answer is None and digest in answers)

    def unanswered(self, failed_before: set[str]) -> Iterator[Input]:
        """Each distinct input once. In a random order, so that a run that stops early has a fair sample.

        Those that failed before come last, or they would use up each run's cap. Their digests join the set.
        """
        seen: set[str] = set()
        for last in (False, True):
            for line in self.lines(shuffled=True):
                if line.answer is not None or line.digest in seen:
                    continue
                if line.failed_before and not last:
                    failed_before.add(line.digest)
                else:
                    seen.add(line.digest)
                    yield line.input
            if not failed_before:
                return

    def _inputs(
        self, numbers: list[int], references: list[Translation]
    ) -> Iterator[tuple[tuple[int, int], Input]]:
        test_set, texts = self.test_set, texts_at([*references, *self.systems], numbers)
        languages = test_set.source_language, test_set.target_language
        sources = dict(test_set.segments.filter(number__in=numbers).values_list("number", "source"))
        systems, sees = [system.pk for system in self.systems], self.engine.sees
        for number in numbers:
            own = tuple(present(texts.get((reference.pk, number)) for reference in references))
            if number not in sources or (self.engine.uses_references and not own):
                continue
            for system in systems:
                if (cell := (system, number)) in texts:  # A system may be removed meanwhile.
                    yield cell, sees(Input(sources[number], texts[cell], own, *languages))


def digest_of(one: Input) -> str:
    # No stored text has a NUL.
    parts = [one.source_language, one.target_language, one.source, one.hypothesis, *one.references]
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]


def _stored_answers(identity: str, digests: Collection[str]) -> dict[str, tuple[float, str] | None]:
    """None for a failure. In plain SQL, since building the query would take longer than answering it."""
    query = f"SELECT input, score, spans FROM {StoredAnswer._meta.db_table} WHERE engine = %s AND input IN"
    answers: dict[str, tuple[float, str] | None] = {}
    with connection.cursor() as cursor:
        for batch in batches(digests):
            cursor.execute(f"{query} (%s{', %s' * (len(batch) - 1)})", [identity, *batch])
            for digest, score, spans in cursor.fetchall():
                answers[digest] = None if score is None else (score, spans)
    return answers
