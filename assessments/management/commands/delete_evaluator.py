from typing import Any

from assessments.campaigns import evaluators
from assessments.management.base import SiteCommand, argument
from assessments.management.lookups import campaign_named, evaluator_named


class Command(SiteCommand):
    help = "Delete an evaluator who has no judgments."
    arguments = [argument("campaign"), argument("evaluator")]

    def handle(self, *, campaign: str, evaluator: str, **_: Any) -> str:
        evaluators.delete(evaluator_named(campaign_named(campaign), evaluator))
        return f"Deleted {evaluator}."
