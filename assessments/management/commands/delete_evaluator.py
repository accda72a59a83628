from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from assessments.campaigns import evaluators
from assessments.management.lookups import campaign_named, evaluator_named


class Command(BaseCommand):
    help = "Delete an evaluator who has no judgments."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("campaign")
        parser.add_argument("evaluator")

    def handle(self, *, campaign: str, evaluator: str, **_: Any) -> str:
        evaluators.delete(evaluator_named(campaign_named(campaign), evaluator))
        return f"Deleted {evaluator}."
