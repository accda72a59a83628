from typing import Any

from assessments.access import let_leads_upload
from assessments.management.base import SiteCommand, argument
from assessments.models import Policy


class Command(SiteCommand):
    help = "Say whether leads may upload test sets and systems, or switch that on or off."
    arguments = [argument("switch", nargs="?", choices=["on", "off"])]

    def handle(self, *args: Any, **options: Any) -> None:
        if options["switch"]:
            let_leads_upload(options["switch"] == "on")
        self.stdout.write("Leads can upload." if Policy.current().leads_upload else "Only admins can upload.")
