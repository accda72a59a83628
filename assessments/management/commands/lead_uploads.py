from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from assessments.access import let_leads_upload
from assessments.models import Policy


class Command(BaseCommand):
    help = "Say whether leads may upload test sets and systems, or switch that on or off."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("switch", nargs="?", choices=["on", "off"])

    def handle(self, *args: Any, **options: Any) -> None:
        if options["switch"]:
            let_leads_upload(options["switch"] == "on")
        self.stdout.write("Leads can upload." if Policy.current().leads_upload else "Only admins can upload.")
