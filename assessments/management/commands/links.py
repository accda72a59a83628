from assessments.campaigns import evaluators
from assessments.judging import crowd
from assessments.management.base import SiteCommand, argument, campaign_named


class Command(SiteCommand):
    help = "Print each evaluator's link, as CSV."
    arguments = [argument("campaign")]

    def run(self, campaign: str) -> None:
        self.stdout.write(evaluators.links_csv(found := campaign_named(campaign)), ending="")
        if open_link := crowd.link(found):
            self.note(f"Open link: {open_link}")
