"""Who may change a metric that was added to a test set."""

from typing import Any

from django.db.models import Q, QuerySet

from assessments.access import managed_test_sets
from metrics.models import CustomMetric


def managed_metrics(user: Any) -> QuerySet[CustomMetric]:
    """Their own, and all on a test set that they manage. A command has no user, and acts as an admin."""
    if user is None:
        return CustomMetric.objects.all()
    return CustomMetric.objects.filter(Q(owner=user) | Q(test_set__in=managed_test_sets(user)))
