"""Which of two translations is better."""

import secrets
from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import Q

from assessments.analysis.binomial import at_least
from assessments.judging.damage import damaged_sample
from assessments.models import Campaign, Evaluator, Job, Probe, Showing
from assessments.models.judgments import CHOICES, verdict_of
from assessments.protocols.base import Columns, Protocol

from . import adaptive, exporting, pairs, planning, preview, schema

ONE_SIDE_SHARE = 0.8
ONE_SIDE_BY_CHANCE = 0.001


class Pairwise(Protocol):
    template = "judging/pairwise.html"
    tasks_key = "pairs"
    task, task_columns, task_joins = pairs.Pair, pairs.COLUMNS, pairs.JOINS
    answer, stored, progress, context = schema.Answer, schema.Stored, schema.Progress, schema.Context
    failed_check = reduce(
        or_,
        (
            Q(choice=choice, swapped=swapped) & ~Q(probe__expected=verdict_of(choice, swapped))
            for choice in CHOICES
            for swapped in (False, True)
        ),
    )

    def count_items(self, campaign: Campaign) -> int:
        return len(campaign.sample()) * len(planning.pairs(campaign))

    def plan(self, job: Job | None, campaign: Campaign) -> None:
        planning.plan(job, campaign)

    def arrange(self, first: Showing | None) -> Columns:
        return {"swapped": not first.swapped if first else bool(secrets.randbits(1))}

    def damaged_check(self, campaign: Campaign) -> Probe | None:
        if not (found := damaged_sample(campaign)):
            return None
        segment, intact, broken = found
        return campaign.probes.create(kind=Probe.Kind.DAMAGED, segment=segment, text1=intact, text2=broken)

    def flags(self, evaluator: Evaluator) -> dict[str, str]:
        most, side = max((evaluator.lefts, "left"), (evaluator.rights, "right"))
        decisive = evaluator.lefts + evaluator.rights
        if most > ONE_SIDE_SHARE * decisive and 2 * at_least(most, decisive, 0.5) <= ONE_SIDE_BY_CHANCE:
            return {"One side": f"Chose the {side} side {most} of {decisive} times, though sides are random."}
        return {}

    def preview(self, campaign: Campaign) -> list[dict[str, Any]]:
        return preview.previewed(campaign)

    def export(self, campaign: Campaign, format: str) -> Iterator[str]:
        return exporting.export_judgments(campaign, format)

    def extend(self, campaign: Campaign) -> None:
        adaptive.extend(campaign)

    def is_growing(self, campaign: Campaign) -> bool:
        systems = campaign.systems.values("pk")
        return campaign.items.filter(system1__in=systems, system2__in=systems).count() < self.count_items(
            campaign
        )

    def is_settled(self, campaign: Campaign) -> bool:
        return bool((outlook := adaptive.outlook(campaign)) and outlook.settled)


PROTOCOL = Pairwise()
