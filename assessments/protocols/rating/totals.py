"""Evaluators' running sums, after ratings have changed other than by an answer."""

from django.db.models import Count, F, Sum

from assessments.models import Campaign, Evaluator, Rating


def count_scores(campaign: Campaign) -> None:
    """Of the ratings that they gave on the page."""
    given = Rating.objects.filter(judgment__item__part__isnull=False, judgment__reused=0, copy=False)
    sums = {"score_sum": Sum("score", default=0), "score_squares": Sum(F("score") * F("score"), default=0)}
    for pk in campaign.evaluators.filter(rated__gt=0).values_list("pk", flat=True):
        totals = given.filter(judgment__evaluator=pk).aggregate(rated=Count("pk"), **sums)
        Evaluator.objects.filter(pk=pk).update(**totals)
