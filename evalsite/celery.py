"""The Celery app. Its messages only say which job row to look at."""

import threading
import time

from celery import Celery
from django.conf import settings
from django.db import connection

from assessments import jobs
from assessments.models import Job
from evalsite.operations.disk import private_file

PUBLISH_TIMEOUT_SECONDS = 1
QUIET_SECONDS = 10
LEARNED_JOBS_AT_ONCE = 2

app = Celery("evalsite")
app.conf.update(
    broker_url=settings.REDIS_URL or f"sqla+sqlite:///{private_file(settings.DATA_DIR / 'broker.sqlite3')}",
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    task_ignore_result=True,
    worker_enable_remote_control=False,
)
if settings.REDIS_URL:
    # Sites with different databases can then share one Redis.
    app.conf.task_default_queue = f"evalsite:{settings.DATABASES['default']['NAME']}"
    app.conf.broker_transport_options = {"socket_timeout": 5, "socket_connect_timeout": 5}

_quiet_until = 0.0
_learned: set[Job] = set()  # under way in this process
_starting = threading.Lock()


def broker_queue(queue: str) -> str:
    return app.conf.task_default_queue + ("" if queue == jobs.DEFAULT_QUEUE else f":{queue}")


@app.task(name="run_job")
def run_job(job_id: int) -> None:
    try:
        jobs.run(job_id)
    finally:
        connection.close()  # The next job may come after the database has restarted.


@app.task(name="start_learned_job")
def start_learned_job(job_id: int) -> None:
    """It may take hours, so it holds none of the other jobs' threads. Without room, it goes on waiting."""

    def perform(job: Job) -> None:
        try:
            jobs.perform(job)
        finally:
            _learned.discard(job)
            connection.close()

    try:
        with _starting:
            if len(_learned) < LEARNED_JOBS_AT_ONCE and (job := jobs.claim(job_id)):
                _learned.add(job)
                threading.Thread(target=perform, args=[job], daemon=True).start()
    finally:
        connection.close()


TASKS = {jobs.DEFAULT_QUEUE: run_job, jobs.LEARNED_QUEUE: start_learned_job}


def wake_worker(job: Job) -> None:
    """After a failure the broker is left alone, so that no request waits on it twice."""
    global _quiet_until
    if time.monotonic() < _quiet_until:
        return
    queue = jobs.queue_of(job.name)
    timeouts = {"socket_timeout": PUBLISH_TIMEOUT_SECONDS, "socket_connect_timeout": PUBLISH_TIMEOUT_SECONDS}
    options = {"max_retries": 0, **(timeouts if settings.REDIS_URL else {})}
    try:
        with app.connection_for_write(transport_options=options) as broker:
            TASKS[queue].apply_async([job.pk], queue=broker_queue(queue), connection=broker, retry=False)
    except Exception:
        _quiet_until = time.monotonic() + QUIET_SECONDS
        raise
