import threading
import time
from contextlib import suppress

from django.db import connection, transaction

from assessments import jobs
from assessments.errors import InputError
from assessments.management.base import SiteCommand, argument, campaign_named, test_set_named
from assessments.models import Job
from metrics.learned import adding, runs
from metrics.learned.wording import describe_outcome, describe_quote
from metrics.models import Run

LOOK_EVERY_SECONDS = 0.05
LONGEST_PAUSE_SECONDS = 0.3  # Each look takes a core from a model that needs them all.
TELL_EVERY_SECONDS = 5


class Command(SiteCommand):
    help = "Score a test set with a learned metric, and wait until the scores are stored. Ctrl-C cancels."
    arguments = [
        argument("name"),
        argument("--test-set", required=True),
        argument("--campaign", help="only its systems, on its judged segments"),
        argument("--max-calls", type=int, metavar="N", help="stop after so many calls"),
        argument(
            "--on-worker", action="store_true", help="leave the work to a worker, such as one with a GPU"
        ),
        argument("--cancel", action="store_true", help="stop the run that is under way"),
        argument("--yes", action="store_true", help="start without asking"),
    ]

    def run(
        self,
        name: str,
        test_set: str,
        campaign: str | None,
        max_calls: int | None,
        on_worker: bool,
        cancel: bool,
        yes: bool,
    ) -> str:
        metric, found = adding.named(name), test_set_named(test_set)
        earlier = runs.under_way(metric, found)
        if cancel:
            if earlier is None:
                raise InputError(f"{metric} is not running on '{found}'.")
            runs.cancel(earlier)
            return describe_outcome(self.follow(earlier, here=True))
        quote = runs.quote(metric, found, campaign_named(campaign) if campaign else None)
        self.note(describe_quote(quote))
        if not yes and (quote.calls or quote.replaces):
            self.confirm("Start it?", "Nothing was started.")
        if earlier and earlier.cancelled:
            self.follow(earlier, not on_worker)
        if earlier and not earlier.cancelled and _is_as_quoted(earlier, quote, max_calls):
            self.note("It has been started already, and goes on where it is.")
            run = self.follow(earlier, not on_worker)
        else:
            with transaction.atomic():
                run = runs.start(quote, cap=max_calls)
                # Before any worker hears of it, since this shell's environment may hold the key.
                claimed = None if on_worker or not run.job else jobs.claim(run.job.pk)
            run = self.follow(run, not on_worker, claimed)
        if run.state in ("failed", "cancelled"):
            raise InputError(describe_outcome(run))
        return describe_outcome(run)

    def follow(self, run: Run, here: bool, claimed: Job | None = None) -> Run:
        if here:
            threading.Thread(target=_work, args=[run, claimed], daemon=True).start()
        with suppress(KeyboardInterrupt):
            return self.wait_for(run)
        self.note("Cancelling. The answers under way are kept, unless you press Ctrl-C again.")
        runs.cancel(run)
        return self.wait_for(run)

    def wait_for(self, run: Run) -> Run:
        told, due, pause = "", time.monotonic() + 1, LOOK_EVERY_SECONDS
        while (now := runs.runs_of(run.test_set).filter(pk=run.pk).first()) and now.is_pending:
            if time.monotonic() > due and (progress := describe_outcome(now)) != told:
                self.note(told := progress)
                due = time.monotonic() + TELL_EVERY_SECONDS
            time.sleep(pause)
            pause = min(pause * 1.1, LONGEST_PAUSE_SECONDS)
        if now is None:
            raise InputError("The metric, the test set or the campaign was removed meanwhile.")
        return now


def _is_as_quoted(run: Run, quote: runs.Quote, cap: int | None) -> bool:
    systems = [system.pk for system in quote.scope.systems]
    return (run.campaign, run.cap) == (quote.campaign, cap) and set(run.systems).issuperset(systems)


def _work(run: Run, claimed: Job | None) -> None:
    if claimed:
        jobs.perform(claimed)
    jobs.run_pending(pk=run.job_id)
    connection.close()
