from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from assessments.campaigns import evaluators
from assessments.judging import crowd
from assessments.management.lookups import campaign_named


class Command(BaseCommand):
    help = "Print each evaluator's link, as CSV."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("campaign")

    def handle(self, *args: Any, **options: Any) -> None:
        campaign = campaign_named(options["campaign"])
        self.stdout.write(evaluators.links_csv(campaign), ending="")
        if open_link := crowd.link(campaign):
            self.stderr.write(f"Open link: {open_link}", str)
