import sys
from pathlib import Path
from typing import Any

from assessments.access import existing_campaigns
from assessments.errors import InputError
from assessments.management.base import SiteCommand, argument, campaign_named, test_set_named
from evalsite.projects.members import project_named
from evalsite.projects.report import store
from evalsite.projects.report.subject import Subject
from evalsite.reports.exports import CONTENT_TYPES, export, write
from evalsite.reports.options import Options
from evalsite.reports.store import current_report
from metrics.runs.scores import finish_scoring

BINARY = ("xlsx", "pdf")


class Command(SiteCommand):
    help = "Finish any scoring, then write the report of campaigns, of a project or of a test set."
    arguments = [
        argument("campaigns", nargs="*", metavar="CAMPAIGN", help="several stand side by side"),
        argument("--project", metavar="NAME", help="all its test sets in one table, with an overall ranking"),
        argument("--test-set", metavar="NAME", help="which needs no campaign"),
        argument("--format", choices=CONTENT_TYPES, default="text", help="csv, svg and pdf need --part"),
        argument("--part", default="", metavar="KEY", help="one table or chart, such as ranking"),
        argument("--margin", metavar="PERCENT", help="within which a metric calls a tie (default 10)"),
        argument("--domain", help="count only the segments of this domain"),
        argument("--output", type=Path, metavar="FILE", help="in place of standard output"),
    ]

    def run(self, **given: Any) -> None:
        file_format = given["format"]
        if sum(map(bool, (given["campaigns"], given["project"], given["test_set"]))) != 1:
            raise InputError("Name one or more campaigns, or give one of --project and --test-set.")
        if file_format in BINARY and not given["output"] and sys.stdout.isatty():
            raise InputError(f"A terminal cannot show {file_format}. Add --output report.{file_format}.")
        content = _of_campaigns(given) if given["campaigns"] else _of_subject(given)
        if given["output"]:
            try:
                given["output"].write_bytes(content)
            except OSError as error:
                raise InputError(f"Cannot write {given['output']}: {error.strerror}.") from error
        elif file_format in BINARY:
            sys.stdout.buffer.write(content)
        else:
            self.stdout.write(content.decode(), ending="")


def _of_campaigns(given: dict[str, Any]) -> bytes:
    options = Options.parse(given)
    campaigns = [campaign_named(name) for name in dict.fromkeys(given["campaigns"])]
    for campaign in campaigns:
        finish_scoring(campaign.test_set)
    return export(
        [current_report(campaign, options) for campaign in campaigns], given["format"], given["part"]
    )


def _of_subject(given: dict[str, Any]) -> bytes:
    if given["margin"] or given["domain"]:
        raise InputError("--margin and --domain are for a campaign's report.")
    if given["project"]:
        subject = Subject.of_project(project_named(given["project"]))
    else:
        subject = Subject.of_test_set(test_set_named(given["test_set"]), existing_campaigns())
    for member in subject.members:
        finish_scoring(member.test_set)
    return write(store.current_report(subject), given["format"], given["part"])
