"""One worker process: Celery's threads, and the chores that make up for a failing broker."""

import logging
import os
import socket
import sys
import threading
import time
import warnings
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial

from celery.exceptions import CPendingDeprecationWarning, SecurityWarning
from celery.signals import setup_logging
from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db import DatabaseError, InterfaceError, close_old_connections, connection
from django.db.models.functions import Now

from assessments import jobs, ratelimit
from assessments.models import Job
from evalsite import submissions
from evalsite.celery import TASKS, app, broker_queue
from evalsite.models import Heartbeat

THREADS = 3
NICENESS = 10
UNHEARD_SECONDS = 2

logger = logging.getLogger(__name__)


def work(queues: Sequence[str]) -> None:
    os.nice(NICENESS)  # Evaluators come first.
    # A thread that holds the database's write lock must not wait long for one that computes.
    sys.setswitchinterval(0.0005)
    chores: list[tuple[int, Callable[[], None]]] = [(3, jobs.sweep), (3600, _tidy)]
    chores += [(0, partial(_run_unheard_jobs, queue)) for queue in queues]
    if jobs.DEFAULT_QUEUE in queues:  # /healthz asks whether reports and imports get done.
        chores.append((3, _beat))
    for seconds, chore in chores:
        threading.Thread(target=_repeat, args=[chore, seconds], daemon=True).start()
    if not settings.REDIS_URL:
        # The embedded transport takes no such option, and would poll once a second.
        app.connection().get_transport_cls().polling_interval = 0.1
    for irrelevant in (SecurityWarning, CPendingDeprecationWarning):  # We use neither pickles nor late acks.
        warnings.simplefilter("ignore", irrelevant)
    setup_logging.connect(lambda **_: None, weak=False)  # Celery then keeps our logging.
    app.Worker(
        queues=[broker_queue(queue) for queue in queues],
        pool="threads",
        concurrency=THREADS,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


def _repeat(chore: Callable[[], None], seconds: float) -> None:
    while True:
        try:
            close_old_connections()
            chore()
        except (DatabaseError, InterfaceError) as error:
            logger.error("The worker cannot use the database, and will try again: %s", error)
            connection.close()
        except Exception:
            logger.exception("A chore of the worker failed.")
        time.sleep(max(seconds, 0.5))


def _beat() -> None:
    name = f"{socket.gethostname()}:{os.getpid()}"
    if not Heartbeat.objects.filter(worker=name).update(seen=Now()):
        Heartbeat.objects.create(worker=name, seen=Now())


def _run_unheard_jobs(queue: str) -> None:
    """Run the jobs that nobody has taken in time, so that work goes on while the broker is down."""
    rows = Job.objects.filter(state=Job.State.WAITING, name__in=jobs.names_in(queue)).order_by("pk")
    waiting = list(rows.values_list("pk", flat=True))
    time.sleep(UNHEARD_SECONDS)
    for job_id in waiting:
        TASKS[queue](job_id)


def _tidy() -> None:
    Heartbeat.objects.filter(seen__lt=Now() - timedelta(days=1)).delete()
    SessionStore.clear_expired()
    ratelimit.forget_expired()
    submissions.forget_old()
    if not settings.REDIS_URL and not Job.objects.filter(state=Job.State.WAITING).exists():
        app.control.purge()  # The embedded transport keeps delivered messages for ever.
