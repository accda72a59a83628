from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from assessments.management.lookups import campaign_named
from assessments.protocols.pairwise.exporting import FORMATS, export_judgments


class Command(BaseCommand):
    help = "Write a campaign's judgments as CSV, which import_judgments reads back."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("campaign")
        parser.add_argument("--format", choices=FORMATS, default="csv", help="wmt is WMT's pairwise format")

    def handle(self, *args: Any, **options: Any) -> None:
        for piece in export_judgments(campaign_named(options["campaign"]), options["format"]):
            self.stdout.write(piece, ending="")
