"""The Celery app. Its messages only say which job row to look at."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "evalsite.settings")

app = Celery("evalsite")
app.config_from_object("django.conf:settings", namespace="CELERY")


@app.task(name="run_job")
def run_job(job_id: int) -> None:
    from assessments import jobs  # Models load only after Celery has set Django up.

    jobs.run(job_id)


def ring(job_id: int) -> None:
    run_job.apply_async([job_id], retry=False)
