"""Which of two translations is better."""

import secrets
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from assessments.analysis.binomial import at_least
from assessments.analysis.trends import Trend
from assessments.bulk import batches
from assessments.models import Campaign, Evaluator, Item, Judgment, Probe, Showing
from assessments.protocols.base import Change, Columns, Protocol, Withdrawal

from . import adaptive, pairs, planning, preview, reusing, schema

if TYPE_CHECKING:
    from assessments.imports.merging import Merge
from .setup import PairwiseSetup

ONE_SIDE_SHARE = 0.8
ONE_SIDE_BY_CHANCE = 0.001


class Pairwise(Protocol):
    setup = PairwiseSetup()
    template = "judging/pairwise.html"
    tasks_key = "pairs"
    task, task_columns, task_joins = pairs.Pair, pairs.COLUMNS, pairs.JOINS
    answer, stored, progress, context = schema.Answer, schema.Stored, schema.Progress, schema.Context
    plan = staticmethod(planning.plan)
    preview = staticmethod(preview.previewed)
    extend = staticmethod(adaptive.extend)
    restore_standing = staticmethod(adaptive.restore_standing)
    correct_copies = staticmethod(reusing.correct_copies)
    tasks_ahead, repeat_distance = 5, 20

    def count_items(self, campaign: Campaign) -> int:
        return len(campaign.sample()) * len(planning.pairs(campaign))

    def arrange(self, first: Showing | None) -> Columns:
        return {"swapped": not first.swapped if first else bool(secrets.randbits(1))}

    def damaged_check(self, campaign: Campaign, evaluator_id: int) -> Probe | None:
        from assessments.judging.damage import damaged_sample  # Slow to load, like the formats below.

        if not (found := damaged_sample(campaign)):
            return None
        segment, intact, broken = found
        return campaign.probes.create(kind=Probe.Kind.DAMAGED, segment=segment, text1=intact, text2=broken)

    def segments_of(self, items: QuerySet[Item]) -> Iterator[tuple[int, list[int]]]:
        return ((pk, [number]) for pk, number in items.values_list("pk", "segment"))

    def withdrawal(self, campaign: Campaign, change: Change) -> Withdrawal:
        own = campaign.items.filter(Q(system1=change.text) | Q(system2=change.text))
        hit = {pk for pk, number in own.values_list("pk", "segment") if change.hits(change.text, number)}
        lost = sorted(hit | change.shown.keys())
        return Withdrawal(lost, sum(Judgment.objects.filter(item__in=ids).count() for ids in batches(lost)))

    def flags(self, evaluator: Evaluator) -> dict[str, str]:
        most, side = max((evaluator.lefts, "left"), (evaluator.rights, "right"))
        decisive = evaluator.lefts + evaluator.rights
        if most > ONE_SIDE_SHARE * decisive and 2 * at_least(most, decisive, 0.5) <= ONE_SIDE_BY_CHANCE:
            return {"One side": f"Chose the {side} side {most} of {decisive} times, though sides are random."}
        return {}

    def for_page(self, campaign: Campaign) -> dict[str, Any]:
        return {"question": _("Which translation is better?")}

    def formats(self, campaign: Campaign) -> list[str]:
        return ["csv", "wmt"]

    def export(self, campaign: Campaign, format: str) -> Iterator[str]:
        from .exporting import export

        return export(campaign, format)

    def merge(self, *arguments: Any) -> "Merge":
        from .merging import VerdictMerge

        return VerdictMerge(*arguments)

    def saving(
        self, campaign: Campaign, systems: list[int], sample: list[int], earlier: list[Campaign]
    ) -> tuple[int, int]:
        return reusing.VerdictTaking(campaign, systems, sample, earlier).saving(
            planning.pairs(campaign, systems)
        )

    def trend(self, *arguments: Any) -> Trend:
        from .trend import trend  # SciPy is slow to load.

        return trend(*arguments)

    def hidden_items(self, campaign: Campaign) -> set[int]:
        return set(planning.planned_identical(campaign))

    def is_growing(self, campaign: Campaign) -> bool:
        systems = campaign.systems.values("pk")
        made = campaign.items.filter(system1__in=systems, system2__in=systems)
        return made.count() < self.count_items(campaign)

    def is_settled(self, campaign: Campaign) -> bool:
        return bool((outlook := adaptive.outlook(campaign)) and outlook.settled)


PRESETS = {"pairwise": Pairwise()}
