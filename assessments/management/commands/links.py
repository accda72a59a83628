from typing import Any

from assessments.campaigns import evaluators
from assessments.judging import crowd
from assessments.management.base import SiteCommand, argument
from assessments.management.lookups import campaign_named


class Command(SiteCommand):
    help = "Print each evaluator's link, as CSV."
    arguments = [argument("campaign")]

    def handle(self, *args: Any, **options: Any) -> None:
        campaign = campaign_named(options["campaign"])
        self.stdout.write(evaluators.links_csv(campaign), ending="")
        if open_link := crowd.link(campaign):
            self.stderr.write(f"Open link: {open_link}", str)
