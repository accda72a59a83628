"""Background work that survives a lost message, a killed worker and a restarted database.

A job is stored by its name in `settings.JOBS`, since rows and backups outlive a module's path.
Its function takes its Job and JSON keyword arguments, may return JSON, and must be safe to run twice.
"""

import fcntl
import hashlib
import json
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import DatabaseError, IntegrityError, InterfaceError, OperationalError, connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from .errors import InputError, without_details
from .models import Job, TestSet

HEARTBEAT = timedelta(seconds=3)
STALE_AFTER = timedelta(seconds=20)
WAKE_AGAIN_AFTER = timedelta(seconds=5)
KEEP_DONE_FOR = timedelta(days=1)
MAX_ATTEMPTS = 5
DEFAULT_QUEUE, LEARNED_QUEUE = QUEUES = ("default", "learned")

logger = logging.getLogger(__name__)
State = Job.State


def enqueue(name: str, test_set: TestSet | None = None, **arguments: Any) -> Job:
    """Equal calls share a waiting job and never run side by side."""
    key = _key(name, test_set, arguments)
    with transaction.atomic():
        # Locked, so that no worker starts it before the caller's own changes are committed.
        job = Job.objects.select_for_update().filter(key=key, state=State.WAITING).first()
        if job is None:
            Job.objects.filter(key=key, state=State.FAILED).delete()
            job = _create(name, test_set, arguments, key)
    return job


def enqueue_in_turn(name: str, resource: str, test_set: TestSet, **arguments: Any) -> Job:
    """Each call is a job of its own, and those that name one resource never run side by side."""
    return _create(name, test_set, arguments, _key(name, None, {"resource": resource}))


def function(name: str) -> Callable[..., Any]:
    return import_string(settings.JOBS[name])


def queue_of(name: str) -> str:
    return LEARNED_QUEUE if name in settings.LEARNED_JOBS else DEFAULT_QUEUE


def names_in(queue: str) -> list[str]:
    return [name for name in settings.JOBS if queue_of(name) == queue]


def unfinished(name: str, **arguments: Any) -> Job | None:
    """The waiting, running or failed job for this call."""
    key = _key(name, None, arguments)
    return Job.objects.filter(key=key).exclude(state=State.DONE).order_by("pk").first()


def retry(job: Job) -> None:
    failed = Job.objects.filter(pk=job.pk, state=State.FAILED)
    if failed.update(state=State.WAITING, attempts=0, progress=0, message="", updated=timezone.now()):
        transaction.on_commit(lambda: _wake_worker(job))


def run(job_id: int) -> None:
    """Run a job, unless someone else has it."""
    if job := claim(job_id):
        perform(job)


def perform(job: Job) -> None:
    """Run one that this process has claimed."""
    # A worker that was given up for dead must not overwrite its successor's outcome.
    mine = Job.objects.filter(pk=job.pk, state=State.RUNNING, attempts=job.attempts)
    outcome: dict[str, Any]
    try:
        with _locked(job), _heartbeat(mine):
            result = function(job.name)(job, **job.arguments)
        outcome = {"state": State.DONE, "result": result, "progress": 1, "message": ""}
    except InputError as error:
        outcome = {"state": State.FAILED, "message": str(error)}
    except (OperationalError, InterfaceError):
        logger.exception("Job %s lost the database; the sweep will start it again", job.pk)
        connection.close()
        return
    except Exception as error:
        logger.exception("Job %s failed", job.pk)
        outcome = {"state": State.FAILED, "message": without_details(error)}
    mine.update(**outcome, updated=timezone.now())
    for following in Job.objects.filter(key=job.key, state=State.WAITING):
        _wake_worker(following)


def run_pending(test_set: TestSet | None = None, **filters: Any) -> None:
    """Finish all jobs, or one test set's quick ones, in this process. Waits for those that a worker has."""
    pending = Job.objects.filter(state__in=[State.WAITING, State.RUNNING], **filters).order_by("pk")
    if test_set:
        pending = pending.filter(test_set=test_set, name__in=names_in(DEFAULT_QUEUE))
    while pending.exists():
        _recover_stale()
        for job_id in pending.filter(state=State.WAITING).values_list("pk", flat=True):
            run(job_id)
        if pending.exists():
            time.sleep(0.1)


