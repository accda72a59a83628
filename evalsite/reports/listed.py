"""Whose words a report shows.

The lists of remarks, the cards and the exports all read them from here, and as they are now. So a share
link shows nothing that the lead cannot review in those lists, not even in an earlier report.
"""

from django.db.models import QuerySet

from assessments.models import Campaign, Judgment, Showing


def listed_judgments(campaign: Campaign) -> QuerySet[Judgment]:
    return Judgment.objects.filter(campaign=campaign).counted()


def listed_skips(campaign: Campaign) -> QuerySet[Showing]:
    skips = Showing.objects.filter(state=Showing.State.SKIPPED, item__isnull=False)
    return skips.filter(evaluator__campaign=campaign, evaluator__left_out=False)
