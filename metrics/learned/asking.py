"""The worker's job: ask the engine for what a run still lacks, and keep each answer as it comes."""

import logging
import math
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice

from django.core.exceptions import PermissionDenied
from django.db import DatabaseError, InterfaceError, connection, transaction

from assessments.bulk import batches
from assessments.errors import InputError
from assessments.models import Job
from assessments.words import count
from metrics.models import LearnedMetric, Run, StoredAnswer
from metrics.scoring.base import ImportedMetric, Input

from .adding import forget_unless_used, host
from .engines.base import Answer, Failed
from .inputs import Scope, digest_of
from .publishing import Published, publish

SAVE_EVERY_SECONDS = 0.02  # What is unsaved at a kill is paid for again.
LOOK_FOR_CANCEL_SECONDS = 0.25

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
            tally.drop_unneeded()
    except Failed as failure:
        logger.error("%s failed: %s\n%s", run.metric, failure, failure.details)
        raise
    finally:
        # Whatever stopped it, what has been paid for is shown.
        published = _finish(scope, tally)
    if tally.failed and not published.scored:
        raise InputError(f"No segment got a score. {tally.problem}")
    if tally.may_go_on and published.unasked:
        raise InputError(f"Texts changed meanwhile, which left {count(published.unasked, 'line')} to score.")


def _ask(scope: Scope, tally: "Tally") -> None:
    failed_before: set[str] = set()
    lent = host(
        tally.report,
        may_call=tally.may_call,
        cancelled=tally.cancelled,
        failed_before=lambda given: digest_of(given) in failed_before,
    )
    # Texts may have been replaced since the quote, and the lead agreed to no more than it said.
    inputs = islice(scope.unanswered(failed_before), max(tally.run.planned - tally.scored, 0))
    answers = scope.engine.answers(inputs, lent)
    with closing(answers):  # type: ignore[type-var]
        for asked, answer in answers:
            tally.add(asked, answer)


def _finish(scope: Scope, tally: "Tally") -> Published:
    run = tally.run
    if not LearnedMetric.objects.filter(pk=run.metric_id).exists():
        forget_unless_used(run.engine)  # Some answers came after its removal.
        return Published()
    tally.job.report(tally.share, "Storing the scores")
    try:
        return publish(run.metric.key, scope, run.owner, tally.problems)
    except PermissionDenied as error:
        raise InputError(str(error)) from None


class Tally:
    """A run's calls and answers. An engine may be silent for minutes, so a thread of its own saves them."""

    def __init__(self, job: Job, run: Run) -> None:
        self.job, self.run = job, run
        # After a kill the failed inputs are asked again, so only they are counted afresh.
        self.calls, self.scored, self.problem = run.calls, run.scored, ""
        self.problems: dict[str, str] = {}  # by the input's digest
        self.cancelled = threading.Event()
        self._message = "Starting"
        self._unsaved: deque[StoredAnswer] = deque()
        self._counting = threading.Lock()
        self._saved: object = None
        self._looked = -math.inf
        # A worker that was given up for dead must not go on calling beside its successor.
        self._mine = Run.objects.filter(pk=run.pk, job=job, job__attempts=job.attempts)

    @property
    def failed(self) -> int:
        return len(self.problems)

    @property
    def may_go_on(self) -> bool:
        return not self.cancelled.is_set() and (self.run.cap is None or self.calls < self.run.cap)

    @property
    def share(self) -> float:
        return min((self.scored + self.failed) / max(min(self.run.planned, self.run.cap or 2**63), 1), 1)

    def may_call(self) -> bool:
        with self._counting:
            allowed = self.may_go_on
            self.calls += allowed
        return allowed

    def report(self, message: str) -> None:
        self._message = message

    def add(self, asked: Input, answer: Answer) -> None:
        self._message = "Scoring"
        stored = StoredAnswer(engine=self.run.engine, input=digest_of(asked))
        if answer.score is not None and abs(answer.score) <= ImportedMetric.LARGEST:
            stored.score, stored.spans = answer.score, list(answer.spans)
        else:
            if answer.details and answer.problem != self.problem:
                logger.warning("%s: %s\n%s", self.run.metric, answer.problem, answer.details)
            self.problem = self.problems[stored.input] = answer.problem or f"{answer.score} is no score."
        self._unsaved.append(stored)

    def drop_unneeded(self) -> None:
        """At its end. Another run may have answered some of what it planned, or a system has gone."""
        if self.may_go_on:
            self._mine.update(planned=self.scored + self.failed)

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
        if time.monotonic() > self._looked + LOOK_FOR_CANCEL_SECONDS:
            self._looked = time.monotonic()
            if not self._mine.filter(cancelled=False).exists():
                self.cancelled.set()
        for batch in list(batches(self._unsaved.copy())) or [[]]:
            scores = [one for one in batch if one.score is not None]
            counts = {"calls": self.calls, "scored": self.scored + len(scores), "failed": self.failed}
            if (now := (counts, self._message)) == self._saved and not batch:
                return
            with transaction.atomic():
                # A score takes the place of a failure, and never the other way round.
                StoredAnswer.objects.bulk_create(
                    scores,
                    update_conflicts=True,
                    unique_fields=["engine", "input"],
                    update_fields=["score", "spans"],
                )
                failures = [one for one in batch if one.score is None]
                StoredAnswer.objects.bulk_create(failures, ignore_conflicts=True)
                self._mine.update(**counts, problem=self.problem)
                self.job.report(self.share, self._message)
            self.scored, self._saved = counts["scored"], now
            for _ in batch:
                self._unsaved.popleft()
