"""The worker's job: ask the engine for what a run still lacks, and keep each answer as it comes."""

import logging
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice

from django.db import DatabaseError, InterfaceError, connection, transaction

from assessments.bulk import batches
from assessments.errors import InputError
from assessments.models import Job
from metrics.models import Run, StoredAnswer
from metrics.scoring.base import ImportedMetric, Input

from .adding import host
from .engines.base import Answer, Failed
from .inputs import Scope, digest_of
from .publishing import publish

SAVE_EVERY_SECONDS = 0.25

logger = logging.getLogger(__name__)


def run_metric(job: Job, run_id: int) -> None:
    run = Run.objects.filter(pk=run_id).select_related("metric", "test_set", "owner").first()
    if run is None:
        return
    engine = run.metric.engine
    if engine.identity != run.engine:
        raise InputError(f"An admin has changed {run.metric} since this was started. Start it again.")
    scope = Scope(engine, run.test_set, list(run.test_set.systems.filter(pk__in=run.systems)), run.segments)
    tally = Tally(job, run)
    try:
        if run.planned and not run.cancelled:
            with tally.saving():
                _ask(scope, tally)
    except Failed as failure:
        logger.error("%s failed: %s\n%s", run.metric, failure, failure.details)
        raise
    finally:
        # Whatever stopped it, what has been paid for is shown.
        job.report(tally.share, "Storing the scores")
        scored = publish(run.metric.key, scope, run.owner)
    if tally.failed and not scored:
        raise InputError(f"No segment got a score. {tally.problem}")


def _ask(scope: Scope, tally: "Tally") -> None:
    lent = host(tally.report, may_call=tally.may_call, cancelled=tally.cancelled)
    # Texts may have been replaced since the quote, and the lead agreed to no more than it said.
    inputs = islice(scope.unanswered(), max(tally.run.planned - tally.scored, 0))
    answers = scope.engine.answers(inputs, lent)
    with closing(answers):  # type: ignore[type-var]
        for asked, answer in answers:
            tally.add(asked, answer)


class Tally:
    """A run's calls and answers. An engine may be silent for minutes, so a thread of its own saves them."""

    def __init__(self, job: Job, run: Run) -> None:
        self.job, self.run = job, run
        # After a kill the failed inputs are asked again, so only they are counted afresh.
        self.calls, self.scored, self.failed, self.problem = run.calls, run.scored, 0, ""
        self.cancelled = threading.Event()
        self._message = "Starting"
        self._unsaved: deque[StoredAnswer] = deque()
        self._counting = threading.Lock()
        self._saved: object = None

    @property
    def share(self) -> float:
        return min((self.scored + self.failed) / max(min(self.run.planned, self.run.cap or 2**63), 1), 1)

    def may_call(self) -> bool:
        with self._counting:
            allowed = not self.cancelled.is_set() and (self.run.cap is None or self.calls < self.run.cap)
            self.calls += allowed
        return allowed

    def report(self, message: str) -> None:
        self._message = message

    def add(self, asked: Input, answer: Answer) -> None:
        self._message = "Scoring"
        if answer.score is not None and abs(answer.score) <= ImportedMetric.LARGEST:
            fields = {"input": digest_of(asked), "score": answer.score, "spans": list(answer.spans)}
            self._unsaved.append(StoredAnswer(engine=self.run.engine, **fields))
        else:
            self.failed += 1
            if answer.details and answer.problem != self.problem:
                logger.warning("%s: %s\n%s", self.run.metric, answer.problem, answer.details)
            self.problem = answer.problem or f"{answer.score} is no score."

    @contextmanager
    def saving(self) -> Iterator[None]:
        finished = threading.Event()

        def save_often() -> None:
            while not finished.wait(SAVE_EVERY_SECONDS):
                try:
                    self._save()
                except (DatabaseError, InterfaceError) as error:
                    logger.error("Answers wait for the database: %s", error)
                    connection.close()
            connection.close()

        saver = threading.Thread(target=save_often, daemon=True)
        saver.start()
        try:
            yield
        finally:
            finished.set()
            saver.join()
            self._save()

    def _save(self) -> None:
        # A worker that was given up for dead must not go on calling beside its successor.
        mine = Run.objects.filter(pk=self.run.pk, job=self.job, job__attempts=self.job.attempts)
        if not mine.filter(cancelled=False).exists():
            self.cancelled.set()
        for batch in batches(self._unsaved.copy()):
            with transaction.atomic():
                StoredAnswer.objects.bulk_create(batch, ignore_conflicts=True)
                mine.update(scored=self.scored + len(batch))
            self.scored += len(batch)
            for _ in batch:
                self._unsaved.popleft()
        if (now := (self.calls, self.failed, self.scored, self._message)) != self._saved:
            with transaction.atomic():
                mine.update(calls=self.calls, failed=self.failed, problem=self.problem)
                self.job.report(self.share, self._message)
            self._saved = now
