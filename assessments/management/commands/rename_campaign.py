from typing import Any

from assessments.management.base import SiteCommand, argument
from assessments.management.lookups import campaign_named
from assessments.texts.naming import rename


class Command(SiteCommand):
    help = "Give a campaign another name."
    arguments = [argument("campaign"), argument("new_name")]

    def handle(self, *args: Any, **options: Any) -> None:
        campaign = campaign_named(options["campaign"])
        rename(campaign, options["new_name"])
        self.stdout.write(f"It is now called '{campaign}'.")
