from typing import Any

from assessments.formats.files import load
from assessments.management.base import OWNER, SiteCommand, argument
from assessments.management.lookups import find_named, owner_named, test_set_named
from assessments.models import Campaign
from assessments.protocols.pairwise.importing import import_judgments


class Command(SiteCommand):
    help = "Import judgments (our CSV, or WMT's rankings) into a campaign, which is created if it is new."
    arguments = [
        argument("campaign"),
        argument("file"),
        argument("--test-set", help="without it, a new campaign has no texts and no scores"),
        argument("--languages", default="", help="the pair to take from a file that has several"),
        argument("--encoding", default="", help="such as Shift_JIS"),
        OWNER,
    ]

    def handle(self, *args: Any, **options: Any) -> None:
        test_set = test_set_named(options["test_set"]) if options["test_set"] else None
        owner = owner_named(options["owner"])
        campaigns = Campaign.objects.filter(owner=owner) if owner else Campaign.objects.all()
        campaign = find_named(campaigns, options["campaign"]) or options["campaign"]
        file = load(options["file"], encoding=options["encoding"])
        self.stdout.write(str(import_judgments(campaign, file, test_set, owner, options["languages"])))
