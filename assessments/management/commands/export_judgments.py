from typing import Any

from assessments.management.base import SiteCommand, argument
from assessments.management.lookups import campaign_named
from assessments.protocols.pairwise.exporting import FORMATS, export_judgments


class Command(SiteCommand):
    help = "Write a campaign's judgments as CSV, which import_judgments reads back."
    arguments = [
        argument("campaign"),
        argument("--format", choices=FORMATS, default="csv", help="wmt is WMT's pairwise format"),
    ]

    def handle(self, *args: Any, **options: Any) -> None:
        for piece in export_judgments(campaign_named(options["campaign"]), options["format"]):
            self.stdout.write(piece, ending="")
