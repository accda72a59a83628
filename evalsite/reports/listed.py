"""Whose words a report shows.

The lists of remarks, the cards and the exports all read them from here, and as they are now. So a share
link shows nothing that the lead cannot review in those lists, not even in an earlier report.
"""

from typing import Any

from django.db.models import Case, QuerySet, TextField, Value, When
from django.db.models.functions import Concat

from assessments.models import Campaign, Judgment, Showing


def listed_judgments(campaign: Campaign) -> QuerySet[Judgment]:
    return Judgment.objects.filter(campaign=campaign).counted()


def listed_skips(campaign: Campaign) -> QuerySet[Any]:
    """`text` is the reason for skipping, and then the comment."""
    text = Case(
        When(comment="", then="skip_reason"),
        default=Concat("skip_reason", Value(" — "), "comment", output_field=TextField()),
    )
    skips = Showing.objects.filter(state=Showing.State.SKIPPED, item__isnull=False)
    return skips.filter(evaluator__campaign=campaign, evaluator__left_out=False).annotate(text=text)