def sweep() -> None:
    """Make up for whatever went wrong. Workers call this every few seconds."""
    _recover_stale()
    now = timezone.now()
    unheard = Job.objects.filter(state=State.WAITING, updated__lt=now - WAKE_AGAIN_AFTER)
    for job in list(unheard):
        Job.objects.filter(pk=job.pk).update(updated=now)
        _wake_worker(job)
    Job.objects.filter(state=State.DONE, updated__lt=now - KEEP_DONE_FOR).delete()
    for path in settings.CHORES:
        import_string(path)()


def _create(name: str, test_set: TestSet | None, arguments: dict[str, Any], key: str) -> Job:
    job = Job.objects.create(name=name, arguments=arguments, key=key, test_set=test_set)
    transaction.on_commit(lambda: _wake_worker(job))
    return job


def _key(name: str, test_set: TestSet | None, arguments: dict[str, Any]) -> str:
    if name not in settings.JOBS:
        raise LookupError(f"There is no job named {name}.")
    call = json.dumps([name, test_set and test_set.pk, arguments], sort_keys=True)
    return hashlib.sha256(call.encode()).hexdigest()


def _wake_worker(job: Job) -> None:
    if settings.WAKE_WORKER:
        try:
            # A command that has claimed its own job is spared loading the broker's libraries.
            if Job.objects.filter(pk=job.pk, state=State.WAITING).exists():
                import_string(settings.WAKE_WORKER)(job)
        except Exception as error:
            logger.warning("The broker did not take job %s, which waits for the sweep: %s", job.pk, error)


def claim(job_id: int) -> Job | None:
    waiting = Job.objects.filter(pk=job_id, state=State.WAITING)
    # The constraint refuses while an equal call runs; that call wakes a worker for this one when it ends.
    with suppress(IntegrityError), transaction.atomic():
        if waiting.update(state=State.RUNNING, attempts=F("attempts") + 1, updated=timezone.now()):
            return Job.objects.get(pk=job_id)
    return None


def _recover_stale() -> None:
    silent = Q(updated__lt=timezone.now() - STALE_AFTER)
    stale = Job.objects.filter(Q(silent, *_killed_here(), _connector=Q.OR), state=State.RUNNING)
    if stale.exists():
        message = f"It was interrupted {MAX_ATTEMPTS} times. The worker may be short of memory or disk."
        stale.filter(attempts__gte=MAX_ATTEMPTS).update(state=State.FAILED, message=message)
        stale.update(state=State.WAITING)


def _locks() -> Path:
    return Path(settings.DATA_DIR, "running")


@contextmanager
def _locked(job: Job) -> Iterator[None]:
    """A lock ends with its process, which shows a kill to this machine long before the heartbeat does."""
    path = _locks() / f"{job.pk}-{job.attempts}"
    with ExitStack() as stack:
        with suppress(OSError):  # The heartbeat is enough.
            path.parent.mkdir(exist_ok=True)
            file = stack.enter_context(path.open("a"))
            stack.callback(path.unlink, missing_ok=True)
            fcntl.flock(file, fcntl.LOCK_SH)
            file.truncate(1)  # An empty one is about to be locked.
        yield


def _killed_here() -> Iterator[Q]:
    for path in _locks().glob("*-*"):
        with suppress(OSError, ValueError), path.open("r+") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if path.stat().st_size:
                path.unlink()
                pk, attempts = map(int, path.name.split("-"))
                yield Q(pk=pk, attempts=attempts)


@contextmanager
def _heartbeat(job: QuerySet[Job]) -> Iterator[None]:
    finished = threading.Event()

    def beat() -> None:
        while not finished.wait(HEARTBEAT.total_seconds()):
            with suppress(DatabaseError, InterfaceError):
                job.update(updated=timezone.now())
            connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
