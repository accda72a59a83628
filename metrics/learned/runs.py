"""A lead's part: seeing what a learned metric would cost, starting it and cancelling it.

`user` is who asks, and may see the test set and the campaign. A command has none.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from assessments import jobs, protocols
from assessments.access import managed_test_sets, visible_test_sets
from assessments.errors import InputError, InvalidFields
from assessments.models import Campaign, Job, Judgment, TestSet
from metrics.models import LearnedMetric, Run
from metrics.runs.custom import locked_plan
from metrics.runs.plan import Plan
from metrics.scoring.base import Input

from .engines.base import Cost, digest
from .inputs import Scope
from .publishing import check_may_publish

MOST_CALLS = 10**12
SPARE_CALLS = 10


class Outdated(InputError):
    """The run would not be the one that the lead saw."""


@dataclass(frozen=True)
class Quote:
    """What a run would do. Its `scope.engine` has the `destination` and the `identity`."""

    metric: LearnedMetric
    campaign: Campaign | None
    scope: Scope
    segments: int
    translations: int  # the lines that would then have a score
    answered: int  # those of them that the engine has scored before
    calls: int  # for the distinct ones that have no answer yet. A call that fails is made again
    cost: Cost
    replaces: bool  # The test set has scores under this name from other settings, and would lose them.

    @property
    def cap(self) -> int | None:
        """Where calls may be paid for: the cap to offer, with room to repeat those that fail."""
        return self.calls + max(self.calls // 10, SPARE_CALLS) if self.cost.tokens else None

    @property
    def terms(self) -> str:
        """Stands for what a lead agrees to, between seeing it and starting."""
        campaign = self.campaign and self.campaign.pk
        agreed = digest(self.scope.engine.identity, self.scope.test_set.pk, campaign, self.replaces)
        return f"{agreed}-{self.calls}"


def quote(
    metric: LearnedMetric, test_set: TestSet, campaign: Campaign | None = None, user: Any = None
) -> Quote:
    """With a campaign, for its systems and judged segments alone. It sends and stores nothing."""
    scope = _scope(metric, test_set, campaign)
    replaces = check_may_publish(Plan(test_set), metric.key, scope.engine, user)
    numbers, unanswered, translations, answered = set(), set(), 0, 0

    def counted() -> Iterator[Input]:
        nonlocal translations, answered
        for line in scope.lines():
            translations += 1
            answered += line.answer is not None
            numbers.add(line.number)
            if line.answer is None and line.digest not in unanswered:
                unanswered.add(line.digest)
                yield line.input

    cost = scope.engine.cost(inputs := counted())
    for _ in inputs:  # An engine need not read them to say that it cannot tell.
        pass
    if not translations:
        raise InputError(f"{metric} needs a reference, and none of these segments has one.")
    return Quote(
        metric, campaign, scope, len(numbers), translations, answered, len(unanswered), cost, replaces
    )


def start(agreed: Quote, user: Any = None, cap: int | None = None) -> Run:
    """A worker of the learned queue then takes it. It takes the place of the last run of the same kind."""
    if cap is not None and not 0 < cap <= MOST_CALLS:
        raise InvalidFields({"cap": f"The cap on calls is a number from 1 to {MOST_CALLS:,}."})
    metric, scope = agreed.metric, agreed.scope
    with transaction.atomic():
        locked_plan(scope.test_set)
        check_idle(metric, scope.test_set)
        earlier = metric.runs.filter(test_set=scope.test_set, campaign=agreed.campaign)
        Job.objects.filter(pk__in=earlier.values("job")).delete()
        earlier.delete()
        run = metric.runs.create(
            engine=scope.engine.identity,
            test_set=scope.test_set,
            campaign=agreed.campaign,
            systems=[system.pk for system in scope.systems],
            segments=scope.segments,
            cap=cap,
            owner=user,
            planned=agreed.calls,
        )
        # Side by side, two runs would pay twice for the inputs that they share, and double the load.
        turn = run.engine if run.planned else str(run.pk)
        run.job = jobs.enqueue_in_turn("run_metric", turn, scope.test_set, run_id=run.pk)
        run.save(update_fields=["job"])
    return run


def start_as_quoted(now: Quote, terms: str, user: Any, cap: int | None = None) -> Run:
    """`terms` are those of the quote that the lead saw. Without a cap, the one that it offered holds."""
    agreed, _, calls = terms.partition("-")
    # A busy campaign's judged segments grow all the time, which is harmless under a low enough cap.
    within = cap is not None and calls.isdecimal() and len(calls) < 19 and cap <= int(calls) < now.calls
    if terms != now.terms and not (within and now.terms.startswith(f"{agreed}-")):
        raise Outdated("Nothing was started, since the figures or the metric's settings have changed.")
    return start(now, user, now.cap if cap is None else cap)


def check_idle(metric: LearnedMetric, test_set: TestSet) -> None:
    if under_way(metric, test_set):
        raise InputError(f"{metric} is already running on '{test_set}'.", "--cancel stops it.")


def cancel(run: Run) -> None:
    cancel_all(Run.objects.filter(pk=run.pk))


@transaction.atomic
def cancel_all(some: QuerySet[Run]) -> None:
    """The answers that they have are kept, and a later run asks only for the rest."""
    some.filter(job__state__in=[Job.State.WAITING, Job.State.RUNNING]).update(cancelled=True)
    # One that was killed with answers still has to store them as scores.
    unbegun = Job.objects.filter(pk__in=some.filter(scored=0).values("job"), state=Job.State.WAITING)
    unbegun.update(state=Job.State.DONE)


def runs_of(test_set: TestSet) -> QuerySet[Run]:
    """The newest first."""
    return test_set.runs.select_related("metric", "job", "campaign", "owner").order_by("-pk")


def visible_runs(user: Any) -> QuerySet[Run]:
    return Run.objects.filter(test_set__in=visible_test_sets(user))


def managed_runs(user: Any) -> QuerySet[Run]:
    """Those that the user may cancel: their own, and all on a test set that they manage."""
    return visible_runs(user).filter(Q(owner=user) | Q(test_set__in=managed_test_sets(user)))


def under_way(metric: LearnedMetric, test_set: TestSet) -> Run | None:
    return next((run for run in runs_of(test_set).filter(metric=metric) if run.is_pending), None)


def _scope(metric: LearnedMetric, test_set: TestSet, campaign: Campaign | None) -> Scope:
    engine = metric.engine
    if not metric.ready:
        raise InputError(f"{metric} is not installed yet.")
    if campaign and campaign.test_set_id != test_set.pk:
        raise InputError(f"'{campaign}' is a campaign on '{campaign.test_set}', not on '{test_set}'.")
    if not test_set.has_texts:
        raise InputError(f"'{test_set}' has no texts to score.")
    if engine.uses_references and not test_set.references.exists():
        raise InputError(f"{metric} needs a reference, and '{test_set}' has none.")
    systems = list(campaign.compared_systems().filter(is_reference=False) if campaign else test_set.systems)
    if not systems:
        raise InputError(f"'{campaign or test_set}' has no system to score.")
    return Scope(engine, test_set, systems, _judged_segments(campaign) if campaign else None)


def _judged_segments(campaign: Campaign) -> list[int]:
    items = campaign.items.filter(pk__in=Judgment.objects.counted().filter(campaign=campaign).values("item"))
    shown = protocols.named(campaign.protocol).segments_of(items)
    if judged := sorted({number for _, numbers in shown for number in numbers}):
        return judged
    raise InputError(f"Nothing has been judged in '{campaign}' yet.")
