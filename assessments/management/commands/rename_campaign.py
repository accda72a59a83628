from assessments.management.base import SiteCommand, argument, campaign_named
from assessments.texts.naming import rename


class Command(SiteCommand):
    help = "Give a campaign another name."
    arguments = [argument("campaign"), argument("new_name")]

    def run(self, campaign: str, new_name: str) -> str:
        rename(found := campaign_named(campaign), new_name)
        return f"It is now called '{found}'."
