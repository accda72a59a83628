from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from assessments.management.lookups import campaign_named
from assessments.texts.naming import rename


class Command(BaseCommand):
    help = "Give a campaign another name."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("campaign")
        parser.add_argument("new_name")

    def handle(self, *args: Any, **options: Any) -> None:
        campaign = campaign_named(options["campaign"])
        rename(campaign, options["new_name"])
        self.stdout.write(f"It is now called '{campaign}'.")
