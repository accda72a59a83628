"""Signs that an evaluator is not reading. A flag is for the lead to weigh: it leaves nobody out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Count, Q, QuerySet

from assessments.models import Campaign, Evaluator, Probe, Showing
from assessments.models.judgments import CHOICES, verdict_of

# A careful person may slip on one check in twenty, and a guesser fails two in three.
CAREFUL_SLIPS = 0.05
FAILED_SHARE = 0.25
FAILURES_BY_CHANCE = 0.01
ONE_SIDE_SHARE = 0.8
ONE_SIDE_BY_CHANCE = 0.001
FEWEST_FOR_SPEEDING = 10


@dataclass
class Conduct:
    evaluator: Evaluator
    checks: int
    failed: int

    @cached_property
    def flags(self) -> dict[str, str]:
        """Each flag's name, with its evidence."""
        person, flags = self.evaluator, {}
        many = self.failed > max(1, FAILED_SHARE * self.checks)
        if many and _at_least(self.failed, self.checks, CAREFUL_SLIPS) <= FAILURES_BY_CHANCE:
            flags["Failed checks"] = f"Failed {self.failed} of {self.checks} attention checks."
        if person.answered >= FEWEST_FOR_SPEEDING and person.hasty > person.answered / 2:
            flags["Speeding"] = (
                f"Answered {person.hasty} of {person.answered} pairs too fast to have read them."
            )
        most, side = max((person.lefts, "left"), (person.rights, "right"))
        decisive = person.lefts + person.rights
        if most > ONE_SIDE_SHARE * decisive and 2 * _at_least(most, decisive, 0.5) <= ONE_SIDE_BY_CHANCE:
            flags["One side"] = f"Chose the {side} side {most} of {decisive} times, though sides are random."
        return flags


def conduct(campaign: Campaign, evaluators: Sequence[Evaluator]) -> list[Conduct]:
    answers = _checks(campaign).filter(evaluator=evaluators[0]) if len(evaluators) == 1 else _checks(campaign)
    counts = answers.values("evaluator").annotate(all=Count("pk"), failed=Count("pk", filter=_wrong()))
    checks = {row["evaluator"]: (row["all"], row["failed"]) for row in counts}
    return [Conduct(person, *checks.get(person.pk, (0, 0))) for person in evaluators]


def failed_checks(evaluator: Evaluator) -> QuerySet[Showing]:
    failed = _checks(evaluator.campaign).filter(_wrong(), evaluator=evaluator)
    return failed.select_related("probe").order_by("-pk")


def remove_probe(probe: Probe) -> None:
    """Stop showing and counting it. The row stays, since a browser may be about to answer it."""
    probe.showings.filter(state=Showing.State.HELD).update(state=Showing.State.RELEASED)
    probe.kind = Probe.Kind.REMOVED
    probe.save(update_fields=["kind"])


def _checks(campaign: Campaign) -> QuerySet[Showing]:
    kinds = [Probe.Kind.CHECK, Probe.Kind.DAMAGED]
    return Showing.objects.filter(
        probe__campaign=campaign, probe__kind__in=kinds, state=Showing.State.ANSWERED
    )


def _wrong() -> Q:
    wrong = Q()
    for choice in CHOICES:
        for swapped in (False, True):
            wrong |= Q(choice=choice, swapped=swapped) & ~Q(probe__expected=verdict_of(choice, swapped))
    return wrong


def _at_least(hits: int, trials: int, rate: float) -> float:
    """The binomial tail; 1 at or below the mean, where it is no evidence anyway."""
    if hits <= trials * rate:
        return 1
    ways = math.lgamma(trials + 1) - math.lgamma(hits + 1) - math.lgamma(trials - hits + 1)
    term, total = math.exp(ways + hits * math.log(rate) + (trials - hits) * math.log1p(-rate)), 0.0
    while term > 1e-15:
        total += term
        term *= (trials - hits) / (hits + 1) * rate / (1 - rate)
        hits += 1
    return total
