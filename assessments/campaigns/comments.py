"""Everything that evaluators wrote or ticked, whether or not the answer beside it counts."""

from typing import Any

from django.db.models import Case, F, QuerySet, Value, When
from django.db.models.functions import Coalesce

from assessments import protocols
from assessments.models import Campaign, Probe, Showing
from assessments.models.judgments import HAS_NOTES, HAS_NOTES_OR_SKIP

COLUMNS = ("evaluator", "evaluator__name", "comment", "reasons", "number", "kind", "skip")


def of(campaign: Campaign) -> QuerySet[Any]:
    """By segment, each with the kind of task that it was said of. Skips are among them."""
    word = protocols.named(campaign.protocol).setup.answer_word
    judged = campaign.judgments.filter(HAS_NOTES).annotate(
        number=F("item__segment"),
        kind=Case(
            When(attempt__gt=0, then=Value("Repeat")),
            When(spare=True, then=Value(f"Late {word}")),
            default=Value(word.capitalize()),
        ),
        skip=Value(""),
    )
    showings = Showing.objects.in_campaign(campaign)
    others = showings.filter(HAS_NOTES_OR_SKIP).annotate(
        number=Coalesce("item__segment", "probe__segment"),
        kind=Case(
            *(When(probe__kind=kind, then=Value(label)) for kind, label in Probe.Kind.choices),
            default=Value("Skip"),
        ),
        skip=F("skip_reason"),
    )
    both = others.values(*COLUMNS).union(judged.values(*COLUMNS), all=True)
    return both.order_by("number", "evaluator", "kind", "comment", "skip")
