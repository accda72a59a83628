from datetime import timedelta

import pytest
from django.utils import timezone
from django.utils.module_loading import import_string

from assessments import jobs
from assessments.errors import InputError
from assessments.models import Job

pytestmark = pytest.mark.django_db


def double(job, number):
    if number < 0:
        raise InputError("Too small.")
    return 2 * number


@pytest.fixture(autouse=True)
def named(settings):
    settings.JOBS = {**settings.JOBS, "double": f"{__name__}.double"}


def test_every_job_and_chore_can_be_found_and_no_other_is_queued(settings):
    assert all(callable(import_string(path)) for path in [*settings.JOBS.values(), *settings.CHORES])
    with pytest.raises(LookupError):
        jobs.enqueue("triple")


def test_equal_calls_share_one_job_and_keep_its_result():
    job = jobs.enqueue("double", number=2)
    assert jobs.enqueue("double", number=2) == job != jobs.enqueue("double", number=3)
    jobs.run_pending()
    assert sorted(Job.objects.values_list("state", "result")) == [("done", 4), ("done", 6)]


def test_a_failure_keeps_its_reason_and_can_be_retried():
    job = jobs.enqueue("double", number=-1)
    jobs.run_pending()
    job.refresh_from_db()
    assert (job.state, job.message) == ("failed", "Too small.")
    jobs.retry(job)
    assert Job.objects.get().state == "waiting"


def test_an_unexpected_error_is_told_without_its_text(monkeypatch, tmp_path):
    monkeypatch.setattr(f"{__name__}.double", lambda job: (tmp_path / "private").read_text())
    jobs.enqueue("double")
    jobs.run_pending()
    assert Job.objects.get().message == "No such file or directory. An admin can find the details in the log."


def test_a_call_waits_while_an_equal_one_runs():
    jobs.enqueue("double", number=2)
    Job.objects.update(state="running")
    second = jobs.enqueue("double", number=2)
    jobs.run(second.pk)
    assert Job.objects.get(pk=second.pk).state == "waiting"


@pytest.mark.parametrize(("attempts", "state"), [(1, "waiting"), (jobs.MAX_ATTEMPTS, "failed")])
def test_the_sweep_restarts_a_dead_workers_job_a_few_times(attempts, state):
    jobs.enqueue("double", number=2)
    Job.objects.update(state="running", attempts=attempts, updated=timezone.now() - timedelta(minutes=1))
    jobs.sweep()
    assert Job.objects.get().state == state
