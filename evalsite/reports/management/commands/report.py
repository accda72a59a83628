import sys
from pathlib import Path
from typing import Any

from assessments.errors import InputError
from assessments.management.base import SiteCommand, argument, campaign_named
from evalsite.reports.exports import CONTENT_TYPES, export
from evalsite.reports.options import Options
from evalsite.reports.store import current_report
from metrics.runs.scores import finish_scoring

BINARY = ("xlsx", "pdf")


class Command(SiteCommand):
    help = "Finish any scoring, then write the report of one campaign, or of several side by side."
    arguments = [
        argument("campaigns", nargs="+", metavar="CAMPAIGN"),
        argument("--format", choices=CONTENT_TYPES, default="text", help="csv, svg and pdf need --part"),
        argument("--part", default="", metavar="KEY", help="one table or chart, such as ranking"),
        argument("--margin", metavar="PERCENT", help="within which a metric calls a tie (default 10)"),
        argument("--domain", help="count only the segments of this domain"),
        argument("--output", type=Path, metavar="FILE", help="in place of standard output"),
    ]

    def run(self, **given: Any) -> None:
        options, file_format = Options.parse(given), given["format"]
        campaigns = [campaign_named(name) for name in dict.fromkeys(given["campaigns"])]
        if file_format in BINARY and not given["output"] and sys.stdout.isatty():
            raise InputError(f"A terminal cannot show {file_format}. Add --output report.{file_format}.")
        for campaign in campaigns:
            finish_scoring(campaign.test_set)
        content = export(
            [current_report(campaign, options) for campaign in campaigns], file_format, given["part"]
        )
        if given["output"]:
            try:
                given["output"].write_bytes(content)
            except OSError as error:
                raise InputError(f"Cannot write {given['output']}: {error.strerror}.") from error
        elif file_format in BINARY:
            sys.stdout.buffer.write(content)
        else:
            self.stdout.write(content.decode(), ending="")
