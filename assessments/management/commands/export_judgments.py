from assessments import protocols
from assessments.management.base import SiteCommand, argument, campaign_named


class Command(SiteCommand):
    help = "Write a campaign's judgments as CSV, which import_judgments reads back."
    arguments = [
        argument("campaign"),
        argument("--format", choices=protocols.FORMATS, default="csv", help="wmt is WMT's pairwise format"),
    ]

    def run(self, campaign: str, format: str) -> None:
        found = campaign_named(campaign)
        for piece in protocols.named(found.protocol).export(found, format):
            self.stdout.write(piece, ending="")
